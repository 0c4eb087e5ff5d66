// What AVX2 and AVX-512 lack, spelled in what they have.

#include <array>
#include <cstdint>

#include "gallium/jit/back_end.h"
#include "gallium/jit/ir/graph.h"

namespace lp::jit {
namespace {

/// For each mask of eight lanes, the numbers of its set lanes, a nibble each.
constexpr std::array<uint32_t, 256> compress_patterns = [] {
  std::array<uint32_t, 256> patterns{};
  for (unsigned mask = 0; mask < patterns.size(); ++mask) {
    for (unsigned lane = 8; lane-- > 0;) {
      if (mask >> lane & 1) patterns[mask] = patterns[mask] << 4 | lane;
    }
  }
  return patterns;
}();

Id popcount(Graph& g, Id x) {
  const auto field = [&](Id value, unsigned shift, uint32_t mask) {
    const Id shifted = g.add(Op::shr, value, g.word(shift));
    return g.add(Op::bit_and, shifted, g.word(mask));
  };
  const Id pairs = g.add(Op::sub, x, field(x, 1, 0x55555555));
  const Id nibbles = g.add(Op::add, field(pairs, 0, 0x33333333), field(pairs, 2, 0x33333333));
  const Id bytes = field(g.add(Op::add, nibbles, field(nibbles, 4, ~0u)), 0, 0x0f0f0f0f);
  return field(g.add(Op::mul, bytes, g.word(0x01010101)), 24, ~0u);
}

Id unsigned_to_float(Graph& g, Id x) {
  const Id high = g.add(Op::i2f, g.add(Op::shr, x, g.word(16)));
  const Id low = g.add(Op::i2f, g.add(Op::bit_and, x, g.word(0xffff)));
  return g.add(Op::ffma, high, g.word(std::bit_cast<uint32_t>(65536.0f)), low);
}

Id round_first(Graph& g, Instr instr) {
  instr.op = Op::fround;
  return g.add(Op::f2i_rounded, g.add(instr));
}

/// AVX2 lacks most negated comparisons, and a test of the bits absorbs this.
Id inverted_bits(Graph& g, Id mask) {
  const Id bits = g.add(Op::to_bits, mask);
  return g.add(Op::bit_xor, bits, g.word(g.function().all_lanes()));
}

Id arithmetic_shift(Graph& g, Id x, Id count) {
  const Id sign = g.add(Op::shr64, g.constant(Type::wide, sign_bit(Type::wide)), count);
  return g.add(Op::sub64, g.add(Op::bit_xor, g.add(Op::shr64, x, count), sign), sign);
}

Id unsigned_less(Graph& g, Op signed_less, Id a, Id b) {
  const Id sign = g.constant(g[a].type, sign_bit(g[a].type));
  const Id flipped_a = g.add(Op::bit_xor, a, sign);
  return g.add(signed_less, flipped_a, g.add(Op::bit_xor, b, sign));
}

Id join_by_shift(Graph& g, Id low, Id high) {
  const Id upper = g.add(Op::shl64, g.add(Op::zero_extend, high), g.constant(Type::wide, 32));
  return g.add(Op::bit_or, g.add(Op::zero_extend, low), upper);
}

Id permute2(Graph& g, Id low, Id high, Id index) {
  const Id from_low = g.add(Op::permute, low, index);
  const Id from_high = g.add(Op::permute, high, index);
  const Id is_high = g.add(Op::slt, g.add(Op::shl, index, g.word(28)), g.word(0));
  return g.add(Op::select, is_high, from_high, from_low);
}

Id compress(Graph& g, Id value, Id mask) {
  const Id row = g.add(Op::shl64, g.add(Op::zero_extend, g.add(Op::to_bits, mask)), g.constant(Type::wide, 2));
  const Id address = g.add(Op::add64, row, g.constant(Type::wide, reinterpret_cast<uintptr_t>(&compress_patterns)));
  const Id pattern = g.add({Op::load, Type::word, static_cast<uint8_t>(Element::word), true, false, {address}});
  return g.add(Op::permute, value, g.add(Op::shr, pattern, g.lane_constant(Type::word, {0, 4, 8, 12, 16, 20, 24, 28})));
}

}  // namespace

bool masks_stores(Isa isa, Element element) { return isa == Isa::avx512 || element == Element::word; }
bool scatters(Isa isa, Element element) { return isa == Isa::avx512 && element == Element::word; }

Id expand(Graph& g, const Instr& instr) {
  const bool avx2 = g.function().target.isa == Isa::avx2;
  const bool vector = instr.per_lane;
  const auto [a, b, c, d] = instr.args;
  switch (instr.op) {
    case Op::popcount: return vector ? popcount(g, a) : 0;
    case Op::trailing_zeros: return vector ? popcount(g, g.add(Op::and_not, g.add(Op::add, a, g.word(~0u)), a)) : 0;
    case Op::f2i_rounded: return avx2 && instr.mode ? round_first(g, instr) : 0;
    case Op::to_bits: return avx2 && g[a].op == Op::bit_not ? inverted_bits(g, g[a].args[0]) : 0;
    case Op::u2f: return avx2 ? unsigned_to_float(g, a) : 0;
    case Op::sar64: return avx2 && vector ? arithmetic_shift(g, a, b) : 0;
    case Op::ult: return avx2 && vector ? unsigned_less(g, Op::slt, a, b) : 0;
    case Op::ult64: return avx2 && vector ? unsigned_less(g, Op::slt64, a, b) : 0;
    case Op::join_words: return vector ? 0 : join_by_shift(g, a, b);
    case Op::permute2: return avx2 ? permute2(g, a, b, c) : 0;
    case Op::compress: return avx2 ? compress(g, a, b) : 0;
    default: return 0;
  }
}

}  // namespace lp::jit
