// The meanings of opcodes.def, as C++. They avoid branches and library calls, so that the compiler can vectorise the
// kernels for any CPU.

#include "gallium/jit/ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

namespace lp::jit {
namespace {

/// One lane of an argument, to be read as the operation likes.
template <typename Bits>
struct Scalar {
  Bits bits;

  Bits q() const { return bits; }
  int64_t sq() const { return static_cast<int64_t>(bits); }
  uint32_t u() const { return static_cast<uint32_t>(bits); }
  int32_t s() const { return static_cast<int32_t>(bits); }
  // The float mode alone would let denormals through where the compiler picks or rounds without arithmetic.
  float f() const { return std::bit_cast<float>(u() & (u() & 0x7f800000 ? ~0u : 0x80000000)); }
  double d() const { return std::bit_cast<double>(bits & 0x7ffull << 52 ? bits : bits & 1ull << 63); }
};

template <typename Bits, typename T>
Bits bits_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value);
  } else {
    return static_cast<Bits>(value);
  }
}

double multiply_add(double a, double b, double c) { return std::fma(a, b, c); }

/// The product of two floats is exact as a double. Where the sum is not, it is rounded to odd, so that it cannot pass
/// for a tie when it is rounded again.
float multiply_add(float a, float b, float c) {
  const double product = double{a} * b;
  const double sum = product + c;
  const double share = sum - product;
  const double excess = ((product - (sum - share)) + (c - share)) * sum;
  const auto as_bit = [](bool condition) { return std::bit_cast<uint64_t>(condition ? 2.0 : 0.0) >> 62; };
  const uint64_t truncated = std::bit_cast<uint64_t>(sum) - as_bit(excess < 0);
  return static_cast<float>(std::bit_cast<double>(truncated | as_bit(std::abs(excess) > 0)));
}

template <typename T>
T fused(T a, T b, T c, uint8_t mode) {
  return multiply_add(mode & negate_product ? -a : a, b, mode & negate_addend ? -c : c);
}

/// `condition ? value : 0`, in a form that the compiler does not turn into a branch.
template <typename T>
T only_if(bool condition, T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  return std::bit_cast<T>(std::bit_cast<Bits>(value) & -Bits{condition});
}

template <typename T>
T rounded(T a, uint8_t mode) {
  constexpr T first_without_fraction = 1 / std::numeric_limits<T>::epsilon();
  const auto is = [&](Rounding rounding) { return only_if(mode == static_cast<uint8_t>(rounding), T{1}); };
  const T size = std::abs(a);
  const T rounder = only_if(size < first_without_fraction, first_without_fraction);
  const T nearest = size + rounder - rounder;
  const T outwards = only_if(a < 0, is(Rounding::down)) + only_if(a > 0, is(Rounding::up));
  const T inwards = 1 - is(Rounding::nearest) - outwards;
  return std::copysign(nearest + only_if(nearest < size, outwards) - only_if(nearest > size, inwards), a);
}

template <typename T>
int32_t truncated(T a) {
  return static_cast<int32_t>(std::abs(a) < T{0x1p31} ? a : T{-0x1p31});
}

uint32_t half_from_float(uint32_t bits) {
  const uint32_t sign = bits >> 16 & 0x8000;
  const uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude > 0x7f800000) return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
  const float value = std::bit_cast<float>(magnitude);
  if (value < 0x1p-14f) return sign | static_cast<uint32_t>(rounded(value * 0x1p24f, 0));
  const uint32_t rebiased = magnitude - (112 << 23);
  return sign | std::min((rebiased + 0xfff + (rebiased >> 13 & 1)) >> 13, 0x7c00u);
}

uint32_t float_from_half(uint32_t bits) {
  const uint32_t sign = (bits & 0x8000) << 16;
  const uint32_t magnitude = bits & 0x7fff;
  if (magnitude < 0x400) return sign | std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24f);
  if (magnitude < 0x7c00) return sign | ((magnitude << 13) + (112 << 23));
  return sign | magnitude << 13 | (magnitude == 0x7c00 ? 0x7f800000 : 0x7fc00000);
}

template <typename T>
int32_t saturated(int32_t value) {
  return std::clamp<int32_t>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

template <typename T, typename Operation>
uint32_t each(uint32_t a, uint32_t b, Operation operation) {
  uint32_t result = 0;
#pragma GCC unroll 4
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(T)) {
    const auto element =
        static_cast<std::make_unsigned_t<T>>(operation(static_cast<T>(a >> shift), static_cast<T>(b >> shift)));
    result |= uint32_t{element} << shift;
  }
  return result;
}

