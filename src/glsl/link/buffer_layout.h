#pragma once

#include <cstdint>
#include <span>

#include "glsl/ir.h"
#include "util/arena.h"

namespace lp::glsl {

/// Where a value lies in a buffer, in bytes. The tree has the shape of the value's type.
struct BufferLayout {
  uint32_t offset = 0;  ///< From the start of the enclosing block or structure. 0 for the element of an array.
  uint32_t size = 0;    ///< An open-ended array counts as having one element.
  uint32_t alignment = 0;
  uint32_t stride = 0;            ///< Between the elements of an array, or the columns (or rows) of a matrix.
  bool row_major = false;         ///< Of a matrix: `stride` separates its rows, and its columns are a scalar apart.
  std::span<BufferLayout> parts;  ///< The fields of a block or structure, or the one element of an array.
};

/// The rules by which a variable in a block, or a shared one, is laid out. Programs that name none for a storage block
/// tend to assume std430.
inline Packing packing_of(const Variable& variable) {
  return variable.mode == Mode::uniform || variable.qualifiers.packing == Packing::std140 ? Packing::std140
                                                                                          : Packing::std430;
}

/// Lays a type out by the std430 rules, or for any other packing by those of std140. Explicit offsets and strides hold.
/// Sizes saturate.
const BufferLayout* buffer_layout(const Type* type, Packing packing, Arena& arena);

}  // namespace lp::glsl
