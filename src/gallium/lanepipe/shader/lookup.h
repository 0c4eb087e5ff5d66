#pragma once

#include "gallium/lanepipe/shader/outline.h"
#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/shader/word.h"

namespace lp::driver {

/// The result of one of the outline's instructions, of tgsi::Shape::texture, in the lanes that are `wanted`.
Words emit_lookup(jit::Builder& b, const Outline& outline, const tgsi::Instruction& instruction, ShaderIo& io,
                  ReadRegister read, jit::Bool wanted);

}  // namespace lp::driver
