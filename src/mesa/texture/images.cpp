// The commands that define images and fill them from memory.

#include <algorithm>

#include "mesa/texture/paletted.h"
#include "mesa/texture/texels.h"
#include "mesa/texture_api.h"

namespace lp::gl {
namespace {

Conversion upload_conversion(const Context& ctx, const PixelFormat& pixels) {
  return {.transfer = &ctx.pixel, .clamp = pixels.has_depth()};
}

bool fail_for_es(Context& ctx, GLenum internal_format, GLenum format, GLenum type) {
  return ctx.fail(GL_INVALID_OPERATION, "{} cannot be made from {} and {}", Enum{internal_format}, Enum{format},
                  Enum{type});
}

/// In ES, what an image was made as limits the pixels that can update it.
bool check_es_update(Context& ctx, const TextureImage& image, GLenum format, GLenum type) {
  return !ctx.is_es() || es_effective_format(*image.format, format, type) ||
         es_effective_format(*find_internal_format(image.reported_format), format, type) ||
         fail_for_es(ctx, image.reported_format, format, type);
}

const InternalFormat* compressed_format(Context& ctx, GLenum name) {
  const InternalFormat* format = find_internal_format(ctx.api, name);
  if (!format || !format->is_compressed()) return ctx.fail_enum("compressed format", name);
  return format;
}

bool check_compressed_target(Context& ctx, const TextureRef& ref) {
  return ref.target != Target::rect || ref.refuse(ctx);
}

bool check_compressed_bytes(Context& ctx, const InternalFormat& format, const Extent& size, GLsizei bytes) {
  return size.is_negative() || compressed_bytes(format, size) == static_cast<size_t>(bytes) ||
         ctx.fail(GL_INVALID_VALUE, "the image has {} bytes, not {}", compressed_bytes(format, size), bytes);
}

std::shared_ptr<Texture> texture_to_invalidate(Context& ctx, GLuint name, GLint level) {
  std::shared_ptr<Texture> texture = ctx.shared->textures.find(name);
  if (!texture) ctx.invalid_value("{} is not a texture", name);
  return texture && check_level(ctx, texture->target, level) ? texture : nullptr;
}

}  // namespace

void tex_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, GLenum internal_name,
               const Extent& size, GLint border, GLenum format, GLenum type, const void* pixels) {
  if (!check_image_target(ctx, ref, dimensions, true)) return;
  const InternalFormat* asked = find_internal_format(ctx.api, internal_name);
  if (!asked || (asked->sized && ctx.is_es1()))
    return ctx.invalid_value("{} is not a valid internal format", Enum{internal_name});
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout) return;
  const InternalFormat* internal = ctx.is_es() ? es_effective_format(*asked, format, type) : asked;
  if (!internal) return static_cast<void>(fail_for_es(ctx, internal_name, format, type));
  if (!check_pixels_for_format(ctx, *internal, *layout) || !check_encodable(ctx, *internal)) return;

  const ImageRequest request{ref, level, internal, reported_name(internal_name, *asked), size, border};
  if (!admit_image(ctx, request)) return;
  const std::optional<PixelImage> source = unpack_source(ctx, *layout, dimensions, size, pixels);
  if (!source) return;
  define_image(ctx, ref.texture, level, ref.face, request.shape());
  const Region region = Region::whole(ref.texture, level, ref.face);
  write_texels(ctx, region, *source, upload_conversion(ctx, *layout));
  texels_changed(ctx, region);
}

void tex_sub_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, const Offset& offset,
                   const Extent& size, GLenum format, GLenum type, const void* pixels) {
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout) return;
  const std::optional<Region> region = find_region(ctx, ref, dimensions, level, offset, size);
  if (!region) return;
  const TextureImage& image = region->image();
  if (!check_pixels_for_format(ctx, *image.format, *layout) || !check_encodable(ctx, *image.format) ||
      !check_es_update(ctx, image, format, type)) {
    return;
  }
  const std::optional<PixelImage> source = unpack_source(ctx, *layout, dimensions, size, pixels);
  if (!source || !source->data) return;
  write_texels(ctx, *region, *source, upload_conversion(ctx, *layout));
  texels_changed(ctx, *region);
}

