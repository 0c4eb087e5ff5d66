#include "glsl/semantic/interface.h"

#include <algorithm>

#include "glsl/semantic/placement.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

bool is_attribute(const Analyzer& an, Mode mode) { return mode == Mode::shader_in && an.env.stage == Stage::vertex; }
bool is_color(const Analyzer& an, Mode mode) { return mode == Mode::shader_out && an.env.stage == Stage::fragment; }
bool has_integers(const Type* type) {
  return type->contains(BaseType::int32) || type->contains(BaseType::uint32) || type->contains(BaseType::int64) ||
         type->contains(BaseType::uint64);
}

void check_attribute_type(Analyzer& an, Location location, const Type* type) {
  if (type->contains(BaseType::structure)) return an.env.error(location, "a vertex input cannot be a structure");
  if (type->is_array()) an.env.require(location, "an array as a vertex input", "150");
  if (has_integers(type)) an.env.require(location, "an integer vertex input", "integers");
  if (type->contains(BaseType::float64))
    an.env.require(location, "a vertex input of doubles", "410 ARB_vertex_attrib_64bit");
}

void check_varying_type(Analyzer& an, Location location, Mode mode, const Type* type, const Qualifiers& qualifiers) {
  if (type->contains(BaseType::structure) &&
      !an.env.require(location, "passing a structure between shaders", "150 es300"))
    return;
  const bool integers = has_integers(type);
  if (integers && !an.env.require(location, "passing an integer between shaders", "integers")) return;
  const bool interpolated = (mode == Mode::shader_in && an.env.stage == Stage::fragment) || an.env.has("es300-300");
  if ((integers || type->contains_64bit()) && interpolated && qualifiers.interpolation != Interpolation::flat)
    an.error(location, "{} cannot be interpolated, and must be `flat`", integers ? "an integer" : "a double");
}

void check_color(Analyzer& an, const Variable& output) {
  const Qualifiers& qualifiers = output.qualifiers;
  if (qualifiers.index > 1) {
    an.error(output.location, "the index of an output must be 0 or 1");
  } else if (qualifiers.index >= 0 && qualifiers.location < 0) {
    an.error(output.location, "an output with an index needs a location");
  }
}

