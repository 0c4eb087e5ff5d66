#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "gallium/jit/ir/ir.h"
#include "gallium/jit/value.h"

namespace lp::jit {

constexpr Type type_of(detail::Kind kind) {
  return kind == detail::Kind::boolean ? Type::boolean : kind < detail::Kind::f64 ? Type::word : Type::wide;
}

/// What a builder has been told so far, in the form that `lower` takes.
class Recording {
 public:
  Recording(Builder& builder, std::string_view name, Target target);

  Function& function() { return function_; }
  uint32_t variable_count() const { return variables_.size(); }

  /// Appends `instr`. An argument whose type the signature leaves open has the type `instr.type`.
  Value add(const Instr& instr, std::initializer_list<Value> arguments = {});

  /// Appends an instruction that starts a region.
  void open(const Instr& opener, std::initializer_list<Value> arguments = {});
  /// Ends the innermost region, which `opener` must have started. The instruction appended next closes it.
  void close(Op opener);
  bool is_in(Op opener) const { return function_[regions_.back().opener].op == opener; }
  bool is_in_loop() const { return regions_.back().loop != 0; }
  bool is_at_top() const { return regions_.size() == 1; }

  uint32_t declare(Type type, Value initial);
  Value read(uint32_t variable);
  void write(uint32_t variable, Value value);

 private:
  struct Region {
    Id opener = 0;
    Id loop = 0;  ///< The opener of the innermost loop.
  };
  struct Variable {
    Type type;
    Id scope;
    Value latest;  ///< What was last assigned, in the region that `assigned_in` opened.
    Id assigned_in;
  };

  Id constant(Type type, uint64_t bits);
  Id operand(Value value, Type type);
  /// An opener's `imm` is set when its region ends.
  bool is_open(Id opener) const { return function_[opener].imm == 0; }
  Variable& variable_in_scope(uint32_t variable);

  Builder& builder_;
  Function function_;
  std::vector<Id> scopes_{0};  ///< For each instruction, the opener of its region.
  std::vector<Region> regions_{Region{}};
  std::vector<Variable> variables_;
  std::array<Id, 256> recent_constants_{};  ///< By hash. Constants belong to no region.
  FloatMode float_mode_;                    ///< Folding then need not switch it each time.
};

/// An operation without effects: folded if all arguments are constants, and otherwise recorded by their builder.
Value compute(const Instr& instr, std::initializer_list<Value> arguments);

}  // namespace lp::jit
