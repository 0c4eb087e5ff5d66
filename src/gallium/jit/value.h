#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>

// The values that emitters compute with. Each is either uniform or has one element per lane; which of the two is
// inferred. Arithmetic acts on all lanes, active or not, never traps, and gives the same bits on every back end:
// floats round to nearest even, denormals read and round as zero, and nothing is fused or reassociated. Only the sign
// and payload of a computed NaN are left open.

namespace lp::jit {

class Builder;

/// An untyped handle: the result of an instruction, or a constant, which belongs to no builder.
struct Value {
  Builder* builder = nullptr;
  uint64_t payload = 0;  ///< The instruction's number, or the constant's bits.
};

namespace detail {

enum class Kind : uint8_t { f32, i32, u32, f64, i64, u64, boolean };
enum class Binary : uint8_t { add, sub, mul, div, rem, min, max, bit_and, bit_or, bit_xor, shl, shr, eq, lt, le };

Value binary(Binary operation, Kind kind, Value a, Value b);
Value negate(Kind kind, Value a);

template <typename S>
inline constexpr Kind kind_of = std::is_same_v<S, float>      ? Kind::f32
                                : std::is_same_v<S, int32_t>  ? Kind::i32
                                : std::is_same_v<S, uint32_t> ? Kind::u32
                                : std::is_same_v<S, double>   ? Kind::f64
                                : std::is_same_v<S, int64_t>  ? Kind::i64
                                                              : Kind::u64;

/// The plain numbers that convert to a value of S: no float becomes an integer, and no integer a float.
template <typename C, typename S>
concept ConstantOf = std::is_same_v<C, S> ||(std::is_integral_v<S>&& std::is_integral_v<C> && !std::is_same_v<C, bool>);

}  // namespace detail

/// A number. Plain constants convert to it (`x * 0.5f`, `F32 one = 1.0f`), and the default is zero.
template <typename S>
class Number {
  using Bits = std::conditional_t<sizeof(S) == 4, uint32_t, uint64_t>;
  using Count = Number<uint32_t>;
  using Binary = detail::Binary;

 public:
  using Scalar = S;
  static constexpr detail::Kind kind = detail::kind_of<S>;

  Number() = default;
  template <detail::ConstantOf<S> C>
  Number(C constant) : value_{nullptr, std::bit_cast<Bits>(static_cast<S>(constant))} {}
  explicit Number(Value value) : value_(value) {}
  /// Between signed and unsigned of one size: `U32(i)`. For the rest, see `as` and the `to_` functions.
  template <std::integral Other>
  requires(std::is_integral_v<S> && sizeof(Other) == sizeof(S)) explicit Number(Number<Other> other)
      : value_(other.value()) {}

  Value value() const { return value_; }
  /// The number, if it is already known to be a constant.
  std::optional<S> constant() const {
    if (value_.builder) return std::nullopt;
    return std::bit_cast<S>(static_cast<Bits>(value_.payload));
  }

  // Integers wrap. Their division rounds towards zero; x / 0 has every bit set, and x % 0 is x.
  friend Number operator+(Number a, Number b) { return a.with(Binary::add, b.value_); }
  friend Number operator-(Number a, Number b) { return a.with(Binary::sub, b.value_); }
  friend Number operator*(Number a, Number b) { return a.with(Binary::mul, b.value_); }
  friend Number operator/(Number a, Number b) { return a.with(Binary::div, b.value_); }
  friend Number operator-(Number a) { return Number(detail::negate(kind, a.value_)); }
  /// `a < b ? a : b` and `a > b ? a : b`: if either is NaN, the result is b.
  friend Number min(Number a, Number b) { return a.with(Binary::min, b.value_); }
  friend Number max(Number a, Number b) { return a.with(Binary::max, b.value_); }
  /// NaN becomes `low`.
  friend Number clamp(Number a, Number low, Number high) { return min(max(a, low), high); }

  // Integers only. Shifts count modulo the width, and >> keeps the sign of signed types.
  friend Number operator%(Number a, Number b) { return a.integer(Binary::rem, b.value_); }
  friend Number operator&(Number a, Number b) { return a.integer(Binary::bit_and, b.value_); }
  friend Number operator|(Number a, Number b) { return a.integer(Binary::bit_or, b.value_); }
  friend Number operator^(Number a, Number b) { return a.integer(Binary::bit_xor, b.value_); }
  friend Number operator~(Number a) { return a ^ Number(-1); }
  friend Number operator<<(Number a, Count count) { return a.integer(Binary::shl, count.value()); }
  friend Number operator>>(Number a, Count count) { return a.integer(Binary::shr, count.value()); }
  template <std::same_as<int32_t> C>
  friend Number operator<<(Number a, Number<C> count) {
    return a.integer(Binary::shl, count.value());
  }
  template <std::same_as<int32_t> C>
  friend Number operator>>(Number a, Number<C> count) {
    return a.integer(Binary::shr, count.value());
  }

