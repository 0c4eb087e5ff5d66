#include "gallium/lanepipe/raster/fragments.h"

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "gallium/lanepipe/raster/blend.h"
#include "gallium/lanepipe/raster/depth_stencil.h"
#include "gallium/lanepipe/raster/fragment_io.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::Semantic;

/// What becomes of one invocation, in the order of GL 4.6, chapter 17.
class Fragments {
 public:
  Fragments(Builder& builder, const Shader& shader, const ShadeKey& key, const UnitKeys& units,
            const Invocation& invocation)
      : b(builder),
        shader_(shader),
        key_(key),
        at_(invocation),
        io_(builder, shader, key, units, invocation),
        values_(field<Ptr>(b, invocation.state, offsetof(FragmentState, values))),
        covered_(invocation.covered.begin(), invocation.covered.end()) {}

  /// Writes no memory, unless the shader does or the tests come first.
  void shade() {
    if (key_.tests_first) test_all();
    Bool live = false;
    for (const Bool covered : covered_) live |= covered;
    ShaderResult result = emit_shader(b, shader_.source(), shader_.info(), io_, live);
    outputs_ = std::move(result.outputs);
    if (shader_.info().uses_kill) keep_only(result.live);
  }

  void merge() {
    if (key_.smooth) apply_smooth_coverage();
    apply_multisample_operations();
    if (key_.alpha_compare != pipe::Compare::always) keep_only(passes_alpha_test());
    if (!key_.tests_first) test_all();
    for (unsigned target = 0; target < key_.colors.size(); ++target) {
      if (key_.colors[target].format != pipe::Format::none) write(target);
    }
  }

 private:
  std::optional<F32> scalar_output(Semantic semantic) const {
    const std::optional<unsigned> index = shader_.output(semantic);
    return index && !outputs_.empty() ? std::optional(outputs_[*index][0]) : std::nullopt;
  }
  F32 alpha() const {
    const std::optional<unsigned> index = shader_.output(Semantic::color);
    if (!index) return 1.0F;
    return key_.clamp_color ? clamp(outputs_[*index][3], 0.0F, 1.0F) : outputs_[*index][3];
  }
  template <typename Change>
  void change_alphas(const Change& change) {
    for (size_t index = 0; index < outputs_.size(); ++index) {
      const Semantic semantic = shader_.source().outputs[index].semantic;
      if (semantic == Semantic::color || semantic == Semantic::second_color)
        outputs_[index][3] = change(outputs_[index][3]);
    }
  }
  void keep_only(Bool lanes) {
    for (Bool& covered : covered_) covered &= lanes;
  }

  void apply_smooth_coverage() {
    const F32 coverage = io_.smooth_coverage();
    keep_only(coverage > 0.0F);
    change_alphas([&](F32 alpha) { return (key_.clamp_color ? clamp(alpha, 0.0F, 1.0F) : alpha) * coverage; });
  }

  void apply_multisample_operations() {
    const std::optional<F32> mask = key_.samples.apart ? scalar_output(Semantic::sample_mask) : std::nullopt;
    for (unsigned index = 0; index < covered_.size(); ++index) {
      const U32 sample = at_.first_sample + index;
      if (mask) covered_[index] &= (as<U32>(*mask) & (U32(1) << sample)) != 0;
      if (key_.alpha_to_coverage)
        covered_[index] &=
            alpha() > (to_f32(I32(sample)) + coverage_threshold()) / static_cast<float>(key_.samples.count);
    }
    if (key_.alpha_to_one) change_alphas([](F32) { return 1.0F; });
  }

  /// How much of a sample's share of alpha it takes to cover it.
  F32 coverage_threshold() {
    if (!key_.dither_coverage) return 0.5F;
    return b.per_lane<F32>([](unsigned lane) {
      constexpr std::array pattern{0.125F, 0.625F, 0.875F, 0.375F};
      return pattern[lane_x(lane) % 2 + lane_y(lane) % 2 * 2];
    });
  }

  Bool passes_alpha_test() {
    const auto stored = [&](F32 value) {
      return key_.alpha_in_bytes ? round(clamp(value, 0.0F, 1.0F) * 255.0F) : value;
    };
    return compare(key_.alpha_compare, stored(alpha()),
                   stored(field<F32>(b, values_, offsetof(FragmentValues, alpha_reference))));
  }

