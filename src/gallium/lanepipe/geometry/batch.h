#pragma once

#include "gallium/lanepipe/geometry/state.h"

namespace lp::driver {

/// Takes a batch from its indices to its parts, on this thread.
void run_batch(Batch& batch, BinMemory& memory);

}  // namespace lp::driver
