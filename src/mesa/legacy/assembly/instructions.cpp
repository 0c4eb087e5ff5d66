#include "mesa/legacy/assembly/instructions.h"

namespace lp::gl::assembly {

using tgsi::Builder;
using tgsi::Op;
using tgsi::Src;

namespace {

/// A vector of the x components of four operands.
Src gather(Builder& b, const std::array<Src, 4>& components) {
  const tgsi::Dst result = b.temp();
  for (unsigned i = 0; i < components.size(); ++i) b.mov(result.masked(1 << i), components[i].x());
  return result.src();
}

Src absolute(Builder&, const Operands& s) { return s[0].abs(); }
Src subtract(Builder& b, const Operands& s) { return b.sub(s[0], s[1]); }
Src homogeneous_dot(Builder& b, const Operands& s) { return b.add(b.dp3(s[0], s[1]), s[1].w()); }
Src inverse_root(Builder& b, const Operands& s) { return b.op(Op::rsq, s[0].abs()); }

Src distance_vector(Builder& b, const Operands& s) {
  return gather(b, {b.imm(1), b.mul(s[0].y(), s[1].y()), s[0].z(), s[1].w()});
}

Src exponential_parts(Builder& b, const Operands& s) {
  return gather(b, {b.op(Op::ex2, b.op(Op::flr, s[0])), b.op(Op::frc, s[0]), b.op(Op::ex2, s[0]), b.imm(1)});
}

Src logarithm_parts(Builder& b, const Operands& s) {
  const Src logarithm = b.op(Op::lg2, s[0].abs());
  const Src exponent = b.op(Op::flr, logarithm);
  return gather(b, {exponent, b.div(s[0].abs(), b.op(Op::ex2, exponent)), logarithm, b.imm(1)});
}

Src light_coefficients(Builder& b, const Operands& s) {
  const Src positive = b.max(s[0], b.imm(0));
  const Src exponent = b.min(b.max(s[0].w(), b.imm(-128)), b.imm(128));
  const Src specular = b.op(Op::cmp, -s[0].x(), b.op(Op::pow, positive.y(), exponent), b.imm(0));
  return gather(b, {b.imm(1), positive, specular, b.imm(1)});
}

Src sine_and_cosine(Builder& b, const Operands& s) {
  return gather(b, {b.op(Op::cos, s[0]), b.op(Op::sin, s[0]), b.imm(0), b.imm(1)});
}

using enum Mnemonic::Stages;

constexpr Mnemonic mnemonics[] = {
    {"ABS", both, Form::vectors, 1, {}, absolute},
    {"ADD", both, Form::vectors, 2, Op::add},
    {"ARL", vertex, Form::address_load, 1, Op::arl},
    {"CMP", fragment, Form::vectors, 3, Op::cmp},
    {"COS", fragment, Form::scalars, 1, Op::cos},
    {"DP3", both, Form::vectors, 2, Op::dp3},
    {"DP4", both, Form::vectors, 2, Op::dp4},
    {"DPH", both, Form::vectors, 2, {}, homogeneous_dot},
    {"DST", both, Form::vectors, 2, {}, distance_vector},
    {"EX2", both, Form::scalars, 1, Op::ex2},
    {"EXP", vertex, Form::scalars, 1, {}, exponential_parts},
    {"FLR", both, Form::vectors, 1, Op::flr},
    {"FRC", both, Form::vectors, 1, Op::frc},
    {"KIL", fragment, Form::kill, 1, Op::kill_if},
    {"LG2", both, Form::scalars, 1, Op::lg2},
    {"LIT", both, Form::vectors, 1, {}, light_coefficients},
    {"LOG", vertex, Form::scalars, 1, {}, logarithm_parts},
    {"LRP", fragment, Form::vectors, 3, Op::lrp},
    {"MAD", both, Form::vectors, 3, Op::mad},
    {"MAX", both, Form::vectors, 2, Op::max},
    {"MIN", both, Form::vectors, 2, Op::min},
    {"MOV", both, Form::vectors, 1, Op::mov},
    {"MUL", both, Form::vectors, 2, Op::mul},
    {"POW", both, Form::scalars, 2, Op::pow},
    {"RCP", both, Form::scalars, 1, Op::rcp},
    {"RSQ", both, Form::scalars, 1, {}, inverse_root},
    {"SCS", fragment, Form::scalars, 1, {}, sine_and_cosine},
    {"SGE", both, Form::vectors, 2, Op::sge},
    {"SIN", fragment, Form::scalars, 1, Op::sin},
    {"SLT", both, Form::vectors, 2, Op::slt},
    {"SUB", both, Form::vectors, 2, {}, subtract},
    {"SWZ", both, Form::swizzle, 1, Op::mov},
    {"TEX", fragment, Form::lookup, 1, Op::tex},
    {"TXB", fragment, Form::lookup, 1, Op::txb},
    {"TXP", fragment, Form::lookup, 1, Op::txp},
    {"XPD", both, Form::vectors, 2, Op::xpd},
};

}  // namespace

const Mnemonic* find_mnemonic(std::string_view name, tgsi::Stage stage) {
  for (const Mnemonic& mnemonic : mnemonics) {
    if (mnemonic.name == name && (mnemonic.stages & (stage == tgsi::Stage::vertex ? vertex : fragment)))
      return &mnemonic;
  }
  return nullptr;
}

}  // namespace lp::gl::assembly
