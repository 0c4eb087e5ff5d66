#include "glsl/clone.h"

#include "glsl/builder.h"

namespace lp::glsl {
namespace {

template <typename T>
T* mapped(const std::unordered_map<const T*, T*>& map, T* original) {
  const auto found = map.find(original);
  return found == map.end() ? original : found->second;
}

}  // namespace

Variable* Cloner::clone(const Variable& variable) {
  auto* copy = arena_.make<Variable>(variable);
  copy->name = arena_.copy(variable.name);
  copy->subroutine_type = arena_.copy(variable.subroutine_type);
  copy->member_max_index = arena_.copy(variable.member_max_index);
  if (variable.initializer) copy->initializer = clone(variable.initializer)->as<Constant>();
  map(&variable, copy);
  return copy;
}

std::span<Variable*> Cloner::clone(std::span<Variable*> list) {
  const std::span<Variable*> copy = arena_.copy(list);
  for (Variable*& variable : copy) variable = clone(*variable);
  return copy;
}

Function* Cloner::clone_signature(const Function& function) {
  auto* copy = arena_.make<Function>(function);
  copy->name = arena_.copy(function.name);
  copy->parameters = clone(function.parameters);
  copy->subroutine_types = arena_.copy(function.subroutine_types);
  for (std::string_view& name : copy->subroutine_types) name = arena_.copy(name);
  copy->locals = {};
  copy->body = {};
  map(&function, copy);
  return copy;
}

void Cloner::clone_body(const Function& from, Function& to) {
  to.locals = clone(from.locals);
  to.body = clone(from.body);
}

Block Cloner::clone(const Block& block) {
  Block copy;
  for (const Statement& statement : block) {
    Statement* added = clone(statement);
    added->next = nullptr;
    copy.append(added);
  }
  return copy;
}

Statement* Cloner::clone(const Statement& statement) {
  switch (statement.kind) {
    case StatementKind::assign: {
      auto* copy = arena_.make<Assign>(statement.to<Assign>());
      copy->target = clone(copy->target);
      copy->value = clone(copy->value);
      return copy;
    }
    case StatementKind::call: {
      auto* copy = arena_.make<Call>(statement.to<Call>());
      copy->callee = mapped(functions_, copy->callee);
      copy->arguments = clone(copy->arguments);
      copy->result = mapped(variables_, copy->result);
      return copy;
    }
    case StatementKind::branch: {
      auto* copy = arena_.make<If>(statement.to<If>());
      copy->condition = clone(copy->condition);
      copy->then_block = clone(copy->then_block);
      copy->else_block = clone(copy->else_block);
      return copy;
    }
    case StatementKind::loop: {
      auto* copy = arena_.make<Loop>(statement.to<Loop>());
      copy->body = clone(copy->body);
      copy->step = clone(copy->step);
      return copy;
    }
    case StatementKind::jump: {
      auto* copy = arena_.make<Jump>(statement.to<Jump>());
      copy->value = clone(copy->value);
      return copy;
    }
    case StatementKind::intrinsic: {
      auto* copy = arena_.make<Intrinsic>(statement.to<Intrinsic>());
      copy->operands = clone(copy->operands);
      copy->result = mapped(variables_, copy->result);
      return copy;
    }
  }
  return nullptr;
}

std::span<Expr*> Cloner::clone(std::span<Expr*> list) {
  const std::span<Expr*> copy = arena_.copy(list);
  for (Expr*& expr : copy) expr = clone(expr);
  return copy;
}

std::span<const Scalar> Cloner::clone(std::span<const Scalar> values) {
  // A table that is read in many places is copied once.
  if (values.size() <= 16) return arena_.copy(values);
  std::span<const Scalar>& copy = tables_[values.data()];
  if (copy.size() < values.size()) copy = arena_.copy(values);
  return copy.first(values.size());
}

Expr* Cloner::clone(const Expr* expr) {
  if (!expr) return nullptr;
  const auto with_operands = [&]<typename T>(const T& node) {
    T* copy = arena_.make<T>(node);
    copy->operands = clone(node.operands);
    return copy;
  };
  switch (expr->kind) {
    case ExprKind::constant: {
      Constant* copy = with_operands(expr->to<Constant>());
      copy->values = clone(copy->values);
      return copy;
    }
    case ExprKind::variable: {
      VariableRef* copy = with_operands(expr->to<VariableRef>());
      copy->variable = mapped(variables_, copy->variable);
      copy->type = copy->variable->type;
      return copy;
    }
    case ExprKind::index: {
      Index* copy = with_operands(expr->to<Index>());
      copy->type = copy->base()->type->element;
      return copy;
    }
    case ExprKind::member: {
      Member* copy = with_operands(expr->to<Member>());
      copy->type = copy->base()->type->fields[copy->field].type;
      return copy;
    }
    case ExprKind::swizzle: return with_operands(expr->to<Swizzle>());
    case ExprKind::construct: return with_operands(expr->to<Construct>());
    case ExprKind::operation: {
      Operation* copy = with_operands(expr->to<Operation>());
      // An array that has been given its size since.
      const uint32_t length = copy->op == Op::array_length ? copy->operands[0]->type->length : 0;
      return length != 0 ? static_cast<Expr*>(Builder(arena_).splat(int_type(), length)) : copy;
    }
    case ExprKind::texture: return with_operands(expr->to<Texture>());
  }
  return nullptr;
}

}  // namespace lp::glsl
