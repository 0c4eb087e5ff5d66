#include "glsl/semantic/declarations.h"

#include "glsl/semantic/blocks.h"
#include "glsl/semantic/conversions.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/functions.h"
#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/precision.h"
#include "glsl/semantic/redeclarations.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

/// Checks the qualifiers of a declaration of variables, and gives their mode.
Mode read_mode(Analyzer& an, const ast::Declaration& declaration, const Specifiers& specifiers) {
  const Keywords plain = precision_keywords | Keywords{Keyword::constant};
  if (!an.scopes.is_global()) {
    allow_only(an, specifiers, "a local variable", plain);
    return Mode::local;
  }
  if (!specifiers.storage || specifiers.storage == Keyword::inout) {
    allow_only(an, specifiers, "a global variable", plain);
    return Mode::global;
  }
  if (specifiers.storage == Keyword::uniform) {
    // ARB_uniform_buffer_object lets any uniform have the layout of a block member, without effect.
    allow_only(an, specifiers, "a uniform outside a block", precision_keywords | Keywords{Keyword::uniform},
               order_layouts);
    return Mode::uniform;
  }
  return read_interface_mode(an, declaration.location, specifiers);
}

/// The value that a variable starts with. It gives a size to an array that has none.
Expr* evaluate_initializer(Analyzer& an, Variable& variable, const ast::Expr& initializer) {
  const Location location = variable.location;
  Expr* value = variable.is_const ? evaluate_as_constant(an, initializer) : evaluate(an, initializer);
  if (variable.mode == Mode::shader_in || variable.mode == Mode::shader_out || variable.type->has_opaque) {
    return an.error(location, "`{}` cannot have an initializer", variable.name);
  }
  if (variable.mode == Mode::uniform) an.env.require(location, "an initializer of a uniform", "120");
  if (variable.type->is_array()) an.env.require(location, "an initializer of an array", "120 es300");
  if (value->type->is_unsized()) value = an.error(initializer.location, "an array without a size can only be indexed");
  if (variable.type->is_unsized() && value->type->is_array() && value->type->element == variable.type->element) {
    variable.type = value->type;
  }
  value = coerce(an, location, value, variable.type, "the initializer");
  if (failed(value) || value->as<Constant>()) return value;
  // Desktop compilers all accept any initializer for a plain global.
  if (variable.is_const || variable.mode == Mode::uniform || (variable.mode == Mode::global && an.env.language.es)) {
    return an.error(location, "the initializer of `{}` must be a constant expression", variable.name);
  }
  return value;
}

void check_type(Analyzer& an, Variable& variable) {
  if (variable.type->is_void()) {
    variable.type = an.error(variable.location, "`{}` cannot be `void`", variable.name)->type;
  } else if (variable.type->has_opaque && variable.mode != Mode::uniform) {
    variable.type = an.error(variable.location, "a `{}` must be a uniform or a parameter", variable.type->name)->type;
  }
}

void declare_variable(Analyzer& an, const Specifiers& specifiers, Variable declared, const ast::Expr* initializer) {
  check_type(an, declared);
  // The name's scope starts after the initializer.
  Expr* value = initializer ? evaluate_initializer(an, declared, *initializer) : nullptr;
  if (!value && declared.is_const)
    value = an.error(declared.location, "constant `{}` needs an initializer", declared.name);
  if (value && failed(value) && (declared.is_const || declared.type->is_unsized())) declared.type = error_type();
  if (declared.type->is_unsized() && an.env.language.es) {
    declared.type = an.error(declared.location, "array `{}` needs a size", declared.name)->type;
  }

  Variable* variable = redeclare(an, specifiers, declared);
  if (!variable) {
    variable = new_variable(an, declared);
    if (variable->mode == Mode::shader_in || variable->mode == Mode::shader_out)
      check_interface_variable(an, *variable);
    if (!variable->is_const || variable->mode == Mode::global) an.emit.add(variable);
  }
  if (!value || failed(value)) return;
  variable->has_initializer = true;
  if (variable->is_const || variable->mode != Mode::local) variable->initializer = value->as<Constant>();
  if (!variable->initializer) an.emit.store(an.emit.ref(variable), value);
}

void declare_variables(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  const Mode mode = read_mode(an, declaration, specifiers);
  const Type* type = resolve_type(an, *declaration.type);
  Qualifiers qualifiers = specifiers.qualifiers;
  qualifiers.precision = settle_precision(an, declaration.location, type, qualifiers.precision);
  qualifiers.row_major = false;
  if (declaration.declarators.empty() && type->is_unsized() && an.env.language.es)
    an.error(declaration.location, "the array needs a size");
  for (const ast::Declarator& declarator : declaration.declarators) {
    const Variable declared{
        .name = declarator.name,
        .type = declared_type(an, type, declarator),
        .mode = mode,
        .is_const = specifiers.has(Keyword::constant) && (mode == Mode::local || mode == Mode::global),
        .qualifiers = qualifiers,
        .location = declarator.location};
    declare_variable(an, specifiers, declared, declarator.initializer);
  }
}

/// `invariant a;` reads like the declaration of nothing with type `a`.
bool only_names_variable(const Analyzer& an, const ast::Declaration& declaration) {
  return declaration.declarators.empty() && declaration.type->kind == ast::Expr::Kind::name &&
         !names_type(an, *declaration.type);
}

}  // namespace

void analyze_declaration(Analyzer& an, const ast::Declaration& declaration) {
  using enum ast::Declaration::Kind;
  switch (declaration.kind) {
    case variables:
      return only_names_variable(an, declaration) ? make_invariant(an, declaration)
                                                  : declare_variables(an, declaration);
    case names: return make_invariant(an, declaration);
    case function: return declare_function(an, declaration);
    case block: return declare_block(an, declaration);
    case precision: return declare_precision(an, declaration);
    case defaults: return declare_defaults(an, declaration);
  }
}

}  // namespace lp::glsl
