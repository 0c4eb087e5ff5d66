// Constant folding and algebraic identities. They keep every bit of the result, with one exception: a float operation
// that is dropped, such as x * 1, no longer flushes a denormal.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/evaluate.h"
#include "gallium/jit/ir/graph.h"

namespace lp::jit {
namespace {

/// The members of one family of float operations.
struct FloatOps {
  Op add, sub, mul;
  uint64_t one;
  unsigned fraction_bits;
};
constexpr FloatOps single_ops{Op::fadd, Op::fsub, Op::fmul, std::bit_cast<uint32_t>(1.0f), 23};
constexpr FloatOps double_ops{Op::dadd, Op::dsub, Op::dmul, std::bit_cast<uint64_t>(1.0), 52};

/// Adding to the graph moves its instructions, so this class reads them by value.
class Simplifier {
 public:
  Simplifier(Graph& graph, Instr& instr)
      : g_(graph), instr_(instr), a_(instr.args[0]), b_(instr.args[1]), c_(instr.args[2]) {}

  Id run() {
    if (info(instr_.op).law == Law::commutative && rank(a_) > rank(b_)) std::swap(a_, b_);
    switch (instr_.role()) {
      case Role::lanewise: return lanewise();
      case Role::pure: return across_lanes();
      default: return memory();
    }
  }

 private:
  Op op(Id id) const { return g_[id].op; }
  Id arg(Id id, unsigned position) const { return g_[id].args[position]; }
  uint64_t bits(Id id) const { return g_[id].imm; }
  bool is_constant(Id id) const { return op(id) == Op::constant; }
  bool is_known(Id id) const { return is_constant(id) || op(id) == Op::lane_constant; }
  bool is_zero(Id id) const { return g_.is_constant(id, 0); }
  bool is_ones(Id id) const { return g_.is_constant(id, all_ones(g_[id].type)); }
  bool has_constant(Id id, Op wanted) const { return op(id) == wanted && is_constant(arg(id, 1)); }
  /// A choice between two constants, which is how shaders hold their Booleans.
  bool is_choice(Id id) const { return op(id) == Op::select && is_constant(arg(id, 1)) && is_constant(arg(id, 2)); }
  bool is_flag(Id id) const { return is_choice(id) && is_ones(arg(id, 1)) && is_zero(arg(id, 2)); }
  bool is_uniform_zero_test(Id id) const { return op(id) == Op::eq && is_zero(arg(id, 1)) && !g_[id].per_lane; }
  bool is_join(Id id) const { return op(id) == Op::join_words; }
  Id constant(uint64_t value) { return g_.constant(instr_.type, value); }
  unsigned lanes() const { return g_.function().target.lanes; }
  /// Orders the arguments of commutative operations, constants last.
  uint64_t rank(Id id) const { return is_constant(id) ? ~uint64_t{0} : id; }

  uint64_t element(Id known, unsigned lane) const {
    return is_constant(known) ? bits(known) : g_.function().lane_constants[bits(known)][lane];
  }

  template <typename Element>
  Id per_lane(Element element_of) {
    LaneConstant elements{};
    for (unsigned lane = 0; lane < lanes(); ++lane) elements[lane] = element_of(lane);
    return g_.lane_constant(instr_.type, elements);
  }

