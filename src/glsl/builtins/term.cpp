#include "glsl/builtins/term.h"

#include <algorithm>
#include <array>

namespace lp::glsl {

Term Term::operator[](unsigned position) const {
  return type()->is_scalar() ? *this : Term{emit, emit->element(expr, position)};
}

Term Term::number(double value) const { return {emit, emit->splat(basic_type(type()->base), value)}; }

Term let(Term value) { return {value.emit, value.emit->share(value.expr)}; }

Term apply_to_all(Op op, std::span<const Term> operands) {
  Emitter& emit = *operands[0].emit;
  const Type* type = std::ranges::max(operands, {}, [](const Term& term) { return term.type()->components; }).type();
  const OpShape shape = info(op).shape;
  Expr* exprs[3];
  for (size_t i = 0; i < operands.size(); ++i) {
    const bool must_be_wide = shape == OpShape::compare || (shape == OpShape::shift && i == 0);
    exprs[i] = must_be_wide ? emit.broadcast(operands[i].expr, type->rows) : operands[i].expr;
  }
  if (shape == OpShape::shift) {
    type = exprs[0]->type;
    if (exprs[1]->type->is_64bit()) exprs[1] = emit.convert(exprs[1], BaseType::uint32);
  }
  if (shape == OpShape::compare) type = bool_type(type->rows);
  if (shape == OpShape::reduce) type = type->element;
  return {&emit, emit.operation(op, type, std::span(exprs, operands.size()))};
}

Term apply(Op op, Term a) { return apply_to_all(op, std::span(&a, 1)); }

Term apply(Op op, Term a, Term b) {
  const Term operands[] = {a, b};
  return apply_to_all(op, std::span(operands));
}

Term convert(Term value, BaseType base) { return {value.emit, value.emit->convert(value.expr, base)}; }

Term retype(Op op, Term value, BaseType base) {
  return {value.emit, value.emit->operation(op, value.type()->with_base(base), {value.expr})};
}

Term select(Term condition, Term if_true, Term if_false) {
  Emitter& emit = *condition.emit;
  const unsigned rows = std::max({condition.type()->rows, if_true.type()->rows, if_false.type()->rows});
  Expr* a = emit.broadcast(if_true.expr, rows);
  return {&emit, emit.operation(Op::select, a->type, {condition.expr, a, emit.broadcast(if_false.expr, rows)})};
}

Term gather(unsigned count, FunctionRef<Term(unsigned)> part) {
  Term last;
  Expr* parts[4];
  for (unsigned i = 0; i < count; ++i) {
    last = part(i);
    parts[i] = last.expr;
  }
  const Type* each = last.type();
  const Type* type = each->is_scalar() ? basic_type(each->base, count) : basic_type(each->base, each->rows, count);
  return {last.emit, last.emit->construct(type, std::span(parts, count))};
}

}  // namespace lp::glsl
