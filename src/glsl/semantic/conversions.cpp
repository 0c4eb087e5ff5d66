#include "glsl/semantic/conversions.h"

namespace lp::glsl {

bool converts(const Environment& env, BaseType from, BaseType to) {
  using enum BaseType;
  // A shader that has a value of a 64-bit type has its conversions too.
  switch (to) {
    case uint32: return from == int32 && env.has("int_to_uint");
    case int64: return from == int32;
    case uint64: return from == int32 || from == uint32 || from == int64;
    case float32: return from == int32 || from == uint32;
    case float64: return from < boolean && from != float64;
    default: return false;
  }
}

bool converts(const Environment& env, const Type* from, const Type* to) {
  return from == to || (from->rows == to->rows && from->columns == to->columns && converts(env, from->base, to->base));
}

Expr* convert_implicitly(Analyzer& an, Location location, Expr* value, BaseType base) {
  if (value->type->base == base) return value;
  if (!an.env.language.at_least(120, 0)) {
    const std::string feature =
        fmt::format("an implicit conversion from `{}` to `{}`", value->type->name, value->type->with_base(base)->name);
    an.env.require(location, feature, "120 EXT_shader_implicit_conversions");
  }
  return an.emit.convert(value, base);
}

void unify_bases(Analyzer& an, Location location, Expr*& a, Expr*& b) {
  if (converts(an.env, a->type->base, b->type->base)) {
    a = convert_implicitly(an, location, a, b->type->base);
  } else if (converts(an.env, b->type->base, a->type->base)) {
    b = convert_implicitly(an, location, b, a->type->base);
  }
}

Expr* coerce(Analyzer& an, Location location, Expr* value, const Type* type, std::string_view what) {
  if (failed(value) || type->is_error()) return an.mistake();
  if (converts(an.env, value->type, type)) return convert_implicitly(an, location, value, type->base);
  return an.error(location, "{} must be `{}`, not `{}`", what, type->name, value->type->name);
}

}  // namespace lp::glsl
