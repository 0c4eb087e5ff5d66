#pragma once

#include <string_view>

#include "glsl/ir.h"

namespace lp::glsl {

struct Token {
  int16_t kind = 0;           ///< A punctuation character, or a TOKEN_* of the grammar. 0 ends the input.
  bool after_space = false;   ///< Whitespace or a comment comes before it.
  bool never_expand = false;  ///< It named a macro within that macro's own expansion.
  int16_t parameter = -1;     ///< In the body of a macro.
  Location location;
  std::string_view text;
};

}  // namespace lp::glsl
