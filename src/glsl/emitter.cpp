#include "glsl/emitter.h"

#include <algorithm>
#include <utility>

#include "glsl/visit.h"

namespace lp::glsl {
namespace {

/// A constant, or a part of a variable that is selected by constants.
bool is_plain(const Expr* expr) {
  while (expr->as<Swizzle>() || expr->as<Member>() || (expr->as<Index>() && expr->operands[1]->as<Constant>())) {
    expr = expr->operands[0];
  }
  return expr->as<Constant>() || expr->as<VariableRef>();
}

bool can_change(const Expr* expr) {
  if (!is_plain(expr)) return true;
  const Variable* variable = root_variable(expr);
  return variable && !variable->name.empty() && variable->mode != Mode::uniform && variable->mode != Mode::shader_in;
}

}  // namespace

Block Emitter::capture(FunctionRef<void()> body) {
  const Block outer = std::exchange(open_, {});
  body();
  return std::exchange(open_, outer);
}

void Emitter::define(Function& function, FunctionRef<void()> body) {
  in_function_ = true;
  function.body = capture(body);
  function.locals = shader_.arena.copy(std::span(locals_));
  function.defined = true;
  locals_.clear();
  in_function_ = false;
}

void Emitter::emit_if(Expr* condition, Block then_block, Block else_block) {
  auto* node = statement<If>(location);
  node->condition = condition;
  node->then_block = then_block;
  node->else_block = else_block;
  emit(node);
}

void Emitter::emit_loop(Block body, Block step) {
  auto* node = statement<Loop>(location);
  node->body = body;
  node->step = step;
  emit(node);
}

Expr* Emitter::emit_intrinsic(IntrinsicOp op, const Type* result,
                              std::span<Expr* const, Intrinsic::operand_count> operands) {
  auto* node = statement<Intrinsic>(location);
  node->op = op;
  node->operands = shader_.arena.copy(std::span<Expr* const>(operands));
  Expr* value = result ? temporary(result) : nullptr;
  if (value) node->result = value->to<VariableRef>().variable;
  emit(node);
  if (op != IntrinsicOp::load) note_change();
  return value;
}

Expr* Emitter::without_indexed_swizzle(Expr* place) {
  const auto* pick = place->as<Index>();
  if (!pick || !pick->base()->as<Swizzle>()) return place;
  // `v.zyx[i]` is `v[ivec3(2, 1, 0)[i]]`.
  const Swizzle& order = pick->base()->to<Swizzle>();
  Expr* positions[4];
  for (unsigned i = 0; i < order.type->rows; ++i) positions[i] = splat(int_type(), order.components[i]);
  Expr* table = construct(int_type(order.type->rows), std::span(positions, order.type->rows));
  return index(order.base(), index(table, pick->index()));
}

void Emitter::store(Expr* target, Expr* value) {
  if (!root_variable(target)->name.empty()) note_change();
  target = without_indexed_swizzle(target);
  const Swizzle* part = target->as<Swizzle>();
  if (!part) return emit(assign(target, value, location));

  uint8_t sources[4] = {};
  uint8_t mask = 0;
  for (uint8_t i = 0; i < part->type->rows; ++i) {
    sources[part->components[i]] = i;
    mask |= 1U << part->components[i];
  }
  Assign* node = assign(part->base(), swizzle(value, std::span(sources, part->base()->type->rows)), location);
  node->write_mask = mask;
  emit(node);
}

void Emitter::add(Variable* variable) { (in_function_ ? locals_ : shader_.globals).push_back(variable); }

Expr* Emitter::temporary(const Type* type) {
  auto* variable = shader_.arena.make<Variable>();
  variable->type = type;
  variable->mode = in_function_ ? Mode::local : Mode::global;
  add(variable);
  return ref(variable);
}

Expr* Emitter::copy(Expr* value) {
  Expr* result = temporary(value->type);
  emit(assign(result, value, location));
  return result;
}

Expr* Emitter::share(Expr* value) { return is_plain(value) ? value : copy(value); }

Expr* Emitter::value_at(Mark mark, Expr* value) {
  if (mark.changes == changes_ || value->type->is_error() || !can_change(value)) return value;
  if (value->type->has_opaque) return value->as<Index>() || value->as<Member>() ? place_at(mark, value) : value;
  Expr* saved = temporary(value->type);
  Statement* save = assign(saved, value, location);
  save->next = std::exchange(mark.after ? mark.after->next : open_.first, save);
  if (!save->next) open_.last = save;
  return saved;
}

Expr* Emitter::place_at(Mark mark, Expr* place) {
  if (mark.changes == changes_ || is_plain(place)) return place;
  switch (place->kind) {
    case ExprKind::index: return index(place_at(mark, place->operands[0]), value_at(mark, place->operands[1]));
    case ExprKind::member: return member(place_at(mark, place->operands[0]), place->to<Member>().field);
    case ExprKind::swizzle:
      return swizzle(place_at(mark, place->operands[0]), std::span(place->to<Swizzle>().components, place->type->rows));
    default: return value_at(mark, place);
  }
}

}  // namespace lp::glsl
