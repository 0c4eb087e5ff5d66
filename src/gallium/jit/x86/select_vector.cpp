// Arithmetic, conversions and permutes in vector registers.

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "gallium/jit/ir/evaluate.h"
#include "gallium/jit/x86/selection.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

/// The operations that are one instruction on the same operands.
constexpr std::pair<Op, M> direct_ops[] = {
    {Op::bit_and, M::vandps},
    {Op::bit_or, M::vorps},
    {Op::bit_xor, M::vxorps},
    {Op::fadd, M::vaddps},
    {Op::fsub, M::vsubps},
    {Op::fmul, M::vmulps},
    {Op::fdiv, M::vdivps},
    {Op::fmin, M::vminps},
    {Op::fmax, M::vmaxps},
    {Op::fsqrt, M::vsqrtps},
    {Op::dadd, M::vaddpd},
    {Op::dsub, M::vsubpd},
    {Op::dmul, M::vmulpd},
    {Op::ddiv, M::vdivpd},
    {Op::dmin, M::vminpd},
    {Op::dmax, M::vmaxpd},
    {Op::dsqrt, M::vsqrtpd},
    {Op::add, M::vpaddd},
    {Op::sub, M::vpsubd},
    {Op::mul, M::vpmulld},
    {Op::smin, M::vpminsd},
    {Op::smax, M::vpmaxsd},
    {Op::umin, M::vpminud},
    {Op::umax, M::vpmaxud},
    {Op::abs, M::vpabsd},
    {Op::shl, M::vpsllvd},
    {Op::shr, M::vpsrlvd},
    {Op::sar, M::vpsravd},
    {Op::add64, M::vpaddq},
    {Op::sub64, M::vpsubq},
    {Op::mul64, M::vpmullq},
    {Op::shl64, M::vpsllvq},
    {Op::shr64, M::vpsrlvq},
    {Op::sar64, M::vpsravq},
    {Op::f2i, M::vcvttps2dq},
    {Op::i2f, M::vcvtdq2ps},
    {Op::u2f, M::vcvtudq2ps},
    {Op::add_16, M::vpaddw},
    {Op::sub_16, M::vpsubw},
    {Op::sub_sat_u16, M::vpsubusw},
    {Op::mul_low_16, M::vpmullw},
    {Op::mul_high_u16, M::vpmulhuw},
    {Op::mul_round_s16, M::vpmulhrsw},
    {Op::mul_add_s16, M::vpmaddwd},
    {Op::min_u16, M::vpminuw},
    {Op::max_u16, M::vpmaxuw},
    {Op::add_sat_u8, M::vpaddusb},
    {Op::sub_sat_u8, M::vpsubusb},
    {Op::min_u8, M::vpminub},
    {Op::max_u8, M::vpmaxub},
};

constexpr auto direct_table = [] {
  std::array<M, std::size(op_table)> table{};
  for (const auto& [op, mnemonic] : direct_ops) table[static_cast<size_t>(op)] = mnemonic;
  return table;
}();

/// Recognises a word whose bytes are floats, each clamped to [0, 1], multiplied by 255 and rounded: most pixels.
class PackedColor {
 public:
  PackedColor(const Selection& s, const Instr& root) : s_(s) {
    const bool matches = root.op == Op::bit_or && root.type == Type::word && add(root.args[0]) && add(root.args[1]);
    pays_ = matches && std::ranges::count(floats_, Id{0}) <= 1;
  }

  explicit operator bool() const { return pays_; }
  /// By byte. Zero where the byte is.
  const std::array<Id, 4>& floats() const { return floats_; }

 private:
  /// x, if `id` is `op` of x and that constant.
  Id operand(Id id, Op op, float constant) const {
    return s_[id].op == op && s_.is_constant(s_[id].args[1], std::bit_cast<uint32_t>(constant)) ? s_[id].args[0] : 0;
  }

  bool add(Id term, unsigned depth = 1) {
    const auto [a, b, c, d] = s_[term].args;
    if (!s_.absorbs(term) || !s_[term].per_lane || depth == floats_.size()) return false;
    if (s_[term].op == Op::bit_or) return add(a, depth + 1) && add(b, depth + 1);
    const bool shifts = s_[term].op == Op::shl && s_.is_constant(b) && s_[b].imm % 8 == 0;
    const Instr& rounded = s_[shifts ? a : term];
    if (rounded.op != Op::f2i_rounded || static_cast<Rounding>(rounded.mode) != Rounding::nearest) return false;
    const Id value = operand(operand(operand(rounded.args[0], Op::fmul, 255), Op::fmin, 1), Op::fmax, 0);
    return value && !std::exchange(floats_[shifts ? s_[b].imm / 8 : 0], value);
  }

