#pragma once

#include <memory>

#include "gallium/jit/ir/ir.h"
#include "gallium/jit/routine.h"

namespace lp::jit {

/// A routine that runs a lowered function on any CPU. What it computes is what the other back ends must.
std::unique_ptr<Routine> interpret(Function function);

}  // namespace lp::jit
