#pragma once

#include "mesa/context/context.h"

/// The steps that all draws from the vertex array object share.
namespace lp::gl {

/// Validates a draw, and fills in its topology.
bool start_array_draw(Context& ctx, GLenum mode, pipe::Draw& draw);
/// The same for an indexed draw. It fills in all but the ranges, the instances and the offset of the indices.
bool start_indexed_draw(Context& ctx, GLenum mode, GLenum type, pipe::Draw& draw);
void submit_array_draw(Context& ctx, const pipe::Draw& draw);

}  // namespace lp::gl
