#pragma once

#include <span>

#include "glsl/ir.h"

namespace lp::glsl {

/// A number as a constant of `base` holds it.
Scalar make_scalar(BaseType base, double value);
/// Exact for every base but the 64-bit integers.
double scalar_value(BaseType base, Scalar scalar);

/// Evaluates an operation on operands that are all constants.
void fold(Op op, const Type* type, std::span<Expr* const> operands, std::span<Scalar> result);

}  // namespace lp::glsl
