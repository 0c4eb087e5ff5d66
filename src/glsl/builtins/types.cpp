#include "glsl/builtins/types.h"

#include <algorithm>
#include <vector>

#include "glsl/builtins/availability.h"

namespace lp::glsl {
namespace {

std::vector<TypeKeyword>* make_keywords() {
  auto* rows = new std::vector<TypeKeyword>;
  const auto add = [&](const Type* type, std::string_view availability, std::string_view reserved) {
    rows->push_back({type->name, type, availability, reserved});
  };
#define LP_GLSL_TYPE(...) add(__VA_ARGS__);
#define LP_GLSL_VECTORS(base, ...) \
  for (unsigned size = 1; size <= 4; ++size) add(basic_type(BaseType::base, size), __VA_ARGS__);
#define LP_GLSL_MATRIX(name, columns, size, ...)                                       \
  rows->push_back({#name, basic_type(BaseType::float32, size, columns), __VA_ARGS__}); \
  rows->push_back({"d" #name, basic_type(BaseType::float64, size, columns), "doubles"});
#define LP_GLSL_SAMPLER(dim, arrayed, shadow, ...) add(sampler_type({SamplerDim::dim, arrayed, shadow}), __VA_ARGS__);
#define LP_GLSL_INTEGER_SAMPLERS(dim, arrayed, ...)                                   \
  add(sampler_type({SamplerDim::dim, arrayed, false, BaseType::int32}), __VA_ARGS__); \
  add(sampler_type({SamplerDim::dim, arrayed, false, BaseType::uint32}), __VA_ARGS__);
#define LP_GLSL_IMAGES(dim, arrayed, ...)                                              \
  for (const BaseType result : {BaseType::float32, BaseType::int32, BaseType::uint32}) \
    add(image_type({SamplerDim::dim, arrayed, false, result}), __VA_ARGS__);
#include "glsl/builtins/types.def"
#undef LP_GLSL_TYPE
#undef LP_GLSL_IMAGES
#undef LP_GLSL_VECTORS
#undef LP_GLSL_MATRIX
#undef LP_GLSL_SAMPLER
#undef LP_GLSL_INTEGER_SAMPLERS
  return rows;
}

}  // namespace

std::span<const TypeKeyword> type_keywords() {
  static const std::vector<TypeKeyword>& rows = *make_keywords();
  return rows;
}

const TypeKeyword* find_type_keyword(std::string_view name) {
  const std::span<const TypeKeyword> rows = type_keywords();
  const auto found = std::ranges::find(rows, name, &TypeKeyword::name);
  return found == rows.end() ? nullptr : &*found;
}

}  // namespace lp::glsl
