#pragma once

// Precisions change no result here, but GLSL ES has rules about them.

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

void set_initial_precisions(Analyzer& an);
/// A `precision` statement.
void declare_precision(Analyzer& an, const ast::Declaration& declaration);
/// The precision of something whose declaration says `given`, which may be none.
Precision settle_precision(Analyzer& an, Location location, const Type* type, Precision given);

}  // namespace lp::glsl
