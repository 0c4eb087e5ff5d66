#pragma once

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/shader/word.h"

namespace lp::driver {

/// The result of an instruction of tgsi::Shape::texture, in the lanes that are `wanted`.
Words emit_lookup(jit::Builder& b, const tgsi::Shader& shader, const tgsi::Instruction& instruction, ShaderIo& io,
                  ReadRegister read, jit::Bool wanted);

}  // namespace lp::driver
