#include "glsl/semantic/interface.h"

#include <algorithm>

namespace lp::glsl {
namespace {

using ast::Keyword;

bool is_attribute(const Analyzer& an, Mode mode) { return mode == Mode::shader_in && an.env.stage == Stage::vertex; }
bool is_color(const Analyzer& an, Mode mode) { return mode == Mode::shader_out && an.env.stage == Stage::fragment; }
bool has_integers(const Type* type) { return type->contains(BaseType::int32) || type->contains(BaseType::uint32); }

void check_attribute_type(Analyzer& an, Location location, const Type* type) {
  if (type->contains(BaseType::structure)) return an.env.error(location, "a vertex input cannot be a structure");
  if (type->is_array()) an.env.require(location, "an array as a vertex input", "150");
  if (has_integers(type)) an.env.require(location, "an integer vertex input", "130 es300");
}

void check_varying_type(Analyzer& an, Location location, Mode mode, const Type* type, const Qualifiers& qualifiers) {
  const Type* inner = type->without_arrays();
  if (inner->is_struct() && !an.env.require(location, "passing a structure between shaders", "150 es300")) return;
  if (inner->is_struct() && an.env.language.es && type->depth > 1) {
    return an.env.error(location,
                        "a structure that passes between shaders cannot hold or be part of an array or structure");
  }
  if (!has_integers(type) || !an.env.require(location, "passing an integer between shaders", "130 es300")) return;
  const bool interpolated = an.env.language.es || (mode == Mode::shader_in && an.env.stage == Stage::fragment);
  if (interpolated && qualifiers.interpolation != Interpolation::flat)
    an.error(location, "an integer cannot be interpolated, and must be `flat`");
}

void check_color(Analyzer& an, const Variable& output) {
  const Qualifiers& qualifiers = output.qualifiers;
  if (qualifiers.index > 1) {
    an.error(output.location, "the index of an output must be 0 or 1");
  } else if (qualifiers.index >= 0 && qualifiers.location < 0) {
    an.error(output.location, "an output with an index needs a location");
  }
}

template <typename T>
void set_once(Analyzer& an, Location location, std::string_view what, T& setting, T value, T unset) {
  if (value == unset) return;
  if (setting != unset && setting != value) return an.env.error(location, "another {} has been declared", what);
  setting = value;
}

void declare_geometry_input(Analyzer& an, Location location, const Specifiers& specifiers) {
  const Layouts primitives{Layout::points, Layout::lines, Layout::lines_adjacency, Layout::triangles,
                           Layout::triangles_adjacency};
  if (!allow_only(an, specifiers, "the input of a shader", {Keyword::in}, primitives)) return;
  set_once(an, location, "input primitive", an.shader.layout.input_primitive, specifiers.primitive, Primitive::none);
  for (Variable* variable : an.shader.globals) {
    if (variable->mode == Mode::shader_in && variable->type->is_array()) size_geometry_input(an, location, *variable);
  }
}

void declare_geometry_output(Analyzer& an, Location location, const Specifiers& specifiers) {
  const Layouts allowed{Layout::points, Layout::line_strip, Layout::triangle_strip, Layout::max_vertices};
  if (!allow_only(an, specifiers, "the output of a shader", {Keyword::out}, allowed)) return;
  StageLayout& layout = an.shader.layout;
  set_once(an, location, "output primitive", layout.output_primitive, specifiers.primitive, Primitive::none);
  set_once(an, location, "`max_vertices`", layout.max_vertices, specifiers.max_vertices, -1);
  if (const int32_t limit = an.env.support.limits.max_geometry_output_vertices; specifiers.max_vertices > limit) {
    an.error(location, "`max_vertices` cannot be more than {}", limit);
  }
}

void declare_uniform_defaults(Analyzer& an, const Specifiers& specifiers) {
  allow_only(an, specifiers, "the default for uniform blocks", {Keyword::uniform}, packing_layouts | order_layouts);
  if (specifiers.layouts.has_any(packing_layouts)) an.uniform_defaults.packing = specifiers.qualifiers.packing;
  if (specifiers.layouts.has_any(order_layouts)) an.uniform_defaults.row_major = specifiers.qualifiers.row_major;
}

/// GLSL 1.50, 7.2.
void check_kinds_of_color(Analyzer& an) {
  const auto kind = [](const Variable* output) {
    if (output->builtin == Builtin::secondary_frag_color) return Builtin::frag_color;
    return output->builtin == Builtin::secondary_frag_data ? Builtin::frag_data : output->builtin;
  };
  const Variable* first = nullptr;
  for (const Variable* output : an.shader.globals) {
    if (output->mode != Mode::shader_out || !output->written) continue;
    if (output->builtin == Builtin::frag_depth || output->builtin == Builtin::frag_stencil) continue;
    if (!first) first = output;
    if (kind(output) != kind(first)) {
      return an.env.error(output->location, "a shader cannot write both `{}` and `{}`", first->name, output->name);
    }
  }
}

/// GLSL ES 3.00, 4.3.8.2.
void check_color_locations(Analyzer& an) {
  const auto is_own_output = [](const Variable* variable) {
    return variable->mode == Mode::shader_out && variable->builtin == Builtin::none;
  };
  if (!an.env.language.es || an.env.has("EXT_blend_func_extended") ||
      std::ranges::count_if(an.shader.globals, is_own_output) < 2)
    return;
  for (const Variable* output : an.shader.globals) {
    if (is_own_output(output) && output->qualifiers.location < 0) {
      return an.env.error(output->location, "`{}` needs a location, because there are several outputs", output->name);
    }
  }
}

}  // namespace

Keywords varying_keywords() { return precision_keywords | interpolation_keywords | Keywords{Keyword::centroid}; }

bool can_be_invariant(const Analyzer& an, Mode mode) {
  if (mode == Mode::shader_out) return an.env.stage != Stage::fragment || an.env.language.at_least(130, 100);
  return mode == Mode::shader_in && an.env.stage != Stage::vertex && !an.env.language.at_least(0, 300);
}

Mode read_interface_mode(Analyzer& an, Location location, const Specifiers& specifiers) {
  const Keyword storage = *specifiers.storage;
  const Stage stage = an.env.stage;
  const bool is_output = storage == Keyword::out || (storage == Keyword::varying && stage != Stage::fragment);
  const Mode mode = is_output ? Mode::shader_out : Mode::shader_in;
  if (storage == Keyword::attribute) {
    an.env.require(location, "`attribute`", "vs: 110 es100");
  } else if (storage == Keyword::varying) {
    if (stage == Stage::geometry)
      an.env.tolerate(location, "a geometry shader should say `in` or `out`, not `varying`");
  } else {
    an.env.require(location, is_output ? "`out` at global scope" : "`in` at global scope",
                   "130 es300 ARB_explicit_attrib_location ARB_fragment_coord_conventions");
  }

  Keywords keywords = precision_keywords | Keywords{storage};
  keywords.set(Keyword::invariant, can_be_invariant(an, mode));
  if (is_attribute(an, mode)) {
    allow_only(an, specifiers, "a vertex input", keywords,
               storage == Keyword::in ? Layouts{Layout::location} : Layouts{});
  } else if (is_color(an, mode)) {
    allow_only(an, specifiers, "a fragment output", keywords, {Layout::location, Layout::index});
  } else if (storage == Keyword::varying) {
    allow_only(an, specifiers, "a `varying`", keywords | Keywords{Keyword::centroid},
               {Layout::origin_upper_left, Layout::pixel_center_integer});
  } else {
    allow_only(an, specifiers, is_output ? "this output" : "this input", keywords | varying_keywords(),
               {Layout::origin_upper_left, Layout::pixel_center_integer});
  }
  return mode;
}

void check_interface_type(Analyzer& an, Location location, Mode mode, const Type* type, const Qualifiers& qualifiers) {
  if (type->is_error()) return;
  if (type->contains(BaseType::boolean))
    return an.env.error(location, "an input or output cannot be or hold a boolean");
  if (is_attribute(an, mode)) return check_attribute_type(an, location, type);
  if (!is_color(an, mode)) return check_varying_type(an, location, mode, type, qualifiers);
  if (const Type* inner = type->without_arrays(); inner->is_matrix() || inner->is_struct()) {
    an.error(location, "a fragment output cannot be `{}`", type->name);
  }
}

void check_interface_variable(Analyzer& an, Variable& variable) {
  check_interface_type(an, variable.location, variable.mode, variable.type, variable.qualifiers);
  if (is_color(an, variable.mode)) check_color(an, variable);
  if (variable.mode == Mode::shader_in && an.env.stage == Stage::geometry)
    size_geometry_input(an, variable.location, variable);
}

void size_geometry_input(Analyzer& an, Location location, Variable& input) {
  const Type* type = input.type;
  if (type->is_error()) return;
  if (!type->is_array()) {
    input.type = an.error(location, "`{}` must be an array, with an element for each vertex", input.name)->type;
    return;
  }
  const unsigned vertices = vertex_count(an.shader.layout.input_primitive);
  if (vertices == 0) {
    if (type->is_unsized()) return;
    if (!an.sized_input) an.sized_input = &input;
    if (an.sized_input->type->length != type->length)
      an.error(location, "`{}` and `{}` differ in size", input.name, an.sized_input->name);
  } else if (type->is_unsized() ? input.max_index >= static_cast<int32_t>(vertices) : type->length != vertices) {
    an.error(location, "`{}` does not fit the input primitive, which has {} vertices", input.name, vertices);
  } else {
    input.type = array_type(type->element, vertices);
  }
}

void declare_defaults(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  const Location location = declaration.location;
  const bool in_geometry = an.env.stage == Stage::geometry;
  if (!an.scopes.is_global() || !specifiers.has(Keyword::layout))
    return an.env.error(location, "the qualifiers need a type after them");
  if (specifiers.storage == Keyword::uniform) return declare_uniform_defaults(an, specifiers);
  if (specifiers.storage == Keyword::in && in_geometry) return declare_geometry_input(an, location, specifiers);
  if (specifiers.storage == Keyword::out && in_geometry) return declare_geometry_output(an, location, specifiers);
  if (specifiers.layouts.any()) an.error(location, "this layout needs a variable");
}

void check_outputs(Analyzer& an) {
  if (an.env.stage != Stage::fragment) return;
  check_kinds_of_color(an);
  check_color_locations(an);
}

}  // namespace lp::glsl
