#include "mesa/state_tracker/lower/expression.h"

namespace lp::gl::lower {

using glsl::BaseType;
using glsl::Expr;
using glsl::ExprKind;
using glsl::Type;
using tgsi::Op;
using tgsi::Src;

namespace {

/// The instruction that an operation is, if it is just one. Booleans count as unsigned.
Op instruction_for(glsl::Op op, BaseType base) {
  const auto by_type = [&](Op real, Op sint, Op uint) {
    return base == BaseType::float32 ? real : base == BaseType::int32 ? sint : uint;
  };
  switch (op) {
    case glsl::Op::pack_half: return Op::f2h;
    case glsl::Op::unpack_half: return Op::h2f;
    case glsl::Op::negate: return Op::ineg;
    case glsl::Op::abs: return Op::iabs;
    case glsl::Op::sign: return by_type(Op::ssg, Op::issg, Op::issg);
    case glsl::Op::subtract:
    case glsl::Op::add: return by_type(Op::add, Op::iadd, Op::iadd);
    case glsl::Op::multiply: return by_type(Op::mul, Op::imul, Op::imul);
    case glsl::Op::divide: return by_type(Op::div, Op::idiv, Op::udiv);
    case glsl::Op::remainder: return by_type(Op::imod, Op::imod, Op::umod);
    case glsl::Op::min: return by_type(Op::min, Op::imin, Op::umin);
    case glsl::Op::max: return by_type(Op::max, Op::imax, Op::umax);
    case glsl::Op::floor: return Op::flr;
    case glsl::Op::ceil: return Op::ceil;
    case glsl::Op::trunc: return Op::trunc;
    case glsl::Op::round_even: return Op::round;
    case glsl::Op::fract: return Op::frc;
    case glsl::Op::sqrt: return Op::sqrt;
    case glsl::Op::inverse_sqrt: return Op::rsq;
    case glsl::Op::exp2: return Op::ex2;
    case glsl::Op::log2: return Op::lg2;
    case glsl::Op::pow: return Op::pow;
    case glsl::Op::sin: return Op::sin;
    case glsl::Op::cos: return Op::cos;
    case glsl::Op::atan2: return Op::atan2;
    case glsl::Op::ddx: return Op::ddx;
    case glsl::Op::ddy: return Op::ddy;
    case glsl::Op::bit_not: return Op::bit_not;
    case glsl::Op::bit_and: return Op::bit_and;
    case glsl::Op::bit_or: return Op::bit_or;
    case glsl::Op::bit_xor: return Op::bit_xor;
    case glsl::Op::shift_left: return Op::shl;
    case glsl::Op::shift_right: return by_type(Op::ishr, Op::ishr, Op::ushr);
    case glsl::Op::less: return by_type(Op::fslt, Op::islt, Op::uslt);
    case glsl::Op::greater_equal: return by_type(Op::fsge, Op::isge, Op::usge);
    case glsl::Op::equal: return by_type(Op::fseq, Op::useq, Op::useq);
    case glsl::Op::not_equal: return by_type(Op::fsne, Op::usne, Op::usne);
    case glsl::Op::cross: return Op::xpd;
    default: return Op::count;
  }
}

/// For an instruction that takes bits, and so no modifiers.
Src plain(tgsi::Builder& b, const Src& source) {
  return source.absolute || source.negate ? b.op(Op::mov, source) : source;
}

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
    case glsl::Op::bitcast: return plain(b, x);
    case glsl::Op::negate: return real ? -x : b.op(op, x);
    case glsl::Op::abs: return real ? x.abs() : b.op(op, x);
    case glsl::Op::subtract: return b.op(op, x, real ? -y : b.op(Op::ineg, y));
    case glsl::Op::mix: return b.lrp(z, y, x);
    case glsl::Op::any: return reduce(b, Op::bit_or, x, type->rows);
    case glsl::Op::all: return reduce(b, Op::bit_and, x, type->rows);
    case glsl::Op::dot: return dot(b, x, y, type->rows);
    case glsl::Op::select: {
      const Src if_true = plain(b, y);
      return b.op(Op::ucmp, x, if_true, plain(b, z));
    }
    default: return b.op(op, x, y, z);
  }
}

const glsl::Operation* as_product(const Expr* expr) {
  const auto* operation = expr->as<glsl::Operation>();
  return operation && operation->op == glsl::Op::multiply ? operation : nullptr;
}

