#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "gallium/pipe/draw.h"
#include "mesa/program/executable.h"

namespace lp::gl {

/// What transform feedback records of the outputs of the last stage before the rasteriser.
struct FeedbackLayout {
  std::vector<pipe::StreamEntry> entries;
  std::array<uint32_t, pipe::max_stream_buffers> strides{};  ///< In bytes; zero for a buffer that is not written.
  std::array<uint8_t, pipe::max_stream_buffers> streams{};   ///< Whose vertices each buffer takes.
};

/// What a draw runs.
struct Pipeline {
  const ExecutableStage* stage(pipe::Stage which) const { return stages[static_cast<size_t>(which)].get(); }

  ExecutableStages stages;
  bool fixed_vertex = false;            ///< The vertex stage is fixed function.
  const char* error = nullptr;          ///< Why draws raise GL_INVALID_OPERATION.
  const char* compute_error = nullptr;  ///< Why dispatches do, other than that there is no compute stage.
};

}  // namespace lp::gl
