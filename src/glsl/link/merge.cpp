// Makes one shader of all those of a stage: their layouts and their globals.

#include "glsl/clone.h"
#include "glsl/link/declarations.h"

namespace lp::glsl {
namespace {

using Shaders = std::span<const Shader* const>;

void merge_layouts(Linker& linker, Shaders shaders, Shader& merged) {
  const auto merge = [&]<typename T>(T StageLayout::*field, T unset, std::string_view what) {
    T& value = merged.layout.*field;
    for (const Shader* shader : shaders) {
      const T own = shader->layout.*field;
      if (own == unset) continue;
      if (value != unset && value != own) linker.error("the geometry shaders disagree about their {}", what);
      value = own;
    }
    if (value == unset) linker.error("no geometry shader declares its {}", what);
  };
  if (merged.stage == Stage::geometry) {
    merge(&StageLayout::input_primitive, Primitive::none, "input primitive");
    merge(&StageLayout::output_primitive, Primitive::none, "output primitive");
    merge(&StageLayout::max_vertices, -1, "max_vertices");
  }
  for (const Shader* shader : shaders) {
    merged.extensions |= shader->extensions;
    merged.layout.origin_upper_left |= shader->layout.origin_upper_left;
    merged.layout.pixel_center_integer |= shader->layout.pixel_center_integer;
    merged.layout.all_invariant |= shader->layout.all_invariant;
    if (shader->language.version > merged.language.version) merged.language = shader->language;
  }
}

/// The input primitive gives the inputs of a geometry shader their size.
const Type* size_by_primitive(Linker& linker, const Shader& shader, const Variable& declared, const Type* type) {
  const unsigned vertices = vertex_count(shader.layout.input_primitive);
  if (!declared.type->is_unsized() && declared.type->length != vertices) {
    linker.error("'{}' has {} elements, but the input primitive has {} vertices", declared.name, declared.type->length,
                 vertices);
  } else if (declared.max_index >= static_cast<int32_t>(vertices)) {
    linker.error("element {} of '{}' is used, but the input primitive has {} vertices", declared.max_index,
                 declared.name, vertices);
  }
  return array_type(type->element, vertices);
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
    const Declarations& scope = variable.mode == Mode::uniform ? uniforms : own;
    Variable settled = scope.merged(variable);
    settled.name = variable.name;
    settled.type = scope.sized_type(variable);
    // A structure may have other precisions in another stage, which makes it another type.
    if (!variable.block && !variable.type->is_unsized()) settled.type = variable.type;
    if (variable.block) settled.block = scope.sized_block(variable);
    if (is_per_vertex(merged.stage, variable)) {
      settled.type = size_by_primitive(linker, merged, scope.merged(variable), settled.type);
    }
    return merged.globals.emplace_back(cloner.clone(settled));
  };
  std::unordered_map<const Variable*, Variable*> made;
  for (const Shader* shader : shaders) {
    for (const Variable* variable : shader->globals) {
      if (variable->name.empty()) {
        merged.globals.push_back(cloner.clone(*variable));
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
  if (!linker.failed) merge_globals(linker, shaders, uniforms, cloner, merged);
  if (!linker.failed) merge_functions(linker, shaders, cloner, merged);
}

}  // namespace

void merge_stages(Linker& linker) {
  Declarations uniforms(linker);
  for (const auto& shaders : linker.shaders) {
    for (const Shader* shader : shaders) {
      for (const Variable* variable : shader->globals) {
        if (variable->mode == Mode::uniform) uniforms.add(*variable);
      }
    }
  }
  for (const auto& shaders : linker.shaders) {
    if (!shaders.empty() && !linker.failed) merge_stage(linker, shaders, uniforms);
  }
}

}  // namespace lp::glsl
