#include "gallium/lanepipe/resource/convert.h"

#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "gallium/lanepipe/texel/codec.h"

namespace lp::driver {
namespace {

using namespace jit;
using pipe::Format;

struct Conversion {
  Format to = Format::none;
  Format from = Format::none;
  unsigned samples = 1;

  bool operator==(const Conversion&) const = default;
};

/// Where a word of some lanes of a block lies.
Ptr word_address(Ptr blocks, const format::Description& layout, U32 block, unsigned first_lane, unsigned word) {
  return blocks.at(block, block_texels * layout.bytes) + int64_t{word} * block_texels * 4 +
         int64_t{first_lane} * std::min<unsigned>(layout.bytes, 4);
}

/// void (std::byte* out, const std::byte* in, uint32_t count, size_t sample_pitch)
std::unique_ptr<Routine> compile(const Conversion& conversion) {
  const format::Description& to = format::describe(conversion.to);
  const format::Description& from = format::describe(conversion.from);
  Builder b("convert");
  b.for_range(0, b.argument<U32>(2), [&](U32 block) {
    for (unsigned lane = 0; lane < block_texels; lane += b.lanes()) {
      Components color;
      Ptr plane = b.argument<Ptr>(1);
      for (unsigned sample = 0; sample < conversion.samples; ++sample, plane = plane + b.argument<U64>(3)) {
        TexelWords words;
        for (unsigned word = 0; word < word_count(from); ++word) {
          words[word] = b.load_lanes<U32>(word_address(plane, from, block, lane, word), word_element(from));
        }
        const Components decoded = decode_texel(from, words);
        const float weight = 1.0F / static_cast<float>(conversion.samples);
        for (size_t index = 0; index < 4; ++index) {
          color[index] = conversion.samples == 1 ? decoded[index]
                                                 : as<U32>(fma(as<F32>(decoded[index]), weight, as<F32>(color[index])));
        }
      }
      const TexelWords words = encode_texel(to, color);
      for (unsigned word = 0; word < word_count(to); ++word) {
        b.store_lanes(word_address(b.argument<Ptr>(0), to, block, lane, word), words[word], true, word_element(to));
      }
    }
  });
  return b.finish();
}

/// Programs use a handful, so they are kept for good. Each thread remembers its last two, and so seldom takes the lock.
const Routine& routine_for(const Conversion& conversion) {
  thread_local std::array<std::pair<Conversion, const Routine*>, 2> recent;
  auto& [remembered, routine] = recent[conversion.samples == 1 ? 0 : 1];
  if (remembered == conversion) return *routine;
  static std::mutex mutex;
  static auto& routines = *new std::map<std::tuple<Format, Format, unsigned>, std::unique_ptr<Routine>>;
  const std::lock_guard lock(mutex);
  std::unique_ptr<Routine>& kept = routines[{conversion.to, conversion.from, conversion.samples}];
  if (!kept) kept = compile(conversion);
  remembered = conversion;
  return *(routine = kept.get());
}

}  // namespace

bool converts_blocks(Format to, Format from) {
  const auto suits = [](const format::Description& layout) {
    return layout.is_color() && !layout.is_integer() && std::has_single_bit(layout.bytes);
  };
  return format::to_linear(to) != format::to_linear(from) && suits(format::describe(to)) &&
         suits(format::describe(from));
}

void convert_blocks(Format to, std::byte* out, Format from, const std::byte* in, size_t count) {
  routine_for({format::to_linear(to), format::to_linear(from)})(out, in, count);
}

void average_blocks(const Image& image, std::byte* out, const std::byte* in, size_t count) {
  routine_for({image.format, image.format, image.samples})(out, in, count, image.sample_pitch);
}

}  // namespace lp::driver
