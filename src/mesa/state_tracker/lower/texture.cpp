#include "mesa/state_tracker/lower/expression.h"
#include "mesa/state_tracker/lower/instructions.h"

namespace lp::gl::lower {

using glsl::Texture;
using tgsi::Op;
using tgsi::Src;

namespace {

Op lookup_for(glsl::TextureOp op, tgsi::Stage stage) {
  switch (op) {
    case glsl::TextureOp::sample: return stage == tgsi::Stage::fragment ? Op::tex : Op::txl;
    case glsl::TextureOp::bias: return Op::txb;
    case glsl::TextureOp::lod: return Op::txl;
    case glsl::TextureOp::gradient: return Op::txd;
    case glsl::TextureOp::fetch: return Op::txf;
    case glsl::TextureOp::gather: return Op::tg4;
    case glsl::TextureOp::query_lod: return Op::lodq;
    default: return Op::txq;
  }
}

}  // namespace

Src Expressions::texture(const Texture& expr) {
  const auto operand = [&](Texture::Operand which) { return optional(expr.operands[which]); };
  Op op = lookup_for(expr.op, b_.shader().stage);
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

  const Place unit = place(*expr.operands[Texture::sampler]);
  const auto measure = [&](uint32_t slot) { return b_.op(Op::resq, image_operand(slot)); };
  const auto look_up = [&](uint32_t slot) {
    operands.sampler = b_.sampler(slot, sampler_of(unit.type->sampler));
    return b_.texture(op, operands);
  };
  const Src result =
      unit.type->is_image() ? places_.choose(unit.image, measure) : places_.choose(unit.sampler, look_up);
  return expr.op == glsl::TextureOp::levels || expr.op == glsl::TextureOp::samples ? result.w() : result;
}

}  // namespace lp::gl::lower
