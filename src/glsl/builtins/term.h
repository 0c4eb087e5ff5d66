#pragma once

// Arithmetic that emits IR, in which the built-in functions are written.

#include <span>

#include "glsl/emitter.h"

namespace lp::glsl {

/// An expression, and the emitter that it belongs to. A term that is used twice must have gone through `let`.
struct Term {
  Emitter* emit = nullptr;
  Expr* expr = nullptr;

  const Type* type() const { return expr->type; }
  /// A column or component. The only component of a scalar is itself.
  Term operator[](unsigned position) const;
  /// A scalar constant of the same base.
  Term number(double value) const;
};

Term let(Term value);
/// An operation whose result has the shape of its widest operand, or is that of a comparison or reduction.
Term apply_to_all(Op op, std::span<const Term> operands);
Term apply(Op op, Term a);
Term apply(Op op, Term a, Term b);
Term convert(Term value, BaseType base);
/// An operation of shape `retype`.
Term retype(Op op, Term value, BaseType base);
inline Term bitcast(Term value, BaseType base) {
  return value.type()->base == base ? value : retype(Op::bitcast, value, base);
}
Term select(Term condition, Term if_true, Term if_false);
/// A vector of components or a matrix of columns.
Term gather(unsigned count, FunctionRef<Term(unsigned)> part);

inline Term operator-(Term a) { return apply(Op::negate, a); }
inline Term operator~(Term a) { return apply(Op::bit_not, a); }
inline Term is_zero(Term a) { return apply(Op::equal, a, a.number(0)); }
#define LP_GLSL_TERM_OPERATOR(symbol, op)                                                 \
  inline Term operator symbol(Term a, Term b) { return apply(Op::op, a, b); }             \
  inline Term operator symbol(Term a, double b) { return apply(Op::op, a, a.number(b)); } \
  inline Term operator symbol(double a, Term b) { return apply(Op::op, b.number(a), b); }
LP_GLSL_TERM_OPERATOR(+, add)
LP_GLSL_TERM_OPERATOR(-, subtract)
LP_GLSL_TERM_OPERATOR(*, multiply)
LP_GLSL_TERM_OPERATOR(/, divide)
LP_GLSL_TERM_OPERATOR(&, bit_and)
LP_GLSL_TERM_OPERATOR(|, bit_or)
LP_GLSL_TERM_OPERATOR(^, bit_xor)
LP_GLSL_TERM_OPERATOR(<<, shift_left)
LP_GLSL_TERM_OPERATOR(>>, shift_right)
LP_GLSL_TERM_OPERATOR(<, less)
LP_GLSL_TERM_OPERATOR(>=, greater_equal)
#undef LP_GLSL_TERM_OPERATOR

}  // namespace lp::glsl
