#pragma once

#include <string_view>
#include <vector>

#include "glsl/store/recipe.h"

namespace lp::compiler {

/// Finds the text of a place in a shader.
class SourceLines {
 public:
  explicit SourceLines(const glsl::Source& source);

  /// Empty if there is no such line, or if `#line` has made the numbers mean something else.
  std::string_view at(glsl::Location location) const;

 private:
  std::vector<std::vector<std::string_view>> strings_;
};

}  // namespace lp::compiler
