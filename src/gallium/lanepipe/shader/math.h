#pragma once

#include "gallium/jit/value.h"

/// Quotients and transcendental functions from exact operations alone, so that every CPU gives the same bits.
namespace lp::driver {

/// Relative error below 1e-7; exact whenever the quotient is a float. It multiplies by a reciprocal in two parts, so a
/// divisor that is constant, uniform or shared by a vector needs the divider once at most.
jit::F32 emit_divide(jit::F32 x, jit::F32 y);
/// Relative error below 1e-7; exact for powers of four. Zero gives a large finite number, so that normalizing a null
/// vector makes no NaN.
jit::F32 emit_inverse_sqrt(jit::F32 x);
/// Relative error below 2e-7; exact for whole numbers. Results below 2^-125.5 are zero.
jit::F32 emit_exp2(jit::F32 x);
/// Relative error below 4e-7; exact for powers of two.
jit::F32 emit_log2(jit::F32 x);
/// A base that is not positive counts as zero, unless the exponent is a small constant whole number. x^0 is 1.
jit::F32 emit_pow(jit::F32 x, jit::F32 y);
/// Absolute error below 3e-7 for angles of thousands of turns; within [-1, 1] for every finite angle.
jit::F32 emit_sin(jit::F32 x);
jit::F32 emit_cos(jit::F32 x);
/// The angle of the point (x, y), with a relative error below 1e-6.
jit::F32 emit_atan2(jit::F32 y, jit::F32 x);

}  // namespace lp::driver
