#pragma once

#include <span>

#include "mesa/context/context.h"

/// What the glGen* and glDelete* commands have in common.
namespace lp::gl {

inline void generate_names(Context& ctx, Names& table, GLsizei count, GLuint* names) {
  if (count < 0) return ctx.invalid_value("the count is negative");
  if (names) table.generate(count, names);
}

/// The names that a command was given; none after an error.
inline std::span<const GLuint> given_names(Context& ctx, GLsizei count, const GLuint* names) {
  if (count < 0) ctx.invalid_value("the count is negative");
  return {names, count < 0 || !names ? 0 : static_cast<size_t>(count)};
}

}  // namespace lp::gl
