#pragma once

// The types that operators take, and the operations that they become: GLSL 1.50, 5.9.

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// `node` gives the operator, its spelling and its place.
Expr* apply_unary(Analyzer& an, const ast::Expr& node, Expr* a);
/// Both operands have been evaluated, so this does not short-circuit.
Expr* apply_binary(Analyzer& an, const ast::Expr& node, Expr* a, Expr* b);

/// Whether whole values of the type can be assigned, compared or chosen between. Reports if not.
bool check_copyable(Analyzer& an, Location location, const Type* type);

}  // namespace lp::glsl
