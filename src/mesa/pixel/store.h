#pragma once

#include "mesa/api/values.h"
#include "mesa/context/context.h"

namespace lp::gl {

/// glPixelStore.
void set_pixel_store(Context& ctx, GLenum name, const Params& value);
/// `name` must be one that glPixelStore takes.
GLint pixel_store_value(Context& ctx, GLenum name);

}  // namespace lp::gl
