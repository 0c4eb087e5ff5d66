#pragma once

#include "mesa/gl.h"

/// What the commands that bypass the vertex pipeline need to know of selection and feedback.
namespace lp::gl {

class Context;

/// Whether the render mode is GL_RENDER.
bool is_rendering(const Context& ctx);
/// A valid raster position is a hit in selection mode.
void select_raster_position(Context& ctx, float window_z);
/// For a pixel command at a valid raster position: feeds back `token` in feedback mode. True if it must not draw.
bool divert_pixels(Context& ctx, GLenum token);

}  // namespace lp::gl
