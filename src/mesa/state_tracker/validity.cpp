// Works out, when state changes, which draws are errors, so that a draw itself tests one bit.
#include <algorithm>
#include <initializer_list>

#include "mesa/feedback/feedback.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

constexpr uint32_t mode_set(std::initializer_list<GLenum> modes) {
  uint32_t set = 0;
  for (const GLenum mode : modes) set |= 1U << mode;
  return set;
}

constexpr uint32_t point_modes = mode_set({GL_POINTS});
constexpr uint32_t line_modes = mode_set({GL_LINES, GL_LINE_LOOP, GL_LINE_STRIP});
constexpr uint32_t triangle_modes = mode_set({GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN});
constexpr uint32_t polygon_modes = mode_set({GL_QUADS, GL_QUAD_STRIP, GL_POLYGON});
constexpr uint32_t adjacent_line_modes = mode_set({GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY});
constexpr uint32_t adjacent_triangle_modes = mode_set({GL_TRIANGLES_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY});

uint32_t modes_of(tgsi::Primitive primitive) {
  switch (primitive) {
    case tgsi::Primitive::points: return point_modes;
    case tgsi::Primitive::lines:
    case tgsi::Primitive::line_strip: return line_modes;
    case tgsi::Primitive::triangles:
    case tgsi::Primitive::triangle_strip: return triangle_modes;
    case tgsi::Primitive::lines_adjacency: return adjacent_line_modes;
    case tgsi::Primitive::triangles_adjacency: return adjacent_triangle_modes;
  }
  return 0;
}

uint32_t recordable_modes(const Context& ctx, GLenum feedback_mode) {
  if (ctx.is_es() || feedback_mode == GL_POINTS) return mode_set({feedback_mode});
  if (feedback_mode == GL_LINES) return line_modes | adjacent_line_modes;
  return triangle_modes | polygon_modes | adjacent_triangle_modes;
}

uint32_t drawable_modes(const Context& ctx) {
  const Feedback& feedback = *ctx.feedback.object;
  const ExecutableStage* geometry = ctx.tracker.pipeline.stage(pipe::Stage::geometry);
  if (!geometry) return feedback.is_recording() ? recordable_modes(ctx, feedback.mode) : ~0U;
  const tgsi::Properties& properties = geometry->shader->source().properties;
  if (feedback.is_recording() && !(modes_of(properties.output_primitive) & mode_set({feedback.mode}))) return 0;
  return modes_of(properties.input_primitive);
}

bool uses_second_color(const BlendTarget& target) {
  const auto is_second = [](GLenum factor) {
    return factor == GL_SRC1_COLOR || factor == GL_SRC1_ALPHA || factor == GL_ONE_MINUS_SRC1_COLOR ||
           factor == GL_ONE_MINUS_SRC1_ALPHA;
  };
  return target.enabled && (is_second(target.source_rgb) || is_second(target.target_rgb) ||
                            is_second(target.source_alpha) || is_second(target.target_alpha));
}

const char* invalid_operation_reason(const Context& ctx) {
  const Tracker& tracker = ctx.tracker;
  if (tracker.pipeline.error) return tracker.pipeline.error;
  if ((tracker.framebuffer.draw_buffers >> limits::dual_source_draw_buffers) != 0 &&
      std::ranges::any_of(ctx.state.color.targets, uses_second_color)) {
    return "dual-source blending allows only one draw buffer";
  }
  return nullptr;
}

}  // namespace

uint32_t known_modes(const Context& ctx) {
  return point_modes | line_modes | triangle_modes | (ctx.is_compat() ? polygon_modes : 0) |
         (ctx.is_es() ? 0 : adjacent_line_modes | adjacent_triangle_modes);
}

void update_draw_validity(Context& ctx) {
  Tracker& tracker = ctx.tracker;
  tracker.modes = 0;
  tracker.error = GL_INVALID_OPERATION;
  if (tracker.framebuffer.status != GL_FRAMEBUFFER_COMPLETE) {
    tracker.error = GL_INVALID_FRAMEBUFFER_OPERATION;
    tracker.reason = "the draw framebuffer is not complete";
    return;
  }
  tracker.reason = invalid_operation_reason(ctx);
  if (!tracker.reason) tracker.modes = known_modes(ctx) & drawable_modes(ctx);
}

}  // namespace lp::gl
