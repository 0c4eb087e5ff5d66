// Uniform integers and conditions, in general registers.

#include <optional>
#include <utility>

#include "gallium/jit/x86/selection.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

bool is_wide(const Instr& instr) { return instr.type == Type::wide; }

Reg in_place(Selection& s, M op, const Instr& instr) {
  Id a = instr.args[0];
  Id b = instr.args[1];
  if (has(op, commutes) && s.is_in_memory(a) && !s.is_in_memory(b)) std::swap(a, b);
  return s.emit_scalar(s.with_scalar({.op = op, .wide = is_wide(instr), .old = s.scalar(a)}, b));
}

Reg add(Selection& s, const Instr& instr) {
  const auto [a, b, c, d] = instr.args;
  const bool wide = is_wide(instr);
  const auto offset = static_cast<int32_t>(s[b].imm);
  if (s.is_constant(b) && (!wide || static_cast<int64_t>(s[b].imm) == offset)) {
    const Address address{.space = Address::Space::memory, .base = s.scalar(a), .offset = offset};
    return s.emit_scalar({.op = M::lea, .wide = wide, .address = address});
  }
  if (!wide && (s.is_in_memory(a) || s.is_in_memory(b))) return in_place(s, M::add, instr);
  return s.emit_scalar({.op = M::lea, .wide = wide, .address = s.sum(a, b)});
}

Reg bit_and(Selection& s, const Instr& instr) {
  const auto [a, b, c, d] = instr.args;
  const bool clears_lowest = s[b].op == Op::add && s[b].args[0] == a && s.is_constant(s[b].args[1], 0xffffffff);
  return clears_lowest ? s.emit_scalar({.op = M::blsr, .b = s.scalar(a)}) : in_place(s, M::and_, instr);
}

Reg shift(Selection& s, M by_constant, M by_register, const Instr& instr) {
  const auto [value, count, c, d] = instr.args;
  const bool wide = is_wide(instr);
  if (!s.is_constant(count))
    return s.emit_scalar(s.with_scalar({.op = by_register, .wide = wide, .a = s.scalar(count)}, value));
  return s.emit_scalar(
      {.op = by_constant, .wide = wide, .old = s.scalar(value), .imm = static_cast<int64_t>(s[count].imm)});
}

Reg move_if(Selection& s, Condition condition, Reg if_true, Reg if_false, bool wide = false) {
  return s.emit_scalar(
      {.op = M::cmov, .variant = static_cast<uint8_t>(condition), .wide = wide, .old = if_false, .b = if_true});
}

/// The first argument if it compares so with the second, and otherwise the second.
Reg extreme(Selection& s, Condition condition, const Instr& instr) {
  const Reg a = s.scalar(instr.args[0]);
  const Reg b = s.scalar(instr.args[1]);
  s.emit_effect({.op = M::cmp, .a = a, .b = b});
  return move_if(s, condition, a, b);
}

Reg absolute(Selection& s, Reg value) {
  const Reg negated = s.emit_scalar({.op = M::neg, .old = value});
  s.emit_effect({.op = M::test, .a = value, .b = value});
  return move_if(s, Condition::l, negated, value);
}

Reg choose(Selection& s, const Instr& instr) {
  const Reg if_true = s.scalar(instr.args[1]);
  const Reg if_false = s.scalar(instr.args[2]);
  return move_if(s, select_condition(s, instr.args[0]), if_true, if_false, is_wide(instr));
}

/// What a comparison asks of its arguments, in their order and swapped.
struct Relation {
  Condition forwards, backwards;
};

std::optional<Relation> relation_of(Op op) {
  switch (op) {
    case Op::eq:
    case Op::eq64: return Relation{Condition::e, Condition::e};
    case Op::slt:
    case Op::slt64: return Relation{Condition::l, Condition::g};
    case Op::ult:
    case Op::ult64: return Relation{Condition::b, Condition::a};
    default: return std::nullopt;
  }
}

/// Sets the zero flag if the value is zero.
void test_for_zero(Selection& s, Id id) {
  const Instr& instr = s[id];
  const auto [a, b, c, d] = instr.args;
  if (s.avx512() && s.absorbs(id, Op::to_bits)) {
    const Reg mask = s.vector(a);
    s.emit_effect({.op = M::kortestw, .a = mask, .b = mask});
  } else if (s.absorbs(id, Op::bit_and) && s.domain(id) == Domain::scalar) {
    s.emit_effect(s.with_scalar({.op = M::test, .wide = is_wide(instr), .a = s.scalar(a)}, b));
  } else {
    const Reg value = s.scalar(id);
    s.emit_effect({.op = M::test, .wide = is_wide(instr), .a = value, .b = value});
  }
}

