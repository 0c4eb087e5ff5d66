#include "glsl/semantic/operators.h"

#include "glsl/semantic/conversions.h"

namespace lp::glsl {
namespace {

using ast::Operator;

bool require_integer_operator(Analyzer& an, const ast::Expr& node) {
  return an.env.language.at_least(130, 300) ||
         an.env.require(node.location, fmt::format("`{}`", node.text), "integers");
}

// The functions from here to `binary` give null for operands that do not fit.

Expr* componentwise(Emitter& emit, Op op, Expr* a, Expr* b) {
  const Type* type = a->type->is_scalar() ? b->type : a->type;
  if (a->type->base != b->type->base || (b->type != type && !b->type->is_scalar())) return nullptr;
  return type->is_numeric() && info(op).takes(type->base) ? emit.operation(op, type, {a, b}) : nullptr;
}

Expr* multiply(Emitter& emit, Expr* a, Expr* b) {
  const Type* left = a->type;
  const Type* right = b->type;
  if ((!left->is_matrix() && !right->is_matrix()) || left->is_scalar() || right->is_scalar()) {
    return componentwise(emit, Op::multiply, a, b);
  }
  if (left->base != right->base || (left->is_vector() ? left->rows : left->columns) != right->rows) return nullptr;
  const Type* type =
      left->is_vector() ? basic_type(left->base, right->columns) : basic_type(left->base, left->rows, right->columns);
  return emit.operation(Op::matrix_multiply, type, {a, b});
}

Expr* shift(Emitter& emit, Op op, Expr* a, Expr* b) {
  const bool fits =
      a->type->is_integer() && b->type->is_integer() && (b->type->is_scalar() || b->type->rows == a->type->rows);
  return fits ? emit.operation(op, a->type, {a, b->type->is_64bit() ? emit.convert(b, BaseType::uint32) : b}) : nullptr;
}

Expr* order(Emitter& emit, Op op, Expr* a, Expr* b) {
  return a->type == b->type && a->type->is_scalar() && a->type->is_numeric() ? emit.operation(op, bool_type(), {a, b})
                                                                             : nullptr;
}

Expr* logical(Emitter& emit, Op op, Expr* a, Expr* b) {
  return a->type == bool_type() && b->type == bool_type() ? emit.operation(op, bool_type(), {a, b}) : nullptr;
}

Expr* equality(Analyzer& an, const ast::Expr& node, Expr* a, Expr* b) {
  if (a->type != b->type || a->type->is_void()) return nullptr;
  if (!check_copyable(an, node.location, a->type)) return an.mistake();
  const bool equal = node.op == Operator::equal;
  if (a->type->is_scalar()) return an.emit.operation(equal ? Op::equal : Op::not_equal, bool_type(), {a, b});
  Expr* same = an.emit.operation(Op::all_equal, bool_type(), {a, b});
  return equal ? same : an.emit.logical_not(same);
}

Expr* binary(Analyzer& an, const ast::Expr& node, Expr* a, Expr* b) {
  Emitter& emit = an.emit;
  switch (node.op) {
    case Operator::add: return componentwise(emit, Op::add, a, b);
    case Operator::subtract: return componentwise(emit, Op::subtract, a, b);
    case Operator::multiply: return multiply(emit, a, b);
    case Operator::divide: return componentwise(emit, Op::divide, a, b);
    case Operator::remainder: return componentwise(emit, Op::remainder, a, b);
    case Operator::bit_and: return componentwise(emit, Op::bit_and, a, b);
    case Operator::bit_or: return componentwise(emit, Op::bit_or, a, b);
    case Operator::bit_xor: return componentwise(emit, Op::bit_xor, a, b);
    case Operator::shift_left: return shift(emit, Op::shift_left, a, b);
    case Operator::shift_right: return shift(emit, Op::shift_right, a, b);
    case Operator::less: return order(emit, Op::less, a, b);
    case Operator::greater: return order(emit, Op::less, b, a);
    case Operator::less_equal: return order(emit, Op::greater_equal, b, a);
    case Operator::greater_equal: return order(emit, Op::greater_equal, a, b);
    case Operator::logical_and: return logical(emit, Op::bit_and, a, b);
    case Operator::logical_or: return logical(emit, Op::bit_or, a, b);
    case Operator::logical_xor: return logical(emit, Op::bit_xor, a, b);
    default: return equality(an, node, a, b);
  }
}

}  // namespace

Expr* apply_unary(Analyzer& an, const ast::Expr& node, Expr* a) {
  if (failed(a) || (node.op == Operator::bit_not && !require_integer_operator(an, node))) return an.mistake();
  const Type* type = a->type;
  const bool fits = node.op == Operator::logical_not ? type == bool_type()
                    : node.op == Operator::bit_not   ? type->is_integer()
                                                     : type->is_numeric();
  if (!fits) return an.error(node.location, "`{}` cannot be applied to `{}`", node.text, type->name);
  if (node.op == Operator::add) return a;
  return an.emit.operation(node.op == Operator::subtract ? Op::negate : Op::bit_not, type, {a});
}

Expr* apply_binary(Analyzer& an, const ast::Expr& node, Expr* a, Expr* b) {
  constexpr EnumSet<Operator> on_integers{Operator::remainder, Operator::bit_and,    Operator::bit_or,
                                          Operator::bit_xor,   Operator::shift_left, Operator::shift_right};
  if (failed(a) || failed(b) || (on_integers.has(node.op) && !require_integer_operator(an, node))) return an.mistake();
  const Type* left = a->type;
  const Type* right = b->type;
  if (node.op != Operator::shift_left && node.op != Operator::shift_right) unify_bases(an, node.location, a, b);
  if (Expr* result = binary(an, node, a, b)) return result;
  return an.error(node.location, "`{}` cannot be applied to `{}` and `{}`", node.text, left->name, right->name);
}

bool check_copyable(Analyzer& an, Location location, const Type* type) {
  if (type->has_opaque || type->without_arrays()->is_block()) {
    an.error(location, "a `{}` cannot be assigned, compared or chosen", type->name);
    return false;
  }
  if (type->is_unsized()) {
    an.error(location, "an array without a size can only be indexed");
    return false;
  }
  return !type->is_array() || an.env.require(location, "using a whole array like this", "120 es300");
}

}  // namespace lp::glsl
