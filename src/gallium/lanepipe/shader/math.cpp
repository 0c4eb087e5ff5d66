#include "gallium/lanepipe/shader/math.h"

#include <cmath>
#include <limits>
#include <numbers>

// The polynomials are minimax fits, found with Remez's algorithm.

namespace lp::driver {

using jit::as;
using jit::Bool;
using jit::F32;
using jit::I32;
using jit::U32;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float pi = std::numbers::pi_v<float>;
constexpr unsigned mantissa_bits = 23;
constexpr float rounder = 0x1.8p23F;  ///< Adding it leaves the nearest whole number in the low bits.

/// The coefficients start with the constant term.
F32 polynomial(F32 x, std::initializer_list<float> coefficients) {
  const float* next = coefficients.end();
  F32 sum = *--next;
  while (next != coefficients.begin()) sum = fma(sum, x, *--next);
  return sum;
}

F32 flip_sign(F32 x, U32 sign_bit) { return as<F32>(as<U32>(x) ^ sign_bit); }

F32 log2_of_positive(F32 x) {
  // x = 2^exponent * m, with m between sqrt(1/2) and sqrt(2).
  const I32 exponent = (as<I32>(x) - as<I32>(F32(std::numbers::sqrt2_v<float> / 2))) >> mantissa_bits;
  const F32 m = as<F32>(as<I32>(x) - (exponent << mantissa_bits));
  const F32 t = m - 1.0F;
  const F32 slope = polynomial(t, {1.44269496F, -0.721352792F, 0.480923247F, -0.36023938F, 0.2870983F, -0.248879938F,
                                   0.234047178F, -0.145807902F});
  return fma(t, slope, to_f32(exponent));
}

F32 whole_power(F32 x, unsigned exponent) {
  if (exponent <= 1) return exponent == 1 ? x : 1.0F;
  const F32 root = whole_power(x, exponent / 2);
  return exponent % 2 == 1 ? root * root * x : root * root;
}

struct HalfTurns {
  F32 rest;      ///< Between -pi/2 and pi/2.
  U32 odd_sign;  ///< The sign bit, if the number of half turns is odd.
};

HalfTurns remove_half_turns(F32 x) {
  constexpr auto pi_error = static_cast<float>(std::numbers::pi - pi);
  const F32 shifted = fma(x, std::numbers::inv_pi_v<float>, rounder);
  const F32 turns = shifted - rounder;
  const F32 rest = fma(turns, -pi_error, fma(turns, -pi, x));
  // Only angles whose own precision is gone need the clamp. The slack is for a rounding that went the other way.
  constexpr float bound = pi / 2 + 0.01F;
  return {min(bound, max(-bound, rest)), as<U32>(shifted) << 31};
}

}  // namespace

F32 emit_divide(F32 x, F32 y) {
  if (x.constant()) return x / y;
  const F32 reciprocal = 1.0F / y;
  // An error of less than half of the last place cannot move an exact quotient.
  if (y.constant() && std::abs(double{*y.constant()} * *reciprocal.constant() - 1) < 0x1p-25) return x * reciprocal;
  // Both parts have the reciprocal's sign, and min drops the NaN that zero and infinity make, so those divide right
  // too.
  const F32 high = reciprocal * (1 - 0x1p-24F);
  const F32 low = reciprocal * min(fma(-high, y, 1.0F), 1.0F);
  return fma(x, high, x * low);
}

F32 emit_inverse_sqrt(F32 x) {
  // A square root and a division would hold the one divider for as long as sixty other operations take.
  const F32 finite = min(std::numeric_limits<float>::max(), x);
  const F32 guess = as<F32>(0x5f0b3800U - (as<U32>(finite) >> 1));  // Halves and negates the exponent.
  const F32 y = guess * fma(-(finite * guess), guess, 1.891F);      // Ten bits are right.
  const F32 residue = fma(-(finite * y), y, 1.0F);
  return fma(y * residue, fma(residue, 0.375F, 0.5F), y);
}

F32 emit_exp2(F32 x) {
  // The scale is half of the nearest power of two, so that it is finite whenever the result is.
  constexpr float biased_rounder = rounder + 126;
  const F32 bounded = min(128.0F, max(-126.0F, x));
  const F32 shifted = bounded + biased_rounder;
  const F32 rest = bounded - (shifted - biased_rounder);
  return as<F32>(as<U32>(shifted) << mantissa_bits) *
         polynomial(rest, {2.0F, 1.38629396F, 0.48044484F, 0.111014676F, 0.0193430358F, 0.00265294336F});
}

F32 emit_log2(F32 x) {
  const F32 not_positive = select(x == 0.0F, F32(-infinity), F32(std::numeric_limits<float>::quiet_NaN()));
  return select(x > 0.0F, select(x < infinity, log2_of_positive(x), x), not_positive);
}

F32 emit_pow(F32 x, F32 y) {
  constexpr float largest_whole_exponent = 256;
  if (const std::optional<float> exponent = y.constant()) {
    if (*exponent == 0.5F) return sqrt(max(x, 0.0F));
    if (*exponent >= 0 && *exponent <= largest_whole_exponent && *exponent == std::floor(*exponent)) {
      return whole_power(x, static_cast<unsigned>(*exponent));
    }
  }
  // A finite logarithm of zero makes 0^0 come out as 1.
  return emit_exp2(y * select(x > 0.0F, log2_of_positive(x), F32(std::numeric_limits<float>::lowest())));
}

F32 emit_sin(F32 x) {
  const auto [r, odd_sign] = remove_half_turns(x);
  const F32 square = r * r;
  const F32 sine =
      fma(r * square, polynomial(square, {-0.166666596F, 0.00833306625F, -0.00019809603F, 2.60558068e-06F}), r);
  return flip_sign(sine, odd_sign);
}

F32 emit_cos(F32 x) {
  const auto [r, odd_sign] = remove_half_turns(x);
  return flip_sign(polynomial(r * r, {1.0F, -0.499999323F, 0.0416639895F, -0.00138559273F, 2.31943886e-05F}), odd_sign);
}

F32 emit_atan2(F32 y, F32 x) {
  const Bool steep = abs(y) > abs(x);
  const F32 larger = max(abs(x), abs(y));
  // Two infinities make the quotient NaN, for which min gives the diagonal.
  const F32 t = min(min(abs(x), abs(y)) / max(larger, std::numeric_limits<float>::min()), 1.0F);
  const F32 square = t * t;
  const F32 octant = fma(
      t * square,
      polynomial(square, {-0.33328492F, 0.198978737F, -0.135445778F, 0.084841072F, -0.0377967497F, 0.0081063777F}), t);
  const F32 quadrant = select(steep, pi / 2 - octant, octant);
  return flip_sign(select(x < 0.0F, pi - quadrant, quadrant), as<U32>(y) & 0x80000000U);
}

}  // namespace lp::driver
