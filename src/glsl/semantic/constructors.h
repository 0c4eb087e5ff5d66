#pragma once

#include <span>

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// GLSL 1.50, 5.4. It may change `arguments`.
Expr* construct(Analyzer& an, Location location, const Type* type, std::span<Expr*> arguments);

}  // namespace lp::glsl
