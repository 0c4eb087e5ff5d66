#include "glsl/link/buffer_layout.h"

#include <algorithm>

#include "util/bits.h"

namespace lp::glsl {
namespace {

constexpr uint32_t vec4_bytes = 16;

BufferLayout vector_layout(BaseType base, uint32_t components) {
  const uint32_t scalar = base == BaseType::float64 ? 8 : 4;
  return {.size = scalar * components, .alignment = scalar * (components == 3 ? 4 : components)};
}

BufferLayout sequence_layout(const BufferLayout& element, uint32_t count) {
  const uint32_t alignment = align_up(element.alignment, vec4_bytes);
  const uint32_t stride = align_up(element.size, alignment);
  return {.size = stride * count, .alignment = alignment, .stride = stride};
}

BufferLayout layout_of(const Type* type, bool row_major, Arena& arena);

BufferLayout record_layout(const Type* type, bool row_major, Arena& arena) {
  BufferLayout layout{.alignment = vec4_bytes, .parts = arena.array<BufferLayout>(type->fields.size())};
  for (size_t i = 0; i < type->fields.size(); ++i) {
    const Field& field = type->fields[i];
    BufferLayout& part = layout.parts[i];
    part = layout_of(field.type, type->is_block() ? field.qualifiers.row_major : row_major, arena);
    part.offset = align_up(layout.size, part.alignment);
    layout.size = part.offset + part.size;
    layout.alignment = std::max(layout.alignment, part.alignment);
  }
  layout.size = align_up(layout.size, layout.alignment);
  return layout;
}

/// OpenGL 4.6, 7.6.2.2.
BufferLayout layout_of(const Type* type, bool row_major, Arena& arena) {
  if (type->is_array()) {
    BufferLayout* element = arena.make<BufferLayout>(layout_of(type->element, row_major, arena));
    BufferLayout layout = sequence_layout(*element, type->length);
    layout.parts = {element, 1};
    return layout;
  }
  if (type->is_matrix()) {
    BufferLayout layout = row_major ? sequence_layout(vector_layout(type->base, type->columns), type->rows)
                                    : sequence_layout(vector_layout(type->base, type->rows), type->columns);
    layout.row_major = row_major;
    return layout;
  }
  return type->is_basic() ? vector_layout(type->base, type->rows) : record_layout(type, row_major, arena);
}

}  // namespace

const BufferLayout* std140_layout(const Type* block, Arena& arena) {
  return arena.make<BufferLayout>(layout_of(block, false, arena));
}

}  // namespace lp::glsl
