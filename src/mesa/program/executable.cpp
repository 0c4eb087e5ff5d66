#include "mesa/program/executable.h"

#include "gallium/tgsi/scan.h"

namespace lp::gl {

ExecutableStage::ExecutableStage(std::shared_ptr<pipe::Shader> compiled) : shader(std::move(compiled)) {
  const tgsi::Shader& source = shader->source();
  const tgsi::ShaderInfo info = tgsi::scan(source);
  for (const unsigned unit : SetBits(info.samplers)) {
    samplers.push_back({static_cast<uint8_t>(unit), static_cast<uint8_t>(unit), source.samplers[unit]});
  }
  if (source.stage != pipe::Stage::vertex) return;
  for (size_t i = 0; i < source.inputs.size(); ++i) {
    if (info.inputs_read[i] != 0) attributes_read |= 1U << source.inputs[i].index;
  }
}

}  // namespace lp::gl