/// GLSL 1.50, 7.2.
void check_kinds_of_color(Analyzer& an) {
  const auto kind = [](const Variable* output) {
    if (output->builtin == Builtin::secondary_frag_color) return Builtin::frag_color;
    return output->builtin == Builtin::secondary_frag_data ? Builtin::frag_data : output->builtin;
  };
  constexpr Builtin others[] = {Builtin::frag_depth, Builtin::frag_stencil, Builtin::sample_mask};
  const Variable* first = nullptr;
  for (const Variable* output : an.shader.globals) {
    if (output->mode != Mode::shader_out || !output->written || std::ranges::count(others, output->builtin) != 0)
      continue;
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

Keywords varying_keywords(const Analyzer& an, Mode mode) {
  Keywords keywords = common_keywords | interpolation_keywords | Keywords{Keyword::centroid, Keyword::sample};
  keywords.set(Keyword::patch, can_be_patch(an, mode));
  return keywords;
}

bool can_be_patch(const Analyzer& an, Mode mode) {
  return an.env.stage == (mode == Mode::shader_out ? Stage::tess_control : Stage::tess_evaluation);
}

void check_coherent_fetch(Analyzer& an, Location location) {
  an.env.require(location, "a fetch without `layout(noncoherent)`", "EXT_shader_framebuffer_fetch");
}

bool can_be_invariant(const Analyzer& an, Mode mode) {
  if (mode == Mode::shader_out) return an.env.stage != Stage::fragment || an.env.language.at_least(130, 100);
  return mode == Mode::shader_in && an.env.stage != Stage::vertex && !an.env.language.at_least(0, 300);
}

Mode read_interface_mode(Analyzer& an, Location location, const Specifiers& specifiers) {
  const Keyword storage = *specifiers.storage;
  const Stage stage = an.env.stage;
  const bool is_output =
      storage == Keyword::out || storage == Keyword::inout || (storage == Keyword::varying && stage != Stage::fragment);
  const Mode mode = is_output ? Mode::shader_out : Mode::shader_in;
  if (stage == Stage::compute) {
    an.error(location, "a compute shader has no inputs or outputs of its own");
  } else if (storage == Keyword::attribute) {
    an.env.require(location, "`attribute`", "vs: 110 es100");
  } else if (storage == Keyword::varying) {
    if (stage != Stage::vertex && stage != Stage::fragment)
      an.env.tolerate(location, fmt::format("a {} shader should say `in` or `out`, not `varying`", stage_name(stage)));
  } else {
    an.env.require(location, is_output ? "`out` at global scope" : "`in` at global scope",
                   "130 es300 ARB_explicit_attrib_location ARB_fragment_coord_conventions ARB_separate_shader_objects "
                   "conservative_depth fs+EXT_gpu_shader4");
  }

  Keywords keywords = common_keywords | Keywords{storage};
  keywords.set(Keyword::invariant, can_be_invariant(an, mode));
  const Layouts placing = varying_layouts(an, mode);
  std::string_view locations = "attribute_locations";
  if (is_attribute(an, mode)) {
    allow_only(an, specifiers, "a vertex input", keywords, storage == Keyword::in ? placing : Layouts{});
  } else if (is_color(an, mode)) {
    allow_only(an, specifiers, "a fragment output", keywords,
               placing | depth_layouts | Layouts{Layout::index, Layout::noncoherent});
    if (storage == Keyword::inout && !specifiers.has(Layout::noncoherent)) check_coherent_fetch(an, location);
  } else {
    locations = "varying_locations";
    const bool is_plain = storage == Keyword::varying && !an.env.has("EXT_gpu_shader4");
    allow_only(an, specifiers,
               storage == Keyword::varying ? "a `varying`"
               : is_output                 ? "this output"
                                           : "this input",
               keywords | (is_plain ? Keywords{Keyword::centroid} : varying_keywords(an, mode)),
               placing | origin_layouts);
  }
  if (specifiers.has(Layout::location)) an.env.require(location, "a location here", locations);
  return mode;
}

void check_interface_type(Analyzer& an, Location location, Mode mode, const Type* type, const Qualifiers& qualifiers) {
  if (type->is_error()) return;
  if (type->contains(BaseType::boolean))
    return an.env.error(location, "an input or output cannot be or hold a boolean");
  if (is_attribute(an, mode)) return check_attribute_type(an, location, type);
  if (!is_color(an, mode)) return check_varying_type(an, location, mode, type, qualifiers);
  if (const Type* inner = type->without_arrays(); inner->is_matrix() || inner->is_struct() || inner->is_64bit()) {
    an.error(location, "a fragment output cannot be `{}`", type->name);
  }
}

void check_interface_variable(Analyzer& an, Variable& variable) {
  check_interface_type(an, variable.location, variable.mode, variable.type, variable.qualifiers);
  if (is_color(an, variable.mode)) check_color(an, variable);
  size_by_vertices(an, variable.location, variable);
  const Type* type = vertex_type(an, variable);
  // GLSL ES 3.20, 4.3.4 and 4.3.6.
  if (an.env.language.es && type->depth > 1)
    an.error(variable.location, "an input or output cannot have an array or structure within another");
  check_placement(an, variable.location, type, variable.qualifiers);
}

const Type* vertex_type(const Analyzer& an, const Variable& variable) {
  const bool is_arrayed = variable.type->is_array() && has_vertices(an.env.stage, variable.mode, variable.qualifiers);
  return is_arrayed ? variable.type->element : variable.type;
}

void size_by_vertices(Analyzer& an, Location location, Variable& variable) {
  const Type* type = variable.type;
  if (type->is_error() || !has_vertices(an.env.stage, variable.mode, variable.qualifiers)) return;
  if (!type->is_array()) {
    variable.type = an.error(location, "`{}` must be an array, with an element for each vertex", variable.name)->type;
    return;
  }
  const unsigned vertices = an.builtins.vertices(variable.mode);
  if (vertices == 0) {
    if (type->is_unsized()) return;
    if (!an.sized_by_vertices) an.sized_by_vertices = &variable;
    if (an.sized_by_vertices->type->length != type->length)
      an.error(location, "`{}` and `{}` differ in size", variable.name, an.sized_by_vertices->name);
  } else if (type->is_unsized() ? variable.max_index >= static_cast<int32_t>(vertices) : type->length != vertices) {
    an.error(location, "`{}` does not fit the {}, which has {} vertices", variable.name,
             an.env.stage == Stage::geometry ? "input primitive" : "patch", vertices);
  } else {
    variable.type = array_type(type->element, vertices);
  }
}

void check_outputs(Analyzer& an) {
  if (an.env.stage != Stage::fragment) return;
  check_kinds_of_color(an);
  check_color_locations(an);
}

}  // namespace lp::glsl
