#pragma once

#include "gallium/tgsi/shader.h"

namespace lp::tgsi {

/// Narrows the writes of temporaries to the components that some output or effect needs, and drops the empty ones.
/// The inputs, samplers and constants that ShaderInfo then reports are those that matter.
void remove_dead_code(Shader& shader);

}  // namespace lp::tgsi
