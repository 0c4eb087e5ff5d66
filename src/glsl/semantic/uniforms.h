#pragma once

// Uniforms outside blocks: their locations, and the bindings and qualifiers of the opaque ones.

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// Checks the qualifiers of a declaration against its type, which has no sizes from declarators yet.
void check_uniform_specifiers(Analyzer& an, Location location, const Specifiers& specifiers, const Type* type);
/// Checks what depends on the size, and gives an atomic counter its offset. One without a name sets the next offset.
void place_uniform(Analyzer& an, Variable& uniform);

}  // namespace lp::glsl
