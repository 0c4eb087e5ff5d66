#pragma once

#include <vector>

#include "glsl/link/linker.h"

namespace lp::glsl {

/// Fills Program::feedback from the names that the application gave, with each `first_scalar` counted from the start
/// of its variable. Returns the variables, one for each entry. `producer` is the last stage before the rasteriser.
std::vector<Variable*> resolve_feedback(Linker& linker, Shader* producer);

}  // namespace lp::glsl