Condition compare(Selection& s, const Instr& instr) {
  Relation relation = *relation_of(instr.op);
  Id a = instr.args[0];
  Id b = instr.args[1];
  if (relation.forwards == Condition::e && s.is_constant(b, 0)) {
    test_for_zero(s, a);
    return Condition::e;
  }
  if (s.is_in_memory(a) && !s.is_constant(b)) {
    std::swap(a, b);
    std::swap(relation.forwards, relation.backwards);
  }
  s.emit_effect(s.with_scalar({.op = M::cmp, .wide = is_wide(s[a]), .a = s.scalar(a)}, b));
  return relation.forwards;
}

}  // namespace

Condition select_condition(Selection& s, Id id) {
  const Instr& instr = s[id];
  if (instr.op == Op::bit_not) return !select_condition(s, instr.args[0]);
  if (relation_of(instr.op) && (!s.is_outside_loop(id) || s.is_constant(instr.args[1]))) return compare(s, instr);
  if (s.domain(id) == Domain::vector && !s.is_outside_loop(id)) {
    const Reg mask = s.vector(id);
    s.emit_effect({.op = s.avx512() ? M::kortestw : M::vtestps, .a = mask, .b = mask});
  } else {
    test_for_zero(s, id);
  }
  return Condition::ne;
}

Reg select_scalar(Selection& s, const Instr& instr) {
  const auto [a, b, c, d] = instr.args;
  const bool wide = is_wide(instr);
  switch (instr.op) {
    case Op::select: return choose(s, instr);
    case Op::bit_and: return bit_and(s, instr);
    case Op::bit_or: return in_place(s, M::or_, instr);
    case Op::bit_xor: return in_place(s, M::xor_, instr);
    case Op::bit_not:
      if (instr.type == Type::boolean) return s.emit_scalar({.op = M::xor_, .old = s.scalar(a), .imm = 1});
      return s.emit_scalar({.op = M::not_, .wide = wide, .old = s.scalar(a)});
    case Op::and_not: return s.emit_scalar(s.with_scalar({.op = M::andn, .wide = wide, .a = s.scalar(b)}, a));
    case Op::add:
    case Op::add64: return add(s, instr);
    case Op::sub:
    case Op::sub64: return in_place(s, M::sub, instr);
    case Op::mul:
    case Op::mul64: return in_place(s, M::imul, instr);
    case Op::smin: return extreme(s, Condition::l, instr);
    case Op::smax: return extreme(s, Condition::g, instr);
    case Op::umin: return extreme(s, Condition::b, instr);
    case Op::umax: return extreme(s, Condition::ae, instr);
    case Op::abs: return absolute(s, s.scalar(a));
    case Op::shl:
    case Op::shl64: return shift(s, M::shl, M::shlx, instr);
    case Op::shr:
    case Op::shr64: return shift(s, M::shr, M::shrx, instr);
    case Op::sar:
    case Op::sar64: return shift(s, M::sar, M::sarx, instr);
    case Op::popcount: return s.emit_scalar(s.with_scalar({.op = M::popcnt}, a));
    case Op::trailing_zeros: return s.emit_scalar(s.with_scalar({.op = M::tzcnt}, a));
    case Op::sign_extend: return s.emit_scalar(s.with_scalar({.op = M::movsxd}, a));
    case Op::zero_extend: return s.scalar(a);
    case Op::low_word: return s.emit_scalar({.op = M::mov, .b = s.scalar(a)});
    case Op::high_word: return s.emit_scalar({.op = M::shr, .wide = true, .old = s.scalar(a), .imm = 32});
    case Op::extract: return s.emit_scalar({.op = M::vmovd_to_general, .a = s.vector(a)});
    case Op::to_bits: return s.emit_scalar({.op = s.avx512() ? M::kmov_to_general : M::vmovmskps, .a = s.vector(a)});
    default: return s.emit_scalar({.op = M::set, .variant = static_cast<uint8_t>(compare(s, instr))});
  }
}

}  // namespace lp::jit::x86
