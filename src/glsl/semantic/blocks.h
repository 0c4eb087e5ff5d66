#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// An interface block: GLSL 1.50, 4.3.7.
void declare_block(Analyzer& an, const ast::Declaration& declaration);

}  // namespace lp::glsl