  Id lanewise() {
    // An absent argument reads as instruction zero, which is a constant.
    if (is_known(a_) && is_known(b_) && is_known(c_)) {
      if (is_constant(a_) && is_constant(b_) && is_constant(c_))
        return constant(fold(instr_, bits(a_), bits(b_), bits(c_)));
      if (instr_.type != Type::wide) return fold_lanes();
    }
    if (instr_.op != Op::select && is_choice(a_) && is_constant(b_) && is_constant(c_)) {
      const Id if_true = constant(fold(instr_, bits(arg(a_, 1)), bits(b_), bits(c_)));
      const Id if_false = constant(fold(instr_, bits(arg(a_, 2)), bits(b_), bits(c_)));
      return g_.add(Op::select, arg(a_, 0), if_true, if_false);
    }
    switch (instr_.op) {
      case Op::select: return select();
      case Op::bit_and: return bit_and();
      case Op::bit_or: return bit_or();
      case Op::bit_xor: return bit_xor();
      case Op::bit_not: return bit_not();
      case Op::and_not: return and_not();
      case Op::fadd:
      case Op::dadd: return float_add();
      case Op::fsub:
      case Op::dsub: return float_sub();
      case Op::fmul:
      case Op::dmul: return float_mul();
      case Op::fdiv:
      case Op::ddiv: return float_div();
      case Op::ffma:
      case Op::dfma: return float_fma();
      case Op::fmin:
      case Op::fmax: return float_bound();
      case Op::flt: return float_less();
      case Op::fround: return op(a_) == Op::fround || op(a_) == Op::i2f ? a_ : 0;
      case Op::f2i: return float_to_integer();
      case Op::h2f:
        return has_constant(a_, Op::bit_and) && bits(arg(a_, 1)) == 0xffff ? g_.add(Op::h2f, arg(a_, 0)) : 0;
      case Op::u2f: return possible_bits(a_) >> 31 ? 0 : g_.add(Op::i2f, a_);
      case Op::add:
      case Op::add64: return add();
      case Op::sub: return subtract(Op::add);
      case Op::sub64: return subtract(Op::add64);
      case Op::mul: return multiply(Op::shl);
      case Op::mul64: return multiply(Op::shl64);
      case Op::smin:
      case Op::smax: return a_ == b_ ? a_ : 0;
      case Op::umin: return a_ == b_ || (is_constant(b_) && possible_bits(a_) <= bits(b_)) ? a_ : is_zero(b_) ? b_ : 0;
      case Op::umax: return a_ == b_ || is_zero(b_) ? a_ : 0;
      case Op::shl:
      case Op::shr:
      case Op::sar: return shift();
      case Op::shl64:
      case Op::shr64:
      case Op::sar64: return is_zero(b_) || is_zero(a_) ? a_ : 0;
      case Op::eq: return equal();
      case Op::shuffle_bytes: return move_bytes();
      case Op::slt: return a_ == b_ ? constant(0) : 0;
      case Op::ult: return unsigned_less();
      case Op::low_word: return op(a_) == Op::zero_extend || op(a_) == Op::sign_extend || is_join(a_) ? arg(a_, 0) : 0;
      case Op::high_word: return is_join(a_) ? arg(a_, 1) : 0;
      case Op::join_words:
        return op(a_) == Op::low_word && op(b_) == Op::high_word && arg(a_, 0) == arg(b_, 0) ? arg(a_, 0) : 0;
      case Op::sign_extend: return possible_bits(a_) >> 31 ? 0 : g_.add(Op::zero_extend, a_);
      default: return 0;
    }
  }

  Id fold_lanes() {
    return per_lane(
        [&](unsigned lane) { return fold(instr_, element(a_, lane), element(b_, lane), element(c_, lane)); });
  }

  /// The bits of a word that are not known to be zero.
  uint32_t possible_bits(Id id, unsigned effort = 4) const {
    if (is_constant(id)) return bits(id);
    if (effort == 0) return ~0u;
    const auto of = [&](unsigned position) { return possible_bits(arg(id, position), effort - 1); };
    const auto up_to = [](uint64_t bound) { return static_cast<uint32_t>(std::bit_ceil(bound + 1) - 1); };
    const auto element_bits = [](Element e) { return e == Element::u8 ? 0xffu : e == Element::u16 ? 0xffffu : ~0u; };
    switch (op(id)) {
      case Op::bit_and: return of(0) & of(1);
      case Op::bit_or:
      case Op::bit_xor: return of(0) | of(1);
      case Op::select: return of(1) | of(2);
      case Op::add: return up_to(uint64_t{of(0)} + of(1));
      case Op::umin: return up_to(std::min(of(0), of(1)));
      case Op::shr: return is_constant(arg(id, 1)) ? of(0) >> bits(arg(id, 1)) : up_to(of(0));
      case Op::shl: return is_constant(arg(id, 1)) ? of(0) << bits(arg(id, 1)) : ~0u;
      case Op::popcount:
      case Op::trailing_zeros: return 63;
      case Op::shuffle_bytes: return fold(g_[id], of(0));
      case Op::f2h: return 0xffff;
      case Op::to_bits: return g_.function().all_lanes();
      case Op::load:
      case Op::load_lanes: return element_bits(static_cast<Element>(g_[id].mode));
      default: return ~0u;
    }
  }

