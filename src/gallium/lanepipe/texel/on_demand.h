#pragma once

#include "gallium/lanepipe/texel/footprint.h"

namespace lp::driver::sampling {

/// Reads the depths of a footprint from an image whose tiles may not have been drawn: see TileSupply.
Taps read_on_demand(const Unit& unit, const Footprint& footprint);

}  // namespace lp::driver::sampling
