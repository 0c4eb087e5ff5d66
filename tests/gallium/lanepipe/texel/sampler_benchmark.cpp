// Texture lookups over a 256x256 target, by gathers and by windows; the time to compile one; and the CPU's limits.

#include <benchmark/benchmark.h>

#include <cmath>
#include <string>

#include "gallium/lanepipe/texel/rig.h"

namespace lp::driver {
namespace {

using namespace jit;
using format::Format;
using pipe::Filter;
using pipe::MipFilter;
using tgsi::TextureTarget;

constexpr unsigned target_size = 256;
constexpr unsigned texture_size = 256;

struct Case {
  const char* name;
  float scale;  ///< Texels for each pixel.
  float angle;
  Filter filter = Filter::linear;
  MipFilter mip_filter = MipFilter::none;
  Format format = Format::r8g8b8a8_unorm;
  TextureTarget target = TextureTarget::tex_2d;
  pipe::Wrap wrap = pipe::Wrap::repeat;
};

constexpr Case cases[] = {
    {"nearest", 1, 0, Filter::nearest},
    {"linear_on_centres", 1, 0},
    {"linear_magnified", 0.4F, 0.5F},
    {"linear_rotated", 1, 0.5F},
    {"linear_minified", 1.8F, 0.5F},
    {"linear_scattered", 9, 0.5F},
    {"trilinear_magnified", 0.4F, 0.5F, Filter::linear, MipFilter::linear},
    {"trilinear_1.3", 1.3F, 0.5F, Filter::linear, MipFilter::linear},
    {"trilinear_1.8", 1.8F, 0.5F, Filter::linear, MipFilter::linear},
    {"linear_clamped", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::r8g8b8a8_unorm, TextureTarget::tex_2d,
     pipe::Wrap::clamp_to_edge},
    {"linear_a8", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::a8_unorm},
    {"linear_srgb", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::r8g8b8a8_srgb},
    {"linear_half", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::r16g16b16a16_float},
    {"shadow", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::z24x8_unorm},
    {"cube", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::r8g8b8a8_unorm, TextureTarget::cube},
    {"volume", 0.9F, 0.1F, Filter::linear, MipFilter::none, Format::r8_unorm, TextureTarget::tex_3d},
    {"volume_float", 0.2F, 0.1F, Filter::linear, MipFilter::none, Format::r32_float, TextureTarget::tex_3d,
     pipe::Wrap::clamp_to_edge},
};

Binding bind(const Case& shown) {
  const bool volume = shown.target == TextureTarget::tex_3d;
  const unsigned layers = shown.target == TextureTarget::tex_2d ? 1 : 6;
  Binding binding(shown.target, {shown.format, texture_size, texture_size, layers, 4, 1, volume});
  std::mt19937 random(1);
  binding.texture->fill(random);
  binding.declared.shadow = true;
  binding.state = {.wrap = {shown.wrap, shown.wrap},
                   .min_filter = shown.filter,
                   .mag_filter = shown.filter,
                   .mip_filter = shown.mip_filter,
                   .compare_enabled = true,
                   .seamless_cube = true};
  return binding;
}

/// The routine takes a descriptor and a place for results.
std::unique_ptr<Routine> compile(const Case& shown, const SamplerKey& key) {
  Builder b(shown.name);
  const float step = shown.scale / texture_size * (shown.target == TextureTarget::cube ? 2.0F : 1.0F);
  const float cosine = step * std::cos(shown.angle);
  const float sine = step * std::sin(shown.angle);
  b.for_range(0, target_size, b.lanes() / 4, [&](U32 row) {
    b.for_range(0, target_size, 4, [&](U32 column) {
      const F32 x = to_f32(I32(column) + (b.lane_index() & 3)) + (0.5F - target_size / 2.0F);
      const F32 y = to_f32(I32(row) + (b.lane_index() >> 2)) + (0.5F - target_size / 2.0F);
      const F32 s = fma(x, cosine, y * -sine);
      const F32 t = fma(x, sine, y * cosine);
      const F32 r = shown.target == TextureTarget::cube ? 1.0F : t + 0.3F;
      TextureInstruction instruction{.has_quads = true};
      instruction.sources[tgsi::tex_coordinates] = {as<U32>(s), as<U32>(t), as<U32>(r)};
      instruction.sources[tgsi::tex_reference] = {as<U32>(r)};
      const Components color = emit_texture(b, key, b.argument<Ptr>(0), instruction);
      for (int64_t c = 0; c < 4; ++c) b.store_lanes(b.argument<Ptr>(1) + 64 * c, color[c]);
    });
  });
  return b.finish();
}

void sample(benchmark::State& state, const Case& shown, bool windows) {
  const Binding binding = bind(shown);
  SamplerKey key = binding.key();
  if (!windows) key.windows = Windows::none;
  const SamplerDescriptor descriptor = binding.descriptor();
  const auto routine = compile(shown, key);
  const FloatMode mode;
  alignas(64) Block result;
  while (state.KeepRunning()) (*routine)(&descriptor, &result);
  state.SetItemsProcessed(state.iterations() * target_size * target_size);
}

void compile_only(benchmark::State& state, const Case& shown) {
  const SamplerKey key = bind(shown).key();
  while (state.KeepRunning()) benchmark::DoNotOptimize(compile(shown, key));
}

/// For each vector of the target, four independent chains of `length` steps.
void limit(benchmark::State& state, unsigned length, U32 (*step)(Builder&, U32)) {
  Builder b("limit");
  b.for_range(0, target_size * target_size, b.lanes(), [&](U32 pixel) {
    for (unsigned chain = 0; chain < 4; ++chain) {
      U32 value = U32(b.lane_index()) + (pixel + chain);
      for (unsigned i = 0; i < length; ++i) value = step(b, value);
      b.store_lanes(b.argument<Ptr>(1) + int64_t{64} * chain, value);
    }
  });
  const auto routine = b.finish();
  const FloatMode mode;
  const std::array<uint32_t, 256> table{};
  alignas(64) Block result;
  while (state.KeepRunning()) (*routine)(&table, &result);
  state.SetItemsProcessed(state.iterations() * target_size * target_size);
}

U32 add(Builder&, U32 value) { return add_16(value, value); }
U32 gather(Builder& b, U32 value) { return b.gather<U32>(b.argument<Ptr>(0), I32(value & 255) << 2); }

}  // namespace
}  // namespace lp::driver

int main(int argc, char** argv) {
  using namespace lp::driver;
  for (const Case& shown : cases) {
    const std::string name = shown.name;
    benchmark::RegisterBenchmark(("windows/" + name).c_str(), sample, shown, true)->Unit(benchmark::kMicrosecond);
    benchmark::RegisterBenchmark(("gathers/" + name).c_str(), sample, shown, false)->Unit(benchmark::kMicrosecond);
    benchmark::RegisterBenchmark(("compile/" + name).c_str(), compile_only, shown)->Unit(benchmark::kMicrosecond);
  }
  benchmark::RegisterBenchmark("limit/64_vector_operations", limit, 16, add)->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark("limit/4_gathers", limit, 1, gather)->Unit(benchmark::kMicrosecond);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
