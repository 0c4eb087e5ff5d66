#include "glsl/semantic/redeclarations.h"

#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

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

/// GLSL 4.60, 4.4.2.3.
void redeclare_frag_depth(Analyzer& an, const Specifiers& specifiers, Location location, const Variable& known) {
  if (!an.env.require(location, "redeclaring `gl_FragDepth`", "conservative_depth")) return;
  DepthLayout& depth = an.shader.layout.depth;
  if (!known.redeclared && known.read) {
    an.error(location, "`gl_FragDepth` must be redeclared before it is used");
  } else if (known.redeclared && depth != DepthLayout::none && depth != specifiers.depth) {
    an.error(location, "`gl_FragDepth` has been redeclared with another layout");
  }
  depth = specifiers.depth;
}

/// Those that a redeclaration gives nothing but qualifiers.
bool can_restate(const Analyzer& an, Builtin builtin) {
  if (builtin >= Builtin::front_color && builtin <= Builtin::back_secondary_color)
    return an.env.language.at_least(130, 0);
  if (builtin == Builtin::position || builtin == Builtin::point_size)
    return an.env.has("110-140+ARB_separate_shader_objects es300+EXT_separate_shader_objects");
  return builtin == Builtin::sample_mask || builtin == Builtin::sample_mask_in;
}

void redeclare_builtin(Analyzer& an, const Specifiers& specifiers, Variable& known, const Variable& declared) {
  const Location location = declared.location;
  const bool is_fetch = known.builtin == Builtin::last_frag_data;
  const Mode mode = is_fetch ? Mode::global : known.mode == Mode::system_value ? Mode::shader_in : known.mode;
  if (sized_like(declared.type, known.type) != known.type && !sizes(known, declared)) {
    an.error(location, "`{}` is a `{}`", known.name, known.type->name);
  } else if (declared.mode != mode) {
    an.error(location, "a redeclaration cannot change the storage of `{}`", known.name);
  } else if (specifiers.has(Layout::location)) {
    an.error(location, "`{}` cannot have a location", known.name);
  } else if (known.builtin == Builtin::frag_coord) {
    redeclare_frag_coord(an, specifiers, location, known);
  } else if (known.builtin == Builtin::frag_depth) {
    redeclare_frag_depth(an, specifiers, location, known);
  } else if (is_fetch) {
    if (!specifiers.has(Layout::noncoherent)) check_coherent_fetch(an, location);
  } else if (known.type->is_unsized() && !known.block) {
    resize(an, location, known, declared.type);
  } else if (!can_restate(an, known.builtin) || known.block) {
    an.error(location, "`{}` is built in, and cannot be redeclared", known.name);
  } else if (known.read && known.builtin <= Builtin::point_size) {
    an.error(location, "`{}` must be redeclared before it is used", known.name);
  }
  known.redeclared = true;
  known.qualifiers.interpolation = declared.qualifiers.interpolation;
  known.qualifiers.sampling = declared.qualifiers.sampling;
  known.qualifiers.invariant |= declared.qualifiers.invariant;
  known.qualifiers.precise |= declared.qualifiers.precise;
  known.qualifiers.stream = declared.qualifiers.stream;
  known.qualifiers.xfb_buffer = declared.qualifiers.xfb_buffer;
  known.qualifiers.xfb_offset = declared.qualifiers.xfb_offset;
}

void requalify(Analyzer& an, Location location, std::string_view name, const Qualifiers& added) {
  Variable* variable = find_variable(an, name);
  if (!variable) {
    report_unknown(an, location, name);
    return;
  }
  const bool is_coordinate = variable->builtin == Builtin::frag_coord || variable->builtin == Builtin::point_coord;
  if (added.invariant && !can_be_invariant(an, is_coordinate ? Mode::shader_in : variable->mode)) {
    an.error(location, "`{}` cannot be invariant", name);
  } else if (!an.scopes.is_global() && variable->mode != Mode::local && variable->mode < Mode::parameter_in) {
    an.error(location, "`{}` can be made precise only at global scope", name);
  } else if (variable->read) {
    an.error(location, "`{}` must be made {} before it is used", name, added.invariant ? "invariant" : "precise");
  }
  variable->qualifiers.invariant |= added.invariant;
  variable->qualifiers.precise |= added.precise;
}

/// Some layouts belong to one built-in variable.
void check_own_layouts(Analyzer& an, const Specifiers& specifiers, const Variable& declared) {
  if (specifiers.layouts.has_any(origin_layouts) && declared.mode == Mode::shader_in && declared.name != "gl_FragCoord")
    an.error(declared.location, "only `gl_FragCoord` has an origin and a pixel center");
  if (specifiers.depth != DepthLayout::none && declared.mode == Mode::shader_out && declared.name != "gl_FragDepth")
    an.error(declared.location, "only `gl_FragDepth` has a depth layout");
  if (specifiers.has(Layout::noncoherent) && !declared.qualifiers.fetches && declared.name != "gl_LastFragData")
    an.error(declared.location, "only what is fetched from the framebuffer can be `noncoherent`");
}

}  // namespace

Variable* redeclare(Analyzer& an, const Specifiers& specifiers, const Variable& declared) {
  check_own_layouts(an, specifiers, declared);
  if (is_builtin_name(declared.name)) {
    Variable* known = an.scopes.is_global() ? an.builtins.find(declared.name) : nullptr;
    if (known && !declared.type->is_error()) redeclare_builtin(an, specifiers, *known, declared);
    return known;
  }
  Variable* known = an.scopes.here(declared.name).variable;
  if (!known || !sizes(*known, declared) || known->block || known->mode != declared.mode || declared.is_const)
    return nullptr;
  resize(an, declared.location, *known, declared.type);
  size_by_vertices(an, declared.location, *known);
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

void requalify(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  const ast::Expr& first = *declaration.type;
  constexpr Keywords allowed{Keyword::invariant, Keyword::precise};
  if ((specifiers.keywords | allowed) != allowed || first.kind != ast::Expr::Kind::name)
    return an.env.error(first.location, "a declaration needs both a type and a name");
  if (specifiers.qualifiers.invariant && !an.scopes.is_global())
    return an.env.error(declaration.location, "`invariant` must be at global scope");
  requalify(an, first.location, first.text, specifiers.qualifiers);
  for (const ast::Declarator& other : declaration.declarators) {
    if (!other.sizes.empty()) an.error(other.location, "only a whole variable can be qualified like this");
    requalify(an, other.location, other.name, specifiers.qualifiers);
  }
}

}  // namespace lp::glsl