  Id select() {
    if (is_constant(a_)) return bits(a_) ? b_ : c_;
    if (op(a_) == Op::bit_not) return g_.add(Op::select, arg(a_, 0), c_, b_);
    if (op(b_) == Op::select && arg(b_, 0) == a_) b_ = arg(b_, 1);
    if (op(c_) == Op::select && arg(c_, 0) == a_) c_ = arg(c_, 2);
    if (b_ == c_) return b_;
    if (instr_.type == Type::boolean)
      return g_.add(Op::bit_or, g_.add(Op::bit_and, b_, a_), g_.add(Op::and_not, c_, a_));
    if (is_zero(b_) && is_ones(c_)) {  // Flags get one form, so that logic on them becomes logic on masks.
      a_ = g_.add(Op::bit_not, a_);
      std::swap(b_, c_);
    } else if (is_flag(b_) && (is_flag(c_) || is_zero(c_) || is_ones(c_))) {
      return flag(g_.add(Op::select, a_, arg(b_, 0), condition_of(c_)));
    } else if (is_flag(c_) && (is_zero(b_) || is_ones(b_))) {
      return flag(g_.add(Op::select, a_, condition_of(b_), arg(c_, 0)));
    }
    return 0;
  }

  Id condition_of(Id flag) { return is_constant(flag) ? g_.boolean(bits(flag)) : arg(flag, 0); }
  Id flag(Id condition) {
    const Id ones = constant(~0ull);
    return g_.add(Op::select, condition, ones, constant(0));
  }

  /// What and, or and xor have in common.
  Id logic() {
    if (is_flag(a_) && is_flag(b_)) return flag(g_.add(instr_.op, arg(a_, 0), arg(b_, 0)));
    if (!is_constant(b_) || !has_constant(a_, instr_.op)) return 0;
    return g_.add(instr_.op, arg(a_, 0), g_.add(instr_.op, arg(a_, 1), b_));
  }

  bool is_subset(Id part, Id whole) const {
    if (op(part) == Op::bit_and) return arg(part, 0) == whole || arg(part, 1) == whole;
    return op(part) == Op::and_not && arg(part, 0) == whole;
  }

  Id bit_and() {
    if (a_ == b_ || is_ones(b_) || is_subset(a_, b_)) return a_;
    if (is_zero(b_) || is_subset(b_, a_)) return b_;
    if (op(b_) == Op::bit_not) return g_.add(Op::and_not, a_, arg(b_, 0));
    if (op(a_) == Op::bit_not) return g_.add(Op::and_not, b_, arg(a_, 0));
    if (instr_.type == Type::word && is_constant(b_) && (possible_bits(a_) & ~bits(b_)) == 0) return a_;
    if (is_uniform_zero_test(a_) && is_uniform_zero_test(b_))
      return g_.add(Op::eq, g_.add(Op::bit_or, arg(a_, 0), arg(b_, 0)), arg(a_, 1));
    if (is_flag(a_) != is_flag(b_)) {
      if (is_flag(b_)) std::swap(a_, b_);
      return g_.add(Op::select, arg(a_, 0), b_, constant(0));
    }
    const Id simpler = logic();
    return simpler ? simpler : move_bytes();
  }

  Id bit_or() { return a_ == b_ || is_zero(b_) ? a_ : is_ones(b_) ? b_ : logic(); }

  Id bit_xor() {
    if (a_ == b_) return constant(0);
    return is_zero(b_) ? a_ : is_ones(b_) ? g_.add(Op::bit_not, a_) : logic();
  }

  /// A bound on an integer turns round without a negation.
  Id bit_not() {
    if (op(a_) != Op::slt) return op(a_) == Op::bit_not ? arg(a_, 0) : 0;
    const Id low = arg(a_, 0);
    const Id high = arg(a_, 1);
    if (is_constant(high) && bits(high) != sign_bit(Type::word)) return g_.add(Op::slt, g_.word(bits(high) - 1), low);
    return is_constant(low) && bits(low) != INT32_MAX ? g_.add(Op::slt, high, g_.word(bits(low) + 1)) : 0;
  }

