#pragma once

// Pointers, and the instructions that work through them.

#include "glsl/spirv/reader.h"

namespace lp::glsl::spirv {

/// The part of a variable that a pointer leads to.
Expr* place_of(Reader& reader, Id pointer);
void store(Reader& reader, Id pointer, Expr* value);

}  // namespace lp::glsl::spirv
