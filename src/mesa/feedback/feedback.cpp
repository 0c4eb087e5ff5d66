// Transform feedback: GL 4.6 section 13.3.
#include "mesa/feedback/feedback.h"

#include <algorithm>

#include "mesa/context/objects.h"
#include "mesa/feedback_api.h"
#include "mesa/hooks.h"

namespace lp::gl {
namespace {

pipe::StreamTarget stream_target(const BufferRange& range, uint32_t stride) {
  if (stride == 0) return {};
  const size_t start = std::min<size_t>(range.offset, range.buffer->size());
  return {range.buffer->storage, stride, start, start + range.available()};
}

/// The driver borrows the output, so it hears of a change at once: the object may be deleted before the next draw.
void recording_changed(Context& ctx) {
  ctx.pipe->set_stream_output(ctx.feedback.output());
  ctx.dirty.set(Dirty::feedback);
}

}  // namespace

size_t Feedback::vertex_room() const {
  size_t room = UINT32_MAX;
  for (const pipe::StreamTarget& target : output.targets) {
    if (target.stride != 0) room = std::min(room, (target.end - target.position) / target.stride);
  }
  return room;
}

bool feedback_uses_program(Context& ctx, const Object& program) {
  bool used = ctx.feedback.default_object->program == &program;
  ctx.feedback.names.for_each([&](const Feedback& object) { used |= object.program == &program; });
  return used;
}

void api::bind_transform_feedback(Context& ctx, GLenum target, GLuint name) {
  FeedbackState& state = ctx.feedback;
  if (target != GL_TRANSFORM_FEEDBACK) return ctx.invalid_enum("target", target);
  if (state.object->is_recording()) return ctx.invalid_operation("transform feedback is active and not paused");
  if (name != 0 && !state.names.is_used(name)) {
    return ctx.invalid_operation("{} did not come from glGenTransformFeedbacks", name);
  }
  state.object = name == 0 ? state.default_object : state.names.find_or_create(name);
}

void api::delete_transform_feedbacks(Context& ctx, GLsizei count, const GLuint* names) {
  FeedbackState& state = ctx.feedback;
  const auto doomed = given_names(ctx, count, names);
  for (const GLuint name : doomed) {
    const auto object = state.names.find(name);
    if (object && object->active) return ctx.invalid_operation("transform feedback object {} is active", name);
  }
  for (const GLuint name : doomed) {
    if (state.names.erase(name) == state.object) state.object = state.default_object;
  }
}

void api::begin_transform_feedback(Context& ctx, GLenum mode) {
  Feedback& object = *ctx.feedback.object;
  if (mode != GL_POINTS && mode != GL_LINES && mode != GL_TRIANGLES) return ctx.invalid_enum("primitive mode", mode);
  if (object.active) return ctx.invalid_operation("transform feedback is already active");
  const auto layout = feedback_layout(ctx);
  if (!layout) return ctx.invalid_operation("no program is in use, or it records no varyings");
  for (unsigned i = 0; i < limits::feedback_buffers; ++i) {
    if (layout->strides[i] != 0 && !object.ranges[i].buffer)
      return ctx.invalid_operation("no buffer is bound at {}", i);
  }

  object.output.entries = layout->entries;
  for (unsigned i = 0; i < limits::feedback_buffers; ++i) {
    object.output.targets[i] = stream_target(object.ranges[i], layout->strides[i]);
  }
  object.room_at_begin = object.vertex_room();
  object.active = true;
  object.mode = mode;
  object.program = program_in_use(ctx);
  recording_changed(ctx);
}

void api::pause_transform_feedback(Context& ctx) {
  Feedback& object = *ctx.feedback.object;
  if (!object.is_recording()) return ctx.invalid_operation("transform feedback is not active, or is already paused");
  object.paused = true;
  recording_changed(ctx);
}

void api::resume_transform_feedback(Context& ctx) {
  Feedback& object = *ctx.feedback.object;
  if (!object.paused) return ctx.invalid_operation("transform feedback is not paused");
  if (object.program != program_in_use(ctx)) return ctx.invalid_operation("it began with another program in use");
  object.paused = false;
  recording_changed(ctx);
}

void api::end_transform_feedback(Context& ctx) {
  Feedback& object = *ctx.feedback.object;
  if (!object.active) return ctx.invalid_operation("transform feedback is not active");
  object.vertices_recorded = static_cast<uint32_t>(object.room_at_begin - object.vertex_room());
  object.active = object.paused = false;
  object.program = nullptr;
  object.output = {};
  recording_changed(ctx);
}

}  // namespace lp::gl
