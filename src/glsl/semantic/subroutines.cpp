#include "glsl/semantic/subroutines.h"

#include <algorithm>

#include "glsl/semantic/names.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

const Function* find_type(Analyzer& an, Location location, std::string_view name) {
  const auto found = an.subroutine_types.find(name);
  if (found != an.subroutine_types.end()) return found->second;
  an.error(location, "`{}` is not a subroutine type", name);
  return nullptr;
}

bool fits(const Function& function, const Function& type) {
  const auto same = [](const Variable* a, const Variable* b) { return a->type == b->type && a->mode == b->mode; };
  return function.return_type == type.return_type &&
         std::ranges::equal(function.parameters, type.parameters.subspan(1), same);
}

}  // namespace

void declare_subroutine_type(Analyzer& an, Function& signature) {
  Symbol* symbol = claim_name(an, signature.location, signature.name, Meaning::subroutine_type);
  if (!symbol) return;
  symbol->is_subroutine_type = true;
  const std::span<Variable*> parameters = an.shader.arena.raw_array<Variable*>(signature.parameters.size() + 1);
  parameters[0] = an.shader.arena.make<Variable>(Variable{.type = uint_type(), .mode = Mode::parameter_in});
  std::ranges::copy(signature.parameters, parameters.begin() + 1);
  signature.parameters = parameters;
  signature.is_subroutine_type = true;
  an.shader.functions.push_back(&signature);
  an.subroutine_types[signature.name] = &signature;
}

void join_subroutine_types(Analyzer& an, const Specifiers& specifiers, Function& function) {
  const std::span<std::string_view> names = an.shader.arena.array<std::string_view>(specifiers.subroutine_types.size);
  size_t count = 0;
  for (const ast::LayoutItem& item : specifiers.subroutine_types) {
    const Function* type = find_type(an, item.location, item.name);
    if (!type) continue;
    if (item.value) an.error(item.location, "`{}` takes no value", item.name);
    if (!fits(function, *type))
      an.error(item.location, "`{}` does not take and return what `{}` does", function.name, item.name);
    if (std::ranges::count(names.first(count), type->name) == 0) names[count++] = type->name;
  }
  function.subroutine_types = names.first(count);
  function.subroutine_index = specifiers.qualifiers.index;
  if (specifiers.has(Layout::index) &&
      an.env.require(function.location, "the index of a subroutine", "430 ARB_explicit_uniform_location"))
    check_range(an, function.location, "index", function.subroutine_index, 1, an.env.support.limits.max_subroutines);
}

void declare_subroutine_uniforms(Analyzer& an, const ast::Declaration& declaration, const Specifiers& specifiers) {
  const ast::Expr& stem = without_sizes(*declaration.type);
  if (!an.scopes.is_global() || specifiers.storage != Keyword::uniform || !specifiers.subroutine_types.empty())
    return an.env.error(declaration.location, "a variable of a subroutine type must be a `subroutine uniform`");
  allow_only(an, specifiers, "a subroutine uniform", {Keyword::subroutine, Keyword::uniform}, {Layout::location});
  if (specifiers.has(Layout::location))
    an.env.require(declaration.location, "the location of a uniform", "430 ARB_explicit_uniform_location");
  const Function* function = find_type(an, stem.location, stem.text);
  const Type* type = with_sizes_of(an, function ? uint_type() : error_type(), *declaration.type);
  for (const ast::Declarator& declarator : declaration.declarators) {
    const Location location = declarator.location;
    Variable* uniform = new_variable(an, {.name = declarator.name,
                                          .type = sized_within(an, location, declared_type(an, type, declarator)),
                                          .mode = Mode::uniform,
                                          .qualifiers = specifiers.qualifiers,
                                          .location = location,
                                          .subroutine_type = function ? function->name : ""});
    an.emit.add(uniform);
    if (declarator.initializer) an.error(location, "`{}` cannot have an initializer", uniform->name);
    check_range(an, location, "location", uniform->qualifiers.location, uniform->type->flat_length(),
                an.env.support.limits.max_subroutine_uniform_locations);
  }
}

const Variable* find_subroutine_uniform(Analyzer& an, const ast::Expr& target) {
  if (an.subroutine_types.empty()) return nullptr;
  const ast::Expr& stem = without_sizes(target);
  const Symbol* symbol = stem.kind == ast::Expr::Kind::name ? an.scopes.find(stem.text) : nullptr;
  return symbol && symbol->variable && !symbol->variable->subroutine_type.empty() ? symbol->variable : nullptr;
}

}  // namespace lp::glsl
