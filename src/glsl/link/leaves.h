#pragma once

#include <string>

#include "glsl/link/program.h"
#include "util/function_ref.h"

namespace lp::glsl {

/// A part of a variable that the application can name: a basic or opaque value, or a simple array of them.
struct Leaf {
  Resource resource;
  const Type* type = nullptr;            ///< With its array.
  uint32_t slot = 0;                     ///< The `register_count` of what comes before it in the variable.
  uint32_t vector = 0;                   ///< Likewise, the Type::slots.
  uint32_t offset = 0;                   ///< In bytes, from the start of the variable, if that is in a block.
  const BufferLayout* layout = nullptr;  ///< Of the whole leaf, in a block.
};

/// Visits the leaves in order. `layout` is null outside blocks. If `name` is empty, so are theirs.
void for_each_leaf(std::string name, const Type* type, const BufferLayout* layout, FunctionRef<void(Leaf&&)> visit);

}  // namespace lp::glsl
