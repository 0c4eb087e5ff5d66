#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

void analyze_switch(Analyzer& an, const ast::Statement& statement);

}  // namespace lp::glsl
