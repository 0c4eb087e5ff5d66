#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/state/shader.h"
#include "gallium/lanepipe/state/stage.h"
#include "gallium/lanepipe/state/unit_keys.h"

/// One thread runs a whole workgroup, a vector of invocations at a time.
namespace lp::driver {

struct Grid {
  StageData stage;
  std::array<uint32_t, 3> groups;
};

/// How many invocations a workgroup has.
uint32_t group_size(const Shader& shader);
/// Small groups whose invocations never meet share a vector with their neighbours along x.
uint32_t groups_side_by_side(const Shader& shader, unsigned lanes);

std::unique_ptr<jit::Routine> compile_compute_routine(const Shader& shader, const UnitKeys& units);

/// Runs some of a grid's groups, which are numbered along x first.
void run_groups(const jit::Routine& routine, const Shader& shader, const Grid& grid, uint64_t first, uint64_t end);

}  // namespace lp::driver
