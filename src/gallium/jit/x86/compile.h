#pragma once

#include <memory>

#include "gallium/jit/ir/ir.h"
#include "gallium/jit/routine.h"

namespace lp::jit::x86 {

/// Machine code for a function that was lowered for AVX2 or AVX-512. Null if the system lets no new code run.
std::unique_ptr<Routine> compile(const Function& function);

}  // namespace lp::jit::x86
