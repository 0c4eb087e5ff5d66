#include "glsl/semantic/conversions.h"

namespace lp::glsl {

bool converts(Language language, BaseType from, BaseType to) {
  if (from == BaseType::int32 && to == BaseType::uint32) return language.at_least(400, 0);
  return (from == BaseType::int32 || from == BaseType::uint32) && to == BaseType::float32;
}

bool converts(Language language, const Type* from, const Type* to) {
  return from == to ||
         (converts(language, from->base, to->base) && from->rows == to->rows && from->columns == to->columns);
}

Expr* convert_implicitly(Analyzer& an, Location location, Expr* value, BaseType base) {
  if (value->type->base == base) return value;
  if (!an.env.language.at_least(120, 0)) {
    const std::string feature =
        fmt::format("an implicit conversion from `{}` to `{}`", value->type->name, value->type->with_base(base)->name);
    an.env.require(location, feature, "120");
  }
  return an.emit.convert(value, base);
}

void unify_bases(Analyzer& an, Location location, Expr*& a, Expr*& b) {
  if (converts(an.env.language, a->type->base, b->type->base)) {
    a = convert_implicitly(an, location, a, b->type->base);
  } else if (converts(an.env.language, b->type->base, a->type->base)) {
    b = convert_implicitly(an, location, b, a->type->base);
  }
}

Expr* coerce(Analyzer& an, Location location, Expr* value, const Type* type, std::string_view what) {
  if (failed(value) || type->is_error()) return an.mistake();
  if (converts(an.env.language, value->type, type)) return convert_implicitly(an, location, value, type->base);
  return an.error(location, "{} must be `{}`, not `{}`", what, type->name, value->type->name);
}

}  // namespace lp::glsl
