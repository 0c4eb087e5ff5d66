#include "gallium/lanepipe/shader/lookup.h"

#include <array>
#include <iterator>

#include "gallium/lanepipe/texel/sampler.h"
#include "util/bits.h"

namespace lp::driver {
namespace {

using jit::Bool;
using jit::U32;
using tgsi::File;
using tgsi::Instruction;
using tgsi::Op;

/// Zero times any such result has the bits of zero times zero.
bool is_finite_and_positive(const SamplerKey& key, Op op) {
  return key.shortcuts && op != Op::txq && op != Op::lodq && key.format != format::Format::none &&
         format::describe(key.format).type() == format::ChannelType::unorm && !key.integer;
}

/// The input by which the next instruction multiplies a result, if nothing else sees that result.
const tgsi::Src* only_factor(const Outline& outline, const Instruction& instruction) {
  const tgsi::Dst& result = instruction.dst;
  if (&instruction == &outline.shader().instructions.back() || result.reg.file != File::temp || result.reg.address)
    return nullptr;
  const Instruction& next = *std::next(&instruction);
  const unsigned position = next.src[0].reg == result.reg ? 0 : 1;
  const tgsi::Src& factor = next.src[1 - position];
  if (next.op != Op::mul && next.op != Op::mad) return nullptr;
  if (next.src[position].reg != result.reg || factor.reg.file != File::input || factor.reg.address) return nullptr;
  bool alone = tgsi::components_read(outline.shader(), next, position, next.dst.mask) == result.mask;
  outline.for_each_cell(result.reg, result.mask, [&](Cell cell) { alone &= outline.is_read_once(cell); });
  return alone ? &factor : nullptr;
}

Bool is_multiplied_by_zero(const Outline& outline, const Instruction& instruction, ShaderIo& io) {
  const tgsi::Src* const factor = only_factor(outline, instruction);
  if (!factor) return false;
  Bool zero = true;
  for (const unsigned component : SetBits(std::next(&instruction)->dst.mask))
    zero &= io.input_is_zero(factor->reg.index, factor->swizzle[component]);
  return zero;
}

/// Zero where the lookup is skipped. Components that are constants stay so, since the translator folds them.
Components unless(jit::Builder& b, Bool skipped, FunctionRef<Components()> look_up) {
  if (skipped.constant() == false) return look_up();
  std::array variables{jit::Var<U32>(b), jit::Var<U32>(b), jit::Var<U32>(b), jit::Var<U32>(b)};
  Components texel;
  b.when(b.any_strand(!skipped), [&] {
    texel = look_up();
    for (unsigned i = 0; i < 4; ++i) variables[i] = texel[i];
  });
  for (unsigned i = 0; i < 4; ++i) {
    if (!texel[i].constant()) texel[i] = variables[i];
  }
  return texel;
}

}  // namespace

Words emit_lookup(jit::Builder& b, const Outline& outline, const Instruction& instruction, ShaderIo& io,
                  ReadRegister read, Bool wanted) {
  const tgsi::Shader& shader = outline.shader();
  TextureInstruction lookup{.op = instruction.op, .has_quads = shader.stage == tgsi::Stage::fragment, .wanted = wanted};
  for (unsigned source = tgsi::tex_coordinates; source < tgsi::max_sources; ++source) {
    if (!instruction.src[source]) continue;
    for (const unsigned component : SetBits(tgsi::operand_components(shader, instruction, source, tgsi::mask_xyzw))) {
      lookup.sources[source][component] = read_source(instruction.src[source], component, read).u();
    }
  }
  const unsigned unit = instruction.src[tgsi::tex_sampler].reg.index;
  const SamplerKey& key = io.sampler_key(unit);
  const Bool skipped = is_finite_and_positive(key, lookup.op) ? is_multiplied_by_zero(outline, instruction, io) : false;
  const Components texel =
      unless(b, skipped, [&] { return emit_texture(b, key, io.sampler_descriptor(unit), lookup); });
  return {texel[0], texel[1], texel[2], texel[3]};
}

}  // namespace lp::driver
