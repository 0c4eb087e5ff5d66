#pragma once

#include <cstdint>
#include <vector>

#include "gallium/jit/x86/liveness.h"
#include "gallium/jit/x86/machine.h"
#include "gallium/jit/x86/registers.h"

namespace lp::jit::x86 {

/// Settles the stores of new values, and gives each slot its place below the frame register. Values that are never
/// live together share one. Returns the bytes used, a multiple of 64.
uint32_t assign_slots(std::vector<Block>& blocks, const Selected& selected, const Liveness& liveness,
                      const Registers& registers);

}  // namespace lp::jit::x86
