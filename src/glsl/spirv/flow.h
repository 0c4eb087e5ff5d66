#pragma once

// Functions, and the structured control flow between their blocks.

#include "glsl/spirv/reader.h"

namespace lp::glsl::spirv {

/// Reads the function `entry` as `main`, and all that it calls.
void read_functions(Reader& reader, Id entry);

}  // namespace lp::glsl::spirv
