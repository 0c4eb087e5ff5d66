#pragma once

// The inputs and outputs of a stage: GLSL 1.50, 4.3.4 to 4.3.8.

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// Checks the qualifiers of an input or output, and tells which it is.
Mode read_interface_mode(Analyzer& an, Location location, const Specifiers& specifiers);
/// What may qualify a value that passes between two shaders, besides its storage and invariance.
Keywords varying_keywords(const Analyzer& an, Mode mode);
bool can_be_invariant(const Analyzer& an, Mode mode);
bool can_be_patch(const Analyzer& an, Mode mode);
/// Reports unless a fetch from the framebuffer may be coherent, which it is by default.
void check_coherent_fetch(Analyzer& an, Location location);

/// What one vertex has of an input or output.
const Type* vertex_type(const Analyzer& an, const Variable& variable);
/// Gives an array over vertices its size, if that is known, and compares it with the others. Leaves the rest alone.
void size_by_vertices(Analyzer& an, Location location, Variable& variable);

/// Checks the type of an input or output, or of a member of such a block.
void check_interface_type(Analyzer& an, Location location, Mode mode, const Type* type, const Qualifiers& qualifiers);
/// Likewise, and sizes it.
void check_interface_variable(Analyzer& an, Variable& variable);

/// The rules about outputs that need the whole shader.
void check_outputs(Analyzer& an);

}  // namespace lp::glsl
