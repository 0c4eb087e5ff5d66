#pragma once

#include "gallium/pipe/state.h"

namespace lp::gl {

class Context;
class VertexRecorder;

/// Takes the place of immediate_attribute while ImmediateState::recorder is set.
void record_attribute(Context& ctx, unsigned slot, const pipe::Bits4& value);

}  // namespace lp::gl
