#pragma once

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"

namespace lp::driver {

/// Counts the primitives of one vertex stream, and appends them to the draw's stream output, if any, while they fit.
void record_stream(const DrawState& draw, unsigned stream, Vertices& vertices, const Primitives& primitives);

}  // namespace lp::driver
