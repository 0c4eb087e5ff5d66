#include "glsl/builtins/formulas.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "util/bits.h"

namespace lp::glsl {
namespace {

Term clamp(Term x, double low, double high) { return clamp(x, x.number(low), x.number(high)); }

/// The largest value of a field, when `count` of them fill a word.
double field_max(unsigned count) { return (1U << 32 / count) - 1; }
double signed_field_max(unsigned count) { return (1U << (32 / count - 1)) - 1; }

/// The components, which fit their fields, from the low end of one word.
Term join_fields(Term fields) {
  fields = let(fields);
  const unsigned count = fields.type()->rows;
  const unsigned width = 32 / count;
  Term word = fields[0];
  for (unsigned i = 1; i < count; ++i) word = word | fields[i] << i * width;
  return word;
}

/// Each field of a word, widened as the word's type says.
Term split_fields(Term word, unsigned count) {
  const unsigned width = 32 / count;
  return word << gather(count, [&](unsigned i) { return word.number(32 - width - i * width); }) >> (32 - width);
}

/// The fields of a float or double.
struct Encoding {
  BaseType bits;
  unsigned fraction_width;
  int bias;

  explicit Encoding(const Type* type)
      : bits(type->is_64bit() ? BaseType::uint64 : BaseType::uint32),
        fraction_width(type->is_64bit() ? 52 : 23),
        bias(type->is_64bit() ? 1023 : 127) {}
  /// A value of the exponent's field, in its place.
  double placed(int field) const { return std::ldexp(field, static_cast<int>(fraction_width)); }
};

/// The determinants of the square parts of a matrix, each computed once. Columns and rows are sets of bits.
class Minors {
 public:
  explicit Minors(Term matrix) : matrix_(matrix), all_((1U << matrix.type()->rows) - 1) {}

  Term whole() { return minor(all_, all_); }
  Term cofactor(unsigned column, unsigned row) {
    const Term value = minor(all_ ^ 1U << column, all_ ^ 1U << row);
    return (column + row) % 2 ? -value : value;
  }

 private:
  Term minor(unsigned columns, unsigned rows) {
    Term& sum = known_[columns][rows];
    if (sum.expr) return sum;
    const unsigned column = std::countr_zero(columns);
    const unsigned rest = columns ^ 1U << column;
    bool subtract = false;
    for (const unsigned row : SetBits(rows)) {
      const Term term = rest ? matrix_[column][row] * minor(rest, rows ^ 1U << row) : matrix_[column][row];
      sum = !sum.expr ? term : subtract ? sum - term : sum + term;
      subtract = !subtract;
    }
    return sum = let(sum);
  }

