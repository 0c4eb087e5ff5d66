#pragma once

#include <string>

#include "glsl/ir.h"

namespace lp::glsl {

/// Checks the rules that ir.h states. Returns the first that is broken, or nothing.
std::string validate(const Shader& shader);

}  // namespace lp::glsl
