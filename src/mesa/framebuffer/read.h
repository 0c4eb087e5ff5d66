#pragma once

#include "mesa/framebuffer/state.h"
#include "mesa/pixel/convert.h"

namespace lp::gl {

/// Raises the error unless the framebuffer has the buffers that pixels of this kind come from or go to.
bool check_depth_and_stencil(Context& ctx, const FramebufferImages& images, const PixelFormat& pixels);

/// Fills an image from the buffers that its format names, from (x, y) on. Pixels outside them are left alone.
void read_framebuffer(Context& ctx, const PixelImage& to, const FramebufferImages& from, GLint x, GLint y,
                      const Conversion& conversion);

}  // namespace lp::gl
