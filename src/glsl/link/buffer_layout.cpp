#include "glsl/link/buffer_layout.h"

#include <algorithm>

namespace lp::glsl {
namespace {

uint32_t saturated(uint64_t bytes) { return static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX)); }

uint32_t aligned(uint32_t bytes, uint32_t alignment) {
  return saturated((uint64_t{bytes} + alignment - 1) / alignment * alignment);
}

/// OpenGL 4.6, 7.6.2.2.
class Layouter {
 public:
  Layouter(Packing packing, Arena& arena) : least_alignment_(packing == Packing::std430 ? 1 : 16), arena_(arena) {}

  /// `matrices` says how those within are stored.
  BufferLayout of(const Type* type, const Qualifiers& matrices) {
    if (type->is_array()) {
      BufferLayout* element = arena_.make<BufferLayout>(of(type->element, matrices));
      BufferLayout layout = sequence(*element, std::max(type->length, 1U), type->stride);
      layout.parts = {element, 1};
      return layout;
    }
    if (type->is_matrix()) {
      const auto stride = static_cast<uint32_t>(std::max(matrices.matrix_stride, 0));
      BufferLayout layout = matrices.row_major ? sequence(vector(type, type->columns), type->rows, stride)
                                               : sequence(vector(type, type->rows), type->columns, stride);
      layout.row_major = matrices.row_major;
      return layout;
    }
    return type->is_basic() ? vector(type, type->rows) : record(type, matrices);
  }

 private:
  static BufferLayout vector(const Type* type, uint32_t components) {
    const uint32_t scalar = type->is_64bit() ? 8 : 4;
    return {.size = scalar * components, .alignment = scalar * (components == 3 ? 4 : components)};
  }

  BufferLayout sequence(const BufferLayout& element, uint32_t count, uint32_t explicit_stride) const {
    const uint32_t alignment = std::max(element.alignment, least_alignment_);
    const uint32_t stride = explicit_stride > 0 ? explicit_stride : aligned(element.size, alignment);
    const uint64_t size = uint64_t{stride} * (count - 1) + (explicit_stride > 0 ? element.size : stride);
    return {.size = saturated(size), .alignment = alignment, .stride = stride};
  }

  BufferLayout record(const Type* type, const Qualifiers& outer) {
    BufferLayout layout{.alignment = least_alignment_, .parts = arena_.array<BufferLayout>(type->fields.size())};
    uint32_t next = 0;
    for (size_t i = 0; i < type->fields.size(); ++i) {
      const Qualifiers& own = type->fields[i].qualifiers;
      BufferLayout& part = layout.parts[i];
      part = of(type->fields[i].type, type->is_block() || own.matrix_stride >= 0 ? own : outer);
      part.offset = own.offset >= 0 ? static_cast<uint32_t>(own.offset) : aligned(next, part.alignment);
      next = saturated(uint64_t{part.offset} + part.size);
      layout.size = std::max(layout.size, next);
      layout.alignment = std::max(layout.alignment, part.alignment);
    }
    layout.size = aligned(layout.size, layout.alignment);
    return layout;
  }

  uint32_t least_alignment_;  ///< Of an array, matrix or structure.
  Arena& arena_;
};

}  // namespace

const BufferLayout* buffer_layout(const Type* type, Packing packing, Arena& arena) {
  return arena.make<BufferLayout>(Layouter(packing, arena).of(type, {}));
}

}  // namespace lp::glsl
