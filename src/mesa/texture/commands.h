#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mesa/api/values.h"
#include "mesa/context/robustness.h"
#include "mesa/texture/state.h"

/// What texture.api calls. A dimension that a command lacks has offset 0 and size 1.
namespace lp::gl {

/// A texture, a face of one or a proxy, as a command has named it.
struct TextureRef : ImageTarget {
  Texture& texture;
  GLenum named;            ///< The target that was given, or else the texture's own.
  bool is_direct = false;  ///< It was named with no target.
  std::shared_ptr<Texture> owner;

  bool is_whole_cube() const { return named == GL_TEXTURE_CUBE_MAP; }
  /// Neither a face nor a proxy.
  bool is_texture() const { return named == describe(target).name; }
  /// Raises the error for a command that does not apply to it.
  Failure refuse(Context& ctx) const;
};

// The four ways to name one. They give nothing after an error.
std::optional<TextureRef> bound_texture(Context& ctx, GLenum target);
std::optional<TextureRef> texture_of_unit(Context& ctx, GLenum unit, GLenum target);
std::optional<TextureRef> named_texture(Context& ctx, GLuint name);
std::optional<TextureRef> texture_made_on_use(Context& ctx, GLuint name, GLenum target);

void set_texture_parameter(Context& ctx, const TextureRef& ref, GLenum pname, const Params& value);
void get_texture_parameter(Context& ctx, const TextureRef& ref, GLenum pname, Results& out);
void get_level_parameter(Context& ctx, const TextureRef& ref, GLint level, GLenum pname, Results& out);
void set_sampler_parameter(Context& ctx, Sampler& sampler, GLenum pname, const Params& value);
void get_sampler_parameter(Context& ctx, const Sampler& sampler, GLenum pname, Results& out);
void get_format_parameter(Context& ctx, GLenum target, GLenum internal_format, GLenum pname, GLsizei count,
                          Results& out);

void tex_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, GLenum internal_format,
               const Extent& size, GLint border, GLenum format, GLenum type, const void* pixels);
void tex_sub_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, const Offset& offset,
                   const Extent& size, GLenum format, GLenum type, const void* pixels);
/// Without a size, it clears all of the image.
void clear_tex_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset,
                     const std::optional<Extent>& size, GLenum format, GLenum type, const void* pixel);

void compressed_tex_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, GLenum internal_format,
                          const Extent& size, GLint border, GLsizei bytes, const void* data);
void compressed_tex_sub_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level,
                              const Offset& offset, const Extent& size, GLenum format, GLsizei bytes, const void* data);
/// GL_COMPRESSED_TEXTURE_FORMATS.
std::vector<GLenum> general_compressed_formats(const Context& ctx);

void copy_tex_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, GLenum internal_format,
                    GLint x, GLint y, const Extent& size, GLint border);
void copy_tex_sub_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, const Offset& offset,
                        GLint x, GLint y, const Extent& size);

/// One side of glCopyImageSubData.
struct ImagePlace {
  GLuint name;
  GLenum target;
  GLint level;
  Offset offset;
};
/// NV_copy_image takes only images of one format.
enum class CopyFormats : uint8_t { compatible, same };
void copy_image_data(Context& ctx, const ImagePlace& from, const ImagePlace& to, const Extent& size,
                     CopyFormats formats);

void tex_storage(Context& ctx, const TextureRef& ref, unsigned dimensions, GLsizei levels, GLenum internal_format,
                 const Extent& size);
void tex_image_multisample(Context& ctx, const TextureRef& ref, unsigned dimensions, GLsizei samples,
                           GLenum internal_format, const Extent& size, bool fixed_sample_locations);
void tex_storage_multisample(Context& ctx, const TextureRef& ref, unsigned dimensions, GLsizei samples,
                             GLenum internal_format, const Extent& size, bool fixed_sample_locations);
/// Without a size, the texture follows that of the buffer.
void tex_buffer(Context& ctx, const TextureRef& ref, GLenum internal_format, GLuint buffer, GLintptr offset,
                std::optional<GLsizeiptr> size);
void generate_mipmap(Context& ctx, const TextureRef& ref);

void get_tex_image(Context& ctx, const TextureRef& ref, GLint level, GLenum format, GLenum type, Capacity capacity,
                   void* pixels);
void get_compressed_tex_image(Context& ctx, const TextureRef& ref, GLint level, Capacity capacity, void* pixels);
void get_tex_sub_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset, const Extent& size,
                       GLenum format, GLenum type, GLsizei capacity, void* pixels);
void get_compressed_tex_sub_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset,
                                  const Extent& size, GLsizei capacity, void* pixels);

// `handle` is an EGLImage.
void import_texture(Context& ctx, const TextureRef& ref, void* handle);
void import_texture_storage(Context& ctx, const TextureRef& ref, void* handle, const GLint* attributes);
void import_renderbuffer(Context& ctx, Renderbuffer& renderbuffer, void* handle);

}  // namespace lp::gl
