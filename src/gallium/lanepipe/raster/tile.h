#pragma once

#include <span>

#include "gallium/lanepipe/state/bins.h"

namespace lp::driver {

/// Carries out all that a scene has filed under one tile, on this thread.
void run_tile(TileIndex tile, std::span<const Run* const> runs);

/// The same for a Backlog, which may ask in the middle of another tile.
void run_postponed_tile(TileIndex tile, std::span<const Run* const> runs);

}  // namespace lp::driver
