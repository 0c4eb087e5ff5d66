#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/state/unit_keys.h"

/// The routines of tessellation. They point into their linkage.
namespace lp::driver {

/// One vector of patches.
struct ControlCall {
  std::array<CornerOffsets, pipe::max_patch_vertices> corners{};
  std::array<uint32_t, jit::max_lanes> ids{};
  const float* in = nullptr;
  float* out = nullptr;  ///< The first lane's place in the first row of a zeroed chunk.
  uint32_t count = 0;
};

/// void (const DrawState*, const ControlCall*), for Routine::run_together. Each instance is one invocation of every
/// patch, so gl_InvocationID is uniform, and the outputs are whole rows.
std::unique_ptr<jit::Routine> compile_control_routine(const Shader& shader, const Linkage& linkage,
                                                      const UnitKeys& units);
/// Stands in for a missing control shader, with one instance.
std::unique_ptr<jit::Routine> compile_patch_copy_routine(const Shader& evaluation, const Linkage& linkage);

/// Vertices of any of the patches in one chunk. The arrays are padded to whole chunks, all of which are shaded.
struct EvaluationCall {
  const float* u = nullptr;
  const float* v = nullptr;
  const uint32_t* patches = nullptr;  ///< Lanes of `in`.
  const float* in = nullptr;
  float* out = nullptr;
  uint32_t count = 0;
};

/// void (const DrawState*, const EvaluationCall*)
std::unique_ptr<jit::Routine> compile_evaluation_routine(const Shader& shader, const Linkage& linkage,
                                                         const UnitKeys& units);

}  // namespace lp::driver
