#pragma once

#include "gallium/lanepipe/shader/word.h"

namespace lp::driver {

/// The result of an instruction of tgsi::Shape::wide.
Words compute_wide(const tgsi::Instruction& instruction, ReadRegister read);

}  // namespace lp::driver
