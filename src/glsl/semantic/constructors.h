#pragma once

#include <span>

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// GLSL 1.50, 5.4. It may change `arguments`.
Expr* construct(Analyzer& an, Location location, const Type* type, std::span<Expr*> arguments);
/// An initializer in braces: GLSL 4.60, 4.1.11.
Expr* evaluate_list(Analyzer& an, const ast::Expr& list, const Type* type);

}  // namespace lp::glsl
