#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/link/linker.h"
#include "util/function_ref.h"

namespace lp::glsl {

/// Equality of shape in which an array that has no size matches one of any size.
bool are_compatible(const Type* a, const Type* b);

/// The first member in which two declarations of a block differ, as text for a message; empty if they match.
std::string block_difference(const Type* a, const Type* b, FunctionRef<bool(const Field&, const Field&)> are_alike);

/// Whether two varyings have one type, but for the name of a structure: OpenGL 4.6, 7.4.1. `are_same` compares the
/// rest.
bool have_same_members(const Type* a, const Type* b, bool (*are_same)(const Type*, const Type*));

/// Of the members of two types that have one shape.
bool have_same_precisions(const Type* a, const Type* b);

/// With `smooth` for the default.
inline Interpolation interpolation_of(const Qualifiers& qualifiers) {
  return qualifiers.interpolation == Interpolation::none ? Interpolation::smooth : qualifiers.interpolation;
}

inline uint32_t component_of(const Qualifiers& qualifiers) {
  return static_cast<uint32_t>(std::max(qualifiers.component, 0));
}

/// The globals that several shaders share by name. It reports the declarations that disagree.
class Declarations {
 public:
  explicit Declarations(Linker& linker) : linker_(linker) {}

  void add(const Variable& variable);
  /// All that the shaders say about a variable that was added. Its arrays may still lack sizes.
  const Variable& merged(const Variable& variable) const;
  /// The type of a variable that was added, with each array as long as it is declared or used anywhere.
  const Type* sized_type(const Variable& variable) const;
  /// The same for the block that it is part of.
  const Type* sized_block(const Variable& variable) const;

 private:
  /// Blocks go by their own names, which are apart for each mode. All other variables share one space.
  struct Key {
    std::string_view name;
    Mode space;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const { return std::hash<std::string_view>()(key.name); }
  };

  static Key key_of(const Variable& variable);
  void check_block(const Variable& variable);
  void merge_types(Variable& known, const Variable& other);
  void merge_qualifiers(Variable& known, const Variable& other);
  void merge_initializers(Variable& known, const Variable& other);

  Linker& linker_;
  Arena arena_;
  std::unordered_map<Key, Variable, KeyHash> variables_;
  std::unordered_map<Key, const Variable*, KeyHash> blocks_;               ///< The first variable of each block.
  mutable std::unordered_map<const Variable*, const Type*> sized_blocks_;  ///< By the values of `blocks_`.
};

}  // namespace lp::glsl
