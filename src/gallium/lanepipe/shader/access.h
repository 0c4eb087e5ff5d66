#pragma once

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/shader/word.h"

namespace lp::driver {

/// Runs an instruction of tgsi::Shape::memory or atomic. Only the lanes that are active and `live` write.
Words emit_access(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info,
                  const tgsi::Instruction& instruction, ShaderIo& io, ReadRegister read, jit::Bool live);

}  // namespace lp::driver
