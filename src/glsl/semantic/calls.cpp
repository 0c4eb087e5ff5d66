#include "glsl/semantic/calls.h"

#include <algorithm>
#include <utility>

#include "glsl/semantic/access.h"
#include "glsl/semantic/constructors.h"
#include "glsl/semantic/conversions.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/overloads.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

/// An argument as it was evaluated, before the later ones and the call could change variables.
struct Argument {
  const ast::Expr* node;
  Expr* value;
  Emitter::Mark mark;
};

std::span<Argument> evaluate_arguments(Analyzer& an, const ast::Expr* first) {
  if (first && !first->next && first->kind == ast::Expr::Kind::builtin_type && first->type->is_void()) return {};
  size_t count = 0;
  for (const ast::Expr* node = first; node; node = node->next) ++count;
  const std::span<Argument> arguments = an.scratch.raw_array<Argument>(count);
  for (Argument& argument : arguments) {
    argument.node = std::exchange(first, first->next);
    argument.value = evaluate(an, *argument.node);
    argument.mark = an.emit.mark();
  }
  return arguments;
}

/// What the callee receives: a value, or a temporary that it may write.
Expr* pass(Analyzer& an, Location location, const Argument& argument, Parameter parameter) {
  if (parameter.type->is_error()) return an.mistake();
  if (parameter.mode == Mode::parameter_in) {
    return convert_implicitly(an, location, an.emit.value_at(argument.mark, argument.value), parameter.type->base);
  }
  if (!check_writable(an, *argument.node, argument.value)) return an.mistake();
  if (parameter.mode == Mode::parameter_out) return an.emit.temporary(parameter.type);
  return an.emit.copy(an.emit.value_at(argument.mark, argument.value));
}

Expr* call_function(Analyzer& an, Function& function, std::span<Expr*> values) {
  if (function.return_type->is_error()) return an.mistake();
  Expr* result = function.return_type->is_void() ? an.nothing() : an.emit.temporary(function.return_type);
  auto* call = an.emit.statement<Call>(an.emit.location);
  call->callee = &function;
  call->arguments = an.shader.arena.copy(values);
  if (const auto* reference = result->as<VariableRef>()) call->result = reference->variable;
  an.emit.emit(call);
  an.emit.note_change();
  return result;
}

Expr* call(Analyzer& an, Location location, const Callee& callee, std::span<const Argument> arguments,
           std::span<Expr*> values) {
  bool writes = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    values[i] = pass(an, location, arguments[i], callee.parameter(i));
    if (failed(values[i])) return an.mistake();
    writes |= callee.parameter(i).mode != Mode::parameter_in;
  }
  Expr* result = callee.function ? call_function(an, *callee.function, values)
                                 : callee.builtin->expand({an.env, an.emit, an.builtins, location, values}).expr;
  if (!result) return an.nothing();
  if (an.wants_constant && result->as<Constant>())
    an.env.require(location, "a function in a constant expression", "120 es100");
  if (!writes) return result;

  if (callee.builtin) result = an.emit.copy(result);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (callee.parameter(i).mode == Mode::parameter_in) continue;
    Expr* place = an.emit.place_at(arguments[i].mark, arguments[i].value);
    an.emit.store(place, convert_implicitly(an, location, values[i], place->type->base));
  }
  return result;
}

}  // namespace

Expr* evaluate_call(Analyzer& an, const ast::Expr& node) {
  const ast::Expr& target = *node.a;
  const bool is_constructor = target.kind != ast::Expr::Kind::name || target.parenthesized || names_type(an, target);
  const Type* type = is_constructor ? resolve_type(an, target) : nullptr;
  const std::span<const Argument> arguments = evaluate_arguments(an, node.b);
  const std::span<Expr*> values = an.scratch.raw_array<Expr*>(arguments.size());
  std::ranges::transform(arguments, values.begin(), &Argument::value);
  if (std::ranges::any_of(values, failed)) return an.mistake();
  if (std::ranges::any_of(values, [](const Expr* value) { return value->type->is_void(); })) {
    return an.error(node.location, "an argument cannot be `void`");
  }

  if (is_constructor) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = an.emit.value_at(arguments[i].mark, values[i]);
    return construct(an, node.location, type, values);
  }
  const std::optional<Callee> callee = resolve_call(an, target, values);
  return callee ? call(an, node.location, *callee, arguments, values) : an.mistake();
}

}  // namespace lp::glsl
