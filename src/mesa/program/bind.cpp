// Before a draw: chooses its stages, and hands the driver their shaders, constants and uniform blocks.

#include <algorithm>

#include "mesa/buffer/buffer.h"
#include "mesa/hooks.h"
#include "mesa/legacy/assembly/state.h"
#include "mesa/legacy/fixed/shaders.h"
#include "mesa/program/state.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

constexpr auto vertex = static_cast<size_t>(pipe::Stage::vertex);
constexpr auto fragment = static_cast<size_t>(pipe::Stage::fragment);
constexpr auto compute = static_cast<size_t>(pipe::Stage::compute);

/// The last stage before the rasteriser that a program gives; `fragment` if there is none.
size_t last_vertex_stage(const ProgramState& state) {
  for (size_t stage = fragment; stage-- > 0;) {
    if (state.program_of(stage)) return stage;
  }
  return fragment;
}

/// Fills in the stages that GLSL has left out.
void choose_legacy_stages(Context& ctx, Pipeline& pipeline) {
  ExecutableStages& stages = pipeline.stages;
  const auto try_assembly = [&](size_t index, const AssemblyTarget& target) {
    if (stages[index] || !target.enabled) return;
    stages[index] = target.bound->stage;
    if (!stages[index]) pipeline.error = "an assembly program is enabled, but is not valid";
  };
  try_assembly(vertex, ctx.assembly.vertex);
  try_assembly(fragment, ctx.assembly.fragment);
  pipeline.fixed_vertex = !stages[vertex];
  if (!stages[fragment]) stages[fragment] = fixed_fragment_stage(ctx, pipeline.fixed_vertex);
  if (!pipeline.fixed_vertex) return;
  const bool only_rasterized = !pipeline.stage(pipe::Stage::geometry) && !ctx.tracker.sink;
  stages[vertex] = fixed_vertex_stage(ctx, only_rasterized ? stages[fragment].get() : nullptr);
}

Pipeline choose_stages(Context& ctx) {
  Pipeline pipeline;
  const ProgramState& state = ctx.programs;
  if (const LinkedProgram* program = state.running.get()) {
    std::ranges::copy(program->stages, pipeline.stages.begin());
    (program->stages[compute] ? pipeline.compute_error : pipeline.error) = program->error;
  } else if (state.pipeline) {
    for (size_t index = 0; index < tgsi::stage_count; ++index) {
      if (const LinkedProgram* part = state.program_of(index)) pipeline.stages[index] = part->stages[index];
    }
    pipeline.error = state.pipeline_error ? state.pipeline_error : sampler_conflict(state.separate);
    if (const LinkedProgram* part = state.program_of(compute)) {
      pipeline.compute_error = part->recipe.bindings.partial ? part->error : "the program is no longer separable";
    }
  }
  if (ctx.has_fixed_function()) choose_legacy_stages(ctx, pipeline);
  return pipeline;
}

/// Unless `is_stale`, the driver has this stage's constants as they were before `state_changes`.
void bind_constants(Context& ctx, size_t index, const ExecutableStage& stage, bool is_stale,
                    StateGroups state_changes) {
  const auto which = static_cast<pipe::Stage>(index);
  const size_t needed = stage.shader->source().constant_count;
  const bool has_subroutines = (ctx.programs.chosen_subroutines >> index & 1) != 0;
  if (stage.state.empty() && !has_subroutines && stage.constants.size() >= needed) {
    if (is_stale) ctx.pipe->set_constants(which, std::as_bytes(stage.constants));
    return;
  }
  std::vector<pipe::Bits4>& own = ctx.programs.own_constants[index];
  if (is_stale) {
    own.assign(stage.constants.begin(), stage.constants.end());
    own.resize(std::max(own.size(), needed));
    load_state(ctx, stage.state, own);
    if (has_subroutines) load_subroutines(ctx.programs, index, own);
  } else if (!state_changes.any() || !load_state(ctx, stage.state, own, state_changes)) {
    return;
  }
  ctx.pipe->set_constants(which, std::as_bytes(std::span(own)));
}

void bind_uniform_blocks(Context& ctx, size_t index, const ExecutableStage& stage) {
  static const std::shared_ptr<pipe::Buffer> none;
  for (const auto [slot, binding] : stage.uniform_buffers) {
    const BufferRange& range = ctx.buffers.uniform_ranges[binding];
    ctx.pipe->set_constant_buffer(static_cast<pipe::Stage>(index), slot, range.buffer ? range.buffer->storage : none,
                                  static_cast<size_t>(range.offset), range.available());
  }
}

}  // namespace

bool update_programs(Context& ctx, Pipeline& pipeline) {
  ProgramState& state = ctx.programs;
  const bool is_reset = ctx.dirty.has(Dirty::program);
  unsigned replaced = is_reset ? ProgramState::all_stages : 0;
  bool changed = false;
  if (ctx.dirty.has_any({Dirty::program, Dirty::legacy_program, Dirty::textures, Dirty::framebuffer})) {
    Pipeline chosen = choose_stages(ctx);
    for (size_t index = 0; index < tgsi::stage_count; ++index) {
      if (chosen.stages[index] != pipeline.stages[index]) replaced |= 1U << index;
    }
    changed = chosen.stages != pipeline.stages || chosen.error != pipeline.error ||
              chosen.compute_error != pipeline.compute_error;
    if (changed) pipeline = std::move(chosen);
  }

  const StateGroups state_changes = take_state_changes(ctx);
  const unsigned stale = replaced | std::exchange(state.stale_constants, 0);
  for (size_t index = 0; index < tgsi::stage_count; ++index) {
    static const std::shared_ptr<pipe::Shader> none;
    const ExecutableStage* stage = pipeline.stages[index].get();
    if (replaced >> index & 1) ctx.pipe->set_shader(static_cast<pipe::Stage>(index), stage ? stage->shader : none);
    if (!stage) continue;
    bind_constants(ctx, index, *stage, (stale >> index & 1) != 0, state_changes);
    if (is_reset || ctx.dirty.has(Dirty::uniform_buffers)) bind_uniform_blocks(ctx, index, *stage);
  }
  if (is_reset) {
    state.bound = state.running;
    if (state.bound_separate != state.separate) state.bound_separate = state.separate;
  }
  return changed;
}

std::shared_ptr<const FeedbackLayout> feedback_layout(Context& ctx) {
  const LinkedProgram* program = ctx.programs.program_of(last_vertex_stage(ctx.programs));
  return program ? program->feedback : nullptr;
}

const Object* program_in_use(Context& ctx) {
  const ProgramState& state = ctx.programs;
  if (state.current.get() || !state.pipeline) return state.current.get();
  return state.pipeline->programs[last_vertex_stage(state)].get();
}

}  // namespace lp::gl
