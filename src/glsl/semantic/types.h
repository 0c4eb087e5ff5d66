#pragma once

// The types that declarations and constructors spell.

#include <vector>

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// Whether the expression is spelled as a type.
bool names_type(const Analyzer& an, const ast::Expr& expr);
/// A structure that is defined here joins the current scope.
const Type* resolve_type(Analyzer& an, const ast::Expr& expr);
/// What is left of a type, or of an element of an array, without its brackets.
const ast::Expr& without_sizes(const ast::Expr& expr);
/// Adds the sizes within `expr` to the type that stands for its stem.
const Type* with_sizes_of(Analyzer& an, const Type* stem, const ast::Expr& expr);
/// Adds the sizes that follow a name.
const Type* declared_type(Analyzer& an, const Type* type, const ast::Declarator& declarator);
/// An array, unless it would be too large. Length 0 leaves it without a size.
const Type* checked_array(Analyzer& an, Location location, const Type* element, int64_t length);
/// Reports if an inner array has no size.
const Type* sized_within(Analyzer& an, Location location, const Type* type);
/// `declared`, with the sizes that it lacks taken from `actual` where that has them.
const Type* sized_like(const Type* declared, const Type* actual);
/// For a declaration that names nothing, as in `float[2];`.
void check_lone_type(Analyzer& an, Location location, const Type* type);
bool defines_structure(const ast::Expr& type);

/// Collects the members of a structure or block.
class FieldList {
 public:
  explicit FieldList(Analyzer& an, bool is_builtin = false) : an_(an), is_builtin_(is_builtin) {}

  /// False if the name is taken.
  bool add(const ast::Declarator& declarator, const Type* type, Qualifiers qualifiers);
  /// The error type if any member is wrong.
  const Type* finish(Location location, BaseType base, std::string_view name);

 private:
  Analyzer& an_;
  bool is_builtin_;
  std::vector<Field> fields_;
  std::unordered_set<std::string_view> names_;
};

}  // namespace lp::glsl
