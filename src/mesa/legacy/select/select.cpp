// Selection and feedback: GL 4.6 (compatibility) sections 21.2 and 21.3.
#include "mesa/legacy/select/select.h"

#include <algorithm>
#include <cmath>

#include "mesa/draw/draw.h"
#include "mesa/legacy/raster/state.h"
#include "mesa/legacy/select/state.h"
#include "mesa/select_api.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

void add_hit(SelectState& state, float z) {
  const SelectState::DepthRange so_far = state.hit.value_or(SelectState::DepthRange{z, z});
  state.hit = {std::min(so_far.nearest, z), std::max(so_far.farthest, z)};
}

GLuint to_hit_depth(float z) {
  return z > 0 ? static_cast<GLuint>(std::llround(std::min(z, 1.0F) * double{UINT32_MAX})) : 0;
}

void write_hit(SelectState& state) {
  if (!state.hit) return;
  state.hits.put(static_cast<GLuint>(state.names.size()));
  state.hits.put(to_hit_depth(state.hit->nearest));
  state.hits.put(to_hit_depth(state.hit->farthest));
  for (const GLuint name : state.names) state.hits.put(name);
  ++state.hit_count;
  state.hit.reset();
}

void put_token(SelectState& state, GLenum token) { state.feedback.put(static_cast<GLfloat>(token)); }

void put_vertex(SelectState& state, const pipe::Vec4& window, const pipe::Vec4& color, const pipe::Vec4& texcoord) {
  const auto put = [&](const pipe::Vec4& values, unsigned count) {
    for (unsigned i = 0; i < count; ++i) state.feedback.put(values[i]);
  };
  const GLenum type = state.feedback_type;
  put(window, type == GL_2D ? 2 : type == GL_4D_COLOR_TEXTURE ? 4 : 3);
  if (type >= GL_3D_COLOR) put(color, 4);
  if (type >= GL_3D_COLOR_TEXTURE) put(texcoord, 4);
}

/// Of the last stage before the rasteriser.
const std::vector<tgsi::Varying>& final_outputs(const Pipeline& pipeline) {
  const ExecutableStage* last = pipeline.stage(pipe::Stage::geometry);
  if (!last) last = pipeline.stage(pipe::Stage::tess_eval);
  if (!last) last = pipeline.stage(pipe::Stage::vertex);
  return last->shader->source().outputs;
}

pipe::Vec4 output_of(const Pipeline& pipeline, const pipe::SinkVertex& vertex, tgsi::Semantic semantic) {
  const std::vector<tgsi::Varying>& outputs = final_outputs(pipeline);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].semantic == semantic && outputs[i].index == 0) return vertex.outputs[i];
  }
  return {0, 0, 0, 1};
}

/// Ends the present mode, and returns what glRenderMode does.
GLint leave_mode(SelectState& state) {
  write_hit(state);
  GLint result = 0;
  if (state.mode == GL_SELECT) result = state.hits.has_overflowed() ? -1 : state.hit_count;
  if (state.mode == GL_FEEDBACK) {
    result = state.feedback.has_overflowed() ? -1 : static_cast<GLint>(state.feedback.count);
  }
  state.hits.count = state.feedback.count = 0;
  state.hit_count = 0;
  state.names.clear();
  return result;
}

/// The name stack, ready to change; null outside selection mode, where its commands do nothing.
std::vector<GLuint>* names_to_change(Context& ctx) {
  if (ctx.select.mode != GL_SELECT) return nullptr;
  write_hit(ctx.select);
  return &ctx.select.names;
}

}  // namespace

