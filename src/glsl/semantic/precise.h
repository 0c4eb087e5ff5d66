#pragma once

#include <span>

#include "glsl/ir.h"

namespace lp::glsl {

/// Marks every operation whose value can reach a `precise` variable or member, or the result of one of `functions`.
void propagate_precise(Shader& shader, std::span<const Function* const> functions);

}  // namespace lp::glsl
