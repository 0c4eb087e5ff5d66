// Comparisons, logic on masks, and choices between vectors.

#include <optional>
#include <utility>

#include "gallium/jit/x86/selection.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

/// The predicates of vcmpps and vpcmpd, which agree on most.
enum Predicate : uint8_t {
  equal = 0,
  less = 1,
  less_equal = 2,
  negated = 4,
  integer_greater = negated | less_equal,
  float_greater_equal = 13,
  float_greater = 14,
};

struct Comparison {
  M op;
  Predicate forwards, backwards;
  M avx2_op;
};

std::optional<Comparison> comparison_of(Op op) {
  switch (op) {
    case Op::feq: return Comparison{M::vcmpps, equal, equal, M::vcmpps};
    case Op::flt: return Comparison{M::vcmpps, less, float_greater, M::vcmpps};
    case Op::fle: return Comparison{M::vcmpps, less_equal, float_greater_equal, M::vcmpps};
    case Op::deq: return Comparison{M::vcmppd, equal, equal, M::vcmppd};
    case Op::dlt: return Comparison{M::vcmppd, less, float_greater, M::vcmppd};
    case Op::dle: return Comparison{M::vcmppd, less_equal, float_greater_equal, M::vcmppd};
    case Op::eq: return Comparison{M::vpcmpd, equal, equal, M::vpcmpeqd};
    case Op::slt: return Comparison{M::vpcmpd, less, integer_greater, M::vpcmpgtd};
    case Op::ult: return Comparison{M::vpcmpud, less, integer_greater, M::vpcmpgtd};
    case Op::eq64: return Comparison{M::vpcmpq, equal, equal, M::vpcmpeqq};
    case Op::slt64: return Comparison{M::vpcmpq, less, integer_greater, M::vpcmpgtq};
    case Op::ult64: return Comparison{M::vpcmpuq, less, integer_greater, M::vpcmpgtq};
    default: return std::nullopt;
  }
}

Reg compare_part(Selection& s, const Instr& instr, unsigned part, bool negate = false, Reg within = 0) {
  const Comparison comparison = *comparison_of(instr.op);
  Id a = instr.args[0];
  Id b = instr.args[1];
  if (!s.avx512() && comparison.avx2_op != comparison.op) {
    if (comparison.forwards == less || s.is_in_memory(a)) std::swap(a, b);
    return s.emit_mask(s.with_vector({.op = comparison.avx2_op, .a = s.vector(a, part)}, b, part));
  }
  if (instr.op == Op::eq && s.is_constant(b, 0) && s.absorbs(a, Op::bit_and) && s[a].per_lane) {
    const MachineInstr test{.op = negate ? M::vptestmd : M::vptestnmd, .a = s.vector(s[a].args[0]), .mask = within};
    return s.emit_mask(s.with_vector(test, s[a].args[1]));
  }
  const bool swap = s.is_in_memory(a) && !s.is_in_memory(b);
  if (swap) std::swap(a, b);
  const int predicate = (swap ? comparison.backwards : comparison.forwards) ^ (negate ? negated : 0);
  return s.emit_mask(
      s.with_vector({.op = comparison.op, .a = s.vector(a, part), .mask = within, .imm = predicate}, b, part));
}

Reg compare(Selection& s, const Instr& instr) {
  const Reg lower = compare_part(s, instr, 0);
  if (s[instr.args[0]].type != Type::wide) return lower;
  const Reg upper = instr.per_lane ? compare_part(s, instr, 1) : lower;
  return s.avx512() ? s.emit_mask({.op = M::kunpckbw, .a = upper, .b = lower}) : pick_words(s, lower, upper, false);
}

Reg logic(Selection& s, M on_masks, M on_vectors, Id a, Id b) {
  return s.emit_mask({.op = s.avx512() ? on_masks : on_vectors, .a = s.vector(a), .b = s.vector(b)});
}

Reg conjunction(Selection& s, Id a, Id b) {
  if (!negates_freely(s, b)) std::swap(a, b);
  if (s.avx512() && negates_freely(s, b)) return compare_part(s, s[b], 0, false, s.vector(a));
  return logic(s, M::kandw, M::vandps, a, b);
}

Reg difference(Selection& s, Id a, Id b) {
  if (s.avx512() && negates_freely(s, b)) return compare_part(s, s[b], 0, true, s.vector(a));
  return logic(s, M::kandnw, M::vandnps, b, a);
}

Reg from_bits(Selection& s, Id bits) {
  if (s.avx512()) return s.emit_mask({.op = M::kmov_from_general, .a = s.scalar(bits)});
  const Address own_bits = s.row([](unsigned lane) { return 1u << lane; });
  const Reg own = s.emit_vector({.op = M::vandps, .a = s.vector(bits), .address = own_bits});
  return s.emit_mask({.op = M::vpcmpeqd, .a = own, .address = own_bits});
}

