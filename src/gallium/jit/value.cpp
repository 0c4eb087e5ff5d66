#include "gallium/jit/value.h"

#include <bit>
#include <utility>

#include "gallium/jit/builder.h"
#include "gallium/jit/recording.h"

namespace lp::jit {
namespace {

using detail::Binary;
using detail::Kind;

template <typename Result, typename... Arguments>
Result apply(Op op, Arguments... arguments) {
  return Result(compute({.op = op, .type = type_of(Result::kind)}, {arguments.value()...}));
}

template <typename T>
T rounded(Op op, T a, Rounding rounding) {
  return T(compute({.op = op, .mode = static_cast<uint8_t>(rounding)}, {a.value()}));
}

template <typename... Arguments>
U32 with_immediate(Op op, uint32_t imm, Arguments... arguments) {
  return U32(compute({.op = op, .imm = imm}, {arguments.value()...}));
}

Value choose(Kind kind, Bool condition, Value if_true, Value if_false) {
  if (const std::optional<bool> known = condition.constant()) return *known ? if_true : if_false;
  return compute({.op = Op::select, .type = type_of(kind)}, {condition.value(), if_true, if_false});
}

/// No vector unit divides integers. This is a little above the quotient of two words, and never reaches the next whole
/// number. The reciprocal of a constant folds, and that of a uniform value leaves loops.
F64 near_quotient(F64 a, F64 b) { return a * (F64(1 + 0x1p-40) / b); }

U32 quotient(U32 a, U32 b) {
  if (b.constant() && std::has_single_bit(*b.constant())) return a >> std::countr_zero(*b.constant());
  if (b.constant() > 2u) return U32(to_i32(near_quotient(to_f64(a), to_f64(b))));
  return select(b == 0u, U32(~0u), to_u32(near_quotient(to_f64(a), to_f64(b))));
}

I32 quotient(I32 a, I32 b) {
  if (b.constant() > 0 && std::has_single_bit(*U32(b).constant())) {
    return (a + ((a >> 31) & (b - 1))) >> std::countr_zero(*U32(b).constant());
  }
  return select(b == 0, I32(-1), to_i32(near_quotient(to_f64(a), to_f64(b))));
}

U64 quotient(U64 a, U64 b) {
  Builder* const builder = a.value().builder ? a.value().builder : b.value().builder;
  if (!builder) return *b.constant() ? *a.constant() / *b.constant() : ~uint64_t{0};
  Var<U64> result(*builder);
  Var<U64> rest(*builder, a);
  builder->for_range(0, 64, [&](U32 step) {
    const U32 bit = 63 - step;
    const Bool fits = (rest.get() >> bit) >= b;
    rest = select(fits, rest - (b << bit), rest.get());
    result = select(fits, result | U64(1) << bit, result.get());
  });
  return result;
}

I64 quotient(I64 a, I64 b) {
  const auto negate_if = [](I64 sign, I64 x) { return (x ^ sign >> 63) - (sign >> 63); };
  return select(b == 0, I64(-1), negate_if(a ^ b, I64(quotient(U64(negate_if(a, a)), U64(negate_if(b, b))))));
}

template <typename T>
T remainder(T a, T b) {
  if constexpr (std::is_unsigned_v<typename T::Scalar>) {
    if (b.constant() && std::has_single_bit(*b.constant())) return a & (b - 1);
  }
  return a - quotient(a, b) * b;
}

/// The integer operations that have no instruction of their own.
template <typename T>
Value composed(Binary operation, Value a_value, Value b_value) {
  const T a(a_value);
  const T b(b_value);
  switch (operation) {
    case Binary::div: return quotient(a, b).value();
    case Binary::rem: return remainder(a, b).value();
    case Binary::min: return select(a < b, a, b).value();
    default: return select(a > b, a, b).value();
  }
}

constexpr Op no_op = Op::constant;

/// A row for each Binary, and a column for each Kind of number.
constexpr Op binary_ops[][6] = {
    {Op::fadd, Op::add, Op::add, Op::dadd, Op::add64, Op::add64},
    {Op::fsub, Op::sub, Op::sub, Op::dsub, Op::sub64, Op::sub64},
    {Op::fmul, Op::mul, Op::mul, Op::dmul, Op::mul64, Op::mul64},
    {Op::fdiv, no_op, no_op, Op::ddiv, no_op, no_op},
    {no_op, no_op, no_op, no_op, no_op, no_op},
    {Op::fmin, Op::smin, Op::umin, Op::dmin, no_op, no_op},
    {Op::fmax, Op::smax, Op::umax, Op::dmax, no_op, no_op},
    {no_op, Op::bit_and, Op::bit_and, no_op, Op::bit_and, Op::bit_and},
    {no_op, Op::bit_or, Op::bit_or, no_op, Op::bit_or, Op::bit_or},
    {no_op, Op::bit_xor, Op::bit_xor, no_op, Op::bit_xor, Op::bit_xor},
    {no_op, Op::shl, Op::shl, no_op, Op::shl64, Op::shl64},
    {no_op, Op::sar, Op::shr, no_op, Op::sar64, Op::shr64},
    {Op::feq, Op::eq, Op::eq, Op::deq, Op::eq64, Op::eq64},
    {Op::flt, Op::slt, Op::ult, Op::dlt, Op::slt64, Op::ult64},
    {Op::fle, no_op, no_op, Op::dle, no_op, no_op},
};

template <typename T>
Bool compare(Binary comparison, T a, T b) {
  if (comparison == Binary::le && std::is_integral_v<typename T::Scalar>) return !compare(Binary::lt, b, a);
  return Bool(detail::binary(comparison, T::kind, a.value(), b.value()));
}

/// Replaces the bits that a double would round away by one that says whether any was set.
U64 fit_double(U64 a, Bool too_long) {
  constexpr uint32_t lost = 0x7ff;
  const U32 low = low_word(a);
  return join_words(select(too_long, (low | ((low & lost) + lost)) & ~lost, low), high_word(a));
}

template <typename T, typename Combine>
T reduce(T a, Combine combine) {
  if (!a.value().builder) return a;
  for (unsigned distance = a.value().builder->lanes() / 2; distance; distance /= 2) {
    a = combine(a, swap_lanes(a, distance));
  }
  return extract(a, 0);
}

template <typename T>
T reduce_lowest(T a) {
  return reduce(a, [](T x, T y) { return min(x, y); });
}

template <typename T>
T reduce_highest(T a) {
  return reduce(a, [](T x, T y) { return max(x, y); });
}

}  // namespace

Value detail::binary(Binary operation, Kind kind, Value a, Value b) {
  const Op op = binary_ops[static_cast<size_t>(operation)][static_cast<size_t>(kind)];
  const Type type = type_of(kind);
  if (operation == Binary::shl || operation == Binary::shr) {
    b = type == Type::word ? (U32(b) & 31).value() : to_u64(U32(b) & 63).value();
  }
  if (op != no_op) return compute({.op = op, .type = type}, {a, b});
  switch (kind) {
    case Kind::i32: return composed<I32>(operation, a, b);
    case Kind::u32: return composed<U32>(operation, a, b);
    case Kind::i64: return composed<I64>(operation, a, b);
    default: return composed<U64>(operation, a, b);
  }
}

Value detail::negate(Kind kind, Value a) {
  if (kind != Kind::f32 && kind != Kind::f64) return binary(Binary::sub, kind, {}, a);
  return compute({.op = Op::bit_xor, .type = type_of(kind)}, {a, {nullptr, sign_bit(type_of(kind))}});
}

Bool operator&(Bool a, Bool b) {
  if (a.constant()) return *a.constant() ? b : a;
  return b.constant() ? b & a : apply<Bool>(Op::bit_and, a, b);
}
Bool operator|(Bool a, Bool b) {
  if (a.constant()) return *a.constant() ? a : b;
  return b.constant() ? b | a : apply<Bool>(Op::bit_or, a, b);
}
Bool operator^(Bool a, Bool b) { return apply<Bool>(Op::bit_xor, a, b); }
Bool operator!(Bool a) { return apply<Bool>(Op::bit_not, a); }
Bool& Bool::operator&=(Bool b) { return *this = *this & b; }
Bool& Bool::operator|=(Bool b) { return *this = *this | b; }
Bool select(Bool condition, Bool a, Bool b) { return Bool(choose(Kind::boolean, condition, a.value(), b.value())); }

Ptr Ptr::at(U32 index, uint32_t stride) const { return *this + to_u64(index) * stride; }
Ptr operator+(Ptr base, U64 bytes) { return as<Ptr>(as<U64>(base) + bytes); }
Ptr operator+(Ptr base, I64 bytes) { return base + U64(bytes); }
Ptr operator+(Ptr base, int64_t bytes) { return bytes ? base + I64(bytes) : base; }
Ptr operator+(Ptr base, U32 bytes) { return base + to_u64(bytes); }
Ptr operator+(Ptr base, I32 bytes) { return base + to_i64(bytes); }
Bool operator==(Ptr a, Ptr b) { return as<U64>(a) == as<U64>(b); }
Bool operator!=(Ptr a, Ptr b) { return as<U64>(a) != as<U64>(b); }
Bool operator<(Ptr a, Ptr b) { return as<U64>(a) < as<U64>(b); }
Ptr select(Bool condition, Ptr a, Ptr b) { return Ptr(choose(Ptr::kind, condition, a.value(), b.value())); }

#define LP_JIT_COMPARISONS(T)                                      \
  Bool operator==(T a, T b) { return compare(Binary::eq, a, b); }  \
  Bool operator!=(T a, T b) { return !compare(Binary::eq, a, b); } \
  Bool operator<(T a, T b) { return compare(Binary::lt, a, b); }   \
  Bool operator<=(T a, T b) { return compare(Binary::le, a, b); }  \
  Bool operator>(T a, T b) { return compare(Binary::lt, b, a); }   \
  Bool operator>=(T a, T b) { return compare(Binary::le, b, a); }  \
  T select(Bool condition, T a, T b) { return T(choose(T::kind, condition, a.value(), b.value())); }
LP_JIT_COMPARISONS(F32)
LP_JIT_COMPARISONS(I32)
LP_JIT_COMPARISONS(U32)
LP_JIT_COMPARISONS(F64)
LP_JIT_COMPARISONS(I64)
LP_JIT_COMPARISONS(U64)
#undef LP_JIT_COMPARISONS

F32 fma(F32 a, F32 b, F32 c) { return apply<F32>(Op::ffma, a, b, c); }
F32 abs(F32 a) { return as<F32>(as<U32>(a) & ~sign_bit(Type::word)); }
F32 sqrt(F32 a) { return apply<F32>(Op::fsqrt, a); }
F32 floor(F32 a) { return rounded(Op::fround, a, Rounding::down); }
F32 ceil(F32 a) { return rounded(Op::fround, a, Rounding::up); }
F32 trunc(F32 a) { return rounded(Op::fround, a, Rounding::zero); }
F32 round(F32 a) { return rounded(Op::fround, a, Rounding::nearest); }
F64 fma(F64 a, F64 b, F64 c) { return apply<F64>(Op::dfma, a, b, c); }
F64 abs(F64 a) { return as<F64>(as<U64>(a) & ~sign_bit(Type::wide)); }
F64 sqrt(F64 a) { return apply<F64>(Op::dsqrt, a); }
F64 floor(F64 a) { return rounded(Op::dround, a, Rounding::down); }
F64 ceil(F64 a) { return rounded(Op::dround, a, Rounding::up); }
F64 trunc(F64 a) { return rounded(Op::dround, a, Rounding::zero); }
F64 round(F64 a) { return rounded(Op::dround, a, Rounding::nearest); }

I32 to_i32(F32 a) { return apply<I32>(Op::f2i, a); }
I32 to_i32(F64 a) { return apply<I32>(Op::d2i, a); }
I32 round_to_i32(F32 a) { return apply<I32>(Op::f2i_rounded, a); }
I32 floor_to_i32(F32 a) { return to_i32(floor(a)); }
U32 to_u32(F32 a) { return U32(to_i32(select((a >= 0x1p31f) & (a < 0x1p32f), a - 0x1p32f, a))); }
U32 to_u32(F64 a) { return U32(to_i32(select((a >= 0x1p31) & (a < 0x1p32), floor(a) - 0x1p32, a))); }
F32 to_f32(I32 a) { return apply<F32>(Op::i2f, a); }
F32 to_f32(U32 a) { return apply<F32>(Op::u2f, a); }
F32 to_f32(F64 a) { return apply<F32>(Op::d2f, a); }
F32 to_f32(I64 a) { return to_f32(to_f64(I64(fit_double(U64(a), high_word(U64(a)) + (1 << 21) >= 1 << 22)))); }
F32 to_f32(U64 a) { return to_f32(to_f64(fit_double(a, high_word(a) >= 1 << 21))); }
F64 to_f64(I32 a) { return apply<F64>(Op::i2d, a); }
F64 to_f64(U32 a) { return to_f64(I32(a ^ 1u << 31)) + 0x1p31; }
F64 to_f64(F32 a) { return apply<F64>(Op::f2d, a); }
F64 to_f64(I64 a) { return fma(to_f64(I32(high_word(U64(a)))), 0x1p32, to_f64(low_word(U64(a)))); }
F64 to_f64(U64 a) { return fma(to_f64(high_word(a)), 0x1p32, to_f64(low_word(a))); }
I64 to_i64(I32 a) { return apply<I64>(Op::sign_extend, a); }
I64 to_i64(F64 a) { return I64(to_u64(a)); }
U64 to_u64(F64 a) {
  const F64 whole = trunc(a);
  const F64 high = floor(whole * 0x1p-32);
  return join_words(to_u32(fma(high, -0x1p32, whole)), to_u32(high));
}
U64 to_u64(U32 a) { return apply<U64>(Op::zero_extend, a); }
U32 low_word(U64 a) { return apply<U32>(Op::low_word, a); }
U32 high_word(U64 a) { return apply<U32>(Op::high_word, a); }
U64 join_words(U32 low, U32 high) { return apply<U64>(Op::join_words, low, high); }
U32 to_half(F32 a) { return apply<U32>(Op::f2h, a); }
F32 from_half(U32 a) { return apply<F32>(Op::h2f, a); }

I32 abs(I32 a) { return apply<I32>(Op::abs, a); }
I64 abs(I64 a) { return select(a < 0, -a, a); }
I32 mul_high(I32 a, I32 b) { return I32(high_word(U64(to_i64(a) * to_i64(b)))); }
U32 mul_high(U32 a, U32 b) { return high_word(to_u64(a) * to_u64(b)); }
U32 popcount(U32 a) { return apply<U32>(Op::popcount, a); }
U32 count_trailing_zeros(U32 a) { return apply<U32>(Op::trailing_zeros, a); }

U32 count_leading_zeros(U32 a) {
  // With no two neighbouring bits set, the conversion cannot round up to the next power of two.
  const U32 exponent = as<U32>(to_f32(a & ~(a >> 1))) >> 23;
  return min(158 - exponent, U32(32));
}

U32 reverse_bits(U32 a) {
  for (const auto& [distance, low] : {std::pair{1, 0x55555555u}, {2, 0x33333333u}, {4, 0x0f0f0f0fu}}) {
    a = (a >> distance & low) | (a & low) << distance;
  }
  return shuffle_bytes(a, {3, 2, 1, 0});
}

#define LP_JIT_PACKED(name) \
  U32 name(U32 a, U32 b) { return apply<U32>(Op::name, a, b); }
LP_JIT_PACKED(add_16)
LP_JIT_PACKED(sub_16)
LP_JIT_PACKED(sub_sat_u16)
LP_JIT_PACKED(mul_low_16)
LP_JIT_PACKED(mul_high_u16)
LP_JIT_PACKED(mul_round_s16)
LP_JIT_PACKED(min_u16)
LP_JIT_PACKED(max_u16)
LP_JIT_PACKED(add_sat_u8)
LP_JIT_PACKED(sub_sat_u8)
LP_JIT_PACKED(min_u8)
LP_JIT_PACKED(max_u8)
#undef LP_JIT_PACKED

I32 mul_add_s16(U32 a, U32 b) { return apply<I32>(Op::mul_add_s16, a, b); }
U32 shl_16(U32 a, unsigned count) { return count % 16 ? with_immediate(Op::shl_16, count % 16, a) : a; }
U32 shr_u16(U32 a, unsigned count) { return count % 16 ? with_immediate(Op::shr_u16, count % 16, a) : a; }

U32 shuffle_bytes(U32 a, std::array<int, 4> sources) {
  uint32_t pattern = 0;
  for (unsigned i = 0; i < 4; ++i) pattern |= (sources[i] < 0 ? 0x80u : sources[i] & 3u) << 8 * i;
  return pattern == 0x03020100 ? a : with_immediate(Op::shuffle_bytes, pattern, a);
}

U32 blend_bytes(U32 a, U32 b, unsigned from_b) {
  uint32_t mask = 0;
  for (unsigned i = 0; i < 4; ++i) mask |= (from_b >> i & 1) * 0xffu << 8 * i;
  return mask == 0 ? a : mask == ~0u ? b : with_immediate(Op::blend_bytes, mask, a, b);
}

Bool any(Bool mask) { return mask.constant() ? mask : mask.value().builder->to_bits(mask) != 0u; }
Bool none(Bool mask) { return !any(mask); }
Bool all(Bool mask) {
  Builder* const builder = mask.value().builder;
  return builder ? builder->to_bits(mask) == (1u << builder->lanes()) - 1 : mask;
}

F32 reduce_min(F32 a) { return reduce_lowest(a); }
F32 reduce_max(F32 a) { return reduce_highest(a); }
I32 reduce_min(I32 a) { return reduce_lowest(a); }
I32 reduce_max(I32 a) { return reduce_highest(a); }
U32 reduce_min(U32 a) { return reduce_lowest(a); }
U32 reduce_max(U32 a) { return reduce_highest(a); }
U32 reduce_or(U32 a) {
  return reduce(a, [](U32 x, U32 y) { return x | y; });
}

Value detail::swap_lanes(Value a, unsigned distance) {
  return a.builder ? permute(a, (a.builder->lane_index() ^ distance).value()) : a;
}
Value detail::permute(Value a, Value index) { return a.builder ? compute({.op = Op::permute}, {a, index}) : a; }
Value detail::extract(Value a, Value lane) { return a.builder ? compute({.op = Op::extract}, {a, lane}) : a; }
Value detail::permute(Value a, Value b, Value index) { return compute({.op = Op::permute2}, {a, b, index}); }

}  // namespace lp::jit