  // These rebind the handle while emitting. To carry a value round a loop or out of a branch, use Var.
  Number& operator+=(Number b) { return *this = *this + b; }
  Number& operator-=(Number b) { return *this = *this - b; }
  Number& operator*=(Number b) { return *this = *this * b; }
  Number& operator&=(Number b) { return *this = *this & b; }
  Number& operator|=(Number b) { return *this = *this | b; }
  Number& operator^=(Number b) { return *this = *this ^ b; }

 private:
  Number with(Binary operation, Value b) const { return Number(detail::binary(operation, kind, value_, b)); }
  Number integer(Binary operation, Value b) const {
    static_assert(std::is_integral_v<S>);
    return with(operation, b);
  }

  Value value_;
};

using F32 = Number<float>;
using I32 = Number<int32_t>;
using U32 = Number<uint32_t>;
using F64 = Number<double>;
using I64 = Number<int64_t>;
using U64 = Number<uint64_t>;

/// A condition; when it is per-lane, a mask. The default is false.
class Bool {
 public:
  static constexpr detail::Kind kind = detail::Kind::boolean;

  Bool() = default;
  template <std::same_as<bool> C>
  Bool(C constant) : value_{nullptr, constant} {}
  explicit Bool(Value value) : value_(value) {}

  Value value() const { return value_; }
  std::optional<bool> constant() const { return value_.builder ? std::nullopt : std::optional(value_.payload != 0); }

  Bool& operator&=(Bool b);
  Bool& operator|=(Bool b);

 private:
  Value value_;
};

Bool operator&(Bool a, Bool b);
Bool operator|(Bool a, Bool b);
Bool operator^(Bool a, Bool b);
Bool operator!(Bool a);

/// A uniform address, counted in bytes. What is added to it must be uniform too. The default is null.
class Ptr {
 public:
  static constexpr detail::Kind kind = detail::Kind::u64;

  Ptr() = default;
  explicit Ptr(Value value) : value_(value) {}
  /// Memory that outlives the routine.
  explicit Ptr(const void* address) : value_{nullptr, reinterpret_cast<uintptr_t>(address)} {}

  Value value() const { return value_; }

  /// The address of element `index`, without 32-bit overflow. It folds into the access if `stride` is 1, 2, 4 or 8.
  Ptr at(U32 index, uint32_t stride) const;

