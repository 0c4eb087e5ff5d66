#pragma once

#include <lanepipe/compiler.h>

#include <string>
#include <string_view>

namespace lp::glslc {

/// As in "file:line:column: error: text", then the line and a caret.
std::string format_message(std::string_view file, const lanepipe_message& message, bool color);

/// As in "lanepipe-glslc: error: text".
std::string format_error(std::string_view text, bool color);

/// The resources of a linked program.
std::string reflection_json(lanepipe_linker linker);

}  // namespace lp::glslc
