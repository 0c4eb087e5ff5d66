#include "glsl/semantic/defaults.h"

#include "glsl/semantic/interface.h"
#include "glsl/semantic/placement.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

class StageReader {
 public:
  StageReader(Analyzer& an, Location location, const Specifiers& specifiers)
      : an_(an),
        location_(location),
        specifiers_(specifiers),
        layout_(an.shader.layout),
        limits_(an.env.support.limits) {}

  // The table of layouts says which stages have each.

  void read_input() {
    const Layouts allowed = spacing_layouts | winding_layouts |
                            Layouts{Layout::points,
                                    Layout::lines,
                                    Layout::lines_adjacency,
                                    Layout::triangles,
                                    Layout::triangles_adjacency,
                                    Layout::quads,
                                    Layout::isolines,
                                    Layout::point_mode,
                                    Layout::invocations,
                                    Layout::local_size_x,
                                    Layout::local_size_y,
                                    Layout::local_size_z,
                                    Layout::early_fragment_tests,
                                    Layout::post_depth_coverage};
    if (!allow_only(an_, specifiers_, "the input of a shader", {Keyword::in}, allowed)) return;
    set_once("input primitive", layout_.input_primitive, specifiers_.primitive, Primitive::none);
    set_once("spacing", layout_.spacing, specifiers_.spacing, Spacing::none);
    set_once("order of vertices", layout_.winding, specifiers_.winding, Winding::none);
    set_number("`invocations`", layout_.invocations, Layout::invocations, 1, limits_.max_geometry_shader_invocations);
    layout_.point_mode |= specifiers_.has(Layout::point_mode);
    layout_.post_depth_coverage |= specifiers_.has(Layout::post_depth_coverage);
    layout_.early_fragment_tests |= specifiers_.has(Layout::early_fragment_tests) || layout_.post_depth_coverage;
    if (an_.env.stage == Stage::compute && specifiers_.layouts.any()) read_local_size();
    if (an_.env.stage == Stage::geometry && specifiers_.primitive != Primitive::none) size_arrays(Mode::shader_in);
  }

  void read_output() {
    Layouts allowed{Layout::points,   Layout::line_strip,    Layout::triangle_strip, Layout::max_vertices,
                    Layout::vertices, Layout::blend_support, Layout::stream};
    if (an_.env.stage < Stage::fragment) allowed |= {Layout::xfb_buffer, Layout::xfb_stride};
    if (!allow_only(an_, specifiers_, "the output of a shader", {Keyword::out}, allowed)) return;
    set_once("output primitive", layout_.output_primitive, specifiers_.primitive, Primitive::none);
    set_number("`max_vertices`", layout_.max_vertices, Layout::max_vertices, 0, limits_.max_geometry_output_vertices);
    set_number("`vertices`", layout_.patch_vertices, Layout::vertices, 1, limits_.max_patch_vertices);
    layout_.blend_support |= specifiers_.blend_support;
    route_output(an_, location_, specifiers_, an_.output_defaults, an_.output_defaults);
    if (specifiers_.has(Layout::vertices)) size_arrays(Mode::shader_out);
  }

 private:
  template <typename T>
  void set_once(std::string_view what, T& setting, T value, T unset) {
    if (value == unset) return;
    if (setting != unset && setting != value) return an_.env.error(location_, "another {} has been declared", what);
    setting = value;
  }

  bool check_number(std::string_view what, int64_t value, int32_t least, int32_t most) {
    if (value < least) an_.error(location_, "{} cannot be less than {}", what, least);
    if (value > most) an_.error(location_, "{} cannot be more than {}", what, most);
    return value >= least && value <= most;
  }

  void set_number(std::string_view what, int32_t& setting, Layout layout, int32_t least, int32_t most) {
    if (specifiers_.has(layout) && check_number(what, specifiers_.number(layout), least, most))
      set_once(what, setting, specifiers_.number(layout), -1);
  }

  void read_local_size() {
    std::array<int32_t, 3> size = {};
    int64_t invocations = 1;
    for (size_t axis = 0; const Layout layout : {Layout::local_size_x, Layout::local_size_y, Layout::local_size_z}) {
      const int32_t given = specifiers_.has(layout) ? specifiers_.number(layout) : 1;
      size[axis] = check_number("a local size", given, 1, limits_.max_compute_work_group_size) ? given : 1;
      invocations *= size[axis++];
    }
    check_number("the invocations of a work group", invocations, 1, limits_.max_compute_work_group_invocations);
    set_once("local size", layout_.local_size, size, StageLayout{}.local_size);
  }

  void size_arrays(Mode mode) {
    for (Variable* variable : an_.shader.globals) {
      if (variable->mode == mode && variable->type->is_array()) size_by_vertices(an_, location_, *variable);
    }
  }

  Analyzer& an_;
  const Location location_;
  const Specifiers& specifiers_;
  StageLayout& layout_;
  const Limits& limits_;
};

void declare_block_defaults(Analyzer& an, const Specifiers& specifiers, Keyword storage) {
  Layouts allowed = packing_layouts | order_layouts;
  allowed.set(Layout::std430, storage == Keyword::buffer);
  allow_only(an, specifiers,
             storage == Keyword::buffer ? "the default for storage blocks" : "the default for uniform blocks",
             {storage}, allowed);
  Qualifiers& defaults = storage == Keyword::buffer ? an.buffer_defaults : an.uniform_defaults;
  if (specifiers.layouts.has_any(packing_layouts)) defaults.packing = specifiers.qualifiers.packing;
  if (specifiers.layouts.has_any(order_layouts)) defaults.row_major = specifiers.qualifiers.row_major;
}

}  // namespace

void declare_defaults(Analyzer& an, const ast::Declaration& declaration) {
  const Specifiers specifiers = read_specifiers(an, declaration);
  const Location location = declaration.location;
  if (!an.scopes.is_global() || !specifiers.has(Keyword::layout))
    return an.env.error(location, "the qualifiers need a type after them");
  switch (const Keyword storage = specifiers.storage.value_or(Keyword::layout)) {
    case Keyword::uniform:
      // The extension has this form, but GLSL 4.20 dropped it, and programs count on its having no effect.
      if (specifiers.has(Layout::offset) && an.env.has("ARB_shader_atomic_counters"))
        return an.env.warning(location, "without `atomic_uint`, this sets no default offset");
      [[fallthrough]];
    case Keyword::buffer: return declare_block_defaults(an, specifiers, storage);
    case Keyword::in: return StageReader(an, location, specifiers).read_input();
    case Keyword::out: return StageReader(an, location, specifiers).read_output();
    default:
      if (specifiers.layouts.any()) an.error(location, "this layout needs a variable");
  }
}

}  // namespace lp::glsl
