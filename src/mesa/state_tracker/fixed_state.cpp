// Translates the state of mesa/state into the driver's.
#include <algorithm>
#include <cmath>

#include "mesa/state/state.h"
#include "mesa/state/translate.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

template <size_t size>
uint8_t to_bits(const std::array<bool, size>& flags) {
  uint8_t bits = 0;
  for (size_t i = 0; i < size; ++i) bits |= flags[i] << i;
  return bits;
}

bool clamps(const Context& ctx, GLenum choice) { return ctx.tracker.framebuffer.clamps(choice); }

/// A colour component that follows the clamping of fragment colours.
float fragment_constant(const Context& ctx, float value) {
  return clamps(ctx, ctx.state.color.clamp_fragment) ? std::clamp(value, 0.0F, 1.0F) : value;
}

void translate_polygons(const RenderState& state, pipe::Rasterizer& out) {
  const PolygonState& polygon = state.polygon;
  out.front_ccw = (polygon.front_face == GL_CCW) != out.upper_left_origin;
  out.cull_front = polygon.cull && polygon.cull_face != GL_BACK;
  out.cull_back = polygon.cull && polygon.cull_face != GL_FRONT;
  out.fill_front = *to_fill(polygon.mode[0]);
  out.fill_back = *to_fill(polygon.mode[1]);
  out.polygon_smooth = polygon.smooth && !out.multisample;
  out.polygon_stipple = polygon.stipple;
  out.offset = {polygon.offset_fill, polygon.offset_line, polygon.offset_point};
  out.offset_factor = polygon.offset_factor;
  out.offset_units = polygon.offset_units;
  out.offset_clamp = polygon.offset_clamp;
}

void translate_lines(const LineState& line, pipe::Rasterizer& out) {
  out.line_smooth = line.smooth && !out.multisample;
  out.line_stipple = line.stipple;
  out.line_stipple_factor = static_cast<uint16_t>(line.stipple_factor);
  out.line_stipple_pattern = line.stipple_pattern;
  out.line_width = std::min(line.width, pipe::max_line_width);
}

void translate_points(const Context& ctx, pipe::Rasterizer& out) {
  const PointState& point = ctx.state.point;
  out.point_sprite = point.sprite || !ctx.has_fixed_function();
  out.point_smooth = point.smooth && !out.point_sprite && !out.multisample;
  out.point_size_from_shader = ctx.state.program_point_size || ctx.is_es() || ctx.tracker.pipeline.fixed_vertex;
  out.sprite_upper_left = point.sprite_origin == GL_UPPER_LEFT;
  out.sprite_texcoords = point.sprite ? to_bits(point.coord_replace) : 0;
  out.point_size_max = std::min(point.size_max, pipe::max_point_size);
  // The least size that is advertised is 1, but smooth and multisampled points can be smaller.
  const float least = out.point_smooth || out.multisample ? 0 : 1;
  out.point_size_min = std::min(std::max(point.size_min, least), out.point_size_max);
  out.point_size = std::clamp(point.size, out.point_size_min, out.point_size_max);
}

pipe::StencilFace translate_stencil(const StencilFace& face) {
  return {.compare = *to_compare(face.func),
          .fail = *to_stencil_op(face.fail),
          .depth_fail = *to_stencil_op(face.depth_fail),
          .pass = *to_stencil_op(face.pass),
          .reference = static_cast<uint8_t>(std::clamp(face.reference, 0, UINT8_MAX)),
          .value_mask = static_cast<uint8_t>(face.value_mask),
          .write_mask = static_cast<uint8_t>(face.write_mask)};
}

uint16_t sample_mask(const MultisampleState& state, unsigned samples) {
  uint32_t mask = state.mask_enabled ? state.mask : ~0U;
  if (state.coverage) {
    const uint32_t covered = (1U << std::lround(state.coverage_value * static_cast<float>(samples))) - 1;
    mask &= state.coverage_invert ? ~covered : covered;
  }
  return static_cast<uint16_t>(mask);
}

pipe::BlendEquation translate_equation(GLenum equation, GLenum source, GLenum target) {
  return {*to_blend_op(equation), *to_blend_factor(source), *to_blend_factor(target)};
}

}  // namespace

