#pragma once

#include "mesa/texture/commands.h"

/// OES_compressed_paletted_texture. The colours are looked up as the images arrive.
namespace lp::gl {

bool is_paletted(const Context& ctx, GLenum format);
/// `level` is zero, or minus the last of the levels that follow the palette.
void paletted_tex_image(Context& ctx, const TextureRef& ref, GLint level, GLenum format, const Extent& size,
                        GLint border, GLsizei bytes, const void* data);

}  // namespace lp::gl