  Id equal() {
    if (a_ == b_) return constant(1);
    if (!is_constant(b_)) return 0;
    if (has_constant(a_, Op::bit_xor)) return g_.add(Op::eq, arg(a_, 0), g_.word(bits(b_) ^ bits(arg(a_, 1))));
    return is_zero(b_) ? is_false(a_) : 0;
  }

  /// A shader joins a comparison to a uniform Boolean by its bits. This makes it logic on masks.
  Id is_false(Id word) {
    const auto [first, second, third, unused] = g_[word].args;
    if (op(word) == Op::select && is_zero(third) && !g_[second].per_lane)
      return g_.add(Op::bit_not, g_.add(Op::and_not, first, g_.add(Op::eq, second, third)));
    if (op(word) != Op::bit_or || is_flag(first) == is_flag(second)) return 0;
    const auto [flag, other] = is_flag(first) ? std::pair(first, second) : std::pair(second, first);
    return g_.add(Op::and_not, g_.add(Op::eq, other, g_.word(0)), arg(flag, 0));
  }

  /// Shaders ask whether a length is positive.
  Id float_less() { return is_zero(a_) && op(b_) == Op::fsqrt ? g_.add(Op::flt, a_, arg(b_, 0)) : 0; }

  Id shift() {
    if (is_zero(b_) || is_zero(a_)) return a_;
    if (!is_constant(b_)) return 0;
    if (!has_constant(a_, instr_.op)) return move_bytes();
    const uint32_t count = bits(b_) + bits(arg(a_, 1));
    return count < 32 || instr_.op == Op::sar ? g_.add(instr_.op, arg(a_, 0), g_.word(std::min(count, 31u)))
                                              : constant(0);
  }

  /// The pattern of shuffle_bytes that does the same as an instruction, if there is one.
  std::optional<uint32_t> byte_pattern(const Instr& instr) const {
    if (instr.op == Op::shuffle_bytes) return instr.imm;
    if (instr.type != Type::word || !is_constant(instr.args[1])) return std::nullopt;
    const uint64_t operand = bits(instr.args[1]);
    const bool shifts = (instr.op == Op::shl || instr.op == Op::shr) && operand % 8 == 0;
    const bool masks = instr.op == Op::bit_and && operand == (operand & 0x01010101) * 0xff;
    if (!shifts && !masks) return std::nullopt;
    return fold(instr, 0x83828180, operand) ^ 0x80808080;
  }

  /// Two steps that move and clear whole bytes of a vector become one.
  Id move_bytes() {
    const std::optional<uint32_t> outer = g_[a_].per_lane ? byte_pattern(instr_) : std::nullopt;
    const std::optional<uint32_t> inner = outer ? byte_pattern(g_[a_]) : std::nullopt;
    if (!inner) return 0;
    const uint32_t both =
        fold({.op = Op::shuffle_bytes, .type = Type::word, .imm = *outer}, *inner ^ 0x80808080) ^ 0x80808080;
    return g_.add({.op = Op::shuffle_bytes, .args = {arg(a_, 0)}, .imm = both});
  }

  Id and_not() {
    if (a_ == b_ || is_zero(a_)) return constant(0);
    if (is_constant(b_) || op(b_) == Op::bit_not) return g_.add(Op::bit_and, a_, g_.add(Op::bit_not, b_));
    return is_ones(a_) ? g_.add(Op::bit_not, b_) : 0;
  }

  const FloatOps& floats() const { return instr_.type == Type::word ? single_ops : double_ops; }
  uint64_t sign() const { return sign_bit(instr_.type); }
  Id negate(Id id) { return g_.add(Op::bit_xor, id, constant(sign())); }
  /// x, if the value is -x.
  Id negated(Id id) const { return op(id) == Op::bit_xor && g_.is_constant(arg(id, 1), sign()) ? arg(id, 0) : 0; }

  Id float_add() {
    if (g_.is_constant(b_, sign())) return a_;
    if (negated(b_)) return g_.add(floats().sub, a_, negated(b_));
    return negated(a_) ? g_.add(floats().sub, b_, negated(a_)) : 0;
  }

