#pragma once

// The built-in functions that are too long for a row of functions.def.

#include "glsl/builtins/term.h"

namespace lp::glsl {

inline Term abs(Term x) { return apply(Op::abs, x); }
inline Term sqrt(Term x) { return apply(Op::sqrt, x); }
inline Term min(Term a, Term b) { return apply(Op::min, a, b); }
inline Term max(Term a, Term b) { return apply(Op::max, a, b); }
Term exp(Term x);
Term log(Term x);
Term tanh(Term x);
/// Of a right triangle whose hypotenuse is 1.
Term other_leg(Term leg);
Term modf(Term x, Term whole);
Term clamp(Term x, Term low, Term high);
Term smoothstep(Term low, Term high, Term x);
/// With the sign of a float.
Term signed_zero(Term x);
Term median(Term a, Term b, Term c);
Term frexp(Term x, Term exponent);
Term ldexp(Term x, Term exponent);

Term extract_bits(Term value, Term offset, Term count);
Term insert_bits(Term base, Term value, Term offset, Term count);
Term find_lsb(Term x);
Term find_msb(Term x);
Term add_with_carry(Term a, Term b, Term carry);
Term subtract_with_borrow(Term a, Term b, Term borrow);
/// Gives nothing.
Term multiply_extended(Term a, Term b, Term high, Term low);

Term pack_unorm(Term vector);
Term pack_snorm(Term vector);
Term pack_halves(Term vector);
Term unpack_unorm(Term word, unsigned count);
Term unpack_snorm(Term word, unsigned count);
Term unpack_halves(Term word);
/// Between two 32-bit integers and a 64-bit scalar.
Term pack_64(Term words, BaseType base);
Term unpack_64(Term value, BaseType base);

Term dot(Term a, Term b);
Term length(Term x);
Term normalize(Term x);
Term refract(Term incident, Term normal, Term eta);

Term outer_product(Term column, Term row);
Term transpose(Term matrix);
Term determinant(Term matrix);
Term inverse(Term matrix);

}  // namespace lp::glsl
