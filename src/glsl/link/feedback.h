#pragma once

#include <span>
#include <vector>

#include "glsl/link/linker.h"

namespace lp::glsl {

/// Part of an output.
struct Selection {
  Variable* variable = nullptr;
  const Type* type = nullptr;
  uint32_t first_word = 0;      ///< Counted from the start of the variable.
  uint32_t first_register = 0;  ///< Likewise, where each vector has registers of its own.
};

/// A basic value, or a simple array of them, and where it is recorded.
struct Capture {
  Selection part;
  uint32_t buffer = 0;
  uint32_t offset = 0;
};

/// Fills Program::feedback and feedback_buffers, from the qualifiers of `producer` or else from the names that the
/// application gave. `producer` is the last stage before the rasteriser.
std::vector<Capture> resolve_feedback(Linker& linker, Shader* producer);

/// To be called once the outputs have their places.
void list_feedback_runs(Program& program, std::span<const Capture> captures);

}  // namespace lp::glsl
