#pragma once

#include <array>
#include <memory>
#include <optional>

#include "mesa/buffer/buffer.h"
#include "mesa/state_tracker/pipeline.h"

namespace lp::gl {

/// A transform feedback object.
struct Feedback : Object {
  using Object::Object;

  bool is_recording() const { return active && !paused; }
  /// How many more vertices fit in every buffer of a stream.
  size_t vertex_room(unsigned stream = 0) const;

  std::array<BufferRange, limits::feedback_buffers> ranges;
  bool active = false;
  bool paused = false;
  GLenum mode = GL_POINTS;
  std::shared_ptr<const Object> program;  ///< While active: the program that it began with, even if deleted.
  pipe::StreamOutput output;
  std::array<size_t, pipe::max_streams> room_at_begin{};
  /// For each stream, between the last begin and end.
  std::optional<std::array<uint32_t, pipe::max_streams>> vertices_recorded;
};

struct FeedbackState {
  /// Where draws are recorded now; null if they are not.
  pipe::StreamOutput* output() const { return object->is_recording() ? &object->output : nullptr; }

  NameTable<Feedback> names;
  std::shared_ptr<Feedback> default_object = std::make_shared<Feedback>(0);
  std::shared_ptr<Feedback> object = default_object;  ///< The bound one; never null.
};

/// The object that a command of direct state access names, where zero is the default one; null after an error.
std::shared_ptr<Feedback> existing_feedback(Context& ctx, GLuint name);
/// Without a size, the range is all of the buffer.
void set_feedback_range(Context& ctx, Feedback& object, GLuint index, GLuint buffer, GLintptr offset,
                        std::optional<GLsizeiptr> size);
void get_feedback_state(Context& ctx, const Feedback& object, GLenum name, GLint* result);
void get_feedback_buffer(Context& ctx, const Feedback& object, GLenum name, GLuint index, GLint* result);
void get_feedback_range(Context& ctx, const Feedback& object, GLenum name, GLuint index, GLint64* result);

/// Whether any active object, bound or not and paused or not, began with this program. It cannot be linked then.
bool feedback_uses_program(Context& ctx, const Object& program);

}  // namespace lp::gl
