#pragma once

#include <unordered_map>

#include "glsl/ir.h"

namespace lp::glsl {

/// Copies IR, names included, into another arena. References follow the maps, and keep their old targets where the
/// maps say nothing. The types of references are derived anew, so they follow a variable that has been resized.
class Cloner {
 public:
  explicit Cloner(Arena& arena) : arena_(arena) {}

  void map(const Variable* from, Variable* to) { variables_[from] = to; }
  void map(const Function* from, Function* to) { functions_[from] = to; }

  /// Maps the original to the copy.
  Variable* clone(const Variable& variable);
  /// Copies all but locals and body, and maps the original to the copy.
  Function* clone_signature(const Function& function);
  /// To be called once the globals and callees of `from` are mapped.
  void clone_body(const Function& from, Function& to);
  Block clone(const Block& block);
  Expr* clone(const Expr* expr);

 private:
  Statement* clone(const Statement& statement);
  std::span<Expr*> clone(std::span<Expr*> list);
  std::span<Variable*> clone(std::span<Variable*> list);
  std::span<const Scalar> clone(std::span<const Scalar> values);

  Arena& arena_;
  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Function*, Function*> functions_;
  std::unordered_map<const Scalar*, std::span<const Scalar>> tables_;
};

}  // namespace lp::glsl
