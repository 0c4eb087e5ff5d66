#include "glsl/semantic/choices.h"

#include <algorithm>

#include "glsl/semantic/conversions.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/operators.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

/// Up to this many operations on components cost less than a branch around them.
constexpr int speculation_budget = 24;

/// An operand, with the statements that must run before its value is read.
struct Arm {
  Block effects;
  Expr* value = nullptr;
};

Arm evaluate_arm(Analyzer& an, const ast::Expr& node) {
  Arm arm;
  ++an.body.branches;
  arm.effects = an.emit.capture([&] { arm.value = evaluate_operand(an, node); });
  --an.body.branches;
  return arm;
}

/// False as soon as the budget is used up.
bool spend(const Expr* expr, int& budget) {
  if (expr->as<Texture>()) return false;
  if (const auto* operation = expr->as<Operation>()) {
    constexpr EnumSet<Op> slow{Op::exp2, Op::log2, Op::pow, Op::sin, Op::cos, Op::atan2, Op::remainder};
    budget -= static_cast<int>(expr->operands[0]->type->components) * (slow.has(operation->op) ? 12 : 1);
  }
  return budget >= 0 &&
         std::ranges::all_of(expr->operands, [&](const Expr* operand) { return spend(operand, budget); });
}

/// Whether the arm can just as well be evaluated always.
bool is_harmless(const Arm& arm) {
  int budget = speculation_budget;
  for (const Statement& statement : arm.effects) {
    const Assign* assign = statement.as<Assign>();
    if (!assign || !root_variable(assign->target)->name.empty() || !spend(assign->value, --budget)) return false;
  }
  return spend(arm.value, budget);
}

/// The arm's statements, and then one that stores its value.
Block into(Emitter& emit, Expr* result, Arm arm) {
  if (!result->type->is_void()) arm.effects.append(emit.assign(result, arm.value, emit.location));
  return arm.effects;
}

}  // namespace

Expr* evaluate_short_circuit(Analyzer& an, const ast::Expr& node, Expr* a) {
  Emitter& emit = an.emit;
  const Arm b = evaluate_arm(an, *node.b);
  if (a->type != bool_type() || b.value->type != bool_type() || is_harmless(b)) {
    emit.emit(b.effects);
    return apply_binary(an, node, a, b.value);
  }
  Expr* result = emit.copy(a);
  emit.emit_if(node.op == ast::Operator::logical_and ? result : emit.logical_not(result), into(emit, result, b));
  return result;
}

Expr* evaluate_conditional(Analyzer& an, const ast::Expr& node) {
  Emitter& emit = an.emit;
  Expr* condition = evaluate_condition(an, *node.a);
  Arm yes = evaluate_arm(an, *node.b);
  Arm no = evaluate_arm(an, *node.c);
  if (failed(yes.value) || failed(no.value)) return an.mistake();
  unify_bases(an, node.location, yes.value, no.value);
  const Type* type = yes.value->type;
  if (type != no.value->type) {
    return an.error(node.location, "`?:` cannot choose between `{}` and `{}`", type->name, no.value->type->name);
  }
  if (!check_copyable(an, node.location, type)) return an.mistake();

  if (condition->as<Constant>()) {
    const Arm& chosen = condition->to<Constant>().values[0].u ? yes : no;
    emit.emit(chosen.effects);
    const bool only_seems_constant =
        chosen.value->as<Constant>() && !(yes.value->as<Constant>() && no.value->as<Constant>());
    return only_seems_constant ? emit.copy(chosen.value) : chosen.value;
  }
  if (type->is_column() && is_harmless(yes) && is_harmless(no)) {
    emit.emit(yes.effects);
    emit.emit(no.effects);
    return emit.operation(Op::select, type, {condition, yes.value, no.value});
  }
  Expr* result = type->is_void() ? an.nothing() : emit.temporary(type);
  emit.emit_if(condition, into(emit, result, yes), into(emit, result, no));
  return result;
}

}  // namespace lp::glsl
