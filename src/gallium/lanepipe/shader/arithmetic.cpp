#include "gallium/lanepipe/shader/arithmetic.h"

#include <bit>
#include <stdexcept>

#include "gallium/lanepipe/shader/math.h"
#include "gallium/lanepipe/shader/wide.h"
#include "util/bits.h"

namespace lp::driver {

using jit::F32;
using jit::I32;
using tgsi::Op;
using tgsi::Shape;

namespace {

F32 one_if(jit::Bool condition) { return select(condition, F32(1.0F), F32(0.0F)); }

// GLSL promises neither NaN nor the sign of zero, so a constant zero takes its term out of a sum.

bool is_zero(F32 a) { return a.constant() == 0.0F; }
F32 sum(F32 a, F32 b) { return is_zero(b) ? a : is_zero(a) ? b : a + b; }
F32 product(F32 a, F32 b) { return is_zero(a) || is_zero(b) ? 0.0F : a * b; }
F32 multiply_add(F32 a, F32 b, F32 c) { return is_zero(a) || is_zero(b) ? c : is_zero(c) ? a * b : fma(a, b, c); }

/// Shaders count on min and max to get rid of NaN, on whichever side it stands. `pick` does so on the left.
F32 bound(F32 a, F32 b, F32 (*pick)(F32, F32)) {
  if (a.constant()) return pick(b, a);
  return select(b == b, pick(a, b), a);  // NOLINT(misc-redundant-expression): false for NaN
}

Word componentwise(Op op, const Word& a, const Word& b, const Word& c) {
  const bool logical = a.is_boolean() && b.is_boolean();
  switch (op) {
    case Op::mov: return a;
    case Op::ucmp: return choose(a.mask(), b, c);
    case Op::cmp: return choose(a.f() < 0.0F, b, c);

    case Op::add: return sum(a.f(), b.f());
    case Op::mul: return product(a.f(), b.f());
    case Op::mad: return multiply_add(a.f(), b.f(), c.f());
    case Op::div: return emit_divide(a.f(), b.f());
    case Op::min: return bound(a.f(), b.f(), [](F32 x, F32 y) { return min(x, y); });
    case Op::max: return bound(a.f(), b.f(), [](F32 x, F32 y) { return max(x, y); });
    case Op::lrp: return multiply_add(a.f(), b.f(), multiply_add(-a.f(), c.f(), c.f()));  // Exact at both ends.
    case Op::ssg: return select(a.f() < 0.0F, F32(-1.0F), one_if(a.f() > 0.0F));
    case Op::flr: return floor(a.f());
    case Op::ceil: return ceil(a.f());
    case Op::trunc: return trunc(a.f());
    case Op::round: return round(a.f());
    case Op::frc: return a.f() - floor(a.f());

    case Op::rcp: return 1.0F / a.f();
    case Op::sqrt: return sqrt(a.f());
    case Op::rsq: return emit_inverse_sqrt(a.f());
    case Op::ex2: return emit_exp2(a.f());
    case Op::lg2: return emit_log2(a.f());
    case Op::pow: return emit_pow(a.f(), b.f());
    case Op::sin: return emit_sin(a.f());
    case Op::cos: return emit_cos(a.f());
    case Op::atan2: return emit_atan2(a.f(), b.f());

    case Op::slt: return one_if(a.f() < b.f());
    case Op::sge: return one_if(a.f() >= b.f());
    case Op::fslt: return a.f() < b.f();
    case Op::fsge: return a.f() >= b.f();
    case Op::fseq: return a.f() == b.f();
    case Op::fsne: return a.f() != b.f();
    case Op::islt: return a.i() < b.i();
    case Op::isge: return a.i() >= b.i();
    case Op::uslt: return a.u() < b.u();
    case Op::usge: return a.u() >= b.u();
    case Op::useq: return logical ? !(a.mask() ^ b.mask()) : a.u() == b.u();
    case Op::usne: return logical ? a.mask() ^ b.mask() : a.u() != b.u();

    case Op::iadd: return a.i() + b.i();
    case Op::imul: return a.i() * b.i();
    case Op::idiv: return a.i() / b.i();
    case Op::imod: return a.i() % b.i();
    case Op::udiv: return a.u() / b.u();
    case Op::umod: return a.u() % b.u();
    case Op::imin: return min(a.i(), b.i());
    case Op::imax: return max(a.i(), b.i());
    case Op::umin: return min(a.u(), b.u());
    case Op::umax: return max(a.u(), b.u());
    case Op::ineg: return -a.i();
    case Op::iabs: return abs(a.i());
    case Op::issg: return clamp(a.i(), I32(-1), I32(1));
    case Op::bit_not: return logical ? Word(!a.mask()) : ~a.u();
    case Op::bit_and: return logical ? Word(a.mask() & b.mask()) : a.u() & b.u();
    case Op::bit_or: return logical ? Word(a.mask() | b.mask()) : a.u() | b.u();
    case Op::bit_xor: return logical ? Word(a.mask() ^ b.mask()) : a.u() ^ b.u();
    case Op::shl: return a.u() << b.u();
    case Op::ishr: return a.i() >> b.u();
    case Op::ushr: return a.u() >> b.u();
    case Op::imul_high: return mul_high(a.i(), b.i());
    case Op::umul_high: return mul_high(a.u(), b.u());
    case Op::brev: return reverse_bits(a.u());
    case Op::popc: return popcount(a.u());
    case Op::umsb: return 31U - count_leading_zeros(a.u());

    case Op::f2i: return to_i32(a.f());
    case Op::f2u: return to_u32(a.f());
    case Op::arl: return floor_to_i32(a.f());
    case Op::i2f: return to_f32(a.i());
    case Op::u2f: return to_f32(a.u());
    case Op::f2h: return to_half(a.f());
    case Op::h2f: return from_half(a.u());

    default: throw std::logic_error("an instruction has no meaning");
  }
}

Word compute_component(const tgsi::Instruction& instruction, unsigned component, ReadRegister read) {
  const auto operand = [&](unsigned source, unsigned which) {
    return read_source(instruction.src[source], which, read);
  };
  const auto dot = [&](unsigned count) {
    F32 total;
    for (unsigned i = 0; i < count; ++i) {
      const F32 left = operand(0, i).f();
      total = multiply_add(left, operand(1, i).f(), total);
    }
    return total;
  };
  switch (tgsi::op_info(instruction.op).shape) {
    case Shape::dot2: return dot(2);
    case Shape::dot3: return dot(3);
    case Shape::dot4: return dot(4);
    case Shape::cross: {
      if (component == 3) return F32(1.0F);
      const unsigned next = (component + 1) % 3;
      const unsigned last = (component + 2) % 3;
      // Not fused, so that parallel vectors give exactly zero.
      return operand(0, next).f() * operand(1, last).f() - operand(0, last).f() * operand(1, next).f();
    }
    default: {
      const std::array operands{operand(0, component), operand(1, component), operand(2, component)};
      return componentwise(instruction.op, operands[0], operands[1], operands[2]);
    }
  }
}

bool holds_divider(Op op) {
  return op == Op::ddiv || op == Op::dsqrt || op == Op::drsq || (op >= Op::ldiv && op <= Op::qmod);
}

}  // namespace

bool is_arithmetic(Op op) {
  const bool crosses_lanes = op == Op::ddx || op == Op::ddy || op == Op::ballot || op == Op::read_lane;
  return tgsi::op_info(op).shape <= Shape::wide && !crosses_lanes;
}

Words compute(const tgsi::Instruction& instruction, ReadRegister read) {
  if (tgsi::op_info(instruction.op).shape == Shape::wide) return compute_wide(instruction, read);
  Words result;
  for (const unsigned component : SetBits(instruction.dst.mask)) {
    result[component] = compute_component(instruction, component, read);
  }
  return result;
}

Word finish_result(const tgsi::Dst& dst, const Word& result) {
  return dst.saturate ? clamp(result.f(), F32(0.0F), F32(1.0F)) : result;
}

unsigned cost_of(const tgsi::Instruction& instruction) {
  const auto components = static_cast<unsigned>(std::popcount(instruction.dst.mask));
  switch (tgsi::op_info(instruction.op).shape) {
    case Shape::componentwise: break;
    case Shape::texture: return 120;
    case Shape::memory: return 24;
    case Shape::atomic: return 60;
    case Shape::wide: return holds_divider(instruction.op) ? 24 : 2;
    case Shape::control: return 1;
    default: return 4;
  }
  switch (instruction.op) {
    case Op::mov: return 0;
    case Op::div:
    case Op::rcp:
    case Op::sqrt:
    case Op::rsq: return 6 * components;
    case Op::ex2:
    case Op::lg2:
    case Op::pow:
    case Op::sin:
    case Op::cos:
    case Op::atan2:
    case Op::idiv:
    case Op::imod:
    case Op::udiv:
    case Op::umod: return 16 * components;
    default: return components;
  }
}

}  // namespace lp::driver
