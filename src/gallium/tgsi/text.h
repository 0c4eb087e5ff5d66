#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gallium/tgsi/shader.h"
#include "util/function_ref.h"

namespace lp::tgsi {

/// The text form, which `parse` turns back into an equal shader.
std::string print(const Shader& shader);
/// With a comment, of one line, wherever what `describe` says about the instructions' origins changes.
std::string print(const Shader& shader, FunctionRef<std::string(uint32_t origin)> describe);

/// Gives a valid shader, or else the line and cause in `error`.
std::optional<Shader> parse(std::string_view text, std::string& error);

}  // namespace lp::tgsi
