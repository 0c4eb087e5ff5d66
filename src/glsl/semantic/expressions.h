#pragma once

// Evaluation emits an expression's effects as statements, and gives what is left. That is a Constant exactly if the
// source is a constant expression.

#include <optional>

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// An int or a uint.
inline bool is_word(const Type* type) { return type->is_scalar() && type->is_integer() && !type->is_64bit(); }

/// A variable or a part of one stays so. For what may not be read: the caller checks if it is.
Expr* evaluate_place(Analyzer& an, const ast::Expr& node);
/// Likewise, for what is read.
Expr* evaluate(Analyzer& an, const ast::Expr& node);
/// For what is only read, and goes into a larger expression: even a part of a variable may move into a temporary.
Expr* evaluate_operand(Analyzer& an, const ast::Expr& node);
/// For where a constant expression is needed. The caller checks that it is one.
Expr* evaluate_as_constant(Analyzer& an, const ast::Expr& node);
void evaluate_for_effects(Analyzer& an, const ast::Expr& node);
/// A boolean, also after a mistake.
Expr* evaluate_condition(Analyzer& an, const ast::Expr& node);
/// A constant integer expression. `what` is as in "the size of an array".
std::optional<int64_t> evaluate_integer(Analyzer& an, const ast::Expr& node, std::string_view what);

}  // namespace lp::glsl
