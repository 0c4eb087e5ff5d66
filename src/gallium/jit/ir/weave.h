#pragma once

#include "gallium/jit/ir/ir.h"

namespace lp::jit {

/// Lets the strands of each Builder::weave take turns, and removes their markers.
void weave_strands(Function& function);

}  // namespace lp::jit
