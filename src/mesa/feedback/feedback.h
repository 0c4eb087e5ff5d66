#pragma once

#include <array>
#include <memory>

#include "mesa/buffer/buffer.h"
#include "mesa/state_tracker/pipeline.h"

namespace lp::gl {

/// A transform feedback object.
struct Feedback : Object {
  using Object::Object;

  bool is_recording() const { return active && !paused; }

  std::array<BufferRange, limits::feedback_buffers> ranges;
  bool active = false;
  bool paused = false;
  bool has_ended = false;
  GLenum mode = GL_POINTS;
  const Object* program = nullptr;  ///< While active: the program that it began with.
  pipe::StreamOutput output;
  uint32_t vertices_recorded = 0;  ///< Between the last begin and end.
};

struct FeedbackState {
  NameTable<Feedback> names;
  std::shared_ptr<Feedback> default_object = std::make_shared<Feedback>(0);
  std::shared_ptr<Feedback> object = default_object;  ///< The bound one; never null.
};

/// Whether any active object, bound or not and paused or not, began with this program. It cannot be linked then.
bool feedback_uses_program(Context& ctx, const Object& program);

}  // namespace lp::gl
