#include "gallium/lanepipe/texel/rig.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <new>

#include "util/bits.h"

namespace lp::driver {

using namespace jit;

std::vector<Target> all_targets() {
  std::vector<Target> targets{{Isa::portable, 16}, {Isa::portable, 8}};
  for (const Isa isa : {Isa::avx2, Isa::avx512})
    if (cpu_supports(isa)) targets.push_back(target_for(isa));
  return targets;
}

FencedMemory::FencedMemory(size_t bytes) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  mapped_bytes_ = align_up(bytes, page) + 2 * page;
  void* mapping = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<std::byte*>(mapping);
  if (mprotect(mapping_ + page, mapped_bytes_ - 2 * page, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  data_ = mapping_ + mapped_bytes_ - page - bytes;
}

FencedMemory::~FencedMemory() { munmap(mapping_, mapped_bytes_); }

TestTexture::TestTexture(const pipe::TextureShape& shape)
    : Texture(shape), layout_(shape), memory_(layout_.bytes + 2 * memory_slack) {}

std::byte* TestTexture::address(Place place) const {
  const LevelLayout& level = layout_.levels[place.level];
  return memory() + level.offset + place.layer * level.layer_pitch + place.sample * level.sample_pitch +
         texel_offset(place.x, place.y, level.row_pitch, layout_.texel_bytes);
}

void TestTexture::write(Place place, const format::FloatColor& color) {
  std::array<std::byte, 16> texel;
  format::pack_float(format::describe(shape().format), texel.data(), {&color, 1});
  for (size_t byte = 0; byte < layout_.texel_bytes; ++byte) address(place)[byte / 4 * 64 + byte % 4] = texel[byte];
}

format::FloatColor TestTexture::read(Place place) const {
  std::array<std::byte, 16> texel;
  for (size_t byte = 0; byte < layout_.texel_bytes; ++byte) texel[byte] = address(place)[byte / 4 * 64 + byte % 4];
  format::FloatColor color;
  format::unpack_float(format::describe(shape().format), texel.data(), {&color, 1});
  return color;
}

void TestTexture::fill(std::mt19937& random) {
  std::uniform_real_distribution<float> unit;
  for (unsigned level = 0; level < shape().levels; ++level) {
    const LevelLayout& size = layout_.levels[level];
    for (unsigned image = 0; image < size.layers * shape().samples; ++image) {
      for (unsigned i = 0; i < size.width * size.height; ++i) {
        write({level, image % size.layers, i % size.width, i / size.width, image / size.layers},
              {unit(random), unit(random), unit(random), unit(random)});
      }
    }
  }
}

Binding::Binding(tgsi::TextureTarget target, const pipe::TextureShape& shape)
    : texture(std::make_shared<TestTexture>(shape)),
      declared{.target = target},
      view{.texture = texture, .format = shape.format, .level_count = shape.levels, .layer_count = shape.layers} {}

TextureRoutine::TextureRoutine(const SamplerKey& key, tgsi::Op op, Target target, Options options) {
  Builder b("texture", target);
  b.for_range(0, block_texels, b.lanes(), [&](U32 lane) {
    const auto address = [&](unsigned argument, int64_t row) {
      return b.argument<Ptr>(argument).at(lane, 4) + row * 64;
    };
    TextureInstruction instruction{.op = op, .has_quads = true};
    for (unsigned source = tgsi::tex_coordinates; source <= tgsi::tex_gradient_y; ++source) {
      if (source == tgsi::tex_offset && !options.offsets) continue;
      for (unsigned c = 0; c < 4; ++c) instruction.sources[source][c] = b.load_lanes<U32>(address(1, 4 * source + c));
    }
    const auto run = [&] {
      const Components result = emit_texture(b, key, b.argument<Ptr>(0), instruction);
      for (unsigned c = 0; c < 4; ++c) b.store_lanes(address(2, c), result[c]);
    };
    if (options.divergent) {
      b.when((b.lane_index() & 5) == 1, run, run);
    } else {
      run();
    }
  });
  routine_ = b.finish();
}

Block TextureRoutine::operator()(const SamplerDescriptor& descriptor, const BlockOperands& operands) const {
  const FloatMode mode;
  Block result{};
  (*routine_)(&descriptor, &operands, &result);
  return result;
}

}  // namespace lp::driver