  Id float_sub() { return is_constant(b_) || negated(b_) ? g_.add(floats().add, a_, negate(b_)) : 0; }

  Id float_mul() {
    if (g_.is_constant(b_, floats().one)) return a_;
    if (g_.is_constant(b_, floats().one | sign())) return negate(a_);
    if (!negated(a_) || !(is_constant(b_) || negated(b_))) return 0;
    return g_.add(floats().mul, negated(a_), negate(b_));
  }

  /// Only a power of two has an exact reciprocal.
  Id float_div() {
    if (!is_constant(b_)) return 0;
    const uint64_t magnitude = bits(b_) & ~sign();
    const uint64_t one = floats().one;
    if (std::countr_zero(magnitude) < static_cast<int>(floats().fraction_bits)) return 0;
    if (magnitude == 0 || magnitude >= 2 * one) return 0;
    return g_.add(floats().mul, a_, constant((2 * one - magnitude) | (bits(b_) & sign())));
  }

  Id float_fma() {
    const auto absorb = [&](Id& operand, uint8_t negation) {
      if (!negated(operand)) return;
      operand = negated(operand);
      instr_.mode ^= negation;
    };
    absorb(a_, negate_product);
    absorb(b_, negate_product);
    absorb(c_, negate_addend);
    const bool unit_factor = is_constant(b_) && (bits(b_) & ~sign()) == floats().one;
    const bool neutral_addend = g_.is_constant(c_, instr_.mode & negate_addend ? 0 : sign());
    if (!unit_factor && !neutral_addend) return 0;
    const Id product = g_.add(floats().mul, a_, instr_.mode & negate_product ? negate(b_) : b_);
    return g_.add(instr_.mode & negate_addend ? floats().sub : floats().add, product, c_);
  }

  /// Drops a second clamp to the same bounds: shaders saturate colours, and so do blending and packing.
  Id float_bound() {
    if (!is_constant(b_)) return 0;
    if (op(a_) == instr_.op && arg(a_, 1) == b_) return a_;
    if (instr_.op != Op::fmax || !has_constant(a_, Op::fmin)) return 0;
    const Id inner = arg(a_, 0);
    const bool ordered = fold({.op = Op::flt, .type = Type::boolean}, bits(b_), bits(arg(a_, 1)));
    return ordered && op(inner) == Op::fmax && arg(inner, 1) == b_ ? a_ : 0;
  }

  Id float_to_integer() {
    if (op(a_) != Op::fround) return 0;
    const auto rounding = static_cast<Rounding>(g_[a_].mode);
    if (rounding == Rounding::zero) return g_.add(Op::f2i, arg(a_, 0));
    return g_.add({.op = Op::f2i_rounded, .mode = g_[a_].mode, .args = {arg(a_, 0)}});
  }

  Id add() {
    const Op add = instr_.op;
    if (is_zero(b_)) return a_;
    if (is_constant(b_)) return has_constant(a_, add) ? g_.add(add, arg(a_, 0), g_.add(add, arg(a_, 1), b_)) : 0;
    if (add != Op::add64) return 0;
    // The constant part of an address moves outwards, where loads and stores absorb it.
    if (has_constant(a_, add)) return g_.add(add, g_.add(add, arg(a_, 0), b_), arg(a_, 1));
    return has_constant(b_, add) ? g_.add(add, g_.add(add, a_, arg(b_, 0)), arg(b_, 1)) : 0;
  }

  Id subtract(Op add) {
    if (a_ == b_) return constant(0);
    return is_constant(b_) ? g_.add(add, a_, constant(-bits(b_))) : 0;
  }

  Id multiply(Op shift) {
    if (is_zero(b_)) return b_;
    return is_constant(b_) && std::has_single_bit(bits(b_)) ? g_.add(shift, a_, constant(std::countr_zero(bits(b_))))
                                                            : 0;
  }

  Id unsigned_less() {
    if (a_ == b_ || is_zero(b_)) return constant(0);
    return is_constant(b_) && possible_bits(a_) < bits(b_) ? constant(1) : 0;
  }

