#include "glsl/fold.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace lp::glsl {
namespace {

/// Holds every signed and unsigned operand.
__extension__ using Wide = __int128;

Scalar word(uint64_t value) { return {.bits = static_cast<uint32_t>(value)}; }

Wide integer_value(BaseType base, Scalar scalar) {
  return base == BaseType::int32 ? Wide{scalar.i} : base == BaseType::int64 ? Wide{scalar.i64} : Wide{scalar.bits};
}

/// An integer keeps the low bits.
Scalar from_integer(BaseType base, Wide value) {
  switch (base) {
    case BaseType::float32: return word(std::bit_cast<uint32_t>(static_cast<float>(value)));
    case BaseType::float64: return {.d = static_cast<double>(value)};
    case BaseType::boolean: return word(value != 0);
    case BaseType::int64:
    case BaseType::uint64: return {.bits = static_cast<uint64_t>(value)};
    default: return word(static_cast<uint64_t>(value));
  }
}

uint32_t reversed(uint32_t bits) {
  uint32_t result = 0;
  for (const unsigned position : SetBits(bits)) result |= 1U << (31 - position);
  return result;
}

uint32_t to_half(double value) {
  if (std::isnan(value)) return 0x7E00;
  // Rounding up to 2048 units carries into the exponent, and from the largest exponent into infinity.
  const double magnitude = std::min(std::fabs(value), 65536.0);
  const int exponent = std::ilogb(std::max(magnitude, 0x1p-14));
  const double units = std::ldexp(magnitude, 10 - exponent);
  const auto rounded = static_cast<uint32_t>(units - std::remainder(units, 1.0));
  return (std::signbit(value) ? 0x8000 : 0) | (((exponent + 14) << 10) + rounded);
}

double from_half(uint32_t half) {
  const int exponent = static_cast<int>(half >> 10 & 31);
  const uint32_t mantissa = half & 1023;
  double magnitude = exponent ? std::ldexp(mantissa + 1024, exponent - 25) : std::ldexp(mantissa, -24);
  if (exponent == 31) magnitude = mantissa ? NAN : INFINITY;
  return half & 0x8000 ? -magnitude : magnitude;
}

/// A scalar operand stands for every component.
Scalar component(const Expr* operand, size_t index) {
  const std::span<const Scalar> values = operand->to<Constant>().values;
  return values[values.size() == 1 ? 0 : index];
}

double number(const Expr* operand, size_t index) {
  return scalar_value(operand->type->base, component(operand, index));
}

// Floats are computed as doubles and then rounded, which hides the differences between maths libraries.
double fold_floating(Op op, double a, double b, double c) {
  switch (op) {
    case Op::negate: return -a;
    case Op::abs: return std::fabs(a);
    case Op::sign: return (a > 0) - (a < 0);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::min: return std::fmin(a, b);
    case Op::max: return std::fmax(a, b);
    case Op::mix: return a * (1 - c) + b * c;
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::trunc: return std::trunc(a);
    case Op::round_even: return std::isfinite(a) ? a - std::remainder(a, 1.0) : a;
    case Op::fract: return a - std::floor(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::inverse_sqrt: return 1 / std::sqrt(a);
    case Op::exp2: return std::exp2(a);
    case Op::log2: return std::log2(a);
    case Op::pow: return std::pow(a, b);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::atan2: return std::atan2(a, b);
    default: return 0;  // The derivative of a constant.
  }
}

Wide fold_integer(Op op, Wide a, Wide b, unsigned width) {
  const auto low = static_cast<uint32_t>(a);
  switch (op) {
    case Op::negate: return -a;
    case Op::abs: return a < 0 ? -a : a;
    case Op::sign: return (a > 0) - (a < 0);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return Wide{static_cast<uint64_t>(a) * static_cast<uint64_t>(b)};
    case Op::multiply_high: return a * b >> 32;
    case Op::divide: return b ? a / b : -1;
    case Op::remainder: return b ? a % b : a;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::bit_not: return ~a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return a << (b & (width - 1));
    case Op::shift_right: return a >> (b & (width - 1));
    case Op::bit_reverse: return reversed(low);
    case Op::bit_count: return std::popcount(low);
    case Op::find_msb: return 31 - std::countl_zero(low);
    case Op::less: return a < b;
    case Op::greater_equal: return a >= b;
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    default: return a;  // A conversion.
  }
}

Scalar fold_from_integers(Op op, BaseType base, std::span<Expr* const> operands, size_t index) {
  const auto operand = [&](const Expr* expr) { return integer_value(expr->type->base, component(expr, index)); };
  const Wide result =
      fold_integer(op, operand(operands.front()), operand(operands.back()), operands[0]->type->is_64bit() ? 64 : 32);
  return from_integer(base, base == BaseType::boolean && op == Op::bit_not ? result & 1 : result);
}

Scalar fold_from_floats(Op op, BaseType base, std::span<Expr* const> operands, size_t index) {
  const auto operand = [&](size_t which) { return which < operands.size() ? number(operands[which], index) : 0; };
  const double a = operand(0);
  const double b = operand(1);
  switch (op) {
    case Op::convert: return make_scalar(base, a);
    case Op::pack_half: return word(to_half(a));
    case Op::less: return word(a < b);
    case Op::greater_equal: return word(a >= b);
    case Op::equal: return word(a == b);
    case Op::not_equal: return word(a != b);
    case Op::fma:
      if (base == BaseType::float64) return {.d = std::fma(a, b, operand(2))};
      // By way of a double, it would be rounded twice.
      return make_scalar(base, std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(operand(2))));
    case Op::cross: {
      const size_t next = (index + 1) % 3;
      const size_t last = (index + 2) % 3;
      return make_scalar(base, number(operands[0], next) * number(operands[1], last) -
                                   number(operands[0], last) * number(operands[1], next));
    }
    default: return make_scalar(base, fold_floating(op, a, b, operand(2)));
  }
}

Scalar fold_component(Op op, BaseType base, std::span<Expr* const> operands, size_t index) {
  const Scalar first = component(operands[0], index);
  if (op == Op::bitcast) return first;
  if (op == Op::unpack_half) return make_scalar(base, from_half(first.u));
  if (op == Op::select) return component(operands[first.u ? 1 : 2], index);
  return operands[0]->type->is_floating() ? fold_from_floats(op, base, operands, index)
                                          : fold_from_integers(op, base, operands, index);
}

bool equal_values(const Type* type, const Scalar* a, const Scalar* b) {
  if (type->is_scalar())
    return type->is_floating() ? scalar_value(type->base, *a) == scalar_value(type->base, *b) : a->bits == b->bits;
  for (size_t index = 0, at = 0; index < type->part_count(); ++index) {
    const Type* part = type->part(index);
    if (!equal_values(part, a + at, b + at)) return false;
    at += part->components;
  }
  return true;
}

/// A vector on the left is one row, which makes the dot product a case of this.
void fold_product(const Expr* a, const Expr* b, std::span<Scalar> result) {
  const unsigned inner = b->type->rows;
  const unsigned rows = a->type->components / inner;
  for (size_t index = 0; index < result.size(); ++index) {
    double sum = 0;
    for (unsigned k = 0; k < inner; ++k)
      sum += number(a, k * rows + index % rows) * number(b, index / rows * inner + k);
    result[index] = make_scalar(a->type->base, sum);
  }
}

}  // namespace

