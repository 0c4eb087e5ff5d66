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
  /// How many more vertices fit in every buffer.
  size_t vertex_room() const;

  std::array<BufferRange, limits::feedback_buffers> ranges;
  bool active = false;
  bool paused = false;
  GLenum mode = GL_POINTS;
  const Object* program = nullptr;  ///< While active: the program that it began with.
  pipe::StreamOutput output;
  size_t room_at_begin = 0;
  std::optional<uint32_t> vertices_recorded;  ///< Between the last begin and end.
};

struct FeedbackState {
  /// Where draws are recorded now; null if they are not.
  pipe::StreamOutput* output() const { return object->is_recording() ? &object->output : nullptr; }

  NameTable<Feedback> names;
  std::shared_ptr<Feedback> default_object = std::make_shared<Feedback>(0);
  std::shared_ptr<Feedback> object = default_object;  ///< The bound one; never null.
};

/// Whether any active object, bound or not and paused or not, began with this program. It cannot be linked then.
bool feedback_uses_program(Context& ctx, const Object& program);

}  // namespace lp::gl