/// Fusing goes by the shape of the expression alone, so that equal expressions give equal results in all shaders.
bool is_multiply_add(const glsl::Operation& expr) {
  return (expr.op == glsl::Op::add || expr.op == glsl::Op::subtract) && expr.type->is_floating() &&
         (as_product(expr.operands[0]) || as_product(expr.operands[1]));
}

const glsl::Index* as_component(const Expr& expr) {
  const auto* index = expr.as<glsl::Index>();
  return index && index->base()->type->is_vector() ? index : nullptr;
}

}  // namespace

const Place& Expressions::place(const glsl::Variable* variable) {
  const auto found = variables_.find(variable);
  if (found != variables_.end()) return found->second;
  return variables_.emplace(variable, places_.temporary(variable->type)).first->second;
}

Place Expressions::place(const Expr& expr) {
  if (const auto* constant = expr.as<glsl::Constant>()) return Place::of(*constant);
  if (const auto* reference = expr.as<glsl::VariableRef>()) return place(reference->variable);
  if (const auto* member = expr.as<glsl::Member>()) return places_.member(place(*member->base()), member->field);
  if (const auto* index = expr.as<glsl::Index>(); index && !as_component(expr)) {
    Place base = place(*index->base());
    const auto* fixed = index->index()->as<glsl::Constant>();
    return fixed ? places_.element(std::move(base), fixed->values[0].u)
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
    case ExprKind::swizzle: {
      const auto& swizzle = expr.to<glsl::Swizzle>();
      const auto& [x, y, z, w] = swizzle.components;
      return {vector(*swizzle.base()).swizzled(x, y, z, w)};
    }
    default: return as_component(expr) ? Slots{component(expr.to<glsl::Index>())} : places_.load(place(expr));
  }
}

Src Expressions::vector(const Expr& expr) {
  const Src source = value(expr)[0];
  return expr.type->rows == 1 ? source.x() : source;
}

void Expressions::assign(const Expr& target, const Expr& source, tgsi::ComponentMask mask) {
  if (const glsl::Index* index = as_component(target)) {
    const Place whole = place(*index->base());
    const Src chosen = names_component(*index->index());
    const Src scalar = plain(b_, vector(source));
    return places_.store(whole, Slots{b_.op(Op::ucmp, chosen, scalar, places_.load(whole)[0])});
  }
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
  const tgsi::Dst result = b_.temp();
  unsigned filled = 0;
  for (const Expr* part : expr.operands) {
    const Src moved = vector(*part).swizzled((0 - filled) % 4, (1 - filled) % 4, (2 - filled) % 4, (3 - filled) % 4);
    b_.mov(result.masked(mask_of(part->type->rows) << filled), moved);
    filled += part->type->rows;
  }
  return {result.src()};
}

Src Expressions::names_component(const Expr& index) {
  const Src chosen = vector(index);
  return b_.op(Op::useq, chosen, b_.immediate({0, 1, 2, 3}));
}

Src Expressions::component(const glsl::Index& expr) {
  const Src base = plain(b_, vector(*expr.base()));
  const Src chosen = names_component(*expr.index());
  Src result = base.x();
  for (unsigned i = 1; i < expr.base()->type->rows; ++i) {
    result = b_.op(Op::ucmp, chosen.splat(i), base.splat(i), result).x();
  }
  return result;
}

Slots Expressions::spread(const Expr& expr, const Type* type) {
  return expr.type->is_matrix() ? value(expr) : Slots(type->slots, vector(expr));
}

Slots Expressions::operation(const glsl::Operation& expr) {
  if (expr.op == glsl::Op::matrix_multiply) return matrix_product(*expr.operands[0], *expr.operands[1]);
  if (expr.op == glsl::Op::all_equal) return {all_equal(*expr.operands[0], *expr.operands[1])};
  if (is_multiply_add(expr)) return fused(expr);

  std::array<Slots, 3> operands;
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
  for (size_t slot = 0; const Type* type : slot_types(left.type)) {
    const Src equal = b_.op(instruction_for(glsl::Op::equal, type->base), left_slots[slot], right_slots[slot]);
    const Src all = reduce(b_, Op::bit_and, equal, type->rows);
    result = slot++ == 0 ? all : b_.op(Op::bit_and, result, all).x();
    places_.check_size();
  }
  return result;
}

}  // namespace lp::gl::lower
