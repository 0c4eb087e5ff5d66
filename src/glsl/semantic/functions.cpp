#include "glsl/semantic/functions.h"

#include <algorithm>
#include <vector>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/functions.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/precision.h"
#include "glsl/semantic/specifiers.h"
#include "glsl/semantic/statements.h"
#include "glsl/semantic/subroutines.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

const Type* read_return_type(Analyzer& an, const ast::Declaration& declaration, const Specifiers& specifiers,
                             Precision& precision) {
  allow_only(an, specifiers, "the result of a function", common_keywords | Keywords{Keyword::subroutine},
             specifiers.subroutine_types.empty() ? Layouts{} : Layouts{Layout::index});
  const Location location = declaration.location;
  if (defines_structure(*declaration.type))
    an.env.require(location, "defining a structure in a return type", "110 es100-100");
  const Type* type = resolve_type(an, *declaration.type);
  precision = settle_precision(an, location, type, specifiers.qualifiers.precision);
  if (type->has_opaque || type->flat_length() == 0)
    return an.error(location, "a function cannot return `{}`", type->name)->type;
  if (type->is_array() || (type->has_array && an.env.language.es))
    an.env.require(location, "returning an array", "120 es300");
  return type;
}

Variable* read_parameter(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  const ast::Declarator& declarator = *declaration.declarators.first;
  const Location location = declarator.location;
  if (defines_structure(*declaration.type)) an.error(location, "a structure cannot be defined in a parameter");
  const Type* type = declared_type(an, resolve_type(an, *declaration.type), declarator);
  const Keywords keywords = common_keywords | Keywords{Keyword::constant, Keyword::in, Keyword::out, Keyword::inout};
  allow_only(an, specifiers, "a parameter", type->without_arrays()->is_image() ? keywords | memory_keywords : keywords);
  const Mode mode = specifiers.has(Keyword::out)     ? Mode::parameter_out
                    : specifiers.has(Keyword::inout) ? Mode::parameter_inout
                                                     : Mode::parameter_in;
  if (type->is_void() || type->flat_length() == 0)
    type = an.error(location, "a parameter cannot be `{}`", type->name)->type;
  if (mode != Mode::parameter_in) {
    if (specifiers.has(Keyword::constant)) an.error(location, "only an `in` parameter can be `const`");
    if (type->has_opaque) type = an.error(location, "a `{}` can only be an `in` parameter", type->name)->type;
    if (type->is_array()) an.env.require(location, "an array as an `out` parameter", "120 es100");
  }
  return an.shader.arena.make<Variable>(
      Variable{.name = an.shader.arena.copy(declarator.name),
               .type = type,
               .mode = mode,
               .is_const = specifiers.has(Keyword::constant) && mode == Mode::parameter_in,
               .qualifiers = {.precision = settle_precision(an, location, type, specifiers.qualifiers.precision),
                              .precise = specifiers.qualifiers.precise,
                              .memory = specifiers.qualifiers.memory},
               .location = location});
}

/// As in `main(void)`.
bool takes_void(const ast::Declaration& declaration) {
  const ast::Declaration* only = declaration.members.size == 1 ? declaration.members.first : nullptr;
  return only && only->type->kind == ast::Expr::Kind::builtin_type && only->type->type->is_void() &&
         only->qualifiers.empty() && only->declarators.first->name.empty();
}

Overload read_signature(Analyzer& an, const ast::Declaration& declaration, const Specifiers& specifiers) {
  Precision precision = Precision::none;
  const ast::Declarator& declarator = *declaration.declarators.first;
  Function function{.name = an.shader.arena.copy(declarator.name),
                    .return_type = read_return_type(an, declaration, specifiers, precision),
                    .location = declarator.location};
  if (!takes_void(declaration)) {
    function.parameters = an.shader.arena.raw_array<Variable*>(declaration.members.size);
    auto next = function.parameters.begin();
    for (const ast::Declaration& parameter : declaration.members) *next++ = read_parameter(an, parameter);
  }
  if (function.name == "main" && (!function.return_type->is_void() || !function.parameters.empty())) {
    an.error(function.location, "`main` must take nothing and return `void`");
  }
  return {an.shader.arena.make<Function>(function), precision};
}

