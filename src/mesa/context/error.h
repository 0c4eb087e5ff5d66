#pragma once

#include <fmt/core.h>

#include "mesa/gl.h"

namespace lp::gl {

/// An argument of a message that prints as the name of an enumerant.
struct Enum {
  GLenum value;
};

/// The result of Context::fail. It becomes false, zero, null or nothing, whichever the function returns.
struct Failure {
  template <typename T>
  operator T() const {
    return T{};
  }
};

}  // namespace lp::gl

template <>
struct fmt::formatter<lp::gl::Enum> {
  constexpr auto parse(format_parse_context& context) { return context.begin(); }
  format_context::iterator format(lp::gl::Enum value, format_context& context) const;
};
