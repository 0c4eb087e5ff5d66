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

  size_t parameter_count() const { return function ? function->parameters.size() : builtin->parameters.size(); }
  Parameter parameter(size_t position) const {
    return function ? Parameter{function->parameters[position]->type, function->parameters[position]->mode}
                    : builtin->parameters[position];
  }
};

/// Chooses among the functions that `name` stands for (GLSL 1.50, 6.1), or reports why there is none.
std::optional<Callee> resolve_call(Analyzer& an, const ast::Expr& name, std::span<Expr* const> arguments);

}  // namespace lp::glsl
