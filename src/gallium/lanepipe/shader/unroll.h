#pragma once

#include "gallium/lanepipe/shader/registers.h"

namespace lp::driver {

/// Whether the LOOP at `opener` is small when written out, and constants decide all of its breaks and continues.
/// Unrolling makes its counter a constant, and with that the indices into its arrays.
bool should_unroll(const Outline& outline, const Registers& registers, uint32_t opener);

}  // namespace lp::driver
