#pragma once

// Finding the named string that an `#include` means: ARB_shading_language_include, appendix A.

#include <optional>
#include <string>
#include <string_view>

#include "glsl/compile.h"

namespace lp::glsl {

struct NamedString {
  std::string path;
  std::string text;
};

/// A relative path is tried first beside the string at `beside`, unless that is empty, and then in the search paths.
std::optional<NamedString> find_include(const Includes& includes, std::string_view path, std::string_view beside);

}  // namespace lp::glsl
