#include "mesa/program/executable.h"

#include "gallium/tgsi/scan.h"

namespace lp::gl {

ExecutableStage::ExecutableStage(std::shared_ptr<pipe::Shader> compiled) : shader(std::move(compiled)) {
  const tgsi::Shader& source = shader->source();
  const tgsi::ShaderInfo info = tgsi::scan(source);
  uint32_t fetched = 0;
  for (const tgsi::Instruction& instruction : source.instructions) {
    if (instruction.op == tgsi::Op::txf) fetched |= 1U << instruction.src[tgsi::tex_sampler].reg.index;
  }
  for (const unsigned unit : SetBits(info.samplers)) {
    samplers.push_back({.sampler = static_cast<uint8_t>(unit),
                        .texture_unit = static_cast<uint8_t>(unit),
                        .kind = source.samplers[unit],
                        .fetched = (fetched >> unit & 1) != 0});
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
