// Works out, when state changes, which draws are errors, so that a draw itself tests one bit.
#include <algorithm>
#include <initializer_list>

#include "mesa/feedback/feedback.h"
#include "mesa/state/state.h"
#include "mesa/state/translate.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

using pipe::Stage;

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
constexpr uint32_t patch_modes = mode_set({GL_PATCHES});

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

uint32_t recordable_modes(GLenum feedback_mode) {
  if (feedback_mode == GL_POINTS) return point_modes;
  if (feedback_mode == GL_LINES) return line_modes | adjacent_line_modes;
  return triangle_modes | polygon_modes | adjacent_triangle_modes;
}

const tgsi::Properties* properties_of(const Pipeline& pipeline, Stage which) {
  const ExecutableStage* stage = pipeline.stage(which);
  return stage ? &stage->shader->source().properties : nullptr;
}

uint32_t tessellated_modes(const tgsi::Properties& evaluation) {
  if (evaluation.point_mode) return point_modes;
  return evaluation.domain == tgsi::TessDomain::isolines ? line_modes : triangle_modes;
}

/// Works back from transform feedback: each stage must give what the next one takes.
uint32_t drawable_modes(const Context& ctx) {
  const Feedback& feedback = *ctx.feedback.object;
  const Pipeline& pipeline = ctx.tracker.pipeline;
  uint32_t taken = feedback.is_recording() ? recordable_modes(feedback.mode) : ~patch_modes;
  if (const tgsi::Properties* geometry = properties_of(pipeline, Stage::geometry)) {
    taken = taken & modes_of(geometry->output_primitive) ? modes_of(geometry->input_primitive) : 0;
  }
  if (const tgsi::Properties* evaluation = properties_of(pipeline, Stage::tess_eval)) {
    taken = taken & tessellated_modes(*evaluation) ? patch_modes : 0;
  }
  return taken;
}

const char* missing_stage(const Context& ctx) {
  const auto has = [&](Stage stage) { return ctx.tracker.pipeline.stage(stage) != nullptr; };
  if (has(Stage::tess_control) && !has(Stage::tess_eval)) return "a control shader needs an evaluation shader";
  if (ctx.is_es() && has(Stage::tess_eval) && !has(Stage::tess_control)) {
    return "an evaluation shader needs a control shader";
  }
  if (!has(Stage::vertex) && (has(Stage::tess_eval) || has(Stage::geometry))) {
    return "tessellation and geometry shaders need a vertex shader";
  }
  return nullptr;
}

bool uses_second_color(const BlendTarget& target) {
  const auto is_second = [](GLenum factor) {
    return factor == GL_SRC1_COLOR || factor == GL_SRC1_ALPHA || factor == GL_ONE_MINUS_SRC1_COLOR ||
           factor == GL_ONE_MINUS_SRC1_ALPHA;
  };
  return target.enabled && (is_second(target.source_rgb) || is_second(target.target_rgb) ||
                            is_second(target.source_alpha) || is_second(target.target_alpha));
}

/// KHR_blend_equation_advanced.
const char* advanced_blend_error(const Context& ctx) {
  const Tracker& tracker = ctx.tracker;
  for (const unsigned index : SetBits(tracker.framebuffer.draw_buffers)) {
    const BlendTarget& target = ctx.state.color.targets[index];
    if (!target.enabled || !is_advanced_blend(target.equation_rgb)) continue;
    if (tracker.framebuffer.draw_buffers != 1) return "advanced blending allows only the first draw buffer";
    const ExecutableStage* fragment = tracker.pipeline.stage(Stage::fragment);
    const int bit = static_cast<int>(*to_blend_op(target.equation_rgb)) - static_cast<int>(pipe::BlendOp::multiply);
    if (!fragment || !((fragment->blend_support >> bit) & 1))
      return "the fragment shader does not allow the blend equation";
  }
  return nullptr;
}

const char* invalid_operation_reason(const Context& ctx) {
  const Tracker& tracker = ctx.tracker;
  if (tracker.pipeline.error) return tracker.pipeline.error;
  if (const char* reason = missing_stage(ctx)) return reason;
  if ((tracker.framebuffer.draw_buffers >> limits::dual_source_draw_buffers) != 0 &&
      std::ranges::any_of(ctx.state.color.targets, uses_second_color)) {
    return "dual-source blending allows only one draw buffer";
  }
  return advanced_blend_error(ctx);
}

}  // namespace

uint32_t known_modes(const Context& ctx) {
  return point_modes | line_modes | triangle_modes | (ctx.is_compat() ? polygon_modes : 0) |
         (ctx.is_es1() ? 0 : adjacent_line_modes | adjacent_triangle_modes | patch_modes);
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
