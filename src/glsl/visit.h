#pragma once

#include "glsl/ir.h"
#include "util/function_ref.h"

namespace lp::glsl {

/// Visits every statement, each before those nested in it.
void for_each_statement(const Block& block, FunctionRef<void(Statement&)> visit);

/// Visits the roots of the expressions that the statement itself holds. The visitor may replace them.
void for_each_root(Statement& statement, FunctionRef<void(Expr*&)> visit);

/// Visits every node of an expression, operands first. The visitor may replace them.
void for_each_expr(Expr*& root, FunctionRef<void(Expr*&)> visit);
void for_each_expr(const Block& block, FunctionRef<void(Expr*&)> visit);

/// The variable under a chain of indices, members and swizzles, or null.
Variable* root_variable(const Expr* expr);

}  // namespace lp::glsl
