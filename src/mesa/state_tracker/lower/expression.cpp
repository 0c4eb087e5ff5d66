#include "mesa/state_tracker/lower/expression.h"

#include "mesa/state_tracker/lower/instructions.h"
#include "mesa/state_tracker/lower/wide.h"

namespace lp::gl::lower {

using glsl::BaseType;
using glsl::Expr;
using glsl::ExprKind;
using glsl::Type;
using tgsi::Op;
using tgsi::Src;

namespace {

Src convert(tgsi::Builder& b, const Src& a, BaseType from, BaseType to) {
  if (from == to) return a;
  if (to == BaseType::boolean) return b.op(instruction_for(glsl::Op::not_equal, from), a, b.imm_int(0));
  if (from == BaseType::boolean) return b.op(Op::ucmp, a, to == BaseType::float32 ? b.imm(1) : b.imm_int(1), b.imm(0));
  if (from == BaseType::float32) return b.op(to == BaseType::int32 ? Op::f2i : Op::f2u, a);
  if (to == BaseType::float32) return b.op(from == BaseType::int32 ? Op::i2f : Op::u2f, a);
  return a;
}

Src reduce(tgsi::Builder& b, Op op, const Src& a, unsigned rows) {
  Src result = a.x();
  for (unsigned i = 1; i < rows; ++i) result = b.op(op, result, a.splat(i)).x();
  return result;
}

Src dot(tgsi::Builder& b, const Src& left, const Src& right, unsigned rows) {
  constexpr std::array ops{Op::mul, Op::dp2, Op::dp3, Op::dp4};
  return b.op(ops[rows - 1], left, right).x();
}

/// An operation on one slot of each operand.
Src apply(tgsi::Builder& b, const glsl::Operation& expr, const std::array<Src, 3>& operands) {
  const auto& [x, y, z] = operands;
  const Type* type = expr.operands[0]->type;
  const bool real = type->is_floating();
  const Op op = instruction_for(expr.op, type->base);
  switch (expr.op) {
    case glsl::Op::convert: return convert(b, x, type->base, expr.type->base);
    case glsl::Op::bitcast: return b.plain(x);
    case glsl::Op::negate: return real ? -x : b.op(op, x);
    case glsl::Op::abs: return real ? x.abs() : b.op(op, x);
    case glsl::Op::subtract: return b.op(op, x, real ? -y : b.op(Op::ineg, y));
    case glsl::Op::mix: return b.lrp(z, y, x);
    case glsl::Op::any: return reduce(b, Op::bit_or, x, type->rows);
    case glsl::Op::all: return reduce(b, Op::bit_and, x, type->rows);
    case glsl::Op::dot: return dot(b, x, y, type->rows);
    case glsl::Op::select: {
      const Src if_true = b.plain(y);
      return b.op(Op::ucmp, x, if_true, b.plain(z));
    }
    default: return b.op(op, x, y, z);
  }
}

const glsl::Operation* as_product(const Expr* expr) {
  const auto* operation = expr->as<glsl::Operation>();
  return operation && operation->op == glsl::Op::multiply && !operation->precise ? operation : nullptr;
}

/// Fusing goes by the shape of the expression alone, so that equal expressions give equal results in all shaders.
bool is_multiply_add(const glsl::Operation& expr) {
  return (expr.op == glsl::Op::add || expr.op == glsl::Op::subtract) && expr.type->is_floating() && !expr.precise &&
         (as_product(expr.operands[0]) || as_product(expr.operands[1]));
}

}  // namespace

const glsl::Index* Expressions::as_component(const Expr& expr) {
  const auto* index = expr.as<glsl::Index>();
  return index && index->base()->type->is_vector() ? index : nullptr;
}

const Place& Expressions::place(const glsl::Variable* variable) {
  const auto found = variables_.find(variable);
  if (found != variables_.end()) return found->second;
  return variables_.emplace(variable, places_.temporary(variable->type)).first->second;
}

Place Expressions::place(const Expr& expr) {
  if (const auto* constant = expr.as<glsl::Constant>()) return Place::of(*constant);
  if (const auto* reference = expr.as<glsl::VariableRef>()) return place(reference->variable);
  if (const auto* member = expr.as<glsl::Member>()) return Places::member(place(*member->base()), member->field);
  if (const auto* index = expr.as<glsl::Index>(); index && !as_component(expr)) {
    Place base = place(*index->base());
    const auto* fixed = index->index()->as<glsl::Constant>();
    return fixed ? Places::element(std::move(base), fixed->values[0].u)
                 : places_.element(std::move(base), vector(*index->index()));
  }
  Place computed = places_.temporary(expr.type);
  places_.store(computed, value(expr));
  return computed;
}

Slots Expressions::value(const Expr& expr) {
  places_.check_size();
  switch (expr.kind) {
    case ExprKind::construct: return construct(expr.to<glsl::Construct>());
    case ExprKind::operation: return operation(expr.to<glsl::Operation>());
    case ExprKind::texture: return {texture(expr.to<glsl::Texture>())};
    case ExprKind::swizzle: return swizzle(expr.to<glsl::Swizzle>());
    default:
      if (const glsl::Index* index = as_component(expr)) return {component(*index, value(*index->base()))};
      return places_.load(place(expr));
  }
}

Slots Expressions::swizzle(const glsl::Swizzle& expr) {
  const auto& [x, y, z, w] = expr.components;
  if (!expr.type->is_64bit()) return {vector(*expr.base()).swizzled(x, y, z, w)};
  const Scalars all = take_apart(value(*expr.base()), expr.base()->type);
  Scalars picked;
  for (const uint8_t component : std::span(expr.components, expr.type->rows)) picked.push_back(all[component]);
  return put_together(b_, picked, expr.type);
}

Src Expressions::vector(const Expr& expr) {
  const Src source = value(expr)[0];
  return expr.type->rows == 1 ? source.x() : source;
}

void Expressions::assign(const Expr& target, const Expr& source, tgsi::ComponentMask mask) {
  if (const glsl::Index* index = as_component(target)) return assign_component(*index, source);
  const Place destination = place(target);
  if (target.type->columns == 1) return places_.store(destination, value(source), mask);
  // A constructor's operands may be other parts of the target, so it is built apart first.
  places_.store(destination, source.kind == ExprKind::construct ? places_.load(place(source)) : value(source));
}

Slots Expressions::construct(const glsl::Construct& expr) {
  Slots slots;
  if (expr.type->columns != 1) {
    for (const Expr* part : expr.operands) {
      const Slots part_slots = value(*part);
      slots.insert(slots.end(), part_slots.begin(), part_slots.end());
    }
    return slots;
  }
  if (expr.type->is_64bit()) {
    Scalars scalars;
    for (const Expr* part : expr.operands) {
      for (const Src& scalar : take_apart(value(*part), part->type)) scalars.push_back(scalar);
    }
    return put_together(b_, scalars, expr.type);
  }
  const tgsi::Dst result = b_.temp();
  unsigned filled = 0;
  for (const Expr* part : expr.operands) {
    const Src moved = shifted(vector(*part), 0, filled);
    b_.mov(result.masked(mask_of(part->type->rows) << filled), moved);
    filled += part->type->rows;
  }
  return {result.src()};
}

Src Expressions::names_component(const Expr& index) {
  const Src chosen = vector(index);
  return b_.op(Op::useq, chosen, b_.immediate({0, 1, 2, 3}));
}

Src Expressions::component(const glsl::Index& expr, const Slots& base) {
  const Src chosen = names_component(*expr.index());
  Src result;
  for (unsigned i = 0; const Src& scalar : take_apart(base, expr.base()->type)) {
    result = result ? b_.op(Op::ucmp, chosen.splat(i), b_.plain(scalar), result) : b_.plain(scalar);
    ++i;
  }
  return result;
}

void Expressions::assign_component(const glsl::Index& expr, const Expr& source) {
  Place whole = place(*expr.base());
  if (whole.is_in_memory()) {  // Other invocations may be writing the other components.
    const Place part = places_.element(std::move(whole), vector(*expr.index()));
    return places_.store(part, value(source));
  }
  const Src chosen = names_component(*expr.index());
  const Src scalar = b_.plain(take_apart(value(source), source.type)[0]);
  Scalars scalars = take_apart(places_.load(whole), whole.type);
  for (unsigned i = 0; i < scalars.size(); ++i) scalars[i] = b_.op(Op::ucmp, chosen.splat(i), scalar, scalars[i]);
  places_.store(whole, put_together(b_, scalars, whole.type));
}

Src Expressions::interpolate(const glsl::Operation& expr) {
  const glsl::Index* index = as_component(*expr.operands[0]);
  const Place input = place(index ? *index->base() : *expr.operands[0]);
  const Src point = expr.operands.size() > 1 ? vector(*expr.operands[1]) : Src{};
  const Src result = places_.interpolate(input, instruction_for(expr.op, BaseType::float32), point);
  return index ? component(*index, {result}) : result;
}

Src Expressions::array_length(const Expr& array) {
  const Place open = place(array);
  const Src size = places_.access(Op::resq, open);
  const Src room = b_.op(Op::iadd, size, b_.imm_int(0U - open.offset.fixed));
  const Src bytes = b_.op(Op::imax, room, b_.imm_int(0));
  return b_.op(Op::udiv, bytes, b_.imm_int(open.layout->stride));
}

Slots Expressions::spread(const Expr& expr, const Type* type) {
  return expr.type->is_matrix() ? value(expr) : Slots(type->slots, vector(expr));
}

Slots Expressions::operation(const glsl::Operation& expr) {
  if (expr.op == glsl::Op::all_equal) return {all_equal(*expr.operands[0], *expr.operands[1])};
  if (expr.op == glsl::Op::array_length) return {array_length(*expr.operands[0])};
  if (glsl::info(expr.op).shape == glsl::OpShape::interpolate) return {interpolate(expr)};
  std::array<Slots, 3> operands;
  if (is_wide(expr)) {
    for (size_t i = 0; i < expr.operands.size(); ++i) operands[i] = value(*expr.operands[i]);
    return apply_wide(b_, expr, std::span(operands).first(expr.operands.size()));
  }
  if (expr.op == glsl::Op::matrix_multiply) return matrix_product(*expr.operands[0], *expr.operands[1]);
  if (is_multiply_add(expr)) return fused(expr);

  for (size_t i = 0; i < operands.size(); ++i) {
    operands[i] = i < expr.operands.size() ? spread(*expr.operands[i], expr.type) : Slots(expr.type->slots);
  }
  Slots result;
  for (uint32_t slot = 0; slot < expr.type->slots; ++slot) {
    result.push_back(apply(b_, expr, {operands[0][slot], operands[1][slot], operands[2][slot]}));
  }
  return result;
}

Slots Expressions::fused(const glsl::Operation& expr) {
  // Of two products the right one is fused, as it would be with any other left side of a longer sum.
  const bool product_is_right = as_product(expr.operands[1]) != nullptr;
  const bool subtracts = expr.op == glsl::Op::subtract;
  const Expr& product = *expr.operands[product_is_right ? 1 : 0];
  Slots sums = spread(*expr.operands[product_is_right ? 0 : 1], expr.type);
  const Slots left = spread(*product.operands[0], expr.type);
  const Slots right = spread(*product.operands[1], expr.type);
  for (size_t i = 0; i < sums.size(); ++i) {
    sums[i] = b_.mad(subtracts && product_is_right ? -left[i] : left[i], right[i],
                     subtracts && !product_is_right ? -sums[i] : sums[i]);
  }
  return sums;
}

Slots Expressions::matrix_product(const Expr& left, const Expr& right) {
  const Slots left_columns = value(left);
  Slots columns = value(right);
  if (left.type->is_matrix()) {
    for (Src& column : columns) column = b_.transform(left_columns, column);
    return columns;
  }
  const tgsi::Dst result = b_.temp();
  for (unsigned i = 0; i < columns.size(); ++i) {
    b_.mov(result.masked(1 << i), dot(b_, left_columns[0], columns[i], left.type->rows));
  }
  return {result.src()};
}

Src Expressions::all_equal(const Expr& left, const Expr& right) {
  const Slots left_slots = value(left);
  const Slots right_slots = value(right);
  Src result;
  for (size_t slot = 0; const SlotShape& shape : slot_shapes(left.type)) {
    const Op equal = instruction_for(glsl::Op::equal, shape.type->base);
    const Src& x = left_slots[slot];
    const Src& y = right_slots[slot++];
    Src all = b_.op(equal, x, y);
    if (!shape.type->is_64bit()) {
      all = reduce(b_, Op::bit_and, all, shape.words);
    } else if (shape.words == 4) {
      all = b_.op(Op::bit_and, all, b_.op(equal, shifted(x, 2, 0), shifted(y, 2, 0)));
    }
    result = result ? b_.op(Op::bit_and, result, all).x() : all.x();
    places_.check_size();
  }
  return result;
}

}  // namespace lp::gl::lower