void clear_tex_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset,
                     const std::optional<Extent>& size, GLenum format, GLenum type, const void* pixel) {
  if (ref.target == Target::buffer) return static_cast<void>(ref.refuse(ctx));
  const std::optional<Region> all = whole_region(ctx, ref, level);
  if (!all) return;
  const InternalFormat* internal = all->image().format;
  if (!internal || internal->is_compressed()) return ctx.invalid_operation("level {} has no plain image", level);
  const Region region = size ? all->part(offset, *size) : *all;
  if (!check_region(ctx, region, region.size.is_negative() ? GL_INVALID_VALUE : GL_INVALID_OPERATION)) return;
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout || !check_pixels_for_format(ctx, *internal, *layout)) return;
  if (layout->has_stencil() != internal->has_stencil() || layout->kind == PixelKind::color_index) {
    return ctx.invalid_operation("{} holds another kind of pixel", Enum{internal->name});
  }
  if (!region.image().has_texels()) return;
  const PixelBuffer texel(region.image().storage.format, {1, 1, 1});
  auto* const given = static_cast<std::byte*>(const_cast<void*>(pixel));
  if (given) convert_image(texel, {*layout, texel.size, given}, {.clamp = layout->has_depth()});
  fill_texels(ctx, region, texel.data);
  note_mirror_change(ctx, ref.texture.sharing);
}

void compressed_tex_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, GLenum internal_name,
                          const Extent& size, GLint border, GLsizei bytes, const void* data) {
  if (!check_image_target(ctx, ref, dimensions, true) || !check_compressed_target(ctx, ref)) return;
  if (is_paletted(ctx, internal_name))
    return paletted_tex_image(ctx, ref, level, internal_name, size, border, bytes, data);
  const InternalFormat* internal = compressed_format(ctx, internal_name);
  if (!internal) return;
  if (internal_name == GL_ETC1_RGB8_OES && dimensions == 3) return ctx.invalid_operation("ETC1 has no layers");
  const ImageRequest request{ref, level, internal, internal_name, size, border};
  if (!admit_image(ctx, request) || !check_compressed_bytes(ctx, *internal, size, bytes)) return;
  const std::optional<PixelImage> blocks = unpack_blocks(ctx, internal->layout, dimensions, size, data);
  if (!blocks) return;
  define_image(ctx, ref.texture, level, ref.face, request.shape());
  const Region region = Region::whole(ref.texture, level, ref.face);
  write_blocks(ctx, region, *blocks);
  texels_changed(ctx, region);
}

void compressed_tex_sub_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level,
                              const Offset& offset, const Extent& size, GLenum format, GLsizei bytes,
                              const void* data) {
  if (!check_compressed_target(ctx, ref)) return;
  if (is_paletted(ctx, format)) return ctx.invalid_operation("an image with a palette cannot be updated");
  const InternalFormat* internal = compressed_format(ctx, format);
  if (!internal) return;
  const std::optional<Region> region = find_region(ctx, ref, dimensions, level, offset, size);
  if (!region) return;
  if (region->image().format != internal || (format == GL_ETC1_RGB8_OES && ctx.is_es1())) {
    return ctx.invalid_operation("the image cannot be updated with {}", Enum{format});
  }
  if (!check_compressed_bytes(ctx, *internal, size, bytes)) return;
  const std::optional<PixelImage> blocks = unpack_blocks(ctx, internal->layout, dimensions, size, data);
  if (!blocks) return;
  write_blocks(ctx, *region, *blocks);
  texels_changed(ctx, *region);
}

std::vector<GLenum> general_compressed_formats(const Context& ctx) {
  std::vector<GLenum> names;
  for (const InternalFormat& format : internal_formats()) {
    if (format.is_advised_in(ctx.api)) names.push_back(format.name);
  }
  for (GLenum name = GL_PALETTE4_RGB8_OES; is_paletted(ctx, name); ++name) names.push_back(name);
  return names;
}

// Invalidation allows the texels to be lost; keeping them costs nothing.
void api::invalidate_tex_image(Context& ctx, GLuint name, GLint level) { texture_to_invalidate(ctx, name, level); }

void api::invalidate_tex_sub_image(Context& ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                                   GLsizei height, GLsizei depth) {
  const std::shared_ptr<Texture> texture = texture_to_invalidate(ctx, name, level);
  if (!texture) return;
  const Offset offset{x, y, z};
  const Extent size{width, height, depth};
  if (texture->target != Target::buffer) {
    check_region(ctx, Region::whole(*texture, level, 0, texture->target == Target::cube).part(offset, size));
  } else if (size.is_negative() || std::min({x, y, z}) < 0 || int64_t{y} + height > 1 || int64_t{z} + depth > 1) {
    ctx.invalid_value("the region is not inside the buffer");
  }
}

}  // namespace lp::gl
