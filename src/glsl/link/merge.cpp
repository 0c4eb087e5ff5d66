// Makes one shader of all those of a stage: their layouts and their globals.

#include <algorithm>

#include "glsl/clone.h"
#include "glsl/link/declarations.h"

namespace lp::glsl {
namespace {

using Shaders = std::span<const Shader* const>;

void merge_layouts(Linker& linker, Shaders shaders, Shader& merged) {
  StageLayout& layout = merged.layout;
  const StageLayout unset;
  const std::string_view stage = stage_name(merged.stage);
  const auto merge = [&]<typename T>(T& value, const T& own, const T& none, std::string_view what) {
    if (own == none) return;
    if (value != none && value != own) linker.error("the {} shaders disagree about their {}", stage, what);
    value = own;
  };
  for (const Shader* shader : shaders) {
    const StageLayout& own = shader->layout;
    merge(layout.input_primitive, own.input_primitive, unset.input_primitive, "input primitive");
    merge(layout.output_primitive, own.output_primitive, unset.output_primitive, "output primitive");
    merge(layout.max_vertices, own.max_vertices, -1, "max_vertices");
    merge(layout.invocations, own.invocations, -1, "invocations");
    merge(layout.patch_vertices, own.patch_vertices, -1, "vertices");
    merge(layout.spacing, own.spacing, unset.spacing, "spacing");
    merge(layout.winding, own.winding, unset.winding, "vertex order");
    merge(layout.local_size, own.local_size, unset.local_size, "local size");
    merge(layout.depth, own.depth, unset.depth, "depth layout");
    for (size_t i = 0; i < own.xfb_strides.size(); ++i)
      merge(layout.xfb_strides[i], own.xfb_strides[i], -1, "xfb_stride");
    for (const auto flag : {&StageLayout::origin_upper_left, &StageLayout::pixel_center_integer,
                            &StageLayout::all_invariant, &StageLayout::point_mode, &StageLayout::early_fragment_tests,
                            &StageLayout::post_depth_coverage, &StageLayout::has_xfb}) {
      layout.*flag |= own.*flag;
    }
    layout.blend_support |= own.blend_support;
    merged.extensions |= shader->extensions;
    if (shader->language.version > merged.language.version) merged.language = shader->language;
  }
}

void complete_layout(Linker& linker, Shader& merged) {
  StageLayout& layout = merged.layout;
  const auto require = [&](bool is_declared, std::string_view what) {
    if (!is_declared) linker.error("no {} shader declares its {}", stage_name(merged.stage), what);
  };
  switch (merged.stage) {
    case Stage::tess_control: return require(layout.patch_vertices > 0, "vertices");
    case Stage::tess_evaluation:
      if (layout.spacing == Spacing::none) layout.spacing = Spacing::equal;
      if (layout.winding == Winding::none) layout.winding = Winding::ccw;
      return require(layout.input_primitive != Primitive::none, "primitive");
    case Stage::geometry:
      layout.invocations = std::max(layout.invocations, 1);
      require(layout.input_primitive != Primitive::none, "input primitive");
      require(layout.output_primitive != Primitive::none, "output primitive");
      return require(layout.max_vertices >= 0, "max_vertices");
    case Stage::compute: return require(layout.local_size[0] > 0, "local size");
    default: return;
  }
}

/// The primitive or patch gives arrays over its vertices their size.
const Type* size_by_vertices(Linker& linker, const Shader& shader, const Variable& declared, const Type* type) {
  const bool is_exact = shader.stage == Stage::geometry || declared.mode == Mode::shader_out;
  const auto vertices = shader.stage == Stage::geometry ? vertex_count(shader.layout.input_primitive)
                                                        : static_cast<unsigned>(is_exact ? shader.layout.patch_vertices
                                                                                         : Limits{}.max_patch_vertices);
  const uint32_t length = declared.type->length;
  if (length > vertices || (is_exact && length != 0 && length != vertices)) {
    linker.error("'{}' has {} elements, but the primitive has {} vertices", declared.name, length, vertices);
  } else if (declared.max_index >= static_cast<int32_t>(vertices)) {
    linker.error("element {} of '{}' is used, but the primitive has {} vertices", declared.max_index, declared.name,
                 vertices);
  }
  return length == 0 ? array_type(type->element, vertices) : type;
}

/// Whether all stages see one variable of its name.
bool is_program_wide(const Variable& variable) {
  return (variable.mode == Mode::uniform || variable.mode == Mode::buffer) && variable.subroutine_type.empty() &&
         !variable.name.empty();
}

void merge_globals(Linker& linker, Shaders shaders, const Declarations& uniforms, Cloner& cloner, Shader& merged) {
  Declarations own(linker);
  for (const Shader* shader : shaders) {
    for (const Variable* variable : shader->globals) {
      if (!variable->name.empty()) own.add(*variable);
    }
  }
  if (linker.failed) return;

  const auto make = [&](const Variable& variable) {
    const Declarations& scope = is_program_wide(variable) ? uniforms : own;
    Variable settled = scope.merged(variable);
    settled.name = variable.name;
    settled.type = scope.sized_type(variable);
    // A structure may have other precisions in another stage, which makes it another type.
    if (!variable.block && !variable.type->is_unsized()) settled.type = variable.type;
    if (variable.block) settled.block = scope.sized_block(variable);
    if (is_per_vertex(merged.stage, variable)) {
      settled.type = size_by_vertices(linker, merged, scope.merged(variable), settled.type);
    }
    return merged.globals.emplace_back(cloner.clone(settled));
  };
  std::unordered_map<const Variable*, Variable*> made;
  for (const Shader* shader : shaders) {
    for (const Variable* variable : shader->globals) {
      if (variable->name.empty()) {
        Variable& copy = *merged.globals.emplace_back(cloner.clone(*variable));
        if (is_per_vertex(merged.stage, copy)) copy.type = size_by_vertices(linker, merged, copy, copy.type);
        continue;
      }
      Variable*& copy = made[&own.merged(*variable)];
      if (!copy) copy = make(*variable);
      cloner.map(variable, copy);
    }
  }
}

void merge_stage(Linker& linker, Shaders shaders, const Declarations& uniforms) {
  auto& stage = linker.program.stages[static_cast<unsigned>(shaders.front()->stage)];
  stage = std::make_unique<LinkedStage>();
  linker.stages.push_back(stage.get());
  Shader& merged = stage->shader;
  merged.stage = shaders.front()->stage;
  merged.language = shaders.front()->language;

  Cloner cloner(merged.arena);
  merge_layouts(linker, shaders, merged);
  if (!linker.failed) complete_layout(linker, merged);
  if (!linker.failed) index_subroutines(linker, shaders, *stage);
  if (!linker.failed) merge_globals(linker, shaders, uniforms, cloner, merged);
  if (!linker.failed) merge_functions(linker, shaders, cloner, merged);
}

}  // namespace

void merge_stages(Linker& linker) {
  Declarations uniforms(linker);
  for (const auto& shaders : linker.shaders) {
    for (const Shader* shader : shaders) {
      for (const Variable* variable : shader->globals) {
        if (is_program_wide(*variable)) uniforms.add(*variable);
      }
    }
  }
  for (const auto& shaders : linker.shaders) {
    if (!shaders.empty() && !linker.failed) merge_stage(linker, shaders, uniforms);
  }
}

}  // namespace lp::glsl