  const Selection& s_;
  std::array<Id, 4> floats_{};
  bool pays_ = false;
};

/// Selects one part of one instruction.
class VectorSelector {
 public:
  VectorSelector(Selection& s, const Instr& instr, unsigned part)
      : s_(s), instr_(instr), part_(part), a_(instr.args[0]), b_(instr.args[1]), c_(instr.args[2]) {}

  Reg run() {
    switch (instr_.op) {
      case Op::select: return select_blend(s_, instr_, part_);
      case Op::bit_or:
        if (const PackedColor color(s_, instr_); color) return pack(color);
        return accumulate();
      case Op::bit_xor:
      case Op::add: return accumulate();
      case Op::bit_and:
      case Op::and_not: return logic();
      case Op::bit_not: return emit(s_.with_splat({.op = M::vxorps, .a = reg(a_)}, 0xffffffff));
      case Op::fdiv:
      case Op::fsqrt: return instr_.per_lane ? direct() : emit({.op = M::vbroadcastss, .b = direct(2)});
      case Op::f2i_rounded:
        return instr_.mode ? emit({.op = M::vcvtps2dq_rounded, .a = reg(a_), .imm = instr_.mode})
                           : emit({.op = M::vcvtps2dq}, a_);
      case Op::fmul: return multiply();
      case Op::ffma: return multiply_add(M::vfmaps);
      case Op::dfma: return multiply_add(M::vfmapd);
      case Op::fround: return round(M::vroundps);
      case Op::dround: return round(M::vroundpd);
      case Op::mul64: return multiply_wide();
      case Op::shl: return shift(M::vpslld);
      case Op::shr: return shift(M::vpsrld);
      case Op::sar: return shift(M::vpsrad);
      case Op::shl64: return shift(M::vpsllq);
      case Op::shr64: return shift(M::vpsrlq);
      case Op::sar64: return shift(M::vpsraq);
      case Op::shl_16: return shift_by(M::vpsllw, reg(a_), instr_.imm);
      case Op::shr_u16: return shift_by(M::vpsrlw, reg(a_), instr_.imm);
      case Op::f2h: return emit({.op = M::vpmovzxwd, .b = emit({.op = M::vcvtps2ph, .a = reg(a_)})});
      case Op::h2f: return from_half();
      case Op::d2i: return narrow(M::vcvttpd2dq);
      case Op::d2f: return narrow(M::vcvtpd2ps);
      case Op::i2d: return widen(M::vcvtdq2pd);
      case Op::f2d: return widen(M::vcvtps2pd);
      case Op::sign_extend: return widen(M::vpmovsxdq);
      case Op::zero_extend: return widen(M::vpmovzxdq);
      case Op::low_word:
      case Op::high_word: return word_of_wide();
      case Op::join_words: return join_words();
      case Op::shuffle_bytes: return shuffle_bytes();
      case Op::blend_bytes: return blend_bytes();
      case Op::permute: return permute();
      case Op::permute2: return emit({.op = M::vpermt2d, .old = reg(a_), .a = reg(c_)}, b_);
      case Op::extract: return s_.is_constant(b_, 0) ? emit({.op = M::vbroadcastss, .b = reg(a_)}) : permute();
      case Op::compress: return compress();
      case Op::interleave: return interleave();
      default: return direct();
    }
  }

 private:
  Reg reg(Id id) { return s_.vector(id, part_); }
  Reg emit(const MachineInstr& instr) { return s_.emit_vector(instr); }
  Reg emit(const MachineInstr& instr, Id b) { return emit(s_.with_vector(instr, b, part_)); }

  Reg binary(M op, Id a, Id b, uint8_t shrink = 0) {
    if (has(op, commutes) && s_.is_in_memory(a) && !s_.is_in_memory(b)) std::swap(a, b);
    return emit({.op = op, .shrink = shrink, .a = reg(a)}, b);
  }

