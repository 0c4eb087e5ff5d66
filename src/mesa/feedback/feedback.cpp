// Transform feedback: GL 4.6 section 13.3.
#include "mesa/feedback/feedback.h"

#include <algorithm>

#include "mesa/api/lookup.h"
#include "mesa/context/objects.h"
#include "mesa/feedback_api.h"
#include "mesa/hooks.h"

namespace lp::gl {
namespace {

pipe::StreamTarget stream_target(const BufferRange& range, uint32_t stride, uint8_t stream) {
  if (stride == 0 || !range.buffer) return {};
  const size_t start = std::min<size_t>(range.offset, range.buffer->size());
  return {range.buffer->storage, stride, stream, start, start + range.available()};
}

/// The driver borrows the output, so it hears of a change at once: the object may be deleted before the next draw.
void recording_changed(Context& ctx) {
  ctx.pipe->set_stream_output(ctx.feedback.output());
  ctx.dirty.set(Dirty::feedback);
}

}  // namespace

size_t Feedback::vertex_room(unsigned stream) const {
  size_t room = UINT32_MAX;
  for (const pipe::StreamTarget& target : output.targets) {
    if (target.stride != 0 && target.stream == stream)
      room = std::min(room, (target.end - target.position) / target.stride);
  }
  return room;
}

std::shared_ptr<Feedback> existing_feedback(Context& ctx, GLuint name) {
  return name == 0 ? ctx.feedback.default_object : existing_object(ctx, ctx.feedback.names, name, "transform feedback");
}

void set_feedback_range(Context& ctx, Feedback& object, GLuint index, GLuint buffer, GLintptr offset,
                        std::optional<GLsizeiptr> size) {
  auto found = ctx.shared->buffers.find(buffer);
  if (buffer != 0 && !found) return ctx.invalid_value("there is no buffer object with the name {}", buffer);
  if (object.active) return ctx.invalid_operation("transform feedback is active");
  if (!check_index(ctx, index, limits::feedback_buffers)) return;
  if (size && (offset < 0 || *size <= 0 || offset % 4 != 0 || *size % 4 != 0)) {
    return ctx.invalid_value("offset {} and size {} are not a range of whole words", offset, *size);
  }
  object.ranges[index] = found ? BufferRange{std::move(found), offset, size.value_or(0)} : BufferRange{};
}

void get_feedback_state(Context& ctx, const Feedback& object, GLenum name, GLint* result) {
  if (name != GL_TRANSFORM_FEEDBACK_ACTIVE && name != GL_TRANSFORM_FEEDBACK_PAUSED) {
    return ctx.invalid_enum("parameter", name);
  }
  if (result) *result = (name == GL_TRANSFORM_FEEDBACK_ACTIVE ? object.active : object.paused) ? GL_TRUE : GL_FALSE;
}

void get_feedback_buffer(Context& ctx, const Feedback& object, GLenum name, GLuint index, GLint* result) {
  if (name != GL_TRANSFORM_FEEDBACK_BUFFER_BINDING) return ctx.invalid_enum("parameter", name);
  if (check_index(ctx, index, limits::feedback_buffers) && result)
    *result = static_cast<GLint>(name_of(object.ranges[index].buffer));
}

void get_feedback_range(Context& ctx, const Feedback& object, GLenum name, GLuint index, GLint64* result) {
  if (name != GL_TRANSFORM_FEEDBACK_BUFFER_START && name != GL_TRANSFORM_FEEDBACK_BUFFER_SIZE) {
    return ctx.invalid_enum("parameter", name);
  }
  if (!check_index(ctx, index, limits::feedback_buffers) || !result) return;
  *result = name == GL_TRANSFORM_FEEDBACK_BUFFER_START ? object.ranges[index].offset : object.ranges[index].size;
}

bool feedback_uses_program(Context& ctx, const Object& program) {
  bool used = ctx.feedback.default_object->program.get() == &program;
  ctx.feedback.names.for_each([&](const Feedback& object) { used |= object.program.get() == &program; });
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
  for (const pipe::StreamEntry& entry : layout->entries) {
    if (!object.ranges[entry.target].buffer)
      return ctx.invalid_operation("no buffer is bound at {}", unsigned{entry.target});
  }

  object.output.entries = layout->entries;
  for (unsigned i = 0; i < limits::feedback_buffers; ++i) {
    object.output.targets[i] = stream_target(object.ranges[i], layout->strides[i], layout->streams[i]);
  }
  for (unsigned stream = 0; stream < pipe::max_streams; ++stream)
    object.room_at_begin[stream] = object.vertex_room(stream);
  object.active = true;
  object.mode = mode;
  object.program = ctx.shared->shaders_and_programs.find_object(program_in_use(ctx)->name);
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
  if (object.program.get() != program_in_use(ctx)) return ctx.invalid_operation("it began with another program in use");
  object.paused = false;
  recording_changed(ctx);
}

void api::end_transform_feedback(Context& ctx) {
  Feedback& object = *ctx.feedback.object;
  if (!object.active) return ctx.invalid_operation("transform feedback is not active");
  auto& recorded = object.vertices_recorded.emplace();
  for (unsigned stream = 0; stream < pipe::max_streams; ++stream) {
    recorded[stream] = static_cast<uint32_t>(object.room_at_begin[stream] - object.vertex_room(stream));
  }
  object.active = object.paused = false;
  object.program = nullptr;
  object.output = {};
  recording_changed(ctx);
}

}  // namespace lp::gl
