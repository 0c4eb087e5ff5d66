#include "mesa/state_tracker/lower/expression.h"
#include "mesa/state_tracker/lower/instructions.h"

namespace lp::gl::lower {

using glsl::Intrinsic;
using glsl::IntrinsicOp;
using tgsi::Op;
using tgsi::Src;

namespace {

static_assert(glsl::subgroup_size == tgsi::subgroup_size);

/// The position of the lowest invocation that runs this.
Src first_invocation(tgsi::Builder& b) {
  const Src all = b.op(Op::ballot, b.imm_int(~0U));
  const Src below = b.op(Op::iadd, all, b.imm_int(~0U));
  return b.op(Op::popc, b.op(Op::bit_and, below, b.op(Op::bit_not, all))).x();
}

}  // namespace

Place Expressions::target(const glsl::Expr& expr) {
  if (const auto* swizzle = expr.as<glsl::Swizzle>()) {
    const Place whole = target(*swizzle->base());
    return whole.type->is_vector() ? Places::element(whole, swizzle->components[0]) : whole;
  }
  const glsl::Index* index = as_component(expr);
  if (!index) return place(expr);
  Place whole = place(*index->base());
  return places_.element(std::move(whole), vector(*index->index()));
}

Src Expressions::access(const Intrinsic& call, const Src& value, const Src& expected) {
  const Place memory = target(*call.operands[Intrinsic::target]);
  const Op op = call.is_atomic()               ? instruction_for(call.op, call.operands[Intrinsic::value]->type->base)
                : call.op == IntrinsicOp::load ? Op::load
                                               : Op::store;
  if (!memory.type->is_image()) return places_.access(op, memory, value, expected);

  const Src coordinates = optional(call.operands[Intrinsic::coordinate]);
  const Src sample = optional(call.operands[Intrinsic::sample]);
  return places_.choose(memory.image, [&](uint32_t slot) {
    const tgsi::Dst result = op == Op::store ? tgsi::Dst{} : b_.temp();
    b_.emit(op, result, {image_operand(slot), coordinates, sample, value, expected});
    return result.src();
  });
}

void Expressions::intrinsic(const Intrinsic& call) {
  const Src value = b_.plain(optional(call.operands[Intrinsic::value]));
  const Src other = b_.plain(optional(call.operands[Intrinsic::other]));
  Src result;
  switch (call.op) {
    case IntrinsicOp::barrier: return b_.emit(Op::barrier);
    case IntrinsicOp::memory_barrier: return b_.emit(Op::membar);
    case IntrinsicOp::clock: result = b_.op(Op::clock, {}); break;
    case IntrinsicOp::ballot: result = b_.op(Op::ballot, value); break;
    case IntrinsicOp::read_invocation: result = b_.op(Op::read_lane, value, other); break;
    case IntrinsicOp::read_first_invocation: result = b_.op(Op::read_lane, value, first_invocation(b_)); break;
    default: result = access(call, value, other); break;
  }
  if (call.result) places_.store(place(call.result), Slots{result});
}

}  // namespace lp::gl::lower