  Reg direct(uint8_t shrink = 0) {
    const M op = direct_table[static_cast<size_t>(instr_.op)];
    return b_ ? binary(op, a_, b_, shrink) : emit({.op = op, .shrink = shrink}, a_);
  }

  bool absorbs_logic(Id id) const {
    const Op op = s_[id].op;
    const bool is_logic = op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::and_not;
    return is_logic && s_.absorbs(id) && s_.domain(id) == Domain::vector && !PackedColor(s_, s_[id]);
  }

  /// With AVX-512, two operations become one with a truth table.
  Reg logic() {
    if (!s_.avx512() || !(absorbs_logic(a_) || absorbs_logic(b_))) {
      return instr_.op == Op::and_not ? binary(M::vandnps, b_, a_) : direct();
    }
    const bool inner_first = absorbs_logic(a_);
    const Instr& inner = s_[inner_first ? a_ : b_];
    std::array<Id, 3> inputs{inner.args[0], inner.args[1], inner_first ? b_ : a_};
    std::array<uint64_t, 3> columns{0xf0, 0xcc, 0xaa};
    const size_t last = position_for_memory(inputs);
    std::swap(inputs[last], inputs[2]);
    std::swap(columns[last], columns[2]);
    const uint64_t partial = fold(inner, columns[0], columns[1]);
    const uint64_t table = inner_first ? fold(instr_, partial, columns[2]) : fold(instr_, columns[2], partial);
    return emit({.op = M::vpternlogd, .old = reg(inputs[0]), .a = reg(inputs[1]), .imm = static_cast<int64_t>(table)},
                inputs[2]);
  }

  /// With AVX-512, x + (m ? y : 0) is one masked addition, and the like.
  Reg accumulate() {
    for (const auto& [base, choice] : {std::pair(a_, b_), std::pair(b_, a_)}) {
      if (!s_.avx512() || instr_.type != Type::word || !s_.absorbs(choice, Op::select)) continue;
      const auto [condition, if_true, if_false, d] = s_[choice].args;
      const bool inverted = s_.is_constant(if_true, 0) && negates_freely(s_, condition);
      if (!s_[condition].per_lane || (!inverted && !s_.is_constant(if_false, 0))) continue;
      const Reg old = reg(base);
      const Reg mask = inverted ? negated_mask(s_, condition) : reg(condition);
      return emit({.op = direct_table[static_cast<size_t>(instr_.op)], .old = old, .a = old, .mask = mask},
                  inverted ? if_false : if_true);
    }
    return instr_.op == Op::add ? direct() : logic();
  }

  /// The packs saturate, which sees to negative numbers and to NaN. They leave each quad's bytes transposed.
  Reg pack(const PackedColor& color) {
    const Reg one = s_.splat(std::bit_cast<uint32_t>(1.0f));
    const auto rounded = [&](Id value) {
      if (!value) return s_.splat(0);
      const Reg bounded = emit({.op = M::vminps, .a = one}, value);
      const Reg scaled = emit(s_.with_splat({.op = M::vmulps, .a = bounded}, std::bit_cast<uint32_t>(255.0f)));
      return emit({.op = M::vcvtps2dq, .b = scaled});
    };
    const auto halves = [&](unsigned first) {
      return emit({.op = M::vpackssdw, .a = rounded(color.floats()[first]), .b = rounded(color.floats()[first + 1])});
    };
    const Reg bytes = emit({.op = M::vpackuswb, .a = halves(0), .b = halves(2)});
    const Address order = s_.row([](unsigned lane) { return 0x0c080400 + lane % 4 * 0x01010101; });
    return emit({.op = M::vpshufb, .a = bytes, .address = order});
  }

  /// A multiply-add of minus zero negates a product for nothing.
  Reg multiply() {
    const auto is_negation = [&](Id id) {
      return s_[id].op == Op::bit_xor && s_.is_constant(s_[id].args[1], sign_bit(Type::word)) && s_[id].per_lane;
    };
    if (is_negation(b_)) std::swap(a_, b_);
    if (!is_negation(a_) || s_.is_outside_loop(a_)) return direct();
    const MachineInstr product{
        .op = M::vfmaps, .old = s_.splat(0), .a = reg(s_[a_].args[0]), .imm = negate_product | negate_addend};
    return emit(product, b_);
  }

