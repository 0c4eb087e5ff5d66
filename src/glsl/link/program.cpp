#include "glsl/link/program.h"

#include <algorithm>

namespace lp::glsl {
namespace {

/// Sums `of_leaf` over the scalars, vectors, matrices and opaque values within a type.
template <typename Count>
uint32_t sum_within(const Type* type, const Count& of_leaf) {
  if (type->is_basic() || type->is_opaque()) return of_leaf(type);
  uint64_t sum = type->is_array() ? uint64_t{type->length} * sum_within(type->element, of_leaf) : 0;
  for (const Field& field : type->fields) sum += sum_within(field.type, of_leaf);
  return static_cast<uint32_t>(std::min<uint64_t>(sum, UINT32_MAX));
}

}  // namespace

uint32_t opaque_count(const Type* type, BaseType base) {
  if (!type->contains(base)) return 0;
  return sum_within(type, [&](const Type* leaf) { return leaf->base == base ? 1U : 0U; });
}

uint32_t word_count(const Type* type) {
  if (!type->contains_64bit()) return type->components;
  return sum_within(type, [](const Type* leaf) { return leaf->components * (leaf->is_64bit() ? 2 : 1); });
}

uint32_t register_count(const Type* type) {
  if (!type->contains_64bit()) return type->slots;
  return sum_within(type, [](const Type* leaf) { return leaf->slots * (leaf->is_64bit() && leaf->rows > 2 ? 2 : 1); });
}

bool is_per_vertex(Stage stage, const Variable& variable) {
  return variable.type->is_array() && has_vertices(stage, variable.mode, variable.qualifiers);
}

}  // namespace lp::glsl
