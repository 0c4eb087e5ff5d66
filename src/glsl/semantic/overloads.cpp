#include "glsl/semantic/overloads.h"

#include <algorithm>
#include <string>

#include "glsl/semantic/conversions.h"
#include "glsl/semantic/names.h"

namespace lp::glsl {
namespace {

enum class Fit : uint8_t { none, converted, exact };

Fit fit(Language language, const Callee& callee, std::span<Expr* const> arguments) {
  if (callee.parameter_count() != arguments.size()) return Fit::none;
  Fit result = Fit::exact;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto [type, mode] = callee.parameter(i);
    const Type* given = arguments[i]->type;
    if (given == type || type->is_error()) continue;
    if (mode != Mode::parameter_out && !converts(language, given, type)) return Fit::none;
    if (mode != Mode::parameter_in && !converts(language, type, given)) return Fit::none;
    result = Fit::converted;
  }
  return result;
}

/// The best of the candidates so far.
struct Choice {
  Callee callee;
  Fit fit = Fit::none;
  bool ambiguous = false;

  void offer(const Callee& candidate, Fit candidate_fit) {
    if (candidate_fit > fit) {
      *this = {candidate, candidate_fit};
    } else if (candidate_fit == fit && fit == Fit::converted) {
      ambiguous = true;
    }
  }
};

/// As in "mix(vec3, float)".
std::string spell_call(std::string_view name, std::span<Expr* const> arguments) {
  std::string text = fmt::format("{}(", name);
  for (const Expr* argument : arguments) text.append(text.ends_with('(') ? "" : ", ").append(argument->type->name);
  return text + ")";
}

void report_no_match(Analyzer& an, const ast::Expr& name, std::span<Expr* const> arguments, bool has_own) {
  const std::span<const BuiltinOverload> builtins = builtin_overloads(name.text);
  if (!has_own && builtins.empty()) {
    report_unknown(an, name.location, name.text);
    return;
  }
  const std::string call = spell_call(name.text, arguments);
  Choice elsewhere;
  for (const BuiltinOverload& builtin : builtins)
    elsewhere.offer({nullptr, &builtin}, fit(an.env.language, {nullptr, &builtin}, arguments));
  if (elsewhere.fit == Fit::none) return an.env.error(name.location, "no function matches the call `{}`", call);
  if (!an.env.require(name.location, fmt::format("`{}`", call), elsewhere.callee.builtin->availability)) return;
  if (has_own) return an.env.error(name.location, "the shader's own `{}` hides the built-in `{}`", name.text, call);
  an.error(name.location, "`{}` is available only in fragment shaders", call);
}

}  // namespace

std::optional<Callee> resolve_call(Analyzer& an, const ast::Expr& name, std::span<Expr* const> arguments) {
  const Language language = an.env.language;
  const Symbol* symbol = an.scopes.find(name.text);
  while (language.version == 110 && symbol && !symbol->overloads) symbol = symbol->hidden;
  if (symbol && !symbol->overloads) {
    if (!symbol->variable || !symbol->variable->type->is_error())
      an.error(name.location, "`{}` is not a function here", name.text);
    return std::nullopt;
  }

  Choice choice;
  for (const Overload* own = symbol ? symbol->overloads : nullptr; own; own = own->next) {
    choice.offer({own->function}, fit(language, {own->function}, arguments));
  }
  // In the oldest versions a shader's function hides the built-in ones of its name. Later it joins them.
  if (!symbol || (choice.fit != Fit::exact && language.at_least(130, 100))) {
    Choice builtin;
    for (const BuiltinOverload& candidate : builtin_overloads(name.text)) {
      const Fit candidate_fit = fit(language, {nullptr, &candidate}, arguments);
      if (candidate_fit != Fit::none && candidate.is_available(an.env))
        builtin.offer({nullptr, &candidate}, candidate_fit);
    }
    if (builtin.fit > choice.fit) choice = builtin;
  }

  if (choice.fit != Fit::none && !choice.ambiguous) {
    if (choice.callee.builtin) an.env.note_use(name.location, name.text, choice.callee.builtin->availability);
    return choice.callee;
  }
  if (choice.ambiguous) {
    an.error(name.location, "the call `{}` matches several functions", spell_call(name.text, arguments));
  } else {
    report_no_match(an, name, arguments, symbol != nullptr);
  }
  return std::nullopt;
}

}  // namespace lp::glsl
