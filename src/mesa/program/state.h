#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mesa/program/linked_program.h"
#include "mesa/program/objects.h"

namespace lp::gl {

struct PipelineObject : Object {
  using Object::Object;

  std::array<Held<ProgramObject>, glsl::stage_count> programs;  ///< By stage.
  Held<ProgramObject> active;                                   ///< The one that glUniform sets.
  bool validated = false;
  std::string info_log;
};

/// By stage.
using StagePrograms = std::array<std::shared_ptr<LinkedProgram>, glsl::stage_count>;

struct ProgramState {
  static constexpr uint8_t all_stages = (1 << tgsi::stage_count) - 1;

  /// The program that a stage comes from, if any does.
  LinkedProgram* program_of(size_t stage) const {
    LinkedProgram* program = running ? running.get() : separate[stage].get();
    return program && program->stages[stage] ? program : nullptr;
  }

  Held<ProgramObject> current;
  /// The last link of `current` that succeeded while it was in use here.
  std::shared_ptr<LinkedProgram> running;

  NameTable<PipelineObject> pipelines;
  std::shared_ptr<PipelineObject> pipeline;
  /// What `pipeline` runs while no program is current, and why it cannot, whatever its samplers are.
  StagePrograms separate;
  const char* pipeline_error = nullptr;

  /// Those whose storage the driver has been given, which must outlive that.
  std::shared_ptr<LinkedProgram> bound;
  StagePrograms bound_separate;
  uint8_t stale_constants = 0;  ///< A bit for each stage whose uniforms have changed since the last draw.
  /// The constants of the stages that read GL state, or have subroutines chosen.
  std::array<std::vector<pipe::Bits4>, tgsi::stage_count> own_constants;

  /// A bit for each stage whose subroutine uniforms are not at their defaults, but at these values, by location.
  uint8_t chosen_subroutines = 0;
  std::array<std::vector<GLuint>, tgsi::stage_count> subroutines;

  GLuint compiler_threads = 0xFFFFFFFF;  ///< Only a hint: no compile outlasts the call that needs it.
};

/// Makes the next draw send all uniforms, samplers and blocks again, since another context may have changed them.
inline void reload_program_values(Context& ctx) {
  ctx.dirty |= {Dirty::constants, Dirty::textures, Dirty::uniform_buffers, Dirty::storage_buffers};
  ctx.programs.stale_constants = ProgramState::all_stages;
}

/// OpenGL 4.6, 7.10: they are lost whenever the program of a stage is chosen, even the same one.
inline void reset_subroutines(Context& ctx, unsigned stages = ProgramState::all_stages) {
  ProgramState& state = ctx.programs;
  if ((state.chosen_subroutines & stages) == 0) return;
  state.stale_constants |= state.chosen_subroutines;
  state.chosen_subroutines &= ~stages;
  ctx.dirty.set(Dirty::constants);
}

/// To be called when the bound pipeline, or a program of it, has changed.
void update_pipeline(Context& ctx);
/// Why the samplers of the graphics stages of a pipeline cannot be used together, or null.
const char* sampler_conflict(const StagePrograms& programs);
/// Puts the subroutines that were chosen for a stage into a copy of its constants.
void load_subroutines(const ProgramState& state, size_t stage, std::span<pipe::Bits4> constants);

/// To be called after a change to the uniforms or block bindings of a program.
inline void mark_written(Context& ctx, LinkedProgram& program, Dirty change) {
  ctx.dirty.set(change);
  if (std::exchange(program.last_writer, &ctx) != &ctx) reload_program_values(ctx);
}

}  // namespace lp::gl
