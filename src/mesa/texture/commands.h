#pragma once

#include <vector>

#include "mesa/context/robustness.h"
#include "mesa/texture/state.h"

/// The commands that exist in one, two and three dimensions. A dimension that a command lacks has offset 0 and size 1.
namespace lp::gl {

void tex_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, GLenum internal_format,
               const Extent& size, GLint border, GLenum format, GLenum type, const void* pixels);
void tex_sub_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, const Offset& offset,
                   const Extent& size, GLenum format, GLenum type, const void* pixels);

void compressed_tex_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, GLenum internal_format,
                          const Extent& size, GLint border, GLsizei bytes, const void* data);
void compressed_tex_sub_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, const Offset& offset,
                              const Extent& size, GLenum format, GLsizei bytes, const void* data);
/// GL_COMPRESSED_TEXTURE_FORMATS.
std::vector<GLenum> general_compressed_formats(const Context& ctx);

void copy_tex_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, GLenum internal_format, GLint x,
                    GLint y, const Extent& size, GLint border);
void copy_tex_sub_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, const Offset& offset, GLint x,
                        GLint y, const Extent& size);

void tex_storage(Context& ctx, unsigned dimensions, GLenum target, GLsizei levels, GLenum internal_format,
                 const Extent& size);
void tex_image_multisample(Context& ctx, unsigned dimensions, GLenum target, GLsizei samples, GLenum internal_format,
                           const Extent& size, bool fixed_sample_locations);
void tex_storage_multisample(Context& ctx, unsigned dimensions, GLenum target, GLsizei samples, GLenum internal_format,
                             const Extent& size, bool fixed_sample_locations);

void get_tex_image(Context& ctx, GLenum target, GLint level, GLenum format, GLenum type, Capacity capacity,
                   void* pixels);
void get_compressed_tex_image(Context& ctx, GLenum target, GLint level, Capacity capacity, void* pixels);
// For a cube, z counts faces.
void get_texture_sub_image(Context& ctx, GLuint texture, GLint level, const Offset& offset, const Extent& size,
                           GLenum format, GLenum type, GLsizei capacity, void* pixels);
void get_compressed_texture_sub_image(Context& ctx, GLuint texture, GLint level, const Offset& offset,
                                      const Extent& size, GLsizei capacity, void* pixels);

// `handle` is an EGLImage.
void import_texture(Context& ctx, GLenum target, void* handle);
void import_renderbuffer(Context& ctx, GLenum target, void* handle);

}  // namespace lp::gl
