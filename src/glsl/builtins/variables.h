#pragma once

#include <string_view>
#include <vector>

#include "glsl/environment.h"
#include "util/function_ref.h"

namespace lp::glsl {

struct Term;

/// The gl_* variables, constants and structures of one shader. Each is made when it is first named.
class BuiltinVariables {
 public:
  BuiltinVariables(const Environment& environment, Shader& shader) : environment_(environment), shader_(shader) {}

  /// Null if the shader has no such variable or constant.
  Variable* find(std::string_view name);
  /// Null if the shader has no such structure.
  const Type* find_structure(std::string_view name) const;
  /// Where the name exists; empty if nowhere.
  std::string_view availability(std::string_view name) const;
  /// Those that the shader has.
  void for_each_name(FunctionRef<void(std::string_view)> visit) const;

  /// gl_PerVertex as it is before any redeclaration.
  const Type* per_vertex_block() const;
  /// The size of an input or output that is an array over vertices; 0 until a layout has said.
  unsigned vertices(Mode mode) const;
  /// The most elements that a built-in array without a size can have; 0 for any other variable.
  int32_t max_length(Builtin builtin) const;

 private:
  const Type* parse_type(std::string_view text) const;
  Variable* add(const Variable& variable);
  Variable* make_constant(std::string_view name, const Expr* value);
  Variable* make_subgroup_mask(std::string_view name, Term (*formula)(Term own));

  const Environment& environment_;
  Shader& shader_;
  std::vector<Variable*> made_;
};

}  // namespace lp::glsl
