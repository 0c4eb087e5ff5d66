#pragma once

// Implicit conversions: GLSL 4.60, 4.1.10.

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// Whether values of one base convert to the other. It also holds where only the oldest versions lack the conversion,
/// so that their users are told which version has it.
bool converts(const Environment& env, BaseType from, BaseType to);
/// Also true of equal types.
bool converts(const Environment& env, const Type* from, const Type* to);

/// For a `base` that the value converts to.
Expr* convert_implicitly(Analyzer& an, Location location, Expr* value, BaseType base);
/// Converts one of two operands to the base of the other, if it can.
void unify_bases(Analyzer& an, Location location, Expr*& a, Expr*& b);
/// Converts, or reports that `what`, as in "the initializer", has the wrong type.
Expr* coerce(Analyzer& an, Location location, Expr* value, const Type* type, std::string_view what);

}  // namespace lp::glsl
