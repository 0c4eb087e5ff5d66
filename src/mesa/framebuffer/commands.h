#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "mesa/context/robustness.h"
#include "mesa/framebuffer/state.h"

/// What framebuffer.api calls, and what the commands that name attachments share.
namespace lp::gl {

// The ways to name an object. They give null after an error. Zero names the default framebuffer.
Framebuffer* bound_framebuffer(Context& ctx, GLenum target);
Framebuffer* named_framebuffer(Context& ctx, GLuint name);
Framebuffer* framebuffer_made_on_use(Context& ctx, GLuint name);
bool check_generated(Context& ctx, GLuint framebuffer);
Renderbuffer* bound_renderbuffer(Context& ctx, GLenum target);
std::shared_ptr<Renderbuffer> renderbuffer_made_on_use(Context& ctx, GLuint name);
/// The default framebuffer may have another drawable for reading than for drawing.
Framebuffer& for_reading(Context& ctx, Framebuffer& framebuffer);

void renderbuffer_storage(Context& ctx, Renderbuffer& renderbuffer, GLsizei samples, GLenum internal_format,
                          GLsizei width, GLsizei height);
void get_renderbuffer_parameter(Context& ctx, const Renderbuffer& renderbuffer, GLenum pname, GLint* value);

void attach_renderbuffer(Context& ctx, Framebuffer& framebuffer, GLenum attachment, GLenum target, GLuint renderbuffer);
/// glFramebufferTexture1D, 2D and 3D.
void attach_texture_image(Context& ctx, Framebuffer& framebuffer, unsigned dimensions, GLenum attachment,
                          GLenum image_target, GLuint texture, GLint level, GLint layer);
void attach_texture_layer(Context& ctx, Framebuffer& framebuffer, GLenum attachment, GLuint texture, GLint level,
                          GLint layer);
void attach_texture(Context& ctx, Framebuffer& framebuffer, GLenum attachment, GLuint texture, GLint level);
/// The slots of a framebuffer object that an attachment's name stands for, as bits; none after an error.
unsigned attachment_slots_of(Context& ctx, GLenum attachment);

GLenum framebuffer_status(Context& ctx, Framebuffer& framebuffer, GLenum target);
void get_attachment_parameter(Context& ctx, const Framebuffer& framebuffer, GLenum attachment, GLenum pname,
                              GLint* value);
void set_framebuffer_parameter(Context& ctx, Framebuffer& framebuffer, GLenum pname, GLint value);
void get_framebuffer_parameter(Context& ctx, Framebuffer& framebuffer, GLenum pname, GLint* value);
/// EXT_direct_state_access also asks for the draw and read buffers that way.
void get_parameter_or_buffer(Context& ctx, Framebuffer& framebuffer, GLenum pname, GLint* value);

void set_draw_buffer(Context& ctx, Framebuffer& framebuffer, GLenum buffer);
void set_draw_buffers(Context& ctx, Framebuffer& framebuffer, GLsizei count, const GLenum* buffers);
void set_read_buffer(Context& ctx, Framebuffer& framebuffer, GLenum buffer);
void invalidate_framebuffer(Context& ctx, const Framebuffer& framebuffer, GLsizei count, const GLenum* attachments,
                            GLsizei width, GLsizei height);

void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, const GLfloat* value);
void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, const GLint* value);
void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, const GLuint* value);
void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, GLfloat depth, GLint stencil);
void set_integer_clear_color(Context& ctx, uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha);

void read_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                 Capacity capacity, void* pixels);

/// The corners of the rectangles may be in either order.
void blit_framebuffer(Context& ctx, Framebuffer& read, Framebuffer& draw, const pipe::Rect& from, const pipe::Rect& to,
                      GLbitfield mask, GLenum filter);

/// The state that depends on a framebuffer's images, such as GL_RED_BITS.
GLint framebuffer_value(Context& ctx, Framebuffer& framebuffer, GLenum name);
std::array<bool, 4> signed_components(Context& ctx);
FormatAndType preferred_read_pixels(Context& ctx, Framebuffer& framebuffer);

}  // namespace lp::gl