void SelectState::primitive(std::span<const pipe::SinkVertex> vertices, bool restarts_stipple) {
  if (mode == GL_SELECT) {
    for (const pipe::SinkVertex& vertex : vertices) add_hit(*this, vertex.window[2]);
    return;
  }
  if (vertices.size() == 1) {
    put_token(*this, GL_POINT_TOKEN);
  } else if (vertices.size() == 2) {
    put_token(*this, restarts_stipple ? GL_LINE_RESET_TOKEN : GL_LINE_TOKEN);
  } else {
    put_token(*this, GL_POLYGON_TOKEN);
    feedback.put(static_cast<GLfloat>(vertices.size()));
  }
  const Pipeline& pipeline = ctx.tracker.pipeline;
  for (const pipe::SinkVertex& vertex : vertices) {
    put_vertex(*this, vertex.window, output_of(pipeline, vertex, tgsi::Semantic::color),
               output_of(pipeline, vertex, tgsi::Semantic::texcoord));
  }
}

bool is_rendering(const Context& ctx) { return ctx.select.mode == GL_RENDER; }

void select_raster_position(Context& ctx, float window_z) {
  if (ctx.select.mode == GL_SELECT) add_hit(ctx.select, window_z);
}

bool divert_pixels(Context& ctx, GLenum token) {
  if (ctx.select.mode == GL_FEEDBACK) {
    const auto& position = ctx.raster.position;
    put_token(ctx.select, token);
    put_vertex(ctx.select, position.window, position.colors[0], position.texcoords[0]);
  }
  return !is_rendering(ctx);
}

GLint api::render_mode(Context& ctx, GLenum mode) {
  SelectState& state = ctx.select;
  if (mode != GL_RENDER && mode != GL_SELECT && mode != GL_FEEDBACK) return ctx.fail_enum("render mode", mode);
  if ((mode == GL_SELECT && !state.hits.is_given) || (mode == GL_FEEDBACK && !state.feedback.is_given)) {
    return ctx.fail(GL_INVALID_OPERATION, "{} has not been given a buffer", Enum{mode});
  }
  const GLint result = leave_mode(state);
  state.mode = mode;
  set_primitive_sink(ctx, mode == GL_RENDER ? nullptr : &state);
  return result;
}

void api::select_buffer(Context& ctx, GLsizei size, GLuint* buffer) {
  if (size < 0 || (size > 0 && !buffer)) return ctx.invalid_value("the size is negative, or the buffer is null");
  if (ctx.select.mode == GL_SELECT) return ctx.invalid_operation("the buffer is in use");
  ctx.select.hits = {.memory = {buffer, static_cast<size_t>(size)}, .is_given = true};
}

void api::feedback_buffer(Context& ctx, GLsizei size, GLenum type, GLfloat* buffer) {
  if (ctx.select.mode == GL_FEEDBACK) return ctx.invalid_operation("the buffer is in use");
  if (size < 0 || (size > 0 && !buffer)) return ctx.invalid_value("the size is negative, or the buffer is null");
  if (type < GL_2D || type > GL_4D_COLOR_TEXTURE) return ctx.invalid_enum("feedback type", type);
  ctx.select.feedback = {.memory = {buffer, static_cast<size_t>(size)}, .is_given = true};
  ctx.select.feedback_type = type;
}

void api::pass_through(Context& ctx, GLfloat token) {
  if (ctx.select.mode != GL_FEEDBACK) return;
  put_token(ctx.select, GL_PASS_THROUGH_TOKEN);
  ctx.select.feedback.put(token);
}

void api::init_names(Context& ctx) {
  if (auto* names = names_to_change(ctx)) names->clear();
}

void api::load_name(Context& ctx, GLuint name) {
  if (ctx.select.mode == GL_SELECT && ctx.select.names.empty()) return ctx.invalid_operation("the name stack is empty");
  if (auto* names = names_to_change(ctx)) names->back() = name;
}

void api::push_name(Context& ctx, GLuint name) {
  if (ctx.select.names.size() == limits::name_stack_depth) {
    return ctx.error(GL_STACK_OVERFLOW, "the name stack is full");
  }
  if (auto* names = names_to_change(ctx)) names->push_back(name);
}

void api::pop_name(Context& ctx) {
  if (ctx.select.mode == GL_SELECT && ctx.select.names.empty()) {
    return ctx.error(GL_STACK_UNDERFLOW, "the name stack is empty");
  }
  if (auto* names = names_to_change(ctx)) names->pop_back();
}

}  // namespace lp::gl