  Id across_lanes() {
    switch (instr_.op) {
      case Op::permute: return permute();
      case Op::extract:
        if (is_known(a_) && is_constant(b_)) return constant(element(a_, bits(b_) % lanes()));
        return g_[a_].per_lane ? 0 : a_;
      case Op::to_bits: return to_bits();
      case Op::from_bits: return from_bits();
      case Op::is_uniform: return constant(!g_[a_].per_lane);
      case Op::first_lane:
      case Op::spread: return split_lanes();
      default: return 0;
    }
  }

  Id permute() {
    if (!g_[a_].per_lane) return a_;
    if (!g_[b_].per_lane) return g_.add(Op::extract, a_, b_);
    if (!is_known(a_) || !is_known(b_)) return 0;
    return per_lane([&](unsigned lane) { return element(a_, element(b_, lane) % lanes()); });
  }

  /// Both parts of a value are linear in it, and what is added to every lane belongs to the first.
  Id split_lanes() {
    const Op outer = op(a_);
    const bool commutes = outer == Op::add || outer == Op::mul;
    if (instr_.imm != 0 && g_[a_].per_lane && (commutes || outer == Op::sub || outer == Op::shl)) {
      const unsigned position = commutes && !g_[arg(a_, 0)].per_lane ? 1 : 0;
      const Id uniform = arg(a_, 1 - position);
      if (!g_[uniform].per_lane) {
        const Id part = g_.add({.op = instr_.op, .args = {arg(a_, position)}, .imm = instr_.imm - 1});
        const bool cancels = instr_.op == Op::spread && (outer == Op::add || outer == Op::sub);
        return cancels ? part : g_.add(outer, part, uniform);
      }
    }
    const Id first = g_.add(Op::extract, a_, g_.word(0));
    return instr_.op == Op::spread ? g_.add(Op::sub, a_, first) : first;
  }

  Id to_bits() {
    const Id all_lanes = constant(g_.function().all_lanes());
    if (!g_[a_].per_lane) return g_.add(Op::select, a_, all_lanes, constant(0));
    return op(a_) == Op::from_bits ? g_.add(Op::bit_and, arg(a_, 0), all_lanes) : 0;
  }

  Id from_bits() {
    if (op(a_) == Op::to_bits) return arg(a_, 0);
    const uint32_t all_lanes = g_.function().all_lanes();
    if (has_constant(a_, Op::bit_and) && (bits(arg(a_, 1)) & all_lanes) == all_lanes) a_ = arg(a_, 0);
    if (!is_constant(a_)) return 0;
    const uint32_t set = bits(a_) & all_lanes;
    if (set == 0 || set == all_lanes) return constant(set != 0);
    return per_lane([&](unsigned lane) { return set >> lane & 1; });
  }

  Id memory() {
    if (instr_.op == Op::call || instr_.op == Op::call_argument) return 0;
    if (has_constant(a_, Op::add64)) {
      const uint64_t offset = instr_.imm + bits(arg(a_, 1));
      if (offset + (1u << 30) < 1u << 31) {  // Leaves room below 32 bits for the halves of a vector.
        instr_.imm = offset;
        a_ = arg(a_, 0);
      }
    }
    if (instr_.op == Op::gather && !g_[b_].per_lane && !g_[c_].per_lane) return uniform_gather();
    if (instr_.op == Op::load_masked && is_constant(b_)) {
      if (is_zero(b_)) return constant(0);
      instr_.op = Op::load_lanes;
      b_ = 0;
    }
    return 0;
  }

  Id uniform_gather() {
    const Id address = g_.add(Op::add64, a_, g_.add(Op::sign_extend, g_.add(Op::select, c_, b_, g_.word(0))));
    const Id value = g_.add({Op::load, instr_.type, instr_.mode, instr_.invariant, false, {address}, instr_.imm});
    return g_.add(Op::select, c_, value, constant(0));
  }

  Graph& g_;
  Instr& instr_;
  Id& a_;
  Id& b_;
  Id& c_;
};

}  // namespace

Id simplify(Graph& graph, Instr& instr) { return Simplifier(graph, instr).run(); }

}  // namespace lp::jit
