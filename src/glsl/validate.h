#pragma once

#include <string>

#include "glsl/ir.h"

namespace lp::glsl {

/// Checks the rules that ir.h states. Returns the first that is broken, or nothing.
std::string validate(const Shader& shader);

// Whether the types of one node and its operands fit together.
bool valid(const Operation& node);
bool valid(const Construct& node);
bool valid(const Texture& node);

}  // namespace lp::glsl
