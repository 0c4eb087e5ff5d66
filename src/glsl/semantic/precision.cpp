#include "glsl/semantic/precision.h"

#include "glsl/semantic/specifiers.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

/// The type whose default applies, or null if `type` has no precision.
const Type* family(const Type* type) {
  type = type->without_arrays();
  return type->is_opaque()                 ? type
         : type->is_integer()              ? int_type()
         : type->base == BaseType::float32 ? float_type()
                                           : nullptr;
}

void check_counter(Analyzer& an, Location location, const Type* type, Precision precision) {
  if (an.env.language.es && type->is_counter() && precision != Precision::high)
    an.error(location, "an atomic counter can only be `highp`");
}

}  // namespace

// GLSL ES 3.00, 4.5.4.
void set_initial_precisions(Analyzer& an) {
  if (!an.env.language.es) return;
  const bool fragment = an.env.stage == Stage::fragment;
  if (!fragment) an.scopes.set_precision(float_type(), Precision::high);
  an.scopes.set_precision(int_type(), fragment ? Precision::medium : Precision::high);
  an.scopes.set_precision(counter_type(), Precision::high);
  for (const SamplerDim dim : {SamplerDim::d2, SamplerDim::cube, SamplerDim::external}) {
    an.scopes.set_precision(sampler_type({dim}), Precision::low);
  }
}

void declare_precision(Analyzer& an, const ast::Declaration& declaration) {
  const Precision precision = read_specifiers(an, declaration).qualifiers.precision;
  const Type* type = resolve_type(an, *declaration.type);
  if (precision == Precision::none) {
    an.error(declaration.location, "expected `lowp`, `mediump` or `highp`");
  } else if (family(type) == type) {
    check_counter(an, declaration.location, type, precision);
    an.scopes.set_precision(type, precision);
  } else if (!type->is_error()) {
    an.error(declaration.type->location, "only `float`, `int` and opaque types have default precisions, not `{}`",
             type->name);
  }
}

Precision settle_precision(Analyzer& an, Location location, const Type* type, Precision given) {
  const Type* owner = family(type);
  if (!owner && given != Precision::none && !type->is_error())
    an.error(location, "`{}` cannot have a precision", type->name);
  if (!owner || !an.env.language.es) return Precision::none;
  if (given != Precision::none) {
    check_counter(an, location, owner, given);
    return given;
  }
  if (an.scopes.precision(owner) == Precision::none && an.unknown.insert(owner->name).second) {
    an.error(location, "`{0}` has no default precision here; declare one, as in `precision mediump {0};`", owner->name);
  }
  return an.scopes.precision(owner);
}

}  // namespace lp::glsl
