#include "gallium/jit/ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

namespace lp::jit {
namespace {

/// One lane of an argument, to be read as the operation likes.
struct Scalar {
  uint64_t bits;

  uint64_t q() const { return bits; }
  int64_t sq() const { return static_cast<int64_t>(bits); }
  uint32_t u() const { return static_cast<uint32_t>(bits); }
  int32_t s() const { return static_cast<int32_t>(bits); }
  // The float mode alone would let denormals through where the compiler picks or rounds without arithmetic.
  float f() const { return std::bit_cast<float>(u() & 0x7f800000 ? u() : u() & 0x80000000); }
  double d() const { return std::bit_cast<double>(bits & 0x7ffull << 52 ? bits : bits & 1ull << 63); }
};

template <typename T>
uint64_t bits_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value);
  } else {
    return static_cast<uint64_t>(value);
  }
}

template <typename T>
T fused(T a, T b, T c, uint8_t mode) {
  return std::fma(mode & negate_product ? -a : a, b, mode & negate_addend ? -c : c);
}

template <typename T>
T rounded(T a, uint8_t mode) {
  switch (static_cast<Rounding>(mode)) {
    case Rounding::down: return std::floor(a);
    case Rounding::up: return std::ceil(a);
    case Rounding::zero: return std::trunc(a);
    default: return std::nearbyint(a);
  }
}

int32_t truncated(double a) {
  return std::abs(a) < 0x1p31 ? static_cast<int32_t>(a) : std::numeric_limits<int32_t>::min();
}

uint32_t half_from_float(uint32_t bits) {
  const uint32_t sign = bits >> 16 & 0x8000;
  const uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude > 0x7f800000) return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
  const float value = std::bit_cast<float>(magnitude);
  if (value < 0x1p-14f) return sign | static_cast<uint32_t>(std::nearbyint(value * 0x1p24f));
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
int64_t saturated(int64_t value) {
  return std::clamp<int64_t>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

template <typename T, typename Operation>
uint32_t each(uint32_t a, uint32_t b, Operation operation) {
  uint32_t result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(T)) {
    const auto element =
        static_cast<std::make_unsigned_t<T>>(operation(static_cast<T>(a >> shift), static_cast<T>(b >> shift)));
    result |= uint32_t{element} << shift;
  }
  return result;
}

int64_t dot_s16(uint32_t a, uint32_t b) {
  const auto half = [](uint32_t word) -> int64_t { return static_cast<int16_t>(word); };
  return half(a) * half(b) + half(a >> 16) * half(b >> 16);
}

uint32_t dot_u8_s8(uint32_t a, uint32_t b) {
  const auto product = [&](int shift) { return static_cast<uint8_t>(a >> shift) * static_cast<int8_t>(b >> shift); };
  return static_cast<uint16_t>(saturated<int16_t>(product(0) + product(8)));
}

uint32_t shuffled(uint32_t a, uint32_t pattern) {
  return each<uint8_t>(pattern, 0, [a](unsigned source, unsigned) { return source < 4 ? a >> 8 * source : 0; });
}

}  // namespace

void evaluate(const Instr& instr, unsigned count, const uint64_t* a_lanes, const uint64_t* b_lanes,
              const uint64_t* c_lanes, uint64_t* result) {
  const uint8_t mode = instr.mode;
  const uint64_t imm = instr.imm;
  const uint64_t kept = all_ones(instr.type);
  switch (instr.op) {
#define EACH(T, expression) each<T>(a.u(), b.u(), [=](int64_t x, [[maybe_unused]] int64_t y) { return expression; })
#define LP_JIT_LANEWISE(name, signature, law, ...)                               \
  case Op::name:                                                                 \
    for (unsigned i = 0; i < count; ++i) {                                       \
      [[maybe_unused]] const Scalar a{a_lanes[i]}, b{b_lanes[i]}, c{c_lanes[i]}; \
      result[i] = bits_of(__VA_ARGS__) & kept;                                   \
    }                                                                            \
    break;
#define LP_JIT_OP(...)
#include "gallium/jit/ir/opcodes.def"
#undef LP_JIT_OP
#undef LP_JIT_LANEWISE
#undef EACH
    default: break;
  }
}

uint64_t fold(const Instr& instr, uint64_t a, uint64_t b, uint64_t c) {
  const FloatMode float_mode;
  // Through a pointer that the compiler cannot follow, so that it keeps the arithmetic within the mode's lifetime.
  auto* volatile evaluate_here = evaluate;
  uint64_t result = 0;
  evaluate_here(instr, 1, &a, &b, &c, &result);
  return result;
}

}  // namespace lp::jit
