#pragma once

#include <string>

#include "glsl/link/program.h"
#include "util/function_ref.h"

namespace lp::glsl {

/// A part of a uniform that the application can name: a basic or opaque value, or a simple array of them.
struct Leaf {
  Resource resource;
  uint32_t slot = 0;                     ///< Counted from the start of the uniform.
  uint32_t offset = 0;                   ///< In its block.
  const BufferLayout* layout = nullptr;  ///< Of the whole leaf, in a block.
};

/// Visits the leaves in order. `layout` is null outside blocks. With an empty `name`, fields go by their own names.
void for_each_leaf(std::string name, const Type* type, const BufferLayout* layout, FunctionRef<void(Leaf&&)> visit);

}  // namespace lp::glsl
