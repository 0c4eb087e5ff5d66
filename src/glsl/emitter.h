#pragma once

#include <vector>

#include "glsl/builder.h"
#include "util/function_ref.h"

namespace lp::glsl {

/// Appends statements to the open block of a shader, and makes the temporaries that keep expressions free of effects.
class Emitter : public Builder {
 public:
  explicit Emitter(Shader& shader) : Builder(shader.arena), shader_(shader) {}

  /// Returns the statements that `body` emits, and leaves them out of the open block.
  Block capture(FunctionRef<void()> body);
  /// Gives `function` the statements and locals that `body` makes.
  void define(Function& function, FunctionRef<void()> body);

  void emit(Statement* statement) { open_.append(statement); }
  void emit(Block block) { open_.append(block); }
  void emit_jump(JumpKind kind) { emit(jump(kind, location)); }
  void emit_if(Expr* condition, Block then_block, Block else_block = {});
  void emit_loop(Block body, Block step = {});
  /// Gives the result, which has the type `result`; or null if that is.
  Expr* emit_intrinsic(IntrinsicOp op, const Type* result, std::span<Expr* const, Intrinsic::operand_count> operands);
  /// `target` may be a swizzle.
  void store(Expr* target, Expr* value);
  /// The same place, with no Swizzle under an Index.
  Expr* without_indexed_swizzle(Expr* place);

  /// Adds to the open function, or else to the shader's globals.
  void add(Variable* variable);
  Expr* temporary(const Type* type);
  /// The present value, in a new temporary.
  Expr* copy(Expr* value);
  /// The value in a form that may be named many times without being computed again.
  Expr* share(Expr* value);

  /// A point in the open block. An expression is evaluated by the statement that holds it, so an operand must be saved
  /// if a later one turns out to change variables, as in `i + i++`.
  struct Mark {
    Statement* after;
    unsigned changes;
  };
  Mark mark() const { return {open_.last, changes_}; }
  /// Says that variables with names may have changed.
  void note_change() { ++changes_; }
  /// What `value` was at `mark`.
  Expr* value_at(Mark mark, Expr* value);
  /// The part of a variable that `place` selected at `mark`.
  Expr* place_at(Mark mark, Expr* place);

  Location location;  ///< For new statements.

 private:
  Shader& shader_;
  Block open_;
  bool in_function_ = false;
  std::vector<Variable*> locals_;
  unsigned changes_ = 0;
};

}  // namespace lp::glsl
