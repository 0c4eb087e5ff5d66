#pragma once

#include <string_view>

#include "mesa/gl.h"

namespace lp::gl {

/// Returns text as queries do: as much as fits with a NUL after it, and the length of that without the NUL.
inline void return_text(std::string_view text, GLsizei capacity, GLsizei* length, GLchar* out) {
  size_t written = 0;
  if (out && capacity > 0) {
    written = text.copy(out, static_cast<size_t>(capacity) - 1);
    out[written] = '\0';
  }
  if (length) *length = static_cast<GLsizei>(written);
}

/// The room that a query needs for some text; zero if there is none.
inline size_t text_capacity(std::string_view text) { return text.empty() ? 0 : text.size() + 1; }

}  // namespace lp::gl
