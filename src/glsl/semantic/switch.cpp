// A `switch` becomes a row of `if`s. Where a `break` does more than end its case, a loop that runs once encloses them.

#include "glsl/semantic/switch.h"

#include <unordered_set>
#include <utility>
#include <vector>

#include "glsl/semantic/expressions.h"
#include "glsl/semantic/statements.h"

namespace lp::glsl {
namespace {

/// Labels, and the statements up to the next one.
struct Case {
  std::vector<Expr*> labels;
  bool is_default = false;
  Block body;
  bool falls_through = true;
};

/// Visits the jumps that a loop around `block` would catch, each with the block that holds it.
void for_each_jump(Block& block, JumpKind kind, FunctionRef<void(Block&, Jump&)> visit) {
  for (Statement& statement : block) {
    if (auto* branch = statement.as<If>()) {
      for_each_jump(branch->then_block, kind, visit);
      for_each_jump(branch->else_block, kind, visit);
    } else if (auto* jump = statement.as<Jump>(); jump && jump->jump == kind) {
      visit(block, *jump);
    }
  }
}

/// Drops `first_dropped` and what follows it.
void truncate(Block& block, const Statement& first_dropped) {
  Statement* last = nullptr;
  for (Statement* at = block.first; at != &first_dropped; at = at->next) last = at;
  (last ? last->next : block.first) = nullptr;
  block.last = last;
}

/// Finds out whether a case ends in a jump, and drops a final `break`.
void trim(Case& current) {
  constexpr EnumSet<JumpKind> leaving{JumpKind::break_loop, JumpKind::continue_loop, JumpKind::return_from};
  for (const Statement& statement : current.body) {
    const Jump* jump = statement.as<Jump>();
    if (!jump || !leaving.has(jump->jump)) continue;
    current.falls_through = false;
    if (jump->jump == JumpKind::break_loop) truncate(current.body, statement);
    return;
  }
}

class Switch {
 public:
  Switch(Analyzer& an, Expr* selector) : an_(an), emit_(an.emit), selector_(selector) {}

  void read(const ast::List<ast::Statement>& children) {
    bool after_label = false;
    for (const ast::Statement& child : children) {
      const bool is_label = child.kind == ast::Statement::Kind::label;
      if (!is_label && cases_.empty()) an_.error(child.location, "a `switch` must start with a label");
      if ((is_label && !after_label) || cases_.empty()) cases_.emplace_back();
      if (is_label) {
        read_label(child);
      } else {
        cases_.back().body.append(emit_.capture([&] { analyze_statement(an_, child); }));
      }
      after_label = is_label;
    }
    if (after_label) an_.error(children.last->location, "the last label of a `switch` needs a statement");
  }

  void emit() {
    bool breaks = false;
    for (Case& current : cases_) {
      trim(current);
      for_each_jump(current.body, JumpKind::break_loop, [&](Block&, Jump&) { breaks = true; });
    }
    if (!breaks) return emit_cases();

    Block body = emit_.capture([&] { emit_cases(); });
    Expr* continued = nullptr;
    for_each_jump(body, JumpKind::continue_loop, [&](Block& block, Jump& jump) {
      if (!continued) continued = emit_.copy(emit_.splat(bool_type(), 0));
      truncate(block, jump);
      jump.next = nullptr;
      block.append(emit_.assign(continued, emit_.splat(bool_type(), 1), jump.location));
      block.append(emit_.jump(JumpKind::break_loop, jump.location));
    });
    body.append(emit_.jump(JumpKind::break_loop, emit_.location));
    emit_.emit_loop(body);
    if (continued) emit_.emit_if(continued, emit_.capture([&] { emit_.emit_jump(JumpKind::continue_loop); }));
  }

 private:
  void read_label(const ast::Statement& label) {
    if (!label.expr) {
      if (std::exchange(has_default_, true)) an_.error(label.location, "this `switch` already has a `default`");
      cases_.back().is_default = true;
      return;
    }
    Expr* value = evaluate(an_, *label.expr);
    if (failed(value) || failed(selector_)) return;
    // Equality does not depend on which of the two is converted.
    if (value->type != selector_->type && is_word(value->type) && an_.env.has("int_to_uint"))
      value = emit_.convert(value, selector_->type->base);
    if (!value->as<Constant>()) {
      an_.error(label.location, "a label must be a constant expression");
    } else if (value->type != selector_->type) {
      an_.error(label.location, "the label must be `{}`, not `{}`", selector_->type->name, value->type->name);
    } else if (!values_.insert(value->to<Constant>().values[0].u).second) {
      an_.error(label.location, "this `switch` already has this label");
    } else {
      cases_.back().labels.push_back(value);
    }
  }

  /// `so_far`, which may be null, or `more`.
  Expr* either(Expr* so_far, Expr* more) {
    return so_far ? emit_.copy(emit_.operation(Op::bit_or, bool_type(), {so_far, more})) : more;
  }

  Expr* matches(const Case& current, Expr* so_far) {
    for (Expr* label : current.labels)
      so_far = either(so_far, emit_.operation(Op::equal, bool_type(), {selector_, label}));
    return so_far;
  }

  Expr* matches_no_label() {
    Expr* any = nullptr;
    for (const Case& other : cases_) any = matches(other, any);
    return any ? emit_.logical_not(any) : emit_.splat(bool_type(), 1);
  }

  void emit_cases() {
    Expr* entered = nullptr;
    for (const Case& current : cases_) {
      entered = matches(current, entered);
      if (current.is_default) entered = either(entered, matches_no_label());
      if (!current.body.empty()) emit_.emit_if(entered, current.body);
      if (!current.falls_through) entered = nullptr;
    }
  }

  Analyzer& an_;
  Emitter& emit_;
  Expr* selector_;
  std::vector<Case> cases_;
  std::unordered_set<uint32_t> values_;
  bool has_default_ = false;
};

}  // namespace

void analyze_switch(Analyzer& an, const ast::Statement& statement) {
  Expr* selector = evaluate(an, *statement.expr);
  if (!failed(selector) && !is_word(selector->type)) {
    selector = an.error(statement.expr->location, "a `switch` takes an integer, not `{}`", selector->type->name);
  }
  Switch cases(an, failed(selector) || selector->as<Constant>() ? selector : an.emit.copy(selector));
  an.scopes.open();
  ++an.body.switches;
  cases.read(statement.children);
  --an.body.switches;
  an.scopes.close();
  an.emit.location = statement.location;
  if (!an.env.failed()) cases.emit();
}

}  // namespace lp::glsl