  size_t position_for_memory(const std::array<Id, 3>& inputs) const {
    return s_.is_in_memory(inputs[1]) ? 1 : s_.is_in_memory(inputs[0]) ? 0 : 2;
  }

  Reg multiply_add(M op) {
    std::array<Id, 3> inputs{a_, b_, c_};
    const size_t last = position_for_memory(inputs);
    std::swap(inputs[last], inputs[2]);
    const auto addend = static_cast<uint8_t>(last);
    return emit({.op = op, .variant = addend, .old = reg(inputs[0]), .a = reg(inputs[1]), .imm = instr_.mode},
                inputs[2]);
  }

  Reg round(M op) {
    constexpr int quietly = 8;
    return emit({.op = op, .imm = instr_.mode | quietly}, a_);
  }

  Reg shift_by(M op, Reg value, uint64_t count) {
    return emit({.op = op, .a = value, .imm = static_cast<int64_t>(count)});
  }
  Reg shift(M by_constant) { return s_.is_constant(b_) ? shift_by(by_constant, reg(a_), s_[b_].imm) : direct(); }

  Reg multiply_wide() {
    const auto both = [&](Op extension, int64_t low, int64_t high) {
      const auto constant = static_cast<int64_t>(s_[b_].imm);
      return s_[a_].op == extension &&
             (s_[b_].op == extension || (s_.is_constant(b_) && constant >= low && constant <= high));
    };
    if (both(Op::zero_extend, 0, UINT32_MAX)) return binary(M::vpmuludq, a_, b_);
    if (both(Op::sign_extend, INT32_MIN, INT32_MAX)) return binary(M::vpmuldq, a_, b_);
    if (s_.avx512()) return direct();
    const Reg a = reg(a_);
    const Reg b = reg(b_);
    const auto high_times_low = [&](Reg x, Reg y) {
      return emit({.op = M::vpmuludq, .a = shift_by(M::vpsrlq, x, 32), .b = y});
    };
    const Reg middle = emit({.op = M::vpaddq, .a = high_times_low(a, b), .b = high_times_low(b, a)});
    return emit(
        {.op = M::vpaddq, .a = shift_by(M::vpsllq, middle, 32), .b = emit({.op = M::vpmuludq, .a = a, .b = b})});
  }

  Reg from_half() {
    if (!s_.avx512()) return emit({.op = M::vcvtph2ps, .b = narrow_words(s_, reg(a_), 2)});
    const bool high = s_[a_].op == Op::shr && s_.is_constant(s_[a_].args[1], 16);
    const Address order = s_.row([&](unsigned lane) { return (4 * lane + high) * 0x10001 + 0x20000; });
    const Reg halves = emit({.op = M::vpermw, .a = s_.load_vector(order)}, high ? s_[a_].args[0] : a_);
    return emit({.op = M::vcvtph2ps, .b = halves});
  }

  Reg narrow(M op) {
    const Reg lower = emit({.op = op, .a = s_.vector(a_, 0)});
    const Reg upper = instr_.per_lane ? emit({.op = op, .a = s_.vector(a_, 1)}) : lower;
    return emit({.op = M::vinsert_upper, .a = lower, .b = upper});
  }

  Reg widen(M op) {
    const Reg whole = s_.vector(a_);
    return emit({.op = op, .b = part_ == 0 ? whole : emit({.op = M::vextract_upper, .a = whole})});
  }

  Reg word_of_wide() {
    const Reg lower = s_.vector(a_, 0);
    return pick_words(s_, lower, s_.vector(a_, 1), instr_.op == Op::high_word);
  }

  Reg join_words() {
    const Reg low = s_.vector(a_);
    const Reg high = s_.vector(b_);
    const unsigned lanes = s_.lanes();
    const Reg order =
        s_.load_vector(s_.row([&](unsigned lane) { return (part_ * lanes + lane) / 2 + lane % 2 * lanes; }));
    if (s_.avx512()) return emit({.op = M::vpermi2d, .old = order, .a = low, .b = high});
    constexpr int odd_words = 0xcc;
    const Reg lows = emit({.op = M::vpermd, .a = order, .b = low});
    return emit({.op = M::vpblendw, .a = lows, .b = emit({.op = M::vpermd, .a = order, .b = high}), .imm = odd_words});
  }

