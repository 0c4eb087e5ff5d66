#include "gallium/lanepipe/context/pipeline_keys.h"

#include <algorithm>

#include "gallium/lanepipe/raster/fragment_io.h"
#include "gallium/lanepipe/texel/codec.h"

namespace lp::driver {
namespace {

using pipe::Compare;
using pipe::Format;
using tgsi::Semantic;

TestKey test_key(const Bindings& bound) {
  const pipe::Tests& tests = bound.tests;
  TestKey key;
  if (bound.framebuffer.depth && tests.depth_test && (tests.depth_write || tests.depth_compare != Compare::always)) {
    key.depth_format = bound.framebuffer.depth.format;
    key.depth_compare = tests.depth_compare;
    key.depth_write = tests.depth_write;
  }
  if (bound.framebuffer.depth && tests.depth_bounds_test) {
    key.depth_format = bound.framebuffer.depth.format;
    key.depth_bounds = true;
  }
  if (!bound.framebuffer.stencil || !tests.stencil_test) return key;
  for (size_t side = 0; side < 2; ++side) {
    const pipe::StencilFace& face = tests.stencil[side];
    key.stencil[side] = face.write_mask == 0 ? StencilKey{face.compare}
                                             : StencilKey{face.compare, face.fail, face.depth_fail, face.pass};
    if (key.stencil[side] != StencilKey{}) key.stencil_format = bound.framebuffer.stencil.format;
  }
  return key;
}

uint32_t targets_of(const TestKey& tests) {
  return (tests.has_depth() ? 1U << depth_target : 0) | (tests.has_stencil() ? 1U << stencil_target : 0);
}

ColorKey color_key(const Bindings& bound, const Shader& shader, unsigned target) {
  const pipe::Surface& surface = bound.framebuffer.colors[target];
  if (!surface) return {};
  const std::optional<unsigned> output =
      shader.output(Semantic::color, shader.source().properties.color0_writes_all ? 0 : target);
  const pipe::TargetBlend& blend = bound.blend.targets[target];
  const Format fetched = (shader.info().framebuffer_read >> target & 1) != 0 ? surface.format : Format::none;
  if (!output || blend.write_mask == 0) return {.fetched = fetched};

  const format::Description& layout = format::describe(surface.format);
  ColorKey key{.format = surface.format, .output = static_cast<uint8_t>(*output), .fetched = fetched};
  const bool changes_source = blend.rgb != pipe::BlendEquation{} || blend.alpha != pipe::BlendEquation{};
  if (blend.enabled && changes_source && !layout.is_integer() && !bound.blend.logic_op_enabled) key.blend = blend;
  if (bound.blend.logic_op_enabled && !layout.is_float() && !layout.srgb) key.logic_op = bound.blend.logic_op;
  const bool is_whole = blend.write_mask == 0xf || written_bits(layout, blend.write_mask) == written_bits(layout, 0xf);
  key.blend.write_mask = is_whole ? 0xf : blend.write_mask;
  return key;
}

bool replaces(const ColorKey& key) {
  return key.format != Format::none && key.blend == pipe::TargetBlend{} && key.logic_op == pipe::LogicOp::copy &&
         key.fetched == Format::none;
}

bool runs_per_sample(const Bindings& bound, const Shader& shader) {
  return bound.rasterizer.min_sample_shading * static_cast<float>(bound.framebuffer.samples) > 1 ||
         shader.info().framebuffer_read != 0 ||
         shader.info().system_values.has_any({tgsi::SystemValue::sample_id, tgsi::SystemValue::sample_position}) ||
         std::ranges::any_of(shader.source().inputs,
                             [](const auto& input) { return input.location == tgsi::Location::sample; });
}

/// All but the tests.
ShadeKey shade_key(const Bindings& bound, const Shader& shader, const Shapes& shapes, SampleKey samples) {
  const pipe::Rasterizer& rasterizer = bound.rasterizer;
  const bool reads_color = std::ranges::any_of(shader.source().inputs, [](const tgsi::Varying& input) {
    return input.semantic == Semantic::color || input.interpolation == tgsi::Interpolation::color;
  });
  ShadeKey key{.samples = samples,
               .per_sample = samples.apart && runs_per_sample(bound, shader),
               .clamp_color = rasterizer.clamp_fragment_color,
               .flat_shade = reads_color && rasterizer.flat_shade,
               .two_sided = reads_color && rasterizer.two_sided_color,
               .smooth = !samples.apart && ((shapes.points && rasterizer.point_smooth && !rasterizer.point_sprite) ||
                                            (shapes.lines && rasterizer.line_smooth))};
  for (unsigned target = 0; target < key.colors.size(); ++target) key.colors[target] = color_key(bound, shader, target);

  // Alpha means nothing to an integer buffer (GL 4.6, section 17.3.1).
  const pipe::Surface& first = bound.framebuffer.colors[0];
  const format::Description& layout = format::describe(first ? first.format : Format::none);
  if (first && layout.is_integer()) return key;
  key.alpha_compare = bound.tests.alpha_compare;
  key.alpha_in_bytes = key.alpha_compare != Compare::always && layout.type() == format::ChannelType::unorm &&
                       layout.channels[0].bits == 8;
  key.alpha_to_coverage = samples.apart && bound.tests.alpha_to_coverage;
  key.dither_coverage = key.alpha_to_coverage && bound.tests.dither_coverage;
  key.alpha_to_one = samples.apart && bound.tests.alpha_to_one;
  return key;
}

bool may_drop_samples(const Shader& shader, const ShadeKey& key) {
  return shader.info().uses_kill || key.smooth || key.alpha_compare != Compare::always || key.alpha_to_coverage ||
         (key.samples.apart && shader.output(Semantic::sample_mask));
}

/// Decides whether the shader runs at all, and which tests have to wait for it.
void divide_tests(PipelineKeys& keys, const Bindings& bound, const Shader& shader) {
  RasterKey& raster = keys.raster;
  ShadeKey& shade = keys.shade;
  FragmentCode& code = keys.fragment;
  const TestKey tests = raster.tests;
  const bool drops = may_drop_samples(shader, shade);
  const bool feeds_tests = (tests.has_depth() && shader.output(Semantic::depth)) ||
                           (tests.has_stencil() && shader.output(Semantic::stencil));
  const bool needs_coverage = sees_coverage(shader, shade);
  // It must run for just the fragments that GL says, whatever comes later.
  const bool is_observed = shader.info().has_side_effects() || !bound.invocation_counters.empty();
  const bool is_early = shader.source().properties.early_fragment_tests;
  const bool shade_tests =
      needs_coverage ||
      (!is_early && (feeds_tests || shader.info().has_side_effects() || (drops && (tests.writes() || raster.counts))));
  code.is_late = shade_tests || is_observed;
  code.hides = !drops && !code.is_late;
  bool writes_color = false;
  for (unsigned target = 0; target < shade.colors.size(); ++target) {
    const ColorKey& color = shade.colors[target];
    writes_color |= color.format != Format::none;
    if (color.format != Format::none || color.fetched != Format::none) code.shade_targets |= 1U << target;
    if (bound.framebuffer.colors[target] && !replaces(color)) code.hides = false;
  }
  raster.shades = writes_color || code.is_late;
  if (raster.shades) raster.planes = planes_needed(shader, shade);
  if (!shade_tests) return;

  shade.tests_first = is_early;
  shade.tests = tests;
  shade.counts = std::exchange(raster.counts, false);
  code.shade_targets |= targets_of(tests);
  // A sample that fails the depth test now will fail it later too, as long as writes only make the test harder.
  const bool can_reject = !feeds_tests && !needs_coverage && !is_observed && !tests.has_stencil() &&
                          tests.depth_compare != Compare::always && tests.depth_compare != Compare::not_equal;
  raster.tests =
      can_reject ? TestKey{.depth_format = tests.depth_format, .depth_compare = tests.depth_compare} : TestKey{};
}

DepthWinner depth_winner(const RasterKey& key, const pipe::Rasterizer& rasterizer) {
  const TestKey& tests = key.tests;
  if (key.shades || key.stipple || rasterizer.depth_clamp || tests.has_stencil() || tests.depth_bounds ||
      !tests.depth_write) {
    return DepthWinner::other;
  }
  switch (tests.depth_compare) {
    case Compare::less:
    case Compare::less_equal: return DepthWinner::least;
    case Compare::greater:
    case Compare::greater_equal: return DepthWinner::greatest;
    default: return DepthWinner::other;
  }
}

}  // namespace

PipelineKeys::PipelineKeys(const Bindings& bound) {
  const pipe::Rasterizer& rasterizer = bound.rasterizer;
  const Shapes shapes(bound);
  const SampleKey samples{bound.framebuffer.samples, bound.is_multisampled()};
  const TestKey tests = test_key(bound);
  const auto all_samples = static_cast<uint16_t>((1U << samples.count) - 1);
  raster = {.tests = tests,
            .samples = samples,
            .counts = !bound.counters.empty(),
            .float_depth = bound.framebuffer.depth &&
                           format::describe(bound.framebuffer.depth.format).depth().type == format::ChannelType::sfloat,
            .stipple = shapes.polygons && rasterizer.polygon_stipple,
            .sample_mask = samples.apart && (bound.tests.sample_mask & all_samples) != all_samples};
  if (const Shader* shader = bound.shader(Stage::fragment); shader && !rasterizer.discard && !bound.sink) {
    shade = shade_key(bound, *shader, shapes, samples);
    divide_tests(*this, bound, *shader);
  }
  raster.planes.depth |= tests.has_depth();
  fragment.raster_targets = targets_of(raster.tests);
  fragment.winner = depth_winner(raster, rasterizer);
  rasterises = !rasterizer.discard && !bound.sink && (raster.shades || raster.counts || tests.writes());
  geometry = GeometryKeys(bound, shapes, shade, rasterises);
}

}  // namespace lp::driver
