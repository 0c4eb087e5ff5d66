#pragma once

#include <span>
#include <string_view>

#include "glsl/type.h"

namespace lp::glsl {

struct TypeKeyword {
  std::string_view name;
  const Type* type;
  std::string_view availability;
  std::string_view reserved;  ///< Where the name cannot be used although the type is not available.
};

std::span<const TypeKeyword> type_keywords();
/// Null if no version has such a type.
const TypeKeyword* find_type_keyword(std::string_view name);

}  // namespace lp::glsl
