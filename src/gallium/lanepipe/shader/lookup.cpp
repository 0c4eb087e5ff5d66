#include "gallium/lanepipe/shader/lookup.h"

#include "gallium/lanepipe/texel/sampler.h"

namespace lp::driver {

Words emit_lookup(jit::Builder& b, const tgsi::Shader& shader, const tgsi::Instruction& instruction, ShaderIo& io,
                  ReadRegister read, jit::Bool wanted) {
  TextureInstruction lookup{.op = instruction.op, .has_quads = shader.stage == tgsi::Stage::fragment, .wanted = wanted};
  for (unsigned source = tgsi::tex_coordinates; source < tgsi::max_sources; ++source) {
    if (!instruction.src[source]) continue;
    for (const unsigned component : SetBits(tgsi::operand_components(shader, instruction, source, tgsi::mask_xyzw))) {
      lookup.sources[source][component] = read_source(instruction.src[source], component, read).u();
    }
  }
  const unsigned unit = instruction.src[tgsi::tex_sampler].reg.index;
  const Components texel = emit_texture(b, io.sampler_key(unit), io.sampler_descriptor(unit), lookup);
  return {texel[0], texel[1], texel[2], texel[3]};
}

}  // namespace lp::driver
