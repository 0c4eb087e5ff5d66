#pragma once

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/pipe/state.h"

namespace lp::driver {

/// One of the equations from BlendOp::multiply on (ES 3.2, section 15.1.5). All three colours are premultiplied.
RegisterValue blend_advanced(pipe::BlendOp op, const RegisterValue& source, const RegisterValue& target);

}  // namespace lp::driver
