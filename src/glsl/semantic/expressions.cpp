#include "glsl/semantic/expressions.h"

#include <utility>
#include <vector>

#include "glsl/bounds.h"
#include "glsl/fold.h"
#include "glsl/semantic/access.h"
#include "glsl/semantic/calls.h"
#include "glsl/semantic/choices.h"
#include "glsl/semantic/conversions.h"
#include "glsl/semantic/operators.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using ast::Operator;
using Kind = ast::Expr::Kind;

/// Leaves room above an operand for a chain of indices and members, and then a built-in function.
constexpr unsigned max_operand_height = 40;
static_assert(max_operand_height + max_type_depth + 20 <= max_expression_height);

Expr* shortened(Analyzer& an, Expr* value) {
  const Type* type = value->type;
  const bool copyable = !type->has_opaque && !type->contains(BaseType::block) && !type->is_unsized();
  return value->height > max_operand_height && copyable ? an.emit.copy(value) : value;
}

Expr* evaluate_sequence(Analyzer& an, const ast::Expr& node, Expr* first) {
  Expr* value = evaluate_operand(an, *node.b);
  if (failed(first) || failed(value)) return an.mistake();
  if (first->type->is_array() || value->type->is_array())
    an.env.require(node.location, "an array in a sequence", "110 es300");
  // GLSL ES 3.00, 12.43.
  const bool is_constant = first->as<Constant>() && !an.env.language.at_least(430, 300);
  return value->as<Constant>() && !is_constant ? an.emit.copy(value) : value;
}

/// Applies `node` to its left operand's value.
Expr* continue_binary(Analyzer& an, const ast::Expr& node, Expr* a) {
  if (node.op == Operator::comma) return evaluate_sequence(an, node, a);
  if (node.op == Operator::logical_and || node.op == Operator::logical_or) return evaluate_short_circuit(an, node, a);
  const Emitter::Mark mark = an.emit.mark();
  Expr* b = evaluate_operand(an, *node.b);
  return apply_binary(an, node, an.emit.value_at(mark, a), b);
}

/// Long sums lean to the left, so that side is walked without recursion.
Expr* evaluate_binary(Analyzer& an, const ast::Expr& node) {
  if (node.a->kind != Kind::binary) return continue_binary(an, node, evaluate_operand(an, *node.a));
  std::vector<const ast::Expr*> spine;
  for (const ast::Expr* at = &node; at->kind == Kind::binary; at = at->a) spine.push_back(at);
  Expr* value = evaluate(an, *spine.back()->a);
  for (; !spine.empty(); spine.pop_back()) value = continue_binary(an, *spine.back(), shortened(an, value));
  return value;
}

/// Stores, and gives the stored value if it is wanted.
Expr* store(Analyzer& an, Expr* place, Expr* value, bool wanted) {
  if (wanted) value = an.emit.copy(value);
  an.emit.store(place, value);
  return wanted ? value : an.nothing();
}

Expr* evaluate_assignment(Analyzer& an, const ast::Expr& node, bool wanted) {
  Expr* place = node.op == Operator::none ? evaluate_place(an, *node.a) : evaluate(an, *node.a);
  const Emitter::Mark mark = an.emit.mark();
  Expr* value = evaluate_operand(an, *node.b);
  if (!check_writable(an, *node.a, place) || !check_copyable(an, node.location, place->type)) return an.mistake();
  if (node.op != Operator::none) value = apply_binary(an, node, an.emit.value_at(mark, place), value);
  value = coerce(an, node.location, value, place->type, "the assigned value");
  return failed(value) ? value : store(an, an.emit.place_at(mark, place), value, wanted);
}

Expr* evaluate_increment(Analyzer& an, const ast::Expr& node, bool wanted) {
  Expr* place = evaluate(an, *node.a);
  if (!check_writable(an, *node.a, place)) return an.mistake();
  if (!place->type->is_numeric())
    return an.error(node.location, "`{}` cannot be applied to `{}`", node.text, place->type->name);
  const bool wants_old = wanted && node.kind == Kind::post_increment;
  Expr* old = wants_old ? an.emit.copy(place) : place;
  Expr* changed = apply_binary(an, node, old, an.emit.splat(basic_type(place->type->base), 1));
  Expr* stored = store(an, place, changed, wanted && !wants_old);
  return wants_old ? old : stored;
}

Expr* evaluate(Analyzer& an, const ast::Expr& node, bool wanted) {
  const Analyzer::Nesting nesting(an, node.location);
  switch (node.kind) {
    case Kind::name: return evaluate_name(an, node);
    case Kind::literal: return an.emit.constant(node.type, an.shader.arena.copy(std::span(&node.value, 1)));
    case Kind::unary: return apply_unary(an, node, evaluate_operand(an, *node.a));
    case Kind::pre_increment:
    case Kind::post_increment: return evaluate_increment(an, node, wanted);
    case Kind::binary: return evaluate_binary(an, node);
    case Kind::assign: return evaluate_assignment(an, node, wanted);
    case Kind::conditional: return evaluate_conditional(an, node);
    case Kind::index: return evaluate_index(an, node);
    case Kind::member: return evaluate_member(an, node);
    case Kind::call: return node.a->kind == Kind::member ? evaluate_length(an, node) : evaluate_call(an, node);
    case Kind::list: return an.error(node.location, "a list in braces can only be an initializer");
    default: return an.error(node.location, "expected a value, not a type");
  }
}

Expr* read(Analyzer& an, Location location, Expr* value) {
  return check_readable(an, location, value) ? value : an.mistake();
}

}  // namespace

Expr* evaluate_place(Analyzer& an, const ast::Expr& node) {
  Expr* value = evaluate(an, node, true);
  return node.kind == Kind::index || node.kind == Kind::member ? value : shortened(an, value);
}

Expr* evaluate(Analyzer& an, const ast::Expr& node) { return read(an, node.location, evaluate_place(an, node)); }

Expr* evaluate_operand(Analyzer& an, const ast::Expr& node) { return shortened(an, evaluate(an, node)); }

Expr* evaluate_as_constant(Analyzer& an, const ast::Expr& node) {
  const bool outer = std::exchange(an.wants_constant, true);
  Expr* value = evaluate(an, node);
  an.wants_constant = outer;
  return value;
}

void evaluate_for_effects(Analyzer& an, const ast::Expr& node) { evaluate(an, node, false); }

Expr* evaluate_condition(Analyzer& an, const ast::Expr& node) {
  Expr* value = coerce(an, node.location, evaluate_operand(an, node), bool_type(), "a condition");
  return failed(value) ? an.emit.splat(bool_type(), 0) : value;
}

std::optional<int64_t> evaluate_integer(Analyzer& an, const ast::Expr& node, std::string_view what) {
  const Expr* value = evaluate_as_constant(an, node);
  if (failed(value)) return std::nullopt;
  if (!is_word(value->type)) {
    an.error(node.location, "{} must be an integer, not `{}`", what, value->type->name);
  } else if (const Constant* known = value->as<Constant>()) {
    return static_cast<int64_t>(scalar_value(known->type->base, known->values[0]));
  } else {
    an.error(node.location, "{} must be a constant expression", what);
  }
  return std::nullopt;
}

}  // namespace lp::glsl
