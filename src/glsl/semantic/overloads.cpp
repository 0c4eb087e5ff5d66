#include "glsl/semantic/overloads.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "glsl/semantic/conversions.h"
#include "glsl/semantic/names.h"

namespace lp::glsl {
namespace {

enum class Fit : uint8_t { none, converted, exact };

Fit fit(const Environment& env, const Callee& callee, std::span<Expr* const> arguments) {
  if (callee.parameter_count() != arguments.size()) return Fit::none;
  Fit result = Fit::exact;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto [type, mode, in_place] = callee.parameter(i);
    const Type* given = arguments[i]->type;
    if (given == type || type->is_error()) continue;
    if (in_place || (mode != Mode::parameter_out && !converts(env, given, type))) return Fit::none;
    if (mode != Mode::parameter_in && !converts(env, type, given)) return Fit::none;
    result = Fit::converted;
  }
  return result;
}

/// Whether an argument of type `given` suits `a` better than `b`.
bool suits_better(const Type* given, Parameter a, Parameter b) {
  const auto conversion = [&](Parameter parameter) {
    return parameter.mode == Mode::parameter_out ? std::pair(parameter.type->base, given->base)
                                                 : std::pair(given->base, parameter.type->base);
  };
  if (a.type == b.type || b.type == given) return false;
  if (a.type == given) return true;
  constexpr std::pair promotion(BaseType::float32, BaseType::float64);
  if (conversion(a) == promotion || conversion(b) == promotion) return conversion(b) != promotion;
  return conversion(a).second != BaseType::float64 && conversion(b).second == BaseType::float64;
}

bool is_better(const Callee& a, const Callee& b, std::span<Expr* const> arguments) {
  bool somewhere = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (suits_better(arguments[i]->type, b.parameter(i), a.parameter(i))) return false;
    somewhere |= suits_better(arguments[i]->type, a.parameter(i), b.parameter(i));
  }
  return somewhere;
}

bool same_parameters(const Callee& a, const Callee& b) {
  for (size_t i = 0; i < a.parameter_count(); ++i) {
    if (a.parameter(i).type != b.parameter(i).type) return false;
  }
  return true;
}

/// Of functions that all need conversions. Null if none is better than all the others.
const Callee* best_of(const Environment& env, std::span<const Callee> candidates, std::span<Expr* const> arguments) {
  const Callee* best = &candidates.front();
  if (candidates.size() == 1) return best;
  const bool ranks = env.has("int_to_uint doubles int64");
  for (const Callee& other : candidates) {
    if (ranks && is_better(other, *best, arguments)) best = &other;
  }
  const bool wins = std::ranges::all_of(candidates, [&](const Callee& other) {
    return same_parameters(*best, other) || (ranks && is_better(*best, other, arguments));
  });
  return wins ? best : nullptr;
}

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
  const auto fit_of = [&](const BuiltinOverload& builtin) { return fit(an.env, {nullptr, &builtin}, arguments); };
  const auto elsewhere = std::ranges::max_element(builtins, {}, fit_of);
  if (elsewhere == builtins.end() || fit_of(*elsewhere) == Fit::none)
    return an.env.error(name.location, "no function matches the call `{}`", call);
  if (!an.env.require(name.location, fmt::format("`{}`", call), elsewhere->availability)) return;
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

  std::vector<Callee> inexact;
  for (const Overload* own = symbol ? symbol->overloads : nullptr; own; own = own->next) {
    const Fit own_fit = fit(an.env, {own->function}, arguments);
    if (own_fit == Fit::exact) return Callee{own->function};
    if (own_fit == Fit::converted) inexact.push_back({own->function});
  }
  const auto chosen = [&](const Callee& callee) {
    if (callee.builtin) an.env.note_use(name.location, name.text, callee.builtin->availability);
    return callee;
  };
  // In the oldest versions a shader's function hides the built-in ones of its name. Later it joins them.
  if (!symbol || language.at_least(130, 100)) {
    const std::span<const BuiltinOverload> builtins = builtin_overloads(name.text);
    const auto has = [&](const BuiltinOverload& candidate, Fit wanted) {
      return fit(an.env, {nullptr, &candidate}, arguments) == wanted && candidate.is_available(an.env);
    };
    for (const BuiltinOverload& candidate : builtins) {
      if (has(candidate, Fit::exact)) return chosen({nullptr, &candidate});
    }
    const bool own_comes_first = !inexact.empty() && !language.at_least(400, 0);
    for (const BuiltinOverload& candidate : builtins) {
      if (!own_comes_first && has(candidate, Fit::converted)) inexact.push_back({nullptr, &candidate});
    }
  }

  if (inexact.empty()) {
    report_no_match(an, name, arguments, symbol != nullptr);
  } else if (const Callee* best = best_of(an.env, inexact, arguments)) {
    return chosen(*best);
  } else {
    an.error(name.location, "the call `{}` matches several functions", spell_call(name.text, arguments));
  }
  return std::nullopt;
}

bool check_arguments(Analyzer& an, Location location, const Callee& callee, std::span<Expr* const> arguments) {
  if (fit(an.env, callee, arguments) != Fit::none) return true;
  an.error(location, "no function matches the call `{}`", spell_call(callee.function->name, arguments));
  return false;
}

}  // namespace lp::glsl
