#pragma once

#include <span>

#include "gallium/lanepipe/resource/facet.h"
#include "gallium/lanepipe/state/bins.h"

namespace lp::driver {

/// Turns the runs of a tile, whose draws have no shader, into facets in `memory`. Returns false if there are too many,
/// or if they do more than keep the least or the greatest depth.
bool sketch_tile(TileIndex tile, std::span<const Run* const> runs, BinMemory& memory, Sketch& sketch);

}  // namespace lp::driver
