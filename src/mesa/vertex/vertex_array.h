#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "mesa/buffer/buffer.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl {

/// Where one attribute's values are.
struct AttributeArray {
  // As the application gave them
  GLint size = 4;  ///< Or GL_BGRA.
  GLenum type = GL_FLOAT;
  GLsizei stride = 0;
  bool normalized = false;
  bool integer = false;
  GLuint divisor = 0;
  const void* pointer = nullptr;  ///< An offset, if there is a buffer.
  std::shared_ptr<Buffer> buffer;

  pipe::VertexFormat format;
  bool in_client_memory = false;  ///< `pointer` is an address. It does not become one when its buffer is deleted.

  bool has_data() const { return buffer ? buffer->storage != nullptr : in_client_memory; }
  uint32_t effective_stride() const { return stride ? stride : format.bytes(); }
};

struct VertexArray : Object {
  explicit VertexArray(GLuint name);

  bool is_enabled(unsigned slot) const { return (enabled >> slot) & 1; }

  std::array<AttributeArray, slot_count> arrays;
  uint32_t enabled = 0;  ///< A bit for each slot.
  std::shared_ptr<Buffer> elements;
};

struct VertexState {
  VertexState();

  /// The index that restarts primitives, if indices of `bytes` bytes have one.
  std::optional<uint32_t> restart_index_for(unsigned bytes) const {
    const uint32_t highest = UINT32_MAX >> (32 - 8 * bytes);
    if (restart_fixed_index) return highest;
    return restart && restart_index <= highest ? std::optional(restart_index) : std::nullopt;
  }

  NameTable<VertexArray> names;
  std::shared_ptr<VertexArray> default_array;
  std::shared_ptr<VertexArray> array;  ///< The bound one; never null.

  std::array<pipe::Bits4, slot_count> current;  ///< Floats, or the integers of glVertexAttribI.
  uint32_t changed_current = ~0U;               ///< A bit for each value that the driver has not seen.

  bool restart = false;
  bool restart_fixed_index = false;
  GLuint restart_index = 0;
};

inline void set_current_attribute(Context& ctx, unsigned slot, const pipe::Bits4& value) {
  ctx.vertex.current[slot] = value;
  ctx.vertex.changed_current |= 1U << slot;
  ctx.dirty.set(Dirty::current_attributes);
}

void enable_array(Context& ctx, unsigned slot, bool on);

/// What one of the gl*Pointer commands accepts.
struct ArrayRules {
  GLint min_size;
  GLint max_size;
  bool bgra;
  EnumSet<pipe::VertexType> types;
  bool normalized;
  bool integer = false;
};

/// Validates a gl*Pointer call and carries it out.
void set_array(Context& ctx, unsigned slot, const ArrayRules& rules, GLint size, GLenum type, GLsizei stride,
               const void* pointer);

/// Reads one element on the CPU, as for glArrayElement. Outside the buffer it is (0, 0, 0, 1).
pipe::Bits4 read_array_element(Context& ctx, const AttributeArray& array, uint32_t index);

/// The value of a gl*P*ui call; `size` components come from `packed`. Raises an error and returns false for a bad type.
bool unpack_attribute(Context& ctx, GLenum type, bool normalized, unsigned size, GLuint packed, pipe::Vec4& value);

}  // namespace lp::gl