Scalar make_scalar(BaseType base, double value) {
  switch (base) {
    case BaseType::float32: return word(std::bit_cast<uint32_t>(static_cast<float>(value)));
    case BaseType::float64: return {.d = value};
    case BaseType::boolean: return word(value != 0);
    case BaseType::int64:
    case BaseType::uint64:
      if (std::isnan(value)) return {};
      return from_integer(base, std::min<Wide>(static_cast<Wide>(std::clamp(value, -0x1p63, 0x1p64)), UINT64_MAX));
    default:
      return word(std::isnan(value) ? 0 : static_cast<int64_t>(std::clamp<double>(value, INT32_MIN, UINT32_MAX)));
  }
}

double scalar_value(BaseType base, Scalar scalar) {
  switch (base) {
    case BaseType::float32: return scalar.f;
    case BaseType::float64: return scalar.d;
    default: return static_cast<double>(integer_value(base, scalar));
  }
}

void fold(Op op, const Type* type, std::span<Expr* const> operands, std::span<Scalar> result) {
  const std::span<const Scalar> first = operands[0]->to<Constant>().values;
  switch (op) {
    case Op::all_equal:
      result[0] = word(equal_values(operands[0]->type, first.data(), operands[1]->to<Constant>().values.data()));
      break;
    case Op::any: result[0] = word(std::ranges::any_of(first, &Scalar::u)); break;
    case Op::all: result[0] = word(std::ranges::all_of(first, &Scalar::u)); break;
    case Op::pack_64: result[0].bits = first[0].bits | first[1].bits << 32; break;
    case Op::unpack_64:
      result[0] = word(first[0].bits);
      result[1] = word(first[0].bits >> 32);
      break;
    case Op::dot:
    case Op::matrix_multiply: fold_product(operands[0], operands[1], result); break;
    default:
      for (size_t index = 0; index < result.size(); ++index)
        result[index] = fold_component(op, type->base, operands, index);
  }
}

}  // namespace lp::glsl
