#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// Of any kind, in any scope.
void analyze_declaration(Analyzer& an, const ast::Declaration& declaration);

}  // namespace lp::glsl
