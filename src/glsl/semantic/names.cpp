#include "glsl/semantic/names.h"

#include "glsl/builtins/functions.h"
#include "glsl/builtins/types.h"
#include "glsl/semantic/spelling.h"

namespace lp::glsl {
namespace {

bool conflicts(const Symbol& symbol, Meaning meaning, Language language) {
  // Only GLSL 1.10 keeps functions apart from variables.
  const bool apart = language.version == 110;
  if (symbol.structure || symbol.is_subroutine_type || (symbol.blocks.any() && meaning != Meaning::block)) return true;
  if (symbol.variable && !(apart && meaning == Meaning::function)) return true;
  return symbol.overloads && meaning != Meaning::function && !(apart && meaning == Meaning::variable);
}

std::string suggest(const Analyzer& an, std::string_view wrong) {
  Speller speller(wrong);
  const auto consider = [&](std::string_view name) { speller.consider(name); };
  an.scopes.for_each_name(consider);
  an.builtins.for_each_name(consider);
  for_each_builtin_function(consider);
  return speller.suggestion();
}

}  // namespace

bool check_not_reserved(Analyzer& an, Location location, std::string_view name) {
  if (is_builtin_name(name)) an.error(location, "names that start with `gl_` are reserved, and so is `{}`", name);
  return !is_builtin_name(name);
}

Symbol* claim_name(Analyzer& an, Location location, std::string_view name, Meaning meaning) {
  check_not_reserved(an, location, name);
  Symbol& symbol = an.scopes.here(name);
  if (!conflicts(symbol, meaning, an.env.language)) return &symbol;
  an.error(location, "`{}` is already declared in this scope", name);
  // It is not known which meaning later uses have in mind.
  symbol.variable = an.scratch.make<Variable>(Variable{.type = error_type()});
  if (symbol.structure || meaning == Meaning::structure) symbol.structure = error_type();
  return nullptr;
}

Variable* new_variable(Analyzer& an, Variable variable) {
  variable.name = an.shader.arena.copy(variable.name);
  auto* made = an.shader.arena.make<Variable>(variable);
  if (Symbol* symbol = claim_name(an, made->location, made->name, Meaning::variable)) symbol->variable = made;
  return made;
}

Variable* find_variable(Analyzer& an, std::string_view name) {
  for (const Symbol* symbol = an.scopes.find(name); symbol; symbol = symbol->hidden) {
    if (symbol->variable || !symbol->overloads || an.env.language.version != 110) return symbol->variable;
  }
  return is_builtin_name(name) ? an.builtins.find(name) : nullptr;
}

Expr* report_unknown(Analyzer& an, Location location, std::string_view name) {
  if (!an.unknown.insert(name).second) return an.mistake();
  std::string_view availability = an.builtins.availability(name);
  if (const TypeKeyword* keyword = find_type_keyword(name)) availability = keyword->availability;
  if (name == "gl_WorkGroupSize" && an.env.stage == Stage::compute)
    return an.error(location, "`{}` can be used only after the local size has been declared", name);
  if (availability.empty()) {
    if (!builtin_overloads(name).empty()) return an.error(location, "`{}` is not a variable", name);
    return an.error(location, "`{}` is not declared{}", name, suggest(an, name));
  }
  if (an.env.require(location, fmt::format("`{}`", name), availability))
    an.error(location, "`{}` cannot be used like this", name);
  return an.mistake();
}

}  // namespace lp::glsl
