#pragma once

#include "gallium/lanepipe/context/recorder.h"

namespace lp::driver {

/// Cuts a draw into batches, and runs them or leaves them to the open scene. With `ordered`, they all run now.
void draw_in_batches(const pipe::Draw& draw, const GeometryKeys& keys, OrderedEffects* ordered, Recorder& recorder,
                     Queue& queue);

}  // namespace lp::driver
