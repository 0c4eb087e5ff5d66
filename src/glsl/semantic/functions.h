#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// A prototype or a definition.
void declare_function(Analyzer& an, const ast::Declaration& declaration);

}  // namespace lp::glsl
