#include "glsl/visit.h"

namespace lp::glsl {

void for_each_statement(const Block& block, FunctionRef<void(Statement&)> visit) {
  for (Statement& statement : block) {
    visit(statement);
    if (const If* branch = statement.as<If>()) {
      for_each_statement(branch->then_block, visit);
      for_each_statement(branch->else_block, visit);
    } else if (const Loop* loop = statement.as<Loop>()) {
      for_each_statement(loop->body, visit);
      for_each_statement(loop->step, visit);
    }
  }
}

void for_each_root(Statement& statement, FunctionRef<void(Expr*&)> visit) {
  switch (statement.kind) {
    case StatementKind::assign:
      visit(statement.to<Assign>().target);
      visit(statement.to<Assign>().value);
      break;
    case StatementKind::call:
      for (Expr*& argument : statement.to<Call>().arguments) visit(argument);
      break;
    case StatementKind::branch: visit(statement.to<If>().condition); break;
    case StatementKind::loop: break;
    case StatementKind::jump:
      if (Expr*& value = statement.to<Jump>().value) visit(value);
      break;
    case StatementKind::intrinsic:
      for (Expr*& operand : statement.to<Intrinsic>().operands) {
        if (operand) visit(operand);
      }
      break;
  }
}

void for_each_expr(Expr*& root, FunctionRef<void(Expr*&)> visit) {
  for (Expr*& operand : root->operands) {
    if (operand) for_each_expr(operand, visit);
  }
  visit(root);
}

void for_each_expr(const Block& block, FunctionRef<void(Expr*&)> visit) {
  for_each_statement(
      block, [&](Statement& statement) { for_each_root(statement, [&](Expr*& root) { for_each_expr(root, visit); }); });
}

Variable* root_variable(const Expr* expr) {
  while (expr->is_selection()) expr = expr->operands[0];
  const VariableRef* ref = expr->as<VariableRef>();
  return ref ? ref->variable : nullptr;
}

}  // namespace lp::glsl