uint32_t dot_s16(uint32_t a, uint32_t b) {
  const auto half = [](uint32_t word) -> uint32_t { return static_cast<int16_t>(word); };
  return half(a) * half(b) + half(a >> 16) * half(b >> 16);
}

uint32_t shuffled(uint32_t a, uint32_t pattern) {
  return each<uint8_t>(pattern, 0, [a](unsigned source, unsigned) { return source < 4 ? a >> 8 * source : 0; });
}

template <Op>
struct Meaning;

#define EACH(T, expression) each<T>(a.u(), b.u(), [=](int32_t x, [[maybe_unused]] int32_t y) { return expression; })
#define LP_JIT_LANEWISE(name, signature, law, ...)                                            \
  template <>                                                                                 \
  struct Meaning<Op::name> {                                                                  \
    static auto of([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c, \
                   [[maybe_unused]] uint8_t mode, [[maybe_unused]] uint32_t imm) {            \
      return __VA_ARGS__;                                                                     \
    }                                                                                         \
  };
#define LP_JIT_OP(...)
#include "gallium/jit/ir/opcodes.def"
#undef LP_JIT_LANEWISE
#undef EACH

/// The element at a position of an operation's signature. `Own` is that of the instruction's type.
template <Op op, typename Own, size_t position>
using ElementAt = std::conditional_t<(position < info(op).signature.size() &&
                                      type_of_letter(info(op).signature[position],
                                                     sizeof(Own) == 8 ? Type::wide : Type::word) == Type::wide),
                                     uint64_t, uint32_t>;

template <Op op, typename Own, bool b_is_uniform = false>
[[gnu::flatten]] void kernel(const Instr& instr, const void* __restrict a, const void* __restrict b,
                             const void* __restrict c, void* __restrict result) {
  using Result = ElementAt<op, Own, 0>;
  const uint8_t mode = instr.mode;
  const auto imm = static_cast<uint32_t>(instr.imm);
  const auto kept = static_cast<Result>(all_ones(instr.type));
  for (unsigned i = 0; i < max_lanes; ++i) {
    const Scalar<ElementAt<op, Own, 2>> x{static_cast<const ElementAt<op, Own, 2>*>(a)[i]};
    const Scalar<ElementAt<op, Own, 3>> y{static_cast<const ElementAt<op, Own, 3>*>(b)[b_is_uniform ? 0 : i]};
    const Scalar<ElementAt<op, Own, 4>> z{static_cast<const ElementAt<op, Own, 4>*>(c)[i]};
    static_cast<Result*>(result)[i] = bits_of<Result>(Meaning<op>::of(x, y, z, mode, imm)) & kept;
  }
}

template <Op op>
Kernel kernel_for(Type type, bool b_is_uniform) {
  if constexpr (op == Op::shl || op == Op::shr || op == Op::sar) {
    if (b_is_uniform) return kernel<op, uint32_t, true>;  // Not every vector unit can shift lanes by different counts.
  }
  if constexpr (info(op).signature[0] == 't') {
    if (type == Type::wide) return kernel<op, uint64_t>;
  }
  return kernel<op, uint32_t>;
}

}  // namespace

Kernel kernel_of(const Instr& instr, bool b_is_uniform) {
  switch (instr.op) {
#define LP_JIT_LANEWISE(name, ...) \
  case Op::name:                   \
    return kernel_for<Op::name>(instr.type, b_is_uniform);
#include "gallium/jit/ir/opcodes.def"
#undef LP_JIT_LANEWISE
    default: return nullptr;
  }
}

uint64_t evaluate(const Instr& instr, uint64_t a, uint64_t b, uint64_t c) {
  using Lane = Scalar<uint64_t>;
  const uint64_t kept = all_ones(instr.type);
  switch (instr.op) {
#define LP_JIT_LANEWISE(name, ...) \
  case Op::name:                   \
    return bits_of<uint64_t>(Meaning<Op::name>::of(Lane{a}, Lane{b}, Lane{c}, instr.mode, instr.imm)) & kept;
#include "gallium/jit/ir/opcodes.def"
#undef LP_JIT_LANEWISE
#undef LP_JIT_OP
    default: return 0;
  }
}

uint64_t fold(const Instr& instr, uint64_t a, uint64_t b, uint64_t c) {
  const FloatMode float_mode;
  // Through a pointer that the compiler cannot follow, so that it keeps the arithmetic within the mode's lifetime.
  auto* volatile evaluate_here = evaluate;
  return evaluate_here(instr, a, b, c);
}

}  // namespace lp::jit