  Reg shuffle_bytes() {
    const Address pattern =
        s_.row([&](unsigned lane) { return static_cast<uint32_t>(instr_.imm) + lane % 4 * 0x04040404; });
    return emit({.op = M::vpshufb, .a = reg(a_), .address = pattern});
  }

  Reg blend_bytes() {
    const Reg a = reg(a_);
    constexpr int second_if_third = 0xd8;
    if (s_.avx512())
      return emit(s_.with_splat({.op = M::vpternlogd, .old = a, .a = reg(b_), .imm = second_if_third}, instr_.imm));
    if (instr_.imm == 0xffff || instr_.imm == 0xffff0000) {
      return emit({.op = M::vpblendw, .a = a, .imm = instr_.imm == 0xffff ? 0x55 : 0xaa}, b_);
    }
    const Reg changes = emit(s_.with_splat({.op = M::vandps, .a = emit({.op = M::vxorps, .a = a}, b_)}, instr_.imm));
    return emit({.op = M::vxorps, .a = a, .b = changes});
  }

  /// The immediate of a shuffle that moves runs of `run` lanes, in the same way within every four runs.
  std::optional<int> shuffle_of_runs(unsigned run) const {
    if (s_[b_].op != Op::lane_constant) return std::nullopt;
    const LaneConstant& indices = s_.function().lane_constants[s_[b_].imm];
    int choices = 0;
    for (unsigned i = 0; i < 4; ++i) choices |= static_cast<int>(indices[i * run] / run % 4) << 2 * i;
    for (unsigned lane = 0; lane < s_.lanes(); ++lane) {
      const unsigned source = (lane & -(4 * run)) + (choices >> 2 * (lane / run % 4) & 3) * run + lane % run;
      if (indices[lane] % s_.lanes() != source) return std::nullopt;
    }
    return choices;
  }

  Reg permute() {
    if (const auto in_quads = shuffle_of_runs(1)) return emit({.op = M::vpshufd, .imm = *in_quads}, a_);
    if (const auto in_eights = shuffle_of_runs(2)) return emit({.op = M::vpermpd, .imm = *in_eights}, a_);
    if (const auto of_quads = s_.avx512() ? shuffle_of_runs(4) : std::nullopt) {
      return emit({.op = M::vshuff32x4, .a = reg(a_), .imm = *of_quads});
    }
    return emit({.op = M::vpermd, .a = reg(b_)}, a_);
  }

  /// It merges into its own operand, since on some CPUs the form that zeroes waits for the last value of dst.
  Reg compress() {
    const Reg value = reg(a_);
    return emit({.op = M::vpcompressd, .old = value, .a = value, .mask = reg(b_)});
  }

  Reg interleave() {
    constexpr M by_mode[] = {M::vunpcklps, M::vunpckhps, M::vunpcklpd, M::vunpckhpd};
    return binary(by_mode[instr_.mode], a_, b_);
  }

  Selection& s_;
  const Instr& instr_;
  unsigned part_;
  Id a_, b_, c_;
};

}  // namespace

Reg narrow_words(Selection& s, Reg words, unsigned bytes) {
  const Address to_front = s.row([&](unsigned lane) {
    return bytes == 1 ? 0x0c080400u : lane % 2 ? 0x0d0c0908u : 0x05040100u;
  });
  const Reg fronts = s.emit_vector({.op = M::vpshufb, .a = words, .address = to_front});
  const Reg order = s.load_vector(s.row([&](unsigned lane) { return lane / bytes * 4 + lane % bytes; }));
  return s.emit_vector({.op = M::vpermd, .a = order, .b = fronts});
}

Reg pick_words(Selection& s, Reg lower, Reg upper, bool high) {
  if (s.avx512()) {
    const Reg indices = s.load_vector(s.row([&](unsigned lane) { return 2 * lane + high; }));
    return s.emit_vector({.op = M::vpermi2d, .old = indices, .a = lower, .b = upper});
  }
  const Reg mixed = s.emit_vector({.op = M::vshufps, .a = lower, .b = upper, .imm = high ? 0xdd : 0x88});
  return s.emit_vector({.op = M::vpermpd, .b = mixed, .imm = 0xd8});
}

Reg select_vector(Selection& s, const Instr& instr, unsigned part) { return VectorSelector(s, instr, part).run(); }

}  // namespace lp::jit::x86
