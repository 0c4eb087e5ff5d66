#pragma once

#include <initializer_list>

#include "glsl/ir.h"

namespace lp::glsl {

/// Makes nodes from operands of the right types, and folds those whose operands are constant.
class Builder {
 public:
  explicit Builder(Arena& arena) : arena_(arena) {}

  /// `values` must live in the arena.
  Constant* constant(const Type* type, std::span<const Scalar> values);
  /// `value` in every component of a scalar, vector or matrix.
  Constant* splat(const Type* type, double value);
  Expr* ref(Variable* variable);
  Expr* index(Expr* base, Expr* index);
  /// Indexes by a constant.
  Expr* element(Expr* base, unsigned position);
  Expr* member(Expr* base, unsigned field);
  Expr* swizzle(Expr* base, std::span<const uint8_t> components);
  /// `count` neighbouring components of a vector.
  Expr* slice(Expr* base, unsigned first, unsigned count);
  /// A scalar in each of `rows` components. Anything else stays as it is.
  Expr* broadcast(Expr* value, unsigned rows);
  Expr* construct(const Type* type, std::span<Expr* const> parts);
  Expr* operation(Op op, const Type* type, std::span<Expr* const> operands);
  Expr* operation(Op op, const Type* type, std::initializer_list<Expr*> operands) {
    return operation(op, type, std::span(operands.begin(), operands.size()));
  }
  Expr* convert(Expr* value, BaseType base);
  Expr* logical_not(Expr* value);
  Expr* texture(TextureOp op, const Type* type, std::span<Expr* const, Texture::operand_count> operands);

  /// Stores the whole value.
  Assign* assign(Expr* target, Expr* value, Location location = {});
  Jump* jump(JumpKind kind, Location location = {});

  template <typename T>
  T* statement(Location location) {
    T* node = arena_.make<T>();
    node->kind = T::node_kind;
    node->location = location;
    return node;
  }

 private:
  template <typename T>
  T* make(const Type* type, std::span<Expr* const> operands = {});

  Arena& arena_;
};

}  // namespace lp::glsl