  void test_all() {
    for (unsigned sample = 0; sample < covered_.size(); ++sample) test(sample);
  }

  void test(unsigned index) {
    const std::optional<F32> depth = scalar_output(Semantic::depth);
    TestedSample sample{at_.place, at_.first_sample + index, covered_[index],
                        depth ? clamp_depth(b, at_.call, *depth) : io_.depth(index), io_.back_facing()};
    if (const std::optional<F32> stencil = scalar_output(Semantic::stencil))
      sample.stencil_reference = as<U32>(*stencil);
    covered_[index] = emit_tests(b, key_.tests, at_.call, values_, sample);
    if (!key_.counts) return;
    const Ptr passed = at_.call + offsetof(TileCall, samples_passed);
    b.store(passed, b.load<U32>(passed) + popcount(b.to_bits(covered_[index])));
  }

  void write(unsigned target) {
    const ColorKey& key = key_.colors[target];
    const format::Description& layout = format::describe(key.format);
    const std::optional<unsigned> second = shader_.output(Semantic::second_color);
    BlendSources sources{outputs_[key.output], second ? outputs_[*second] : RegisterValue{},
                         values_ + offsetof(FragmentValues, blend_constant)};
    // Unsigned fixed-point formats clamp by themselves.
    if (key_.clamp_color && !layout.is_integer() && layout.type() != format::ChannelType::unorm) {
      for (F32& component : sources.color) component = clamp(component, 0.0F, 1.0F);
      for (F32& component : sources.second) component = clamp(component, 0.0F, 1.0F);
    }
    for (unsigned index = 0; index < covered_.size(); ++index) {
      emit_color_write(b, key, sources, at_.place.texels(b, at_.call, target, layout.bytes, at_.first_sample + index),
                       covered_[index]);
    }
  }

  Builder& b;
  const Shader& shader_;
  const ShadeKey& key_;
  const Invocation at_;
  FragmentIo io_;
  const Ptr values_;
  std::vector<Bool> covered_;
  std::vector<RegisterValue> outputs_;
};

}  // namespace

std::unique_ptr<Routine> compile_fragment_routine(const Shader& shader, const ShadeKey& key, const UnitKeys& units,
                                                  const StampPromise& promise) {
  Builder b(promise.triangle ? "shade_triangle" : promise.strands > 1 ? "shade_woven" : "shade");
  const Ptr call = b.argument<Ptr>(0);
  const Ptr state = b.argument<Ptr>(1);
  const U32 first = b.argument<U32>(2);
  const Ptr stamps = field<Ptr>(b, call, offsetof(TileCall, stamps));
  const uint32_t pitch = stamp_bytes(key.samples.count);
  const TriangleTraits traits = promise.triangle.value_or(TriangleTraits{});
  b.for_range(first, b.argument<U32>(3), promise.strands * pitch, [&](U32 offset) {
    b.weave(promise.strands, [&](U32 strand) {
      const Ptr stamp = (stamps + offset).at(strand, pitch);
      // If the first stamp names the triangle, all that depends on it alone moves out of the loop.
      const U32 triangle = field<U32>(b, promise.triangle ? stamps + first : stamp, offsetof(StampHeader, setup));
      const Ptr word = stamp + offsetof(StampHeader, place);
      const StampPlace place([&](int64_t at, Element size) { return b.load_invariant<U32>(word + at, size); });
      const auto coverage = [&](U32 sample) {
        return b.load_invariant<U32>((stamp + sizeof(StampHeader)).at(sample, 2), Element::u16);
      };
      const auto shade = [&](U32 first_sample, unsigned count) {
        std::vector<Bool> covered;
        for (unsigned index = 0; index < count; ++index) covered.push_back(b.from_bits(coverage(first_sample + index)));
        Fragments fragments(b, shader, key, units, {call, state, triangle, traits, place, first_sample, covered});
        fragments.shade();
        b.in_turn([&] { fragments.merge(); });
      };
      if (!key.per_sample) return shade(0, key.samples.count);
      b.for_range(0, key.samples.count, [&](U32 sample) {
        b.continue_if(coverage(sample) == 0);
        shade(sample, 1);
      });
    });
  });
  return b.finish();
}

}  // namespace lp::driver
