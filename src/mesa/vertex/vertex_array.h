#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "mesa/buffer/buffer.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl {

/// The memory that attributes are read from.
struct VertexBinding {
  bool has_data() const { return buffer ? buffer->storage != nullptr : in_client_memory; }

  std::shared_ptr<Buffer> buffer;
  uintptr_t offset = 0;
  GLsizei stride = 16;
  GLuint divisor = 0;
  bool in_client_memory = false;  ///< `offset` is an address. It does not become one when its buffer is deleted.
};

/// How one attribute's values are stored, and which binding has them.
struct AttributeArray {
  pipe::VertexFormat format;
  uint8_t binding = 0;
  GLuint relative_offset = 0;

  // As the application gave them, for queries
  GLint size = 4;  ///< Or GL_BGRA.
  GLenum type = GL_FLOAT;
  bool normalized = false;
  GLsizei stride = 0;
  const void* pointer = nullptr;
};

struct VertexArray : Object {
  explicit VertexArray(GLuint name);

  bool is_enabled(unsigned slot) const { return (enabled >> slot) & 1; }
  const VertexBinding& binding_of(unsigned slot) const { return bindings[arrays[slot].binding]; }

  std::array<AttributeArray, slot_count> arrays;
  /// Past those that the application can name, each array of fixed function has the one of its own slot.
  std::array<VertexBinding, slot_count> bindings;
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

  /// Floats, the integers of glVertexAttribI, or the first two doubles of glVertexAttribL.
  std::array<pipe::Bits4, slot_count> current;
  std::array<pipe::Bits4, limits::vertex_attribs> current_last_doubles{};
  uint32_t changed_current = ~0U;  ///< A bit for each value that the driver has not seen.

  bool restart = false;
  bool restart_fixed_index = false;
  GLuint restart_index = 0;
};

inline void set_current_attribute(Context& ctx, unsigned slot, const pipe::Bits4& value) {
  ctx.vertex.current[slot] = value;
  ctx.vertex.changed_current |= 1U << slot;
  ctx.dirty.set(Dirty::current_attributes);
}

void enable_array(Context& ctx, VertexArray& object, unsigned slot, bool on);

/// What one of the commands that give an array's format accepts, and what it makes of the values.
struct ArrayRules {
  GLint min_size;
  GLint max_size;
  bool bgra;
  EnumSet<pipe::VertexType> types;
  pipe::VertexConversion conversion = pipe::VertexConversion::scaled;  ///< The version refines `normalized`.
};

/// Where a gl*Pointer command says that an array is.
struct ArraySource {
  std::shared_ptr<Buffer> buffer;
  const void* pointer;  ///< An offset, if there is a buffer.
  GLsizei stride;
};

/// Validates a gl*Pointer call and carries it out.
void set_array(Context& ctx, VertexArray& object, unsigned slot, const ArrayRules& rules, GLint size, GLenum type,
               ArraySource& source);

/// Reads one element of the bound object on the CPU, as for glArrayElement. Outside the buffer it is (0, 0, 0, 1).
pipe::Bits4 read_array_element(Context& ctx, unsigned slot, uint32_t index);

/// The value of a gl*P*ui call; `size` components come from `packed`. Raises an error and returns false for a bad type.
bool unpack_attribute(Context& ctx, GLenum type, bool normalized, unsigned size, GLuint packed, pipe::Vec4& value);

}  // namespace lp::gl
