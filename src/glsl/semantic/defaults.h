#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// A declaration of nothing but qualifiers: the layout of the stage, or defaults for later declarations.
void declare_defaults(Analyzer& an, const ast::Declaration& declaration);

}  // namespace lp::glsl
