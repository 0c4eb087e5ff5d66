#pragma once

#include <optional>
#include <span>

#include "glsl/builtins/functions.h"
#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// A function of the shader, or else a built-in one.
struct Callee {
  Function* function = nullptr;
  const BuiltinOverload* builtin = nullptr;
  Expr* choice = nullptr;  ///< The value of the subroutine uniform, if the function is a subroutine type.

  /// Those that a call spells.
  std::span<Variable* const> own_parameters() const {
    return function->parameters.subspan(function->is_subroutine_type);
  }
  size_t parameter_count() const { return function ? own_parameters().size() : builtin->parameters.size(); }
  Parameter parameter(size_t position) const {
    return function ? Parameter{own_parameters()[position]->type, own_parameters()[position]->mode}
                    : builtin->parameters[position];
  }
};

/// Chooses among the functions that `name` stands for (GLSL 4.60, 6.1), or reports why there is none.
std::optional<Callee> resolve_call(Analyzer& an, const ast::Expr& name, std::span<Expr* const> arguments);
/// Reports unless the function can take the arguments.
bool check_arguments(Analyzer& an, Location location, const Callee& callee, std::span<Expr* const> arguments);

}  // namespace lp::glsl
