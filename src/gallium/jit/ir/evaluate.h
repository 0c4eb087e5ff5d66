#pragma once

#include <cstdint>

#include "gallium/jit/ir/ir.h"

namespace lp::jit {

/// Computes `max_lanes` lanes of a lanewise instruction. An element has 64 bits if it is wide, and otherwise 32.
using Kernel = void (*)(const Instr& instr, const void* a, const void* b, const void* c, void* result);
Kernel kernel_of(const Instr& instr, bool b_is_uniform);

/// Computes one lane. As with a kernel, the caller holds a FloatMode.
uint64_t evaluate(const Instr& instr, uint64_t a, uint64_t b, uint64_t c);

/// The result of a lanewise instruction on constants, whatever the thread's float mode.
uint64_t fold(const Instr& instr, uint64_t a, uint64_t b = 0, uint64_t c = 0);

}  // namespace lp::jit
