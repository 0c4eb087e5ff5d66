#pragma once

// GLSL 4.60, 6.1.2. ir.h tells what becomes of subroutines.

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// `subroutine void T();`
void declare_subroutine_type(Analyzer& an, Function& signature);
/// `subroutine(T) void f() {}`
void join_subroutine_types(Analyzer& an, const Specifiers& specifiers, Function& function);
/// `subroutine uniform T u;`
void declare_subroutine_uniforms(Analyzer& an, const ast::Declaration& declaration, const Specifiers& specifiers);

/// The subroutine uniform that `target` names, or an element of which it names; or null.
const Variable* find_subroutine_uniform(Analyzer& an, const ast::Expr& target);

}  // namespace lp::glsl
