#pragma once

#include "mesa/state_tracker/lower/place.h"

/// Arithmetic in which an operand or the result has 64-bit components. Its instructions work on one at a time.
namespace lp::gl::lower {

/// One operand for each component of a scalar, vector or matrix, which fills all of the operand.
using Scalars = std::vector<tgsi::Src>;

Scalars take_apart(std::span<const tgsi::Src> value, const glsl::Type* type);
Slots put_together(tgsi::Builder& b, const Scalars& scalars, const glsl::Type* type);

bool is_wide(const glsl::Operation& expr);
/// For every shape of operation but whole_compare.
Slots apply_wide(tgsi::Builder& b, const glsl::Operation& expr, std::span<const Slots> operands);

}  // namespace lp::gl::lower
