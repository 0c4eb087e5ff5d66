#pragma once

// The operators that evaluate an operand only sometimes.

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// `&&` or `||`, whose left operand gave `a`.
Expr* evaluate_short_circuit(Analyzer& an, const ast::Expr& node, Expr* a);
Expr* evaluate_conditional(Analyzer& an, const ast::Expr& node);

}  // namespace lp::glsl
