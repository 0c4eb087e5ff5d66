#pragma once

#include "gallium/lanepipe/texel/codec.h"
#include "gallium/pipe/draw.h"

namespace lp::driver {

/// Reads the element at `base + offset` in every lane, active or not, and converts it. Absent components are
/// (0, 0, 0, 1), and those that are not `wanted` mean nothing. With `has_slack`, it may read 16 bytes from the start
/// of an element, which is quicker. Without, it touches no aligned word that holds none of an element's bytes.
Components emit_vertex_fetch(jit::Builder& b, const pipe::VertexFormat& format, jit::Ptr base, jit::I32 offset,
                             tgsi::ComponentMask wanted = tgsi::mask_xyzw, bool has_slack = false);

}  // namespace lp::driver
