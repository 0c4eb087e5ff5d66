#include "glsl/semantic/redeclarations.h"

#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"

namespace lp::glsl {
namespace {

constexpr Layouts origin_layouts{Layout::origin_upper_left, Layout::pixel_center_integer};

bool sizes(const Variable& known, const Variable& declared) {
  return known.type->is_unsized() && declared.type->is_array() && known.type->element == declared.type->element;
}

/// GLSL 1.50, 4.3.8.1.
void redeclare_frag_coord(Analyzer& an, const Specifiers& specifiers, Location location, const Variable& known) {
  if (!an.env.require(location, "redeclaring `gl_FragCoord`", "150 ARB_fragment_coord_conventions")) return;
  StageLayout& layout = an.shader.layout;
  const bool upper_left = specifiers.layouts.has(Layout::origin_upper_left);
  const bool integer = specifiers.layouts.has(Layout::pixel_center_integer);
  if (!known.redeclared && known.read) {
    an.error(location, "`gl_FragCoord` must be redeclared before it is used");
  } else if (known.redeclared && (layout.origin_upper_left != upper_left || layout.pixel_center_integer != integer)) {
    an.error(location, "`gl_FragCoord` has been redeclared with another layout");
  }
  layout.origin_upper_left = upper_left;
  layout.pixel_center_integer = integer;
}

void redeclare_builtin(Analyzer& an, const Specifiers& specifiers, Variable& known, const Variable& declared) {
  const Location location = declared.location;
  const Mode mode = known.mode == Mode::system_value ? Mode::shader_in : known.mode;
  const bool is_color = known.builtin >= Builtin::front_color && known.builtin <= Builtin::back_secondary_color;
  if (declared.type != known.type && !sizes(known, declared)) {
    an.error(location, "`{}` is a `{}`", known.name, known.type->name);
  } else if (declared.mode != mode) {
    an.error(location, "a redeclaration cannot change the storage of `{}`", known.name);
  } else if (known.builtin == Builtin::frag_coord) {
    redeclare_frag_coord(an, specifiers, location, known);
  } else if (known.type->is_unsized() && !known.block) {
    resize(an, location, known, declared.type);
  } else if (!is_color || !an.env.language.at_least(130, 0)) {
    an.error(location, "`{}` is built in, and cannot be redeclared", known.name);
  }
  known.redeclared = true;
  known.qualifiers.interpolation = declared.qualifiers.interpolation;
  known.qualifiers.sampling = declared.qualifiers.sampling;
  known.qualifiers.invariant |= declared.qualifiers.invariant;
}

void make_invariant(Analyzer& an, Location location, std::string_view name) {
  Variable* variable = find_variable(an, name);
  if (!variable) {
    report_unknown(an, location, name);
    return;
  }
  const bool is_coordinate = variable->builtin == Builtin::frag_coord || variable->builtin == Builtin::point_coord;
  if (!can_be_invariant(an, is_coordinate ? Mode::shader_in : variable->mode)) {
    an.error(location, "`{}` cannot be invariant", name);
  } else if (variable->read) {
    an.error(location, "`{}` must be made invariant before it is used", name);
  }
  variable->qualifiers.invariant = true;
}

}  // namespace

Variable* redeclare(Analyzer& an, const Specifiers& specifiers, const Variable& declared) {
  if (specifiers.layouts.has_any(origin_layouts) && declared.mode == Mode::shader_in &&
      declared.name != "gl_FragCoord") {
    an.error(declared.location, "only `gl_FragCoord` has an origin and a pixel center");
  }
  if (is_builtin_name(declared.name)) {
    Variable* known = an.scopes.is_global() ? an.builtins.find(declared.name) : nullptr;
    if (known && !declared.type->is_error()) redeclare_builtin(an, specifiers, *known, declared);
    return known;
  }
  Variable* known = an.scopes.here(declared.name).variable;
  if (!known || !sizes(*known, declared) || known->block || known->mode != declared.mode || declared.is_const)
    return nullptr;
  resize(an, declared.location, *known, declared.type);
  if (known->mode == Mode::shader_in && an.env.stage == Stage::geometry)
    size_geometry_input(an, declared.location, *known);
  return known;
}

void resize(Analyzer& an, Location location, Variable& array, const Type* type) {
  const auto length = static_cast<int32_t>(type->length);
  const int32_t limit = an.builtins.max_length(array.builtin);
  if (length != 0 && length <= array.max_index) {
    an.error(location, "element {} of `{}` has been used, so it cannot have size {}", array.max_index, array.name,
             length);
  } else if (limit != 0 && length > limit) {
    an.error(location, "`{}` cannot have more than {} elements", array.name, limit);
  }
  array.type = type;
}

void make_invariant(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  const ast::Expr& first = *declaration.type;
  if (specifiers.keywords != Keywords{ast::Keyword::invariant} || first.kind != ast::Expr::Kind::name) {
    return an.env.error(first.location, "a declaration needs both a type and a name");
  }
  if (!an.scopes.is_global()) return an.env.error(declaration.location, "`invariant` must be at global scope");
  make_invariant(an, first.location, first.text);
  for (const ast::Declarator& other : declaration.declarators) {
    if (!other.sizes.empty()) an.error(other.location, "only a whole variable can be invariant");
    make_invariant(an, other.location, other.name);
  }
}

}  // namespace lp::glsl
