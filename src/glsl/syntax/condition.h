#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "glsl/environment.h"
#include "glsl/syntax/token.h"

namespace lp::glsl {

/// The value of a decimal, octal or hexadecimal literal, which may end in `u`. It saturates.
std::optional<uint64_t> parse_integer(std::string_view text);

/// Evaluates the integer expression at the front of a directive's expanded `tokens`, and removes it.
int64_t take_expression(std::span<const Token>& tokens, Location directive, Environment& environment);

}  // namespace lp::glsl
