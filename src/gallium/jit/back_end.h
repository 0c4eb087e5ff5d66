#pragma once

#include <memory>

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/ir.h"

// What the folder of a CPU family, such as x86/, defines. It also defines cpu_supports, cpu_gathers_quickly and
// FloatMode of routine.h. None of this is asked about Isa::portable, which lacks nothing.

namespace lp::jit {

class Graph;

/// Whether store_lanes may have a mask, and whether there is a scatter. If not, the builder stores lane by lane.
bool masks_stores(Isa isa, Element element);
bool scatters(Isa isa, Element element);

/// Computes what the target has no instruction for from what it has. Returns zero if there is no need.
Id expand(Graph& graph, const Instr& instr);

/// Machine code for a lowered function. Null if the system lets no new code run.
std::unique_ptr<Routine> compile_native(const Function& function);

}  // namespace lp::jit
