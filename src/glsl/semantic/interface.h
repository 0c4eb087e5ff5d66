#pragma once

// The inputs and outputs of a stage: GLSL 1.50, 4.3.4 to 4.3.8.

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// Checks the qualifiers of an input or output, and tells which it is.
Mode read_interface_mode(Analyzer& an, Location location, const Specifiers& specifiers);
/// What may qualify a value that passes between two shaders, besides its storage.
Keywords varying_keywords();
bool can_be_invariant(const Analyzer& an, Mode mode);

/// Checks the type of an input or output, or of a member of such a block.
void check_interface_type(Analyzer& an, Location location, Mode mode, const Type* type, const Qualifiers& qualifiers);
/// Likewise, and sizes an input of a geometry shader.
void check_interface_variable(Analyzer& an, Variable& variable);
/// Gives an input of a geometry shader the size of the primitive, if that is known, and compares it with the others.
void size_geometry_input(Analyzer& an, Location location, Variable& input);

/// A declaration of nothing but qualifiers.
void declare_defaults(Analyzer& an, const ast::Declaration& declaration);
/// The rules about outputs that need the whole shader.
void check_outputs(Analyzer& an);

}  // namespace lp::glsl
