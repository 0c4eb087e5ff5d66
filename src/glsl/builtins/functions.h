#pragma once

#include <span>
#include <string_view>

#include "glsl/builtins/term.h"
#include "glsl/builtins/variables.h"
#include "util/function_ref.h"

namespace lp::glsl {

struct Parameter {
  const Type* type;
  Mode mode = Mode::parameter_in;
  bool in_place = false;  ///< The function gets the variable itself, neither a copy nor a conversion.

  bool operator==(const Parameter&) const = default;
};

/// A call of a built-in function that is being expanded. Its arguments have the types of the parameters.
struct BuiltinCall {
  Environment& environment;
  Emitter& emit;
  BuiltinVariables& variables;
  Location location;
  std::span<Expr*> arguments;

  /// An argument that may be used many times.
  Term operator[](size_t position) const { return {&emit, arguments[position] = emit.share(arguments[position])}; }
  /// An argument that is used once.
  Term once(size_t position) const { return {&emit, arguments[position]}; }
  Term number(BaseType base, double value) const { return {&emit, emit.splat(basic_type(base), value)}; }
};

/// Takes the parameters, and whether only fragment shaders have the overload.
using SignatureSink = FunctionRef<void(std::span<const Parameter>, bool)>;

struct BuiltinOverload {
  std::span<const Parameter> parameters;
  std::string_view availability;
  bool fragment_only = false;
  /// The result has no expression if the function is void.
  Term (*expand)(const BuiltinCall& call) = nullptr;

  bool is_available(const Environment& environment) const {
    return (!fragment_only || environment.stage == Stage::fragment) && environment.has(availability);
  }
};

/// The overloads of every version, which are listed when the process first asks for the name.
std::span<const BuiltinOverload> builtin_overloads(std::string_view name);
void for_each_builtin_function(FunctionRef<void(std::string_view name)> visit);

}  // namespace lp::glsl
