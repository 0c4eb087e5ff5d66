#pragma once

#include "gallium/lanepipe/context/bindings.h"
#include "gallium/lanepipe/geometry/state.h"

/// Puts the fixed-function state into the forms in which routines read it.
namespace lp::driver {

/// A difference in depth that is sure to survive rounding to a float and then to the buffer. Zero for float buffers.
float depth_unit(const pipe::Surface& depth);

/// With the first `viewports` views, which it keeps in the arena.
PrimitiveState primitive_state(const Bindings& bound, unsigned viewports, Arena& arena);
/// All but the stipple pattern and the depth ranges.
FragmentValues fragment_values(const Bindings& bound);
DepthRange depth_range(const Bindings& bound, const pipe::Viewport& viewport);
VertexInput vertex_input(const Bindings& bound, unsigned slot);

}  // namespace lp::driver