pipe::Rasterizer translate_rasterizer(Context& ctx) {
  const RenderState& state = ctx.state;
  pipe::Rasterizer out{
      .discard = state.rasterizer_discard,
      .multisample = state.multisample.enabled && ctx.tracker.framebuffer.samples != 0,
      .min_sample_shading = state.multisample.sample_shading ? state.multisample.min_sample_shading : 0,
      .flat_shade = state.shading.model == GL_FLAT,
      .provoke_first = state.shading.provoking_vertex == GL_FIRST_VERTEX_CONVENTION,
      .two_sided_color = ctx.has_fixed_function() && uses_two_sided_color(ctx, ctx.tracker.pipeline),
      .clamp_vertex_color = clamps(ctx, state.shading.clamp_vertex_color),
      .clamp_fragment_color = clamps(ctx, state.color.clamp_fragment),
      .clip_enable = to_bits(state.clip.enabled),
      .clip_half_z = state.clip.depth_mode == GL_ZERO_TO_ONE,
      .depth_clamp = state.clip.depth_clamp,
      .upper_left_origin = state.clip.origin == GL_UPPER_LEFT,
  };
  translate_polygons(state, out);
  translate_lines(state.line, out);
  translate_points(ctx, out);
  return out;
}

pipe::Viewport translate_viewport(const Context& ctx, unsigned index) {
  const RenderState& state = ctx.state;
  const auto [x, y, width, height] = state.viewport.boxes[index];
  const auto [near, far] = state.viewport.depth_ranges[index];
  const float half_width = width / 2;
  const float half_height = height / 2;
  const bool half_z = state.clip.depth_mode == GL_ZERO_TO_ONE;
  return {.scale = {half_width, state.clip.origin == GL_UPPER_LEFT ? -half_height : half_height,
                    static_cast<float>(half_z ? far - near : (far - near) / 2)},
          .translate = {x + half_width, y + half_height, static_cast<float>(half_z ? near : (far + near) / 2)},
          .scissor = state.scissor.rect(index)};
}

void send_viewports(Context& ctx) {
  const auto chooses_viewport = [&](pipe::Stage stage) {
    const ExecutableStage* executable = ctx.tracker.pipeline.stage(stage);
    return executable && std::ranges::any_of(executable->shader->source().outputs, [](const tgsi::Varying& output) {
             return output.semantic == tgsi::Semantic::viewport_index;
           });
  };
  using enum pipe::Stage;
  const unsigned count =
      std::ranges::any_of(std::array{vertex, tess_eval, geometry}, chooses_viewport) ? pipe::max_viewports : 1;
  for (unsigned index = 0; index < count; ++index) ctx.pipe->set_viewport(index, translate_viewport(ctx, index));
}

pipe::Tests translate_tests(const Context& ctx) {
  const RenderState& state = ctx.state;
  const FramebufferInfo& framebuffer = ctx.tracker.framebuffer;
  pipe::Tests out;
  if (state.depth.test) {
    out.depth_test = true;
    out.depth_write = state.depth.write;
    out.depth_compare = *to_compare(state.depth.func);
  }
  if (state.depth.bounds_test) {
    out.depth_bounds_test = true;
    out.depth_bounds = {static_cast<float>(state.depth.bounds[0]), static_cast<float>(state.depth.bounds[1])};
  }
  if (state.stencil.test) {
    out.stencil_test = true;
    out.stencil = {translate_stencil(state.stencil.faces[0]), translate_stencil(state.stencil.back())};
  }
  // What reads alpha is skipped when draw buffer 0 holds integers.
  if (!(framebuffer.integer_buffers & 1)) {
    if (state.color.alpha_test) {
      out.alpha_compare = *to_compare(state.color.alpha_func);
      out.alpha_reference = fragment_constant(ctx, state.color.alpha_reference);
    }
    out.alpha_to_coverage = state.multisample.alpha_to_coverage;
    out.dither_coverage = state.multisample.coverage_dither == GL_ALPHA_TO_COVERAGE_DITHER_ENABLE_NV;
    out.alpha_to_one = state.multisample.alpha_to_one;
  }
  out.sample_mask = sample_mask(state.multisample, framebuffer.samples);
  return out;
}

pipe::Blend translate_blend(const Context& ctx) {
  const ColorState& color = ctx.state.color;
  pipe::Blend out{.logic_op_enabled = color.color_logic_op, .logic_op = *to_logic_op(color.logic_op)};
  out.constant = color.blend_color;
  for (const unsigned buffer : SetBits(ctx.tracker.framebuffer.draw_buffers)) {
    const BlendTarget& target = color.targets[buffer];
    out.targets[buffer].write_mask = target.write_mask;
    if (!target.enabled) continue;
    out.targets[buffer].enabled = true;
    out.targets[buffer].rgb = translate_equation(target.equation_rgb, target.source_rgb, target.target_rgb);
    out.targets[buffer].alpha = translate_equation(target.equation_alpha, target.source_alpha, target.target_alpha);
  }
  return out;
}

}  // namespace lp::gl
