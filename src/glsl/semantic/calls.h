#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// Of a function or a constructor.
Expr* evaluate_call(Analyzer& an, const ast::Expr& node);

}  // namespace lp::glsl
