#pragma once

// A short texture of one row is mostly a table, such as the weights of a filter. It fits in a few vectors, from which
// permutes pick the taps.

#include "gallium/lanepipe/texel/footprint.h"

namespace lp::driver::sampling {

bool is_table(const Unit& unit);

/// Loads its base level ahead of all branches, for the lookups in them to share.
void preload_table(const Unit& unit);

/// From the base level.
Taps read_table(const Unit& unit, const Footprint& footprint);

}  // namespace lp::driver::sampling
