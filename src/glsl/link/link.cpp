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

/// OpenGL 4.6 and OpenGL ES 3.2, 7.3.
void check_stages_present(Linker& linker) {
  StageSet present;
  for (const auto& shaders : linker.shaders) {
    if (!shaders.empty()) present.set(shaders.front()->stage);
    if (linker.from_spirv && shaders.size() > 1) {
      return linker.error("there are several {} shaders in SPIR-V", stage_name(shaders.front()->stage));
    }
  }
  if (present.has(Stage::compute)) {
    if (present != StageSet{Stage::compute}) linker.error("a compute shader cannot be linked with other stages");
    return;
  }
  if (linker.bindings.partial) return;
  const auto require = [&](Stage stage, Stage needed) {
    if (present.has(stage) && !present.has(needed)) {
      linker.error("a {} shader needs a {} shader", stage_name(stage), stage_name(needed));
    }
  };
  for (const Stage stage : {Stage::tess_control, Stage::tess_evaluation, Stage::geometry})
    require(stage, Stage::vertex);
  require(Stage::tess_control, Stage::tess_evaluation);
  if (linker.support.api != Api::es) return;
  require(Stage::tess_evaluation, Stage::tess_control);
  if (!present.has(Stage::vertex) || !present.has(Stage::fragment)) {
    linker.error("OpenGL ES needs both a vertex and a fragment shader");
  }
}

void match_stages(Linker& linker) {
  if (linker.from_spirv) return;  // Its variables meet by location alone, and need not have the same types.
  for (size_t i = 1; i < linker.stages.size(); ++i) {
    match_interfaces(linker, linker.stages[i - 1]->shader, linker.stages[i]->shader);
  }
}

void assign_inputs_and_outputs(Linker& linker) {
  for (LinkedStage* stage : linker.stages) split_blocks(stage->shader);
  Shader& first = linker.stages.front()->shader;
  Shader& last = linker.stages.back()->shader;
  if (first.stage == Stage::vertex) assign_attributes(linker, *linker.stages.front());
  if (last.stage == Stage::fragment) assign_fragment_outputs(linker, last);
  if (linker.failed) return;
  describe_end(linker, first, Mode::shader_in);
  describe_end(linker, last, Mode::shader_out);

  Shader* previous = nullptr;
  for (LinkedStage* stage : linker.stages) {
    Shader& shader = stage->shader;
    if (shader.stage != Stage::vertex && shader.stage != Stage::compute) assign_varyings(linker, previous, &shader);
    previous = &shader;
  }
  if (last.stage != Stage::fragment) assign_varyings(linker, last.stage == Stage::compute ? nullptr : &last, nullptr);
}

/// An output that has a place stays even if it is never written, so that the next stage finds it.
void drop_unused_globals(Linker& linker) {
  for (LinkedStage* stage : linker.stages) {
    const bool is_fragment = stage->shader.stage == Stage::fragment;
    std::erase_if(stage->shader.globals, [&](const Variable* variable) {
      return !is_used(*variable) && (variable->mode != Mode::shader_out || variable->slot < 0 || is_fragment);
    });
    for (Variable* variable : stage->shader.globals) {
      if (variable->mode == Mode::uniform || variable->mode == Mode::buffer) continue;
      variable->block = nullptr;
      variable->block_member = -1;
    }
  }
}

}  // namespace

StageLimits limits_of(const Limits& of, Stage stage) {
#define LP_STAGE_LIMITS(name, samplers, inputs, outputs)                                                              \
  {                                                                                                                   \
    of.max_##name##_uniform_components, of.samplers, of.max_##name##_image_uniforms, of.max_##name##_atomic_counters, \
        of.max_##name##_atomic_counter_buffers, inputs, outputs                                                       \
  }
  const StageLimits by_stage[] = {
      LP_STAGE_LIMITS(vertex, max_vertex_texture_image_units, 0, of.max_vertex_output_components),
      LP_STAGE_LIMITS(tess_control, max_tess_control_texture_image_units, of.max_tess_control_input_components,
                      of.max_tess_control_output_components),
      LP_STAGE_LIMITS(tess_evaluation, max_tess_evaluation_texture_image_units, of.max_tess_evaluation_input_components,
                      of.max_tess_evaluation_output_components),
      LP_STAGE_LIMITS(geometry, max_geometry_texture_image_units, of.max_geometry_input_components,
                      of.max_geometry_output_components),
      LP_STAGE_LIMITS(fragment, max_texture_image_units, of.max_fragment_input_components, 0),
      LP_STAGE_LIMITS(compute, max_compute_texture_image_units, 0, 0),
  };
#undef LP_STAGE_LIMITS
  return by_stage[static_cast<unsigned>(stage)];
}

void Tally::add(Stage stage, uint64_t count, int64_t limit) {
  if (linker_.failed) return;
  if (count > static_cast<uint64_t>(limit)) {
    return linker_.error("the {} shader has {} {}, but the limit is {}", stage_name(stage), count, what_, limit);
  }
  left_ -= static_cast<int64_t>(count);
  if (left_ < 0) linker_.error("the stages have more {} between them than the limit, by {}", what_, -left_);
}

std::string identity_of(Stage stage, const Variable& uniform) {
  const std::string_view name = uniform.block ? uniform.block->name : uniform.name;
  if (!uniform.subroutine_type.empty()) return fmt::format("{} {}", stage_name(stage), name);
  if (!name.empty()) return std::string(name);
  const Qualifiers& place = uniform.qualifiers;
  const bool has_place = place.location >= 0 || place.binding >= 0;
  return fmt::format("{} {} {} {}", has_place ? static_cast<const void*>(uniform.type) : &uniform, place.location,
                     place.binding, place.offset);
}

LinkResult link(std::span<const Shader* const> shaders, const Bindings& bindings, const Support& support,
                bool from_spirv) {
  auto program = std::make_unique<Program>();
  Linker linker{bindings, support, *program, from_spirv};
  if (!shaders.empty()) {
    sort_into_stages(linker, shaders);
    for (const auto step : {check_stages_present, check_static_uses, merge_stages, match_stages,
                            assign_inputs_and_outputs, assign_uniforms, assign_subroutine_uniforms, assign_blocks,
                            assign_counters, assign_shared_memory, drop_unused_globals}) {
      if (!linker.failed) step(linker);
    }
  } else if (support.api != Api::compatibility) {
    linker.error("the program has no shaders");
  }
  return {linker.failed ? nullptr : std::move(program), std::move(linker.log)};
}

}  // namespace lp::glsl
