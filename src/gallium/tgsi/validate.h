#pragma once

#include <string>

#include "gallium/tgsi/shader.h"

namespace lp::tgsi {

/// Describes the first rule that the shader breaks. Empty if it is valid.
std::string validate(const Shader& shader);

}  // namespace lp::tgsi
