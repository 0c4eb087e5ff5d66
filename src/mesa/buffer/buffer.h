#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "mesa/context/context.h"

namespace lp::gl {

struct Buffer : Object {
  using Object::Object;

  struct Mapping {
    std::byte* pointer = nullptr;
    GLbitfield access = 0;  ///< Zero while the buffer is not mapped.
    GLintptr offset = 0;
    GLsizeiptr length = 0;
  };

  size_t size() const { return storage ? storage->size() : 0; }
  /// Whether the application holds a mapping that forbids other use, which a persistent one does not.
  bool is_mapped() const { return mapping.access != 0 && !(mapping.access & GL_MAP_PERSISTENT_BIT); }

  std::shared_ptr<pipe::Buffer> storage;  ///< Null while the size is zero. glBufferData may replace it.
  GLenum usage = GL_STATIC_DRAW;
  GLbitfield storage_flags = 0;
  bool immutable = false;
  Mapping mapping;
};

/// An indexed binding point.
struct BufferRange {
  std::shared_ptr<Buffer> buffer;
  GLintptr offset = 0;
  GLsizeiptr size = 0;  ///< Zero for all of the buffer, whatever its size.

  /// The bytes of the range that the buffer has now.
  size_t available() const;
};

struct BufferState {
  std::shared_ptr<Buffer> array;
  std::shared_ptr<Buffer> copy_read;
  std::shared_ptr<Buffer> copy_write;
  std::shared_ptr<Buffer> pixel_pack;
  std::shared_ptr<Buffer> pixel_unpack;
  std::shared_ptr<Buffer> texture;
  std::shared_ptr<Buffer> uniform;
  std::shared_ptr<Buffer> feedback;
  std::shared_ptr<Buffer> storage;
  std::shared_ptr<Buffer> atomic;
  std::shared_ptr<Buffer> draw_indirect;
  std::shared_ptr<Buffer> dispatch_indirect;
  std::shared_ptr<Buffer> parameter;
  std::shared_ptr<Buffer> query;
  std::array<BufferRange, limits::uniform_buffer_bindings> uniform_ranges;
  std::array<BufferRange, limits::storage_buffer_bindings> storage_ranges;
  std::array<BufferRange, limits::atomic_buffer_bindings> atomic_ranges;
};

// What a command is to attach when it is given `name`, which for zero is null. Nothing after an error.
/// The object is made on first use. Outside core contexts, the name need not have come from glGenBuffers.
std::optional<std::shared_ptr<Buffer>> buffer_to_bind(Context& ctx, GLuint name);
/// The object must exist.
std::optional<std::shared_ptr<Buffer>> existing_buffer_or_none(Context& ctx, GLuint name);

/// For a command that takes its arguments from a buffer, or leaves its result in one: raises GL_INVALID_OPERATION
/// unless the buffer has the range and is not mapped.
bool check_command_range(Context& ctx, const Buffer& buffer, uintptr_t offset, size_t size);

}  // namespace lp::gl
