#pragma once

#include <string>

#include "glsl/link/program.h"

namespace lp::glsl {

/// Checks the rules that ir.h and program.h state, and that all is within the driver's limits. What passes is safe to
/// lower, query and run. Returns the first rule that is broken, or nothing.
std::string validate(const Program& program);

}  // namespace lp::glsl
