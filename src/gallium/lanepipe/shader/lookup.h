#pragma once

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/shader/word.h"

namespace lp::driver {

/// The result of an instruction of tgsi::Shape::texture.
Words emit_lookup(jit::Builder& b, const tgsi::Shader& shader, const tgsi::Instruction& instruction, ShaderIo& io,
                  ReadRegister read);

}  // namespace lp::driver
