#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "gallium/tgsi/shader.h"
#include "mesa/legacy/assembly/lexer.h"
#include "mesa/legacy/assembly/resources.h"
#include "mesa/legacy/fixed/state_variable.h"

namespace lp::gl::assembly {

struct Assembled {
  tgsi::Shader shader;
  std::vector<pipe::Bits4> constants;  ///< With the literals of parameter arrays.
  std::vector<StateLoad> state;
  Resources used;
};

/// Translates a vertex or fragment program. Sampler n reads texture unit n.
std::variant<Assembled, Mistake> assemble(std::string_view text, tgsi::Stage stage);

}  // namespace lp::gl::assembly
