#include "mesa/state_tracker/lower/wide.h"

#include <algorithm>
#include <bit>

#include "mesa/state_tracker/lower/instructions.h"

namespace lp::gl::lower {

using glsl::BaseType;
using glsl::Type;
using tgsi::Op;
using tgsi::Src;

namespace {

Src pair(const Src& source, unsigned low = 0) { return source.swizzled(low, low + 1, low, low + 1); }

/// The instruction that converts between two numeric bases, or Op::mov if the low bits stay as they are.
Op conversion(BaseType from, BaseType to) {
  using enum Op;
  // By BaseType: float, double, int, uint, and the two 64-bit integers.
  static constexpr Op table[6][6] = {
      {mov, f2d, f2i, f2u, count, count}, {d2f, mov, d2i, d2u, d2l, d2q}, {i2f, i2d, mov, mov, i2l, i2l},
      {u2f, u2d, mov, mov, u2q, u2q},     {l2f, l2d, mov, mov, mov, mov}, {q2f, q2d, mov, mov, mov, mov},
  };
  return table[static_cast<unsigned>(from)][static_cast<unsigned>(to)];
}

/// Emits operations on scalars of one base.
class Arithmetic {
 public:
  Arithmetic(tgsi::Builder& b, BaseType base) : b_(b), base_(base) {}

  Src apply(glsl::Op op, const Src& x, const Src& y = {}, const Src& z = {}) const {
    switch (op) {
      case glsl::Op::bitcast: return x;
      case glsl::Op::subtract: return add(x, apply(glsl::Op::negate, y));
      case glsl::Op::select: return pair(b_.op(Op::ucmp, x, y, z));
      case glsl::Op::mix: {
        const Src first = multiply(x, apply(glsl::Op::subtract, one(base_), z));
        return add(first, multiply(y, z));
      }
      default: return pair(b_.op(instruction_for(op, base_), x, y, z));
    }
  }

  Src convert(const Src& x, BaseType to) const {
    if (to == BaseType::boolean) return apply(glsl::Op::not_equal, x, b_.imm_int(0));
    if (base_ == BaseType::boolean) return apply(glsl::Op::select, x, one(to), b_.imm_int(0));
    const Op op = conversion(base_, to);
    if (op == Op::count) return Arithmetic(b_, BaseType::float64).convert(convert(x, BaseType::float64), to);
    return op == Op::mov ? x : pair(b_.op(op, x));
  }

  /// The sum of `left[first + i * stride] * right[i]`.
  Src dot(const Scalars& left, size_t first, size_t stride, std::span<const Src> right) const {
    Src sum = multiply(left[first], right[0]);
    for (size_t i = 1; i < right.size(); ++i) sum = add(sum, multiply(left[first + i * stride], right[i]));
    return sum;
  }

  Scalars cross(const Scalars& x, const Scalars& y) const {
    Scalars result;
    for (size_t i = 0; i < 3; ++i) {
      const Src first = multiply(x[(i + 1) % 3], y[(i + 2) % 3]);
      result.push_back(apply(glsl::Op::subtract, first, multiply(x[(i + 2) % 3], y[(i + 1) % 3])));
    }
    return result;
  }

  /// A vector on the left is a row. `inner` is the length of a column on the right.
  Scalars product(const Scalars& left, const Scalars& right, size_t inner) const {
    const size_t rows = left.size() / inner;
    Scalars result;
    for (size_t column = 0; column < right.size(); column += inner) {
      for (size_t row = 0; row < rows; ++row)
        result.push_back(dot(left, row, rows, std::span(right).subspan(column, inner)));
    }
    return result;
  }

 private:
  Src add(const Src& x, const Src& y) const { return apply(glsl::Op::add, x, y); }
  Src multiply(const Src& x, const Src& y) const { return apply(glsl::Op::multiply, x, y); }
  Src one(BaseType base) const {
    const uint64_t bits = base == BaseType::float64 ? std::bit_cast<uint64_t>(1.0) : 1;
    return b_.immediate(std::bit_cast<tgsi::Immediate>(std::array{bits, bits}));
  }

  tgsi::Builder& b_;
  BaseType base_;
};

Scalars componentwise(const Arithmetic& arithmetic, const glsl::Operation& expr,
                      const std::array<Scalars, 3>& operands) {
  Scalars result;
  for (size_t i = 0; i < expr.type->components; ++i) {
    const auto part = [&](const Scalars& operand) { return operand.empty() ? Src{} : operand[i % operand.size()]; };
    result.push_back(expr.op == glsl::Op::convert
                         ? arithmetic.convert(part(operands[0]), expr.type->base)
                         : arithmetic.apply(expr.op, part(operands[0]), part(operands[1]), part(operands[2])));
  }
  return result;
}

}  // namespace

Scalars take_apart(std::span<const Src> value, const Type* type) {
  Scalars scalars;
  for (size_t slot = 0; const SlotShape& shape : slot_shapes(type)) {
    for (unsigned word = 0; word < shape.words; word += scalar_words(type)) {
      scalars.push_back(type->is_64bit() ? pair(value[slot], word) : value[slot].splat(word));
    }
    ++slot;
  }
  return scalars;
}

Slots put_together(tgsi::Builder& b, const Scalars& scalars, const Type* type) {
  const unsigned width = scalar_words(type);
  Slots slots;
  for (size_t next = 0; const SlotShape& shape : slot_shapes(type)) {
    const tgsi::Dst slot = b.temp();
    for (unsigned word = 0; word < shape.words; word += width) {
      b.mov(slot.masked(mask_of(width) << word), shifted(scalars[next++], 0, word));
    }
    slots.push_back(slot.src());
  }
  return slots;
}

bool is_wide(const glsl::Operation& expr) {
  return expr.type->is_64bit() ||
         std::ranges::any_of(expr.operands, [](const glsl::Expr* operand) { return operand->type->is_64bit(); });
}

Slots apply_wide(tgsi::Builder& b, const glsl::Operation& expr, std::span<const Slots> operands) {
  if (glsl::info(expr.op).shape == glsl::OpShape::regroup) return operands[0];
  std::array<Scalars, 3> scalars;
  for (size_t i = 0; i < operands.size(); ++i) scalars[i] = take_apart(operands[i], expr.operands[i]->type);
  const Arithmetic arithmetic(b, expr.operands[0]->type->base);
  switch (expr.op) {
    case glsl::Op::dot: return {arithmetic.dot(scalars[0], 0, 1, scalars[1])};
    case glsl::Op::cross: return put_together(b, arithmetic.cross(scalars[0], scalars[1]), expr.type);
    case glsl::Op::matrix_multiply:
      return put_together(b, arithmetic.product(scalars[0], scalars[1], expr.operands[1]->type->rows), expr.type);
    default: return put_together(b, componentwise(arithmetic, expr, scalars), expr.type);
  }
}

}  // namespace lp::gl::lower