 private:
  Value value_;
};

Ptr operator+(Ptr base, int64_t bytes);
Ptr operator+(Ptr base, U32 bytes);
Ptr operator+(Ptr base, I32 bytes);
Ptr operator+(Ptr base, I64 bytes);
Ptr operator+(Ptr base, U64 bytes);
Bool operator==(Ptr a, Ptr b);
Bool operator!=(Ptr a, Ptr b);
Bool operator<(Ptr a, Ptr b);
Ptr select(Bool condition, Ptr if_true, Ptr if_false);
Bool select(Bool condition, Bool if_true, Bool if_false);

// Comparisons with NaN are false, except for !=.
#define LP_JIT_COMPARISONS(T) \
  Bool operator==(T a, T b);  \
  Bool operator!=(T a, T b);  \
  Bool operator<(T a, T b);   \
  Bool operator<=(T a, T b);  \
  Bool operator>(T a, T b);   \
  Bool operator>=(T a, T b);  \
  T select(Bool condition, T if_true, T if_false);
LP_JIT_COMPARISONS(F32)
LP_JIT_COMPARISONS(I32)
LP_JIT_COMPARISONS(U32)
LP_JIT_COMPARISONS(F64)
LP_JIT_COMPARISONS(I64)
LP_JIT_COMPARISONS(U64)
#undef LP_JIT_COMPARISONS

/// The same bits as another type of the same size: `as<U32>(x)`. It costs nothing.
template <typename To, typename From>
To as(const From& from) {
  static_assert((To::kind >= detail::Kind::f64) == (From::kind >= detail::Kind::f64));
  static_assert(To::kind != detail::Kind::boolean && From::kind != detail::Kind::boolean);
  return To(from.value());
}

// Floats

F32 fma(F32 a, F32 b, F32 c);  ///< a * b + c, rounded once. Negated operands cost nothing.
F32 abs(F32 a);
F32 sqrt(F32 a);
F32 floor(F32 a);
F32 ceil(F32 a);
F32 trunc(F32 a);
F32 round(F32 a);  ///< Halves go to even.
F64 fma(F64 a, F64 b, F64 c);
F64 abs(F64 a);
F64 sqrt(F64 a);
F64 floor(F64 a);
F64 ceil(F64 a);
F64 trunc(F64 a);
F64 round(F64 a);

// Conversions. A float that is NaN or does not fit becomes the lowest signed integer (only the top bit set).

I32 to_i32(F32 a);  ///< Towards zero.
I32 to_i32(F64 a);
I32 round_to_i32(F32 a);  ///< Halves go to even. As cheap as to_i32.
I32 floor_to_i32(F32 a);
U32 to_u32(F32 a);  ///< Towards zero; negative numbers wrap. Dearer than to_i32.
U32 to_u32(F64 a);
F32 to_f32(I32 a);
F32 to_f32(U32 a);  ///< Dearer than from I32.
F32 to_f32(F64 a);
F32 to_f32(I64 a);  ///< Rounded once, like the next.
F32 to_f32(U64 a);
F64 to_f64(I32 a);
F64 to_f64(U32 a);
F64 to_f64(F32 a);
F64 to_f64(I64 a);
F64 to_f64(U64 a);
I64 to_i64(I32 a);
I64 to_i64(F64 a);  ///< Towards zero. The result for a number that does not fit is arbitrary, but always the same.
U64 to_u64(F64 a);  ///< The same. For a float, widen it first.
U64 to_u64(U32 a);
U32 low_word(U64 a);
U32 high_word(U64 a);
U64 join_words(U32 low, U32 high);
U32 to_half(F32 a);    ///< In the low 16 bits, rounded to even; the rest are zero. Half denormals are kept.
F32 from_half(U32 a);  ///< Ignores the high 16 bits.

// Integers

I32 abs(I32 a);
I64 abs(I64 a);
I32 mul_high(I32 a, I32 b);  ///< The high word of the 64-bit product.
U32 mul_high(U32 a, U32 b);
U32 popcount(U32 a);
U32 count_leading_zeros(U32 a);   ///< 32 for zero.
U32 count_trailing_zeros(U32 a);  ///< 32 for zero.
U32 reverse_bits(U32 a);

// Two 16-bit numbers in each word. An `s` reads them as signed and a `u` as unsigned.

U32 add_16(U32 a, U32 b);
U32 sub_16(U32 a, U32 b);
U32 sub_sat_u16(U32 a, U32 b);
U32 mul_low_16(U32 a, U32 b);  ///< Cheaper than a 32-bit multiply on many CPUs.
U32 mul_high_u16(U32 a, U32 b);
U32 mul_round_s16(U32 a, U32 b);  ///< (a * b + 0x4000) >> 15, as pmulhrsw.
I32 mul_add_s16(U32 a, U32 b);    ///< a.low * b.low + a.high * b.high, as pmaddwd.
U32 min_u16(U32 a, U32 b);
U32 max_u16(U32 a, U32 b);
U32 shl_16(U32 a, unsigned count);
U32 shr_u16(U32 a, unsigned count);

// Four bytes in each word

U32 add_sat_u8(U32 a, U32 b);
U32 sub_sat_u8(U32 a, U32 b);
U32 min_u8(U32 a, U32 b);
U32 max_u8(U32 a, U32 b);
/// Byte i of the result is byte `sources[i]` of a, or zero where that is negative.
U32 shuffle_bytes(U32 a, std::array<int, 4> sources);
/// Byte i of the result comes from b if bit i of `from_b` is set, and otherwise from a.
U32 blend_bytes(U32 a, U32 b, unsigned from_b);

// Across lanes. These see every lane, active or not: write `any(b.active() & x)` to ask about the active ones.

Bool any(Bool mask);
Bool all(Bool mask);
Bool none(Bool mask);
F32 reduce_min(F32 a);  ///< Uniform, like the others. Which of NaN, -0 and +0 wins depends on the lane count.
F32 reduce_max(F32 a);
I32 reduce_min(I32 a);
I32 reduce_max(I32 a);
U32 reduce_min(U32 a);
U32 reduce_max(U32 a);
U32 reduce_or(U32 a);

namespace detail {
Value swap_lanes(Value a, unsigned distance);
Value permute(Value a, Value index);
Value permute(Value a, Value b, Value index);
Value extract(Value a, Value lane);
}  // namespace detail

// T is F32, I32 or U32.

/// Lane i gets lane `i ^ distance`.
template <typename T>
T swap_lanes(T a, unsigned distance) {
  return T(detail::swap_lanes(a.value(), distance));
}
/// Lane i gets lane `index[i]`, modulo the lane count. With Builder::per_lane, it is a constant pattern.
template <typename T>
T permute(T a, I32 index) {
  return T(detail::permute(a.value(), index.value()));
}
/// The same from the table of a's lanes followed by b's, modulo twice the lane count. Not all three may be constants.
template <typename T>
T permute(T a, T b, I32 index) {
  return T(detail::permute(a.value(), b.value(), index.value()));
}
/// One lane, as a uniform value. `lane` is uniform, and counts modulo the lane count.
template <typename T>
T extract(T a, U32 lane) {
  return T(detail::extract(a.value(), lane.value()));
}

}  // namespace lp::jit
