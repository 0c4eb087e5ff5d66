#pragma once

#include <cstdint>

#include "gallium/jit/ir/ir.h"

namespace lp::jit {

/// Turns what a builder recorded into optimised SSA form: variables become values and phis, and per-lane control flow
/// becomes masks and uniform branches. In `source`, the `imm` of an instruction that starts a region gives the
/// position of the one that ends it, and variables are numbered in the order of their declarations.
Function lower(const Function& source, uint32_t variable_count, bool optimise);

}  // namespace lp::jit
