#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "gallium/jit/ir/ir.h"
#include "gallium/jit/x86/machine.h"

namespace lp::jit::x86 {

// The steps from lane IR to bytes, in order.

Selected select(const Function& function);

Allocated allocate(Selected& selected);

/// Shortens the ways between blocks, and returns the order of those that are still needed.
std::vector<BlockId> lay_out(std::vector<Block>& blocks);

/// The pool, followed by the code. It runs at any address that is a multiple of 64. If there is a `listing`, it gets a
/// line for each instruction.
std::vector<std::byte> encode(const Selected& selected, const Allocated& allocated, const std::vector<BlockId>& order,
                              std::string* listing);

}  // namespace lp::jit::x86
