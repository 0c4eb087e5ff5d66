#pragma once

#include "glsl/builtins/functions.h"

namespace lp::glsl {

/// `count` independent values of gradient noise at the call's argument.
Term noise(const BuiltinCall& call, unsigned count);

}  // namespace lp::glsl
