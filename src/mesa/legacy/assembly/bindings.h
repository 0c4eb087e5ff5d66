#pragma once

#include <variant>
#include <vector>

#include "gallium/tgsi/shader.h"
#include "mesa/legacy/assembly/lexer.h"
#include "mesa/legacy/fixed/state_variable.h"

/// The dotted names by which a program reaches attributes, results and state. Each function starts at the first word.
namespace lp::gl::assembly {

using Parameter = std::variant<pipe::Vec4, StateVariable>;

/// A state variable, a program parameter or a literal. With `several`, also a range of them.
std::vector<Parameter> parse_parameters(Lexer& lexer, tgsi::Stage stage, bool several);

/// A fragment's position is given as Semantic::position.
tgsi::Varying parse_attribute(Lexer& lexer, tgsi::Stage stage);

/// `draw_buffers` says whether colours may have a subscript.
tgsi::Varying parse_result(Lexer& lexer, tgsi::Stage stage, bool draw_buffers);

}  // namespace lp::gl::assembly
