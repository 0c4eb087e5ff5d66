#pragma once

#include <cstdint>

#include "gallium/jit/ir/ir.h"

namespace lp::jit {

/// Computes `count` lanes of a lanewise instruction. The caller holds a FloatMode.
void evaluate(const Instr& instr, unsigned count, const uint64_t* a, const uint64_t* b, const uint64_t* c,
              uint64_t* result);

/// The result of a lanewise instruction on constants, whatever the thread's float mode.
uint64_t fold(const Instr& instr, uint64_t a, uint64_t b = 0, uint64_t c = 0);

}  // namespace lp::jit
