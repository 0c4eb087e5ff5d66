#pragma once

#include <string_view>

namespace lp {

/// Writes "lanepipe: TEXT" and a newline to standard error. Only for what the user asked to see.
void log(std::string_view text);

}  // namespace lp
