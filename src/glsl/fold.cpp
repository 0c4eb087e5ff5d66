#include "glsl/fold.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace lp::glsl {
namespace {

Scalar word(uint64_t value) { return {.bits = static_cast<uint32_t>(value)}; }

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

// 64 bits hold both signed and unsigned operands, and the caller keeps the low 32.
int64_t fold_integer(Op op, int64_t a, int64_t b) {
  switch (op) {
    case Op::negate: return -a;
    case Op::abs: return std::abs(a);
    case Op::sign: return (a > 0) - (a < 0);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return static_cast<uint32_t>(a) * static_cast<uint32_t>(b);
    case Op::divide: return b ? a / b : -1;
    case Op::remainder: return b ? a % b : -1;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::bit_not: return ~a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return a << (b & 31);
    default: return a >> (b & 31);
  }
}

Scalar fold_component(Op op, BaseType base, std::span<Expr* const> operands, size_t index) {
  const auto operand = [&](size_t which) { return which < operands.size() ? number(operands[which], index) : 0; };
  const double a = operand(0);
  const double b = operand(1);
  const Scalar bits = component(operands[0], index);
  switch (op) {
    case Op::convert: return make_scalar(base, a);
    case Op::bitcast: return bits;
    case Op::pack_half: return word(to_half(bits.f));
    case Op::unpack_half: return make_scalar(base, from_half(bits.u));
    case Op::less: return word(a < b);
    case Op::greater_equal: return word(a >= b);
    case Op::equal: return word(a == b);
    case Op::not_equal: return word(a != b);
    case Op::select: return component(operands[bits.u ? 1 : 2], index);
    case Op::cross: {
      const size_t next = (index + 1) % 3;
      const size_t last = (index + 2) % 3;
      return make_scalar(base, number(operands[0], next) * number(operands[1], last) -
                                   number(operands[0], last) * number(operands[1], next));
    }
    default: break;
  }
  if (operands[0]->type->is_floating()) return make_scalar(base, fold_floating(op, a, b, operand(2)));
  const int64_t result = fold_integer(op, static_cast<int64_t>(a), static_cast<int64_t>(b));
  return word(base == BaseType::boolean ? result & 1 : result);
}

bool equal_values(const Type* type, const Scalar* a, const Scalar* b) {
  if (type->is_scalar()) return scalar_value(type->base, *a) == scalar_value(type->base, *b);
  const size_t parts = type->element ? type->element_count() : type->fields.size();
  for (size_t index = 0, at = 0; index < parts; ++index) {
    const Type* part = type->element ? type->element : type->fields[index].type;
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
    default:
      return word(std::isnan(value) ? 0 : static_cast<int64_t>(std::clamp<double>(value, INT32_MIN, UINT32_MAX)));
  }
}

double scalar_value(BaseType base, Scalar scalar) {
  switch (base) {
    case BaseType::float32: return scalar.f;
    case BaseType::float64: return scalar.d;
    case BaseType::int32: return scalar.i;
    default: return scalar.u;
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
    case Op::dot:
    case Op::matrix_multiply: fold_product(operands[0], operands[1], result); break;
    default:
      for (size_t index = 0; index < result.size(); ++index)
        result[index] = fold_component(op, type->base, operands, index);
  }
}

}  // namespace lp::glsl
