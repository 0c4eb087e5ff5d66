#include "gallium/lanepipe/shader/wide.h"

#include <stdexcept>

namespace lp::driver {

using jit::as;
using jit::F64;
using jit::I64;
using jit::U64;
using tgsi::Op;

namespace {

/// An operand or result of 32 or 64 bits. The opcode knows which.
struct Operand {
  Operand() = default;
  Operand(const Word& narrow) : words{narrow, narrow, narrow, narrow} {}
  Operand(U64 number) : words(fill_with(number)) {}
  Operand(I64 number) : Operand(U64(number)) {}
  Operand(F64 number) : Operand(as<U64>(number)) {}

  const Word& word() const { return words[0]; }
  U64 q() const { return join_words(words[0].u(), words[1].u()); }
  I64 l() const { return I64(q()); }
  F64 d() const { return as<F64>(q()); }

  Words words;
};

/// `chosen`, which is `b` if either is NaN, unless `b` is.
F64 prefer_number(F64 chosen, F64 a, F64 b) {
  return select(b == b, chosen, a);  // NOLINT(misc-redundant-expression): false for NaN
}

F64 sign_of(F64 a) { return select(a < 0.0, F64(-1.0), select(a > 0.0, F64(1.0), F64(0.0))); }

Operand apply(Op op, const Operand& a, const Operand& b, const Operand& c) {
  switch (op) {
    case Op::dadd: return a.d() + b.d();
    case Op::dmul: return a.d() * b.d();
    case Op::dfma: return fma(a.d(), b.d(), c.d());
    case Op::ddiv: return a.d() / b.d();
    case Op::dneg: return -a.d();
    case Op::dabs: return abs(a.d());
    case Op::dmin: return prefer_number(min(a.d(), b.d()), a.d(), b.d());
    case Op::dmax: return prefer_number(max(a.d(), b.d()), a.d(), b.d());
    case Op::dssg: return sign_of(a.d());
    case Op::dflr: return floor(a.d());
    case Op::dceil: return ceil(a.d());
    case Op::dtrunc: return trunc(a.d());
    case Op::dround: return round(a.d());
    case Op::dfrc: return a.d() - floor(a.d());
    case Op::dsqrt: return sqrt(a.d());
    case Op::drsq: return 1.0 / sqrt(a.d());
    case Op::dslt: return Word(a.d() < b.d());
    case Op::dsge: return Word(a.d() >= b.d());
    case Op::dseq: return Word(a.d() == b.d());
    case Op::dsne: return Word(a.d() != b.d());

    case Op::ladd: return a.l() + b.l();
    case Op::lmul: return a.l() * b.l();
    case Op::ldiv: return a.l() / b.l();
    case Op::lmod: return a.l() % b.l();
    case Op::qdiv: return a.q() / b.q();
    case Op::qmod: return a.q() % b.q();
    case Op::lmin: return min(a.l(), b.l());
    case Op::lmax: return max(a.l(), b.l());
    case Op::qmin: return min(a.q(), b.q());
    case Op::qmax: return max(a.q(), b.q());
    case Op::lneg: return -a.l();
    case Op::labs: return abs(a.l());
    case Op::lssg: return clamp(a.l(), I64(-1), I64(1));
    case Op::qshl: return a.q() << b.word().u();
    case Op::lshr: return a.l() >> b.word().u();
    case Op::qshr: return a.q() >> b.word().u();
    case Op::lslt: return Word(a.l() < b.l());
    case Op::lsge: return Word(a.l() >= b.l());
    case Op::qslt: return Word(a.q() < b.q());
    case Op::qsge: return Word(a.q() >= b.q());
    case Op::qseq: return Word(a.q() == b.q());
    case Op::qsne: return Word(a.q() != b.q());

    case Op::f2d: return to_f64(a.word().f());
    case Op::i2d: return to_f64(a.word().i());
    case Op::u2d: return to_f64(a.word().u());
    case Op::l2d: return to_f64(a.l());
    case Op::q2d: return to_f64(a.q());
    case Op::d2f: return Word(to_f32(a.d()));
    case Op::d2i: return Word(to_i32(a.d()));
    case Op::d2u: return Word(to_u32(a.d()));
    case Op::d2l: return to_i64(a.d());
    case Op::d2q: return to_u64(a.d());
    case Op::l2f: return Word(to_f32(a.l()));
    case Op::q2f: return Word(to_f32(a.q()));
    case Op::i2l: return to_i64(a.word().i());
    case Op::u2q: return to_u64(a.word().u());

    default: throw std::logic_error("an instruction has no meaning");
  }
}

}  // namespace

Words compute_wide(const tgsi::Instruction& instruction, ReadRegister read) {
  const tgsi::OpInfo& info = tgsi::op_info(instruction.op);
  std::array<Operand, 3> operands;
  for (unsigned i = 0; i < info.source_count(); ++i) {
    operands[i].words[0] = read_source(instruction.src[i], 0, read);
    if (info.source_is_wide(i)) operands[i].words[1] = read_source(instruction.src[i], 1, read);
  }
  return apply(instruction.op, operands[0], operands[1], operands[2]).words;
}

}  // namespace lp::driver
