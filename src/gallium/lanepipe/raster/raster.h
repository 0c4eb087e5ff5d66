#pragma once

#include <memory>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/raster/keys.h"

namespace lp::driver {

/// void (TileCall*, const Run*): finds the samples that a run's triangles cover in a tile, puts them to the tests that
/// need no shader, and lists the stamps in which any pass.
std::unique_ptr<jit::Routine> compile_raster_routine(const RasterKey& key);

}  // namespace lp::driver
