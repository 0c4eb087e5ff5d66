#pragma once

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

void analyze_statement(Analyzer& an, const ast::Statement& statement);
/// Without a scope of its own, even if it is compound.
void analyze_contents(Analyzer& an, const ast::Statement& statement);

}  // namespace lp::glsl
