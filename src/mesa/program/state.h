#pragma once

#include <array>
#include <memory>
#include <vector>

#include "mesa/program/linked_program.h"
#include "mesa/program/objects.h"

namespace lp::gl {

struct ProgramState {
  static constexpr uint8_t all_stages = (1 << tgsi::stage_count) - 1;

  Held<ProgramObject> current;
  /// The last link of `current` that succeeded while it was in use here.
  std::shared_ptr<LinkedProgram> running;
  /// The one whose storage the driver has been given, which must outlive that.
  std::shared_ptr<LinkedProgram> bound;
  uint8_t stale_constants = 0;  ///< A bit for each stage whose uniforms have changed since the last draw.
  /// The constants of the stages that read GL state.
  std::array<std::vector<pipe::Bits4>, tgsi::stage_count> own_constants;
};

/// Makes the next draw send all uniforms, samplers and blocks again, since another context may have changed them.
inline void reload_program_values(Context& ctx) {
  ctx.dirty |= {Dirty::constants, Dirty::textures, Dirty::uniform_buffers};
  ctx.programs.stale_constants = ProgramState::all_stages;
}

/// To be called after a change to the uniforms or block bindings of a program.
inline void mark_written(Context& ctx, LinkedProgram& program, Dirty change) {
  ctx.dirty.set(change);
  if (std::exchange(program.last_writer, &ctx) != &ctx) reload_program_values(ctx);
}

}  // namespace lp::gl
