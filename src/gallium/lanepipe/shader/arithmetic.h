#pragma once

#include "gallium/lanepipe/shader/word.h"

namespace lp::driver {

/// Whether the result depends only on the operands of the same lane.
bool is_arithmetic(tgsi::Op op);

/// The components that an arithmetic instruction writes. Constant operands give constants, and emit nothing.
Words compute(const tgsi::Instruction& instruction, ReadRegister read);

/// Applies the destination's modifier.
Word finish_result(const tgsi::Dst& dst, const Word& result);

/// About how many lane instructions it becomes.
unsigned cost_of(const tgsi::Instruction& instruction);

}  // namespace lp::driver
