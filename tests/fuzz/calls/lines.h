#pragma once

// Making and changing the lines of a script.

#include <string>
#include <vector>

#include "calls/values.h"

namespace lp::fuzz {

using Lines = std::vector<std::string>;

Lines split(std::string_view text, char separator);
std::string random_call(Values& values, const Command& command);
std::string with_another_argument(Values& values, const std::string& line);

}  // namespace lp::fuzz
