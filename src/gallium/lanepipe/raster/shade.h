#pragma once

#include <memory>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/raster/keys.h"
#include "gallium/lanepipe/state/shader.h"
#include "gallium/lanepipe/state/unit_keys.h"

namespace lp::driver {

/// void (TileCall*, const FragmentState*, uint32_t first, uint32_t end): takes the stamps between two offsets through
/// the shader, the tests that depend on it, and blending. The shader must outlive the routine.
std::unique_ptr<jit::Routine> compile_shade_routine(const Shader& shader, const ShadeKey& key, const UnitKeys& units);

}  // namespace lp::driver
