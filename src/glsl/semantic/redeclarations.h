#pragma once

// Declarations that add to a variable that exists: a size, invariance, or qualifiers of a built-in one.

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// The variable that `declared` declares again, or null if it is a new one.
Variable* redeclare(Analyzer& an, const Specifiers& specifiers, const Variable& declared);
/// Gives `type`, an array of the same elements, to an array that has no size.
void resize(Analyzer& an, Location location, Variable& array, const Type* type);
/// `invariant a, b;` and `precise a, b;`
void requalify(Analyzer& an, const ast::Declaration& declaration);

}  // namespace lp::glsl
