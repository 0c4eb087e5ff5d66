#pragma once

#include <cstdint>
#include <span>

#include "glsl/type.h"
#include "util/arena.h"

namespace lp::glsl {

/// Where a value lies in a buffer, in bytes. The tree has the shape of the value's type.
struct BufferLayout {
  uint32_t offset = 0;  ///< From the start of the enclosing block or structure. 0 for the element of an array.
  uint32_t size = 0;
  uint32_t alignment = 0;
  uint32_t stride = 0;            ///< Between the elements of an array, or the columns (or rows) of a matrix.
  bool row_major = false;         ///< Of a matrix: `stride` separates its rows, and its columns are 4 bytes apart.
  std::span<BufferLayout> parts;  ///< The fields of a block or structure, or the one element of an array.
};

/// Lays a block out by the std140 rules, which `shared` and `packed` blocks follow too.
const BufferLayout* std140_layout(const Type* block, Arena& arena);

}  // namespace lp::glsl
