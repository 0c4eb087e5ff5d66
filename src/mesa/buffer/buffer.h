#pragma once

#include <array>
#include <cstddef>
#include <memory>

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
  /// Whether the application holds a mapping that forbids other use.
  bool is_mapped() const { return mapping.access != 0; }

  std::shared_ptr<pipe::Buffer> storage;  ///< Null while the size is zero. glBufferData may replace it.
  GLenum usage = GL_STATIC_DRAW;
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
  std::array<BufferRange, limits::uniform_buffer_bindings> uniform_ranges;
};

}  // namespace lp::gl
