#include "glsl/link/link.h"

#include <algorithm>

#include "glsl/link/linker.h"

namespace lp::glsl {
namespace {

void sort_into_stages(Linker& linker, std::span<const Shader* const> shaders) {
  linker.language = shaders.front()->language;
  for (const Shader* shader : shaders) {
    // Versions of desktop GLSL mix freely; those of GLSL ES do not.
    const Language& own = shader->language;
    if (own.es != linker.language.es || (own.es && own.version != linker.language.version)) {
      return linker.error("{} and {} cannot be linked together", linker.language.name(), own.name());
    }
    if (own.version > linker.language.version) linker.language = own;
    linker.shaders[static_cast<unsigned>(shader->stage)].push_back(shader);
  }
}

void check_stages_present(Linker& linker) {
  if (linker.bindings.partial) return;
  const auto has = [&](Stage stage) { return !linker.shaders[static_cast<unsigned>(stage)].empty(); };
  if (has(Stage::geometry) && !has(Stage::vertex)) linker.error("a geometry shader needs a vertex shader");
  if (linker.support.api == Api::es && !(has(Stage::vertex) && has(Stage::fragment))) {
    linker.error("OpenGL ES needs both a vertex and a fragment shader");
  }
}

void match_stages(Linker& linker) {
  for (size_t i = 1; i < linker.stages.size(); ++i) {
    match_interfaces(linker, linker.stages[i - 1]->shader, linker.stages[i]->shader);
  }
}

void assign_inputs_and_outputs(Linker& linker) {
  Shader* previous = nullptr;
  for (LinkedStage* stage : linker.stages) {
    Shader& shader = stage->shader;
    split_blocks(shader);
    if (shader.stage == Stage::vertex) {
      assign_attributes(linker, shader);
    } else {
      assign_varyings(linker, previous, &shader);
    }
    if (shader.stage == Stage::fragment) return assign_fragment_outputs(linker, shader);
    previous = &shader;
  }
  assign_varyings(linker, previous, nullptr);
}

/// An output that has a place stays even if it is never written, so that the next stage finds it.
void drop_unused_globals(Linker& linker) {
  for (LinkedStage* stage : linker.stages) {
    std::erase_if(stage->shader.globals, [](const Variable* variable) {
      return !is_used(*variable) && (variable->mode != Mode::shader_out || variable->slot < 0);
    });
  }
}

}  // namespace

const Type* with_arrays_of(const Type* outer, const Type* inner) {
  return outer->is_array() ? array_type(with_arrays_of(outer->element, inner), outer->length) : inner;
}

LinkResult link(std::span<const Shader* const> shaders, const Bindings& bindings, const Support& support) {
  auto program = std::make_unique<Program>();
  Linker linker{bindings, support, *program};
  if (!shaders.empty()) {
    sort_into_stages(linker, shaders);
    for (const auto step : {check_stages_present, check_static_uses, merge_stages, match_stages,
                            assign_inputs_and_outputs, assign_uniforms, assign_uniform_blocks, drop_unused_globals}) {
      if (!linker.failed) step(linker);
    }
  } else if (support.api != Api::compatibility) {
    linker.error("the program has no shaders");
  }
  return {linker.failed ? nullptr : std::move(program), std::move(linker.log)};
}

}  // namespace lp::glsl
