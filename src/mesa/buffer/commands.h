#pragma once

#include "mesa/api/values.h"
#include "mesa/buffer/buffer.h"
#include "mesa/context/objects.h"

namespace lp::gl {

/// The buffer that is bound to `target`; null after an error.
Buffer* bound_buffer(Context& ctx, GLenum target);
void get_buffer_parameter(Context& ctx, GLenum target, GLenum pname, Results& out);

}  // namespace lp::gl
