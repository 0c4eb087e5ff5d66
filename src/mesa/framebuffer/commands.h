#pragma once

#include <array>
#include <cstdint>

#include "mesa/context/robustness.h"
#include "mesa/framebuffer/state.h"

/// What framebuffer.api calls, and what the commands that name attachments share.
namespace lp::gl {

/// glFramebufferTexture1D, 2D and 3D.
void attach_texture_image(Context& ctx, unsigned dimensions, GLenum target, GLenum attachment, GLenum image_target,
                          GLuint texture, GLint level, GLint layer);
/// The slots of a framebuffer object that an attachment's name stands for, as bits; none after an error.
unsigned attachment_slots_of(Context& ctx, GLenum attachment);

void set_integer_clear_color(Context& ctx, uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha);

void read_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                 Capacity capacity, void* pixels);

/// The corners of the rectangles may be in either order.
void blit_framebuffer(Context& ctx, const pipe::Rect& from, const pipe::Rect& to, GLbitfield mask, GLenum filter);

/// The state that depends on the draw framebuffer's images, such as GL_RED_BITS.
GLint draw_framebuffer_value(Context& ctx, GLenum name);
std::array<bool, 4> signed_components(Context& ctx);
FormatAndType preferred_read_pixels(Context& ctx);

}  // namespace lp::gl
