#include "glsl/semantic/declarations.h"

#include "glsl/semantic/blocks.h"
#include "glsl/semantic/constructors.h"
#include "glsl/semantic/conversions.h"
#include "glsl/semantic/defaults.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/functions.h"
#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/placement.h"
#include "glsl/semantic/precision.h"
#include "glsl/semantic/redeclarations.h"
#include "glsl/semantic/subroutines.h"
#include "glsl/semantic/types.h"
#include "glsl/semantic/uniforms.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

/// Checks the qualifiers of a declaration of variables, and gives their mode.
Mode read_mode(Analyzer& an, Location location, const Specifiers& specifiers, const Type* type) {
  const Keywords plain = common_keywords | Keywords{Keyword::constant};
  if (!an.scopes.is_global()) {
    allow_only(an, specifiers, "a local variable", plain);
    return Mode::local;
  }
  switch (specifiers.storage.value_or(Keyword::constant)) {
    case Keyword::uniform: check_uniform_specifiers(an, location, specifiers, type); return Mode::uniform;
    case Keyword::shared:
      an.env.require(location, "`shared`", "cs: compute");
      allow_only(an, specifiers, "a shared variable", common_keywords | Keywords{Keyword::shared});
      return Mode::shared;
    case Keyword::inout:
      if (an.env.has("fs: 130+framebuffer_fetch es300+framebuffer_fetch"))
        return read_interface_mode(an, location, specifiers);
      [[fallthrough]];
    case Keyword::buffer:
    case Keyword::constant:
      // A built-in one says for itself what it may be declared with.
      allow_only(an, specifiers, "a global variable", plain, {Layout::noncoherent});
      return Mode::global;
    default: return read_interface_mode(an, location, specifiers);
  }
}

Expr* evaluate_initial_value(Analyzer& an, const Variable& variable, const ast::Expr& initializer) {
  if (initializer.kind != ast::Expr::Kind::list)
    return variable.is_const ? evaluate_as_constant(an, initializer) : evaluate(an, initializer);
  an.env.require(initializer.location, "an initializer in braces", "pack420");
  return evaluate_list(an, initializer, variable.type);
}

/// The value that a variable starts with. It gives a size to an array that has none.
Expr* evaluate_initializer(Analyzer& an, Variable& variable, const ast::Expr& initializer) {
  const Location location = variable.location;
  Expr* value = evaluate_initial_value(an, variable, initializer);
  if (variable.mode > Mode::uniform || variable.type->has_opaque)
    return an.error(location, "`{}` cannot have an initializer", variable.name);
  if (variable.mode == Mode::uniform) an.env.require(location, "an initializer of a uniform", "120");
  if (variable.type->is_array()) an.env.require(location, "an initializer of an array", "120 es300");
  if (value->type->is_unsized()) value = an.error(initializer.location, "an array without a size can only be indexed");
  if (sized_like(variable.type, value->type) == value->type) variable.type = value->type;
  value = coerce(an, location, value, variable.type, "the initializer");
  if (failed(value) || value->as<Constant>()) return value;
  if (variable.mode == Mode::local && an.env.has("pack420")) return value;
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
  if (value && failed(value) && (declared.is_const || declared.type->flat_length() == 0)) declared.type = error_type();
  declared.type = sized_within(an, declared.location, declared.type);
  if (declared.type->is_unsized() && an.env.language.es && !is_builtin_name(declared.name) &&
      !has_vertices(an.env.stage, declared.mode, declared.qualifiers)) {
    declared.type = an.error(declared.location, "array `{}` needs a size", declared.name)->type;
  }

  Variable* variable = redeclare(an, specifiers, declared);
  if (!variable) {
    variable = new_variable(an, declared);
    if (variable->mode == Mode::shader_in || variable->mode == Mode::shader_out)
      check_interface_variable(an, *variable);
    if (variable->mode == Mode::uniform) place_uniform(an, *variable);
    if (!variable->is_const || variable->mode == Mode::global || !value->as<Constant>()) an.emit.add(variable);
  }
  if (!value || failed(value)) return;
  variable->has_initializer = true;
  if (variable->is_const || variable->mode != Mode::local) variable->initializer = value->as<Constant>();
  if (!variable->initializer) an.emit.store(an.emit.ref(variable), value);
}

void declare_variables(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  if (specifiers.has(Keyword::subroutine)) return declare_subroutine_uniforms(an, declaration, specifiers);
  const Type* type = resolve_type(an, *declaration.type);
  const Mode mode = read_mode(an, declaration.location, specifiers, type);
  Qualifiers qualifiers = specifiers.qualifiers;
  qualifiers.fetches = specifiers.storage == Keyword::inout;
  if (mode == Mode::shader_out) route_output(an, declaration.location, specifiers, an.output_defaults, qualifiers);
  qualifiers.precision = settle_precision(an, declaration.location, type, qualifiers.precision);
  qualifiers.row_major = false;
  if (declaration.declarators.empty()) check_lone_type(an, declaration.location, type);
  if (declaration.declarators.empty() && mode == Mode::uniform) {
    Variable nameless{.type = type, .qualifiers = qualifiers, .location = declaration.location};
    place_uniform(an, nameless);
  }
  for (const ast::Declarator& declarator : declaration.declarators) {
    const Variable declared{
        .name = declarator.name,
        .type = declared_type(an, type, declarator),
        .mode = mode,
        .is_const = specifiers.has(Keyword::constant) && (mode == Mode::local || mode == Mode::global),
        .qualifiers = qualifiers,
        .location = declarator.location};
    declare_variable(an, specifiers, declared, declarator.initializer);
    qualifiers.offset = -1;  // Further atomic counters follow the first.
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
      return only_names_variable(an, declaration) ? requalify(an, declaration) : declare_variables(an, declaration);
    case names: return requalify(an, declaration);
    case function: return declare_function(an, declaration);
    case block: return declare_block(an, declaration);
    case precision: return declare_precision(an, declaration);
    case defaults: return declare_defaults(an, declaration);
  }
}

}  // namespace lp::glsl
