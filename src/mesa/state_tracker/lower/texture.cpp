#include "mesa/state_tracker/lower/expression.h"

namespace lp::gl::lower {

using glsl::Texture;
using tgsi::Op;
using tgsi::Src;
using tgsi::TextureTarget;

namespace {

TextureTarget target_of(const glsl::SamplerShape& shape) {
  switch (shape.dim) {
    case glsl::SamplerDim::d1: return shape.arrayed ? TextureTarget::array_1d : TextureTarget::tex_1d;
    case glsl::SamplerDim::d3: return TextureTarget::tex_3d;
    case glsl::SamplerDim::cube: return shape.arrayed ? TextureTarget::cube_array : TextureTarget::cube;
    case glsl::SamplerDim::rectangle: return TextureTarget::rect;
    case glsl::SamplerDim::buffer: return TextureTarget::buffer;
    case glsl::SamplerDim::multisample: return shape.arrayed ? TextureTarget::ms_array_2d : TextureTarget::ms_2d;
    default: return shape.arrayed ? TextureTarget::array_2d : TextureTarget::tex_2d;
  }
}

tgsi::Sampler declaration_of(const glsl::SamplerShape& shape) {
  const tgsi::ReturnType type = shape.result == glsl::BaseType::int32    ? tgsi::ReturnType::sint
                                : shape.result == glsl::BaseType::uint32 ? tgsi::ReturnType::uint
                                                                         : tgsi::ReturnType::real;
  return {target_of(shape), type, shape.shadow};
}

Op instruction_for(glsl::TextureOp op, tgsi::Stage stage) {
  switch (op) {
    case glsl::TextureOp::sample: return stage == tgsi::Stage::fragment ? Op::tex : Op::txl;
    case glsl::TextureOp::bias: return Op::txb;
    case glsl::TextureOp::lod: return Op::txl;
    case glsl::TextureOp::gradient: return Op::txd;
    case glsl::TextureOp::fetch: return Op::txf;
    default: return Op::txq;
  }
}

}  // namespace

Src Expressions::texture(const Texture& expr) {
  const auto operand = [&](Texture::Operand which) {
    return expr.operands[which] ? vector(*expr.operands[which]) : Src{};
  };
  Op op = instruction_for(expr.op, b_.shader().stage);
  tgsi::TextureOperands operands{.coordinates = operand(Texture::coordinate),
                                 .reference = operand(Texture::reference),
                                 .offset = operand(Texture::offset),
                                 .level = operand(op == Op::txd ? Texture::ddx : Texture::level),
                                 .gradient_y = operand(Texture::ddy)};
  if (op == Op::txl && !operands.level) operands.level = b_.imm(0);
  if (const Src projector = operand(Texture::projector); projector && op == Op::tex) {
    op = Op::txp;
    operands.level = projector;
  } else if (projector) {
    operands.coordinates = b_.div(operands.coordinates, projector);
    if (operands.reference) operands.reference = b_.div(operands.reference, projector);
  }

  const Place sampler = place(*expr.operands[Texture::sampler]);
  const auto look_up = [&](uint32_t unit) {
    operands.sampler = b_.sampler(unit, declaration_of(sampler.type->sampler));
    return b_.texture(op, operands);
  };
  if (sampler.units.size() == 1) return look_up(sampler.units[0]);

  // Each unit has code of its own, so a variable index chooses between lookups.
  const tgsi::Dst result = b_.temp();
  b_.mov(result, b_.imm(0));
  for (const uint32_t unit : sampler.units) {
    b_.emit(Op::begin_if, b_.op(Op::useq, sampler.unit_shift, b_.imm_int(unit - sampler.units[0])).x());
    b_.mov(result, look_up(unit));
    b_.emit(Op::end_if);
  }
  return result.src();
}

}  // namespace lp::gl::lower