  Term matrix_;
  unsigned all_;
  Term known_[16][16];
};

}  // namespace

Term exp(Term x) { return apply(Op::exp2, x * std::numbers::log2e); }
Term log(Term x) { return apply(Op::log2, x) * std::numbers::ln2; }

Term tanh(Term x) {
  // Past 10 the result rounds to 1, and further on the power would overflow.
  const Term power = let(apply(Op::exp2, clamp(x, -10, 10) * (2 * std::numbers::log2e)));
  return (power - 1) / (power + 1);
}

Term other_leg(Term leg) {
  // Rounding often takes a cosine just past 1, and programs do not expect NaN from that.
  return sqrt(max((1 - leg) * (1 + leg), leg.number(0)));
}

Term modf(Term x, Term whole) {
  x.emit->store(whole.expr, apply(Op::trunc, x).expr);
  return select(apply(Op::equal, x, whole), x.number(0), x - whole);  // Infinity has no fraction.
}

Term clamp(Term x, Term low, Term high) { return min(max(x, low), high); }

Term smoothstep(Term low, Term high, Term x) {
  const Term t = let(clamp((x - low) / (high - low), 0, 1));
  return t * t * (3 - 2 * t);
}

Term signed_zero(Term x) { return bitcast(bitcast(x, BaseType::uint32) & 0x80000000, BaseType::float32); }

Term median(Term a, Term b, Term c) { return max(min(a, b), min(max(a, b), c)); }

Term frexp(Term x, Term exponent) {
  const Encoding code(x.type());
  constexpr int boost = 64;  // Makes a denormal normal.
  const Term tiny = let(abs(x) < std::ldexp(1, 1 - code.bias));
  const Term bits = let(bitcast(select(tiny, x * std::ldexp(1, boost), x), code.bits));
  const Term field = convert(bits >> code.fraction_width, BaseType::int32) & (2 * code.bias + 1);
  const Term power = field - select(tiny, field.number(code.bias - 1 + boost), field.number(code.bias - 1));
  x.emit->store(exponent.expr, select(is_zero(x), power.number(0), power).expr);
  const Term halved = (bits & ~bits.number(code.placed(2 * code.bias + 1))) | code.placed(code.bias - 1);
  return select(is_zero(x), x, bitcast(halved, x.type()->base));
}

Term ldexp(Term x, Term exponent) {
  const Encoding code(x.type());
  const auto power = [&](Term n) {
    return bitcast(convert(n + code.bias, code.bits) << code.fraction_width, x.type()->base);
  };
  // Three normal factors reach from the smallest number to the largest.
  const double most = code.bias - 1;
  const Term whole = let(clamp(exponent, -3 * most, 3 * most));
  const Term last = let(clamp(whole, -most, most));
  const Term middle = let(clamp(whole - last, -most, most));
  const Term result = let(x * power(whole - last - middle) * power(middle) * power(last));
  // GLSL 4.60, 8.3 lets a float that is too small be flushed to zero, and programs expect what GPUs do.
  return x.type()->is_64bit() ? result
                              : select(abs(result) < std::ldexp(1, 1 - code.bias), signed_zero(result), result);
}

Term extract_bits(Term value, Term offset, Term count) {
  return select(is_zero(count), value.number(0), value << (32 - offset - count) >> (32 - count));
}

Term insert_bits(Term base, Term value, Term offset, Term count) {
  const Term ones = convert(~convert(count.number(0), BaseType::uint32) >> (32 - count) << offset, base.type()->base);
  const Term mask = let(select(is_zero(count), base.number(0), ones));
  return (base & ~mask) | (value << offset & mask);
}

Term find_lsb(Term x) { return retype(Op::find_msb, convert(x & -x, BaseType::uint32), BaseType::int32); }

Term find_msb(Term x) {
  // In a negative number it is the highest zero.
  return retype(Op::find_msb, convert(x.type()->is_unsigned() ? x : x ^ x >> 31, BaseType::uint32), BaseType::int32);
}

Term add_with_carry(Term a, Term b, Term carry) {
  const Term sum = let(a + b);
  a.emit->store(carry.expr, convert(sum < a, BaseType::uint32).expr);
  return sum;
}

Term subtract_with_borrow(Term a, Term b, Term borrow) {
  a.emit->store(borrow.expr, convert(a < b, BaseType::uint32).expr);
  return a - b;
}

Term multiply_extended(Term a, Term b, Term high, Term low) {
  a.emit->store(high.expr, apply(Op::multiply_high, a, b).expr);
  a.emit->store(low.expr, (a * b).expr);
  return {};
}

Term pack_64(Term words, BaseType base) {
  return {words.emit, words.emit->operation(Op::pack_64, basic_type(base), {convert(words, BaseType::uint32).expr})};
}

Term unpack_64(Term value, BaseType base) {
  return convert({value.emit, value.emit->operation(Op::unpack_64, uint_type(2), {value.expr})}, base);
}

Term pack_unorm(Term vector) {
  const Term scaled = clamp(vector, 0, 1) * field_max(vector.type()->rows);
  return join_fields(convert(apply(Op::round_even, scaled), BaseType::uint32));
}

Term pack_snorm(Term vector) {
  const unsigned count = vector.type()->rows;
  const Term rounded = apply(Op::round_even, clamp(vector, -1, 1) * signed_field_max(count));
  return join_fields(convert(convert(rounded, BaseType::int32), BaseType::uint32) & field_max(count));
}

Term pack_halves(Term vector) { return join_fields(retype(Op::pack_half, vector, BaseType::uint32)); }

Term unpack_unorm(Term word, unsigned count) {
  return convert(split_fields(word, count), BaseType::float32) / field_max(count);
}

Term unpack_snorm(Term word, unsigned count) {
  const Term fields = convert(split_fields(convert(word, BaseType::int32), count), BaseType::float32);
  return max(fields / signed_field_max(count), fields.number(-1));
}

Term unpack_halves(Term word) { return retype(Op::unpack_half, split_fields(word, 2), BaseType::float32); }

Term dot(Term a, Term b) { return a.type()->is_scalar() ? a * b : apply(Op::dot, a, b); }

Term length(Term x) {
  if (x.type()->is_scalar()) return abs(x);
  x = let(x);
  return sqrt(dot(x, x));
}

Term normalize(Term x) { return x.type()->is_scalar() ? apply(Op::sign, x) : x * apply(Op::inverse_sqrt, dot(x, x)); }

Term refract(Term incident, Term normal, Term eta) {
  const Term cosine = let(dot(normal, incident));
  const Term k = let(1 - eta * eta * (1 - cosine * cosine));
  return select(k < 0, k.number(0), eta * incident - (eta * cosine + sqrt(k)) * normal);
}

Term outer_product(Term column, Term row) {
  return gather(row.type()->rows, [&](unsigned i) { return column * row[i]; });
}

Term transpose(Term matrix) {
  return gather(matrix.type()->rows, [&](unsigned row) {
    return gather(matrix.type()->columns, [&](unsigned column) { return matrix[column][row]; });
  });
}

Term determinant(Term matrix) { return Minors(matrix).whole(); }

Term inverse(Term matrix) {
  Minors minors(matrix);
  const unsigned size = matrix.type()->rows;
  const Term adjugate = gather(
      size, [&](unsigned row) { return gather(size, [&](unsigned column) { return minors.cofactor(column, row); }); });
  return adjugate * let(1 / minors.whole());
}

}  // namespace lp::glsl
