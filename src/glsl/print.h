#pragma once

#include <string>

#include "glsl/ir.h"

namespace lp::glsl {

/// The IR as text for people, close to GLSL.
std::string print(const Shader& shader);
std::string print(const Expr& expr);

}  // namespace lp::glsl
