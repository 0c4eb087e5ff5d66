#include "glsl/semantic/statements.h"

#include "glsl/bounds.h"
#include "glsl/semantic/conversions.h"
#include "glsl/semantic/declarations.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/switch.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using Kind = ast::Statement::Kind;

void analyze_in_scope(Analyzer& an, const ast::Statement& statement) {
  an.scopes.open();
  analyze_contents(an, statement);
  an.scopes.close();
}

const ast::Statement* next_arm(const ast::Statement& arm) {
  return arm.other && arm.other->kind == Kind::branch ? arm.other : nullptr;
}

/// Null if the chain is shorter.
const ast::Statement* skip_arms(const ast::Statement* arm, unsigned count) {
  for (; arm && count > 0; --count) arm = next_arm(*arm);
  return arm;
}

/// Nests the arms of an `else if` chain up to `end`, in whose place `unmatched` is set.
void analyze_arms(Analyzer& an, const ast::Statement& arm, const ast::Statement* end, Expr* unmatched) {
  an.emit.location = arm.location;
  Expr* condition = evaluate_condition(an, *arm.expr);
  const Block then_block = an.emit.capture([&] { analyze_in_scope(an, *arm.body); });
  const Block else_block = an.emit.capture([&] {
    if (!arm.other) return;
    if (arm.other == end) return an.emit.store(unmatched, an.emit.splat(bool_type(), 1));
    if (!next_arm(arm)) return analyze_in_scope(an, *arm.other);
    const Analyzer::Nesting nesting(an, arm.other->location);
    analyze_arms(an, *arm.other, end, unmatched);
  });
  an.emit.location = arm.location;
  an.emit.emit_if(condition, then_block, else_block);
}

/// A long chain becomes a row of short ones, each of which runs if no arm before it has matched.
void analyze_branch(Analyzer& an, const ast::Statement& branch) {
  constexpr unsigned arms_in_part = max_nested_arms - 1;
  if (!skip_arms(&branch, max_nested_arms)) return analyze_arms(an, branch, nullptr, nullptr);
  const Analyzer::Nesting nesting(an, branch.location);
  Expr* unmatched = an.emit.copy(an.emit.splat(bool_type(), 1));
  for (const ast::Statement* first = &branch; first;) {
    const ast::Statement* end = skip_arms(first, arms_in_part);
    an.emit.emit_if(unmatched, an.emit.capture([&] {
      an.emit.store(unmatched, an.emit.splat(bool_type(), 0));
      analyze_arms(an, *first, end, unmatched);
    }));
    first = end;
  }
}

/// Leaves the loop unless its condition holds.
void test_condition(Analyzer& an, const ast::Statement& loop) {
  an.emit.location = loop.location;
  ast::Expr declared{.kind = ast::Expr::Kind::name};
  if (loop.declaration) {
    analyze_declaration(an, *loop.declaration);
    declared.location = loop.declaration->declarators.first->location;
    declared.text = loop.declaration->declarators.first->name;
  } else if (!loop.expr) {
    return;
  }
  Expr* stop = an.emit.logical_not(evaluate_condition(an, loop.declaration ? declared : *loop.expr));
  if (stop->as<Constant>() && stop->to<Constant>().values[0].u == 0) return;
  an.emit.emit_if(stop, an.emit.capture([&] { an.emit.emit_jump(JumpKind::break_loop); }));
}

void analyze_loop(Analyzer& an, const ast::Statement& loop) {
  Emitter& emit = an.emit;
  an.scopes.open();
  if (loop.other) analyze_statement(an, *loop.other);
  Block body = emit.capture([&] { test_condition(an, loop); });
  // The step comes before the body, whose names it must not see.
  const Block step = loop.step ? emit.capture([&] { evaluate_for_effects(an, *loop.step); }) : Block{};
  ++an.body.loops;
  body.append(emit.capture([&] { analyze_contents(an, *loop.body); }));
  --an.body.loops;
  an.scopes.close();
  emit.location = loop.location;
  emit.emit_loop(body, step);
}

void analyze_do_loop(Analyzer& an, const ast::Statement& loop) {
  ++an.body.loops;
  const Block body = an.emit.capture([&] { analyze_in_scope(an, *loop.body); });
  --an.body.loops;
  an.emit.emit_loop(body, an.emit.capture([&] { test_condition(an, loop); }));
}

void analyze_return(Analyzer& an, const ast::Statement& statement) {
  const Function& function = *an.body.function;
  const Type* type = function.return_type;
  an.body.returns = true;
  Expr* value = statement.expr ? evaluate(an, *statement.expr) : nullptr;
  if (type->is_error() || (value && failed(value))) return;
  if (type->is_void() == (value != nullptr)) {
    return an.env.error(statement.location, "`{}` must return {} value", function.name, value ? "no" : "a");
  }
  if (value && value->type != type) {
    if (converts(an.env, value->type, type))
      an.env.require(statement.location, "converting a returned value implicitly",
                     "pack420 EXT_shader_implicit_conversions");
    value = coerce(an, statement.location, value, type, "the returned value");
  }
  Jump* jump = an.emit.jump(JumpKind::return_from, statement.location);
  jump->value = value;
  an.emit.emit(jump);
}

void analyze_jump(Analyzer& an, const ast::Statement& statement) {
  if (statement.jump == JumpKind::return_from) return analyze_return(an, statement);
  if (statement.jump == JumpKind::discard && an.env.stage != Stage::fragment) {
    an.error(statement.location, "only a fragment shader can `discard`");
  } else if (statement.jump == JumpKind::continue_loop && an.body.loops == 0) {
    an.error(statement.location, "`continue` is not in a loop");
  } else if (statement.jump == JumpKind::break_loop && an.body.loops + an.body.switches == 0) {
    an.error(statement.location, "`break` is not in a loop or `switch`");
  }
  an.emit.emit_jump(statement.jump);
}

void analyze_expression(Analyzer& an, const ast::Expr& expr) {
  // A type alone is a declaration of nothing.
  if (names_type(an, expr)) {
    check_lone_type(an, expr.location, resolve_type(an, expr));
  } else {
    evaluate_for_effects(an, expr);
  }
}

}  // namespace

void analyze_statement(Analyzer& an, const ast::Statement& statement) {
  const Analyzer::Nesting nesting(an, statement.location);
  an.emit.location = statement.location;
  switch (statement.kind) {
    case Kind::expression:
      if (statement.expr) analyze_expression(an, *statement.expr);
      break;
    case Kind::declaration: analyze_declaration(an, *statement.declaration); break;
    case Kind::compound: analyze_in_scope(an, statement); break;
    case Kind::branch:
      ++an.body.branches;
      analyze_branch(an, statement);
      --an.body.branches;
      break;
    case Kind::selection: analyze_switch(an, statement); break;
    case Kind::label: an.error(statement.location, "a label must be directly within a `switch`"); break;
    case Kind::loop: analyze_loop(an, statement); break;
    case Kind::do_loop: analyze_do_loop(an, statement); break;
    case Kind::jump: analyze_jump(an, statement); break;
  }
}

void analyze_contents(Analyzer& an, const ast::Statement& statement) {
  if (statement.kind != Kind::compound) return analyze_statement(an, statement);
  for (const ast::Statement& child : statement.children) analyze_statement(an, child);
}

}  // namespace lp::glsl