Reg blend_avx2(Selection& s, Reg mask, Id if_true, Id if_false, unsigned part) {
  if (s.is_constant(if_false, 0)) {
    if (s.is_constant(if_true, 0xffffffff) && s[if_true].type == Type::word) return mask;
    return s.emit_vector(s.with_vector({.op = M::vandps, .a = mask}, if_true, part));
  }
  if (s.is_constant(if_true, 0)) return s.emit_vector(s.with_vector({.op = M::vandnps, .a = mask}, if_false, part));
  return s.emit_vector(s.with_vector({.op = M::vblendvps, .a = s.vector(if_false, part), .c = mask}, if_true, part));
}

bool can_mask(const MachineInstr* instr) { return instr && has(instr->op, maskable) && !instr->mask && !instr->old; }

/// A multiply-add under a mask keeps the operand that it overwrites. This makes that operand `kept`, if it is one.
bool overwrites(MachineInstr& instr, Reg kept) {
  if (instr.op != M::vfmaps || instr.mask) return false;
  return instr.old == kept || (instr.a == kept && instr.exchange(Operand::old, Operand::a)) ||
         (instr.b == kept && instr.exchange(Operand::old, Operand::b));
}

Reg blend_words_avx512(Selection& s, Reg mask, Id if_true, Id if_false) {
  const bool zeroing = s.is_constant(if_false, 0);
  const MachineInstr* const producer = s.producer(if_true);
  if (can_mask(producer)) {
    MachineInstr masked = *producer;
    masked.mask = mask;
    if (!zeroing) masked.old = s.vector(if_false);
    return s.emit_vector(masked);
  }
  if (producer && s[if_false].per_lane) {
    if (MachineInstr masked = *producer; overwrites(masked, s.vector(if_false))) {
      masked.mask = mask;
      return s.emit_vector(masked);
    }
  }
  if (zeroing) return s.emit_vector(s.with_vector({.op = M::vmovups, .mask = mask}, if_true));
  return s.emit_vector(s.with_vector({.op = M::vblendmps, .a = s.vector(if_false), .mask = mask}, if_true));
}

}  // namespace

bool negates_freely(const Selection& s, Id id) {
  const std::optional<Comparison> comparison = comparison_of(s[id].op);
  if (!comparison || !s.absorbs(id) || s.domain(id) != Domain::vector) return false;
  return s[s[id].args[0]].type == Type::word && (s.avx512() || comparison->avx2_op == comparison->op);
}

Reg negated_mask(Selection& s, Id a) {
  if (negates_freely(s, a)) return compare_part(s, s[a], 0, true);
  if (s.avx512()) return s.emit_mask({.op = M::knotw, .a = s.vector(a)});
  return s.emit_mask(s.with_splat({.op = M::vxorps, .a = s.vector(a)}, 0xffffffff));
}

Reg mask_for(Selection& s, Id mask, Type type, unsigned part) {
  const Reg whole = s.vector(mask);
  if (type != Type::wide || !s[mask].per_lane) return whole;
  if (s.avx512()) return part == 0 ? whole : s.emit_mask({.op = M::kshiftrw, .a = whole, .imm = 8});
  return s.emit_mask({.op = M::vpmovsxdq, .b = part == 0 ? whole : s.emit_mask({.op = M::vextract_upper, .a = whole})});
}

Reg select_blend(Selection& s, const Instr& instr, unsigned part) {
  const auto [condition, if_true, if_false, d] = instr.args;
  // AVX-512 can zero the lanes outside a mask, or keep them from an instruction, but not those inside.
  const bool reversed = s.is_constant(if_true, 0) || (!can_mask(s.producer(if_true)) && can_mask(s.producer(if_false)));
  if (s.avx512() && instr.type == Type::word && reversed && negates_freely(s, condition)) {
    return blend_words_avx512(s, negated_mask(s, condition), if_false, if_true);
  }
  const Reg mask = mask_for(s, condition, instr.type, part);
  if (!s.avx512()) return blend_avx2(s, mask, if_true, if_false, part);
  if (instr.type == Type::word) return blend_words_avx512(s, mask, if_true, if_false);
  return s.emit_vector(s.with_vector({.op = M::vblendmpd, .a = s.vector(if_false, part), .mask = mask}, if_true, part));
}

Reg select_mask(Selection& s, const Instr& instr) {
  const auto [a, b, c, d] = instr.args;
  switch (instr.op) {
    case Op::bit_not: return negated_mask(s, a);
    case Op::bit_and: return conjunction(s, a, b);
    case Op::and_not: return difference(s, a, b);
    case Op::bit_or: return logic(s, M::korw, M::vorps, a, b);
    case Op::bit_xor: return logic(s, M::kxorw, M::vxorps, a, b);
    case Op::from_bits: return from_bits(s, a);
    default: return compare(s, instr);
  }
}

}  // namespace lp::jit::x86
