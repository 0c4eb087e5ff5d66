#include "glsl/builtins/noise.h"

namespace lp::glsl {
namespace {

/// Large odd numbers without a pattern: the first 32 bits of the fractions of the roots of primes.
constexpr double axis_factors[] = {0x6A09E667, 0xBB67AE85, 0x3C6EF373, 0xA54FF53B};
constexpr double channel_seeds[] = {0x510E527F, 0x9B05688D, 0x1F83D9AB, 0x5BE0CD19};

/// Lets every bit of the input reach every byte of the result.
Term scramble(Term bits) {
  for (const double factor : {channel_seeds[1], axis_factors[1]}) {
    bits = let(bits);
    bits = (bits ^ bits >> 15) * factor;
  }
  bits = let(bits);
  return let(bits ^ bits >> 15);
}

/// The lattice cell around a point. Each corner has a random gradient for each channel.
struct Cell {
  unsigned dimensions;
  Term corner_key;  ///< For each axis: the lower corner's share of a hash.
  Term position;    ///< Within the cell.
  Term weight;      ///< For each axis: of the upper corner.

  /// Blends the corners whose axes from `axes` on are those of `corner`. `key` holds their shares.
  Term blend(unsigned axes, unsigned corner, Term key) const {
    if (axes == 0) return slope(corner, scramble(key));
    const unsigned axis = axes - 1;
    const Term lower = let(key + corner_key[axis]);
    const Term operands[] = {blend(axis, corner, lower),
                             blend(axis, corner | 1U << axis, let(lower + axis_factors[axis])), weight[axis]};
    return let(apply_to_all(Op::mix, std::span(operands)));
  }

  /// The gradient, a byte of `hash` for each axis, times the distance from the corner.
  Term slope(unsigned corner, Term hash) const {
    Term sum;
    for (unsigned axis = 0; axis < dimensions; ++axis) {
      const Term gradient = convert(hash >> 8 * axis & 255, BaseType::float32) - 127.5;
      const Term term = gradient * (position[axis] - (corner >> axis & 1));
      sum = axis == 0 ? term : sum + term;
    }
    return let(sum);
  }
};

Term gradient_noise(Term point, unsigned count) {
  // Gradient noise is zero on its lattice, so that is moved off the whole numbers.
  point = let(point + 0.37);
  const unsigned dimensions = point.type()->rows;

  const Term floor = let(apply(Op::floor, point));
  const Term lattice = convert(convert(floor, BaseType::int32), BaseType::uint32);
  const Term t = let(point - floor);
  const Cell cell{dimensions,
                  let(lattice * gather(dimensions, [&](unsigned i) { return lattice.number(axis_factors[i]); })), t,
                  let(t * t * t * (t * (t * 6 - 15) + 10))};
  const Term seeds = gather(count, [&](unsigned i) { return lattice.number(channel_seeds[i]); });

  // The gain spreads the values over more than [-0.6, 0.6]. The last step keeps them within (-1, 1), and smooth.
  const Term value = let(cell.blend(dimensions, 0, seeds) * (2.5 / 127.5));
  return value * apply(Op::inverse_sqrt, value * value + 1);
}

}  // namespace

Term noise(const BuiltinCall& call, unsigned count) {
  Emitter& emit = call.emit;
  const bool is_zero = call.environment.language.version >= 440;  // GLSL 4.60, 8.15.
  // The copy keeps a call from being a constant expression (GLSL 1.20, 4.3.3).
  return {&emit, emit.copy(is_zero ? emit.splat(float_type(count), 0) : gradient_noise(call.once(0), count).expr)};
}

}  // namespace lp::glsl