/// GLSL ES 1.00 (6.1) lets a shader overload a built-in function, and GLSL ES 3.00 not even that.
void check_against_builtins(Analyzer& an, const Function& function) {
  if (!an.env.language.es) return;
  const bool clashes = std::ranges::any_of(builtin_overloads(function.name), [&](const BuiltinOverload& builtin) {
    const Environment& env = an.env;
    return is_available(builtin.availability, env.stage, env.language, env.extensions, true) &&
           builtin.is_available(env) &&
           (an.env.language.version >= 300 ||
            std::ranges::equal(builtin.parameters, function.parameters, {}, &Parameter::type, &Variable::type));
  });
  if (clashes) an.error(function.location, "`{}` is a built-in function, and cannot be declared again", function.name);
}

const Overload* find_overload(const Symbol* symbol, const Function& function) {
  const Overload* known = symbol ? symbol->overloads : nullptr;
  while (known &&
         !std::ranges::equal(known->function->parameters, function.parameters, {}, &Variable::type, &Variable::type)) {
    known = known->next;
  }
  return known;
}

void check_agreement(Analyzer& an, const Overload& known, const Overload& signature, bool defines) {
  const Function& earlier = *known.function;
  const Function& later = *signature.function;
  const auto same_qualifiers = [](const Variable* a, const Variable* b) {
    return a->mode == b->mode && a->is_const == b->is_const && a->qualifiers == b->qualifiers;
  };
  if (earlier.return_type->is_error() || later.return_type->is_error()) return;
  if (earlier.return_type != later.return_type) {
    an.error(later.location, "`{}` was declared to return `{}`", later.name, earlier.return_type->name);
  } else if (known.precision != signature.precision ||
             !std::ranges::equal(earlier.parameters, later.parameters, same_qualifiers)) {
    an.error(later.location, "`{}` was declared with other qualifiers", later.name);
  } else if (earlier.defined && defines) {
    an.error(later.location, "`{}` is already defined", later.name);
  } else if (!earlier.defined && !defines) {
    an.env.require(later.location, "a second prototype of a function", "110 es300");
  }
}

/// The function that a signature names: its own, unless one has been declared before.
Function& enter(Analyzer& an, Overload signature, bool defines) {
  Function& function = *signature.function;
  Symbol* symbol = claim_name(an, function.location, function.name, Meaning::function);
  if (const Overload* known = find_overload(symbol, function)) {
    check_agreement(an, *known, signature, defines);
    return *known->function;
  }
  an.shader.functions.push_back(&function);
  if (symbol) {
    signature.next = symbol->overloads;
    symbol->overloads = an.scratch.make<Overload>(signature);
  }
  return function;
}

void define(Analyzer& an, Function& function, const ast::Statement& body) {
  an.body = {&function};
  an.scopes.open();
  for (Variable* parameter : function.parameters) {
    if (parameter->name.empty()) {
      if (!parameter->type->is_error()) an.error(parameter->location, "the parameter needs a name");
    } else if (Symbol* symbol = claim_name(an, parameter->location, parameter->name, Meaning::variable)) {
      symbol->variable = parameter;
    }
  }
  // Only in GLSL ES 1.00 (4.2.2) is the body a scope apart from the parameters.
  an.emit.define(function,
                 [&] { an.env.language.version == 100 ? analyze_statement(an, body) : analyze_contents(an, body); });
  an.scopes.close();

  for (Variable* local : function.locals) {
    if (local->type->is_unsized()) local->type = array_type(local->type->element, std::max(local->max_index, 0) + 1);
  }
  if (!an.body.returns && !function.return_type->is_void() && !function.return_type->is_error()) {
    an.error(function.location, "`{}` has no `return` statement", function.name);
  }
  an.body = {};
}

}  // namespace

void declare_function(Analyzer& an, const ast::Declaration& declaration) {
  if (!an.scopes.is_global()) an.env.require(declaration.location, "declaring a function within another", "110-110");
  const Specifiers specifiers = read_specifiers(an, declaration);
  const Overload signature = read_signature(an, declaration, specifiers);
  if (specifiers.has(Keyword::subroutine)) {
    const bool is_type = specifiers.subroutine_types.empty();
    if (is_type == (declaration.body != nullptr))
      an.error(declaration.location, "{}",
               is_type ? "a subroutine type cannot have a body" : "a subroutine needs a body");
    if (is_type) return declare_subroutine_type(an, *signature.function);
    join_subroutine_types(an, specifiers, *signature.function);
  }
  check_against_builtins(an, *signature.function);
  Function& function = enter(an, signature, declaration.body != nullptr);
  if (specifiers.qualifiers.precise) an.precise_functions.push_back(&function);
  if (!declaration.body) return;
  function = *signature.function;
  define(an, function, *declaration.body);
}

}  // namespace lp::glsl
