#include "mesa/program/executable.h"

#include "gallium/tgsi/scan.h"

namespace lp::gl {

ExecutableStage::ExecutableStage(std::shared_ptr<pipe::Shader> compiled) : shader(std::move(compiled)) {
  const tgsi::Shader& source = shader->source();
  const tgsi::ShaderInfo info = tgsi::scan(source);
  for (const unsigned unit : SetBits(info.samplers)) {
    samplers.push_back({static_cast<uint8_t>(unit), static_cast<uint8_t>(unit), source.samplers[unit]});
  }
  reads_primitive_id = info.system_values.has(tgsi::SystemValue::primitive_id);
  for (size_t i = 0; i < source.inputs.size(); ++i) {
    if (info.inputs_read[i] == 0) continue;
    const tgsi::Varying& input = source.inputs[i];
    if (input.semantic == tgsi::Semantic::attribute) attributes_read |= 1U << input.index;
    if (input.semantic == tgsi::Semantic::color) varyings_read.colors |= 1U << input.index;
    if (input.semantic == tgsi::Semantic::texcoord) varyings_read.texcoords |= 1U << input.index;
    if (input.semantic == tgsi::Semantic::fog) varyings_read.fog = true;
  }
}

}  // namespace lp::gl
