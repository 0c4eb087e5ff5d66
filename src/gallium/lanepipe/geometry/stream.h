#pragma once

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"

namespace lp::driver {

/// Appends primitives to the draw's stream output while they fit, and returns how many did.
uint32_t write_to_stream(const DrawState& draw, Vertices& vertices, const Primitives& primitives);

}  // namespace lp::driver
