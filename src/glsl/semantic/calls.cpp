#include "glsl/semantic/calls.h"

#include <algorithm>
#include <utility>

#include "glsl/builtins/memory.h"
#include "glsl/semantic/access.h"
#include "glsl/semantic/constructors.h"
#include "glsl/semantic/conversions.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/overloads.h"
#include "glsl/semantic/subroutines.h"
#include "glsl/semantic/types.h"
#include "glsl/visit.h"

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
    argument.value = evaluate_place(an, *argument.node);
    argument.mark = an.emit.mark();
  }
  return arguments;
}

/// Goes by the source, because a swizzle that changes nothing leaves no trace in the IR.
bool is_swizzled_input(const Argument& argument) {
  const Variable* root = root_variable(argument.value);
  return argument.node->kind == ast::Expr::Kind::member && !argument.value->as<Member>() && root &&
         root->mode == Mode::shader_in;
}

/// What the callee receives: a value, or a temporary that it may write.
Expr* pass(Analyzer& an, Location location, const Argument& argument, Parameter parameter) {
  if (parameter.type->is_error()) return an.mistake();
  if (parameter.in_place) {
    if (is_swizzled_input(argument)) an.env.require(location, "interpolating a swizzle", "440");
    return an.emit.place_at(argument.mark, argument.value);
  }
  if (parameter.mode != Mode::parameter_out && !check_readable(an, argument.node->location, argument.value))
    return an.mistake();
  if (parameter.mode == Mode::parameter_in) {
    return convert_implicitly(an, location, an.emit.value_at(argument.mark, argument.value), parameter.type->base);
  }
  if (!check_writable(an, *argument.node, argument.value)) return an.mistake();
  if (parameter.mode == Mode::parameter_out) return an.emit.temporary(parameter.type);
  return an.emit.copy(an.emit.value_at(argument.mark, argument.value));
}

/// GLSL 4.60, 4.10: only `restrict` may be dropped, and by ARB_shader_image_load_store not even that.
void check_memory_qualifiers(Analyzer& an, Location location, const Variable& parameter, const Expr* argument) {
  const uint8_t optional = an.env.language.at_least(420, 310) ? memory::restrict : 0;
  if (argument->type->without_arrays()->is_image() &&
      memory_qualifiers(argument) & ~parameter.qualifiers.memory & ~optional)
    an.error(location, "parameter `{}` lacks a memory qualifier that the image has", parameter.name);
}

/// GLSL 4.60, 8.16.
void check_barrier(Analyzer& an, Location location) {
  const Analyzer::Body& body = an.body;
  if (!body.function || body.function->name != "main" || body.returns || body.loops + body.switches + body.branches > 0)
    an.error(location, "in this stage `barrier` must be in `main`, outside all control flow and before any `return`");
}

Expr* call_function(Analyzer& an, Location location, const Callee& callee, std::span<Expr*> values) {
  Function& function = *callee.function;
  for (size_t i = 0; i < values.size(); ++i)
    check_memory_qualifiers(an, location, *callee.own_parameters()[i], values[i]);
  if (function.return_type->is_error()) return an.mistake();
  Expr* result = function.return_type->is_void() ? an.nothing() : an.emit.temporary(function.return_type);
  auto* call = an.emit.statement<Call>(an.emit.location);
  call->callee = &function;
  an.shader.calls_ahead |= !function.defined;
  call->arguments = an.shader.arena.raw_array<Expr*>(function.parameters.size());
  std::ranges::copy_backward(values, call->arguments.end());
  if (callee.choice) call->arguments[0] = callee.choice;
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
  Expr* result = callee.function ? call_function(an, location, callee, values)
                                 : callee.builtin->expand({an.env, an.emit, an.builtins, location, values}).expr;
  if (!result) result = an.nothing();
  if (an.wants_constant && result->as<Constant>())
    an.env.require(location, "a function in a constant expression", "120 es100");
  if (!writes) return result;

  if (callee.builtin && !result->type->is_void()) result = an.emit.copy(result);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (callee.parameter(i).mode == Mode::parameter_in) continue;
    Expr* place = an.emit.place_at(arguments[i].mark, arguments[i].value);
    an.emit.store(place, convert_implicitly(an, location, values[i], place->type->base));
  }
  return result;
}

/// The function to call is not known until the shader runs.
Callee choose_subroutine(Analyzer& an, const ast::Expr& target, const Variable& uniform) {
  Expr* choice = evaluate_place(an, target);
  if (choice->type->is_array()) choice = an.error(target.location, "an array of subroutine uniforms needs an index");
  return {.function = an.subroutine_types.at(uniform.subroutine_type),
          .choice = failed(choice) ? choice : an.emit.share(choice)};
}

}  // namespace

Expr* evaluate_call(Analyzer& an, const ast::Expr& node) {
  const ast::Expr& target = *node.a;
  std::optional<Callee> callee;
  if (const Variable* uniform = find_subroutine_uniform(an, target)) callee = choose_subroutine(an, target, *uniform);
  const bool is_constructor =
      !callee && (target.kind != ast::Expr::Kind::name || target.parenthesized || names_type(an, target));
  const Type* type = is_constructor ? resolve_type(an, target) : nullptr;
  const std::span<const Argument> arguments = evaluate_arguments(an, node.b);
  const std::span<Expr*> values = an.scratch.raw_array<Expr*>(arguments.size());
  std::ranges::transform(arguments, values.begin(), &Argument::value);
  if (std::ranges::any_of(values, failed)) return an.mistake();
  if (std::ranges::any_of(values, [](const Expr* value) { return value->type->is_void(); })) {
    return an.error(node.location, "an argument cannot be `void`");
  }

  if (is_constructor) {
    for (size_t i = 0; i < values.size(); ++i) {
      if (!check_readable(an, arguments[i].node->location, values[i])) return an.mistake();
      values[i] = an.emit.value_at(arguments[i].mark, values[i]);
    }
    return construct(an, node.location, type, values);
  }
  if (callee && (failed(callee->choice) || !check_arguments(an, node.location, *callee, values))) return an.mistake();
  if (!callee) callee = resolve_call(an, target, values);
  if (callee && callee->builtin && an.env.stage == Stage::tess_control && target.text == "barrier")
    check_barrier(an, node.location);
  return callee ? call(an, node.location, *callee, arguments, values) : an.mistake();
}

}  // namespace lp::glsl
