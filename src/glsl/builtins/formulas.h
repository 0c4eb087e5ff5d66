#pragma once

// The built-in functions that are too long for a row of functions.def.

#include "glsl/builtins/term.h"

namespace lp::glsl {

inline Term abs(Term x) { return apply(Op::abs, x); }
inline Term sqrt(Term x) { return apply(Op::sqrt, x); }
Term exp(Term x);
Term log(Term x);
Term tanh(Term x);
/// Of a right triangle whose hypotenuse is 1.
Term other_leg(Term leg);
Term modf(Term x, Term whole);
Term clamp(Term x, Term low, Term high);
Term smoothstep(Term low, Term high, Term x);

Term pack_unorm(Term vector);
Term pack_snorm(Term vector);
Term pack_halves(Term vector);
Term unpack_unorm(Term word, unsigned count);
Term unpack_snorm(Term word, unsigned count);
Term unpack_halves(Term word);

Term dot(Term a, Term b);
Term length(Term x);
Term normalize(Term x);
Term refract(Term incident, Term normal, Term eta);

Term outer_product(Term column, Term row);
Term transpose(Term matrix);
Term determinant(Term matrix);
Term inverse(Term matrix);

}  // namespace lp::glsl
