#pragma once

// Variables and their parts.

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

Expr* evaluate_name(Analyzer& an, const ast::Expr& node);
Expr* evaluate_index(Analyzer& an, const ast::Expr& node);
/// Also a swizzle.
Expr* evaluate_member(Analyzer& an, const ast::Expr& node);
/// A call of a method, of which there is one.
Expr* evaluate_length(Analyzer& an, const ast::Expr& call);

/// Whether the value may be read. Reports if not.
bool check_readable(Analyzer& an, Location location, const Expr* value);
/// Whether `place`, the value of `node`, can be written. Reports if not, and records the write if so.
bool check_writable(Analyzer& an, const ast::Expr& node, const Expr* place);

}  // namespace lp::glsl
