// The commands that define images and fill them from memory.

#include <algorithm>

#include "mesa/buffer/buffer.h"
#include "mesa/framebuffer/framebuffer.h"
#include "mesa/texture/commands.h"
#include "mesa/texture/texels.h"
#include "mesa/texture_api.h"

namespace lp::gl {
namespace {

Conversion upload_conversion(const Context& ctx, const PixelFormat& pixels) {
  return {.transfer = &ctx.pixel, .clamp = pixels.has_depth()};
}

const InternalFormat* find_texture_format(const Context& ctx, GLenum name) {
  const InternalFormat* format = find_internal_format(ctx.api, name);
  return format && !(format->base == GL_STENCIL_INDEX && ctx.is_es()) ? format : nullptr;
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

bool check_compressed_bytes(Context& ctx, const InternalFormat& format, const Extent& size, GLsizei bytes) {
  return size.is_negative() || compressed_bytes(format, size) == static_cast<size_t>(bytes) ||
         ctx.fail(GL_INVALID_VALUE, "the image has {} bytes, not {}", compressed_bytes(format, size), bytes);
}

/// Returns the texture if it got the image.
Texture* define_multisample(Context& ctx, unsigned dimensions, GLenum target_name, GLsizei samples,
                            GLenum internal_name, const Extent& size, bool fixed_sample_locations) {
  const std::optional<ImageTarget> target = find_image_target(ctx, target_name);
  if (!target || !describe(target->target).multisample || describe(target->target).dimensions != dimensions) {
    return ctx.fail_enum("multisample target", target_name);
  }
  if (samples < 1) return ctx.fail(GL_INVALID_VALUE, "there must be at least one sample");
  const InternalFormat* internal = find_renderable_format(ctx, internal_name);
  if (!internal) return nullptr;
  if (samples > limits::samples) {
    if (!target->proxy) return ctx.fail(GL_INVALID_OPERATION, "{} samples are more than {}", samples, limits::samples);
    current_texture(ctx, *target).replace_images({});
    return nullptr;
  }
  const ImageRequest request{
      *target, 0, internal, internal_name, size, 0, supported_samples(samples), fixed_sample_locations};
  Texture* texture = admit_image(ctx, request);
  if (texture) define_image(ctx, *texture, 0, 0, request.shape());
  return texture;
}

/// glTexStorage names a cube as a whole.
std::optional<ImageTarget> storage_target(Context& ctx, GLenum name, unsigned dimensions) {
  if (name == GL_TEXTURE_CUBE_MAP && dimensions == 2) return ImageTarget{Target::cube};
  const std::optional<ImageTarget> target = image_target(ctx, name, dimensions, true);
  if (!target || target->target != Target::cube || target->proxy) return target;
  ctx.invalid_enum("target for this command", name);
  return std::nullopt;
}

std::shared_ptr<Texture> texture_to_invalidate(Context& ctx, GLuint name, GLint level) {
  std::shared_ptr<Texture> texture = ctx.shared->textures.find(name);
  if (!texture) ctx.invalid_value("{} is not a texture", name);
  return texture && check_level(ctx, texture->target, level) ? texture : nullptr;
}

}  // namespace

void tex_image(Context& ctx, unsigned dimensions, GLenum target_name, GLint level, GLenum internal_name,
               const Extent& size, GLint border, GLenum format, GLenum type, const void* pixels) {
  const std::optional<ImageTarget> target = image_target(ctx, target_name, dimensions, true);
  if (!target) return;
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout) return;
  const InternalFormat* asked = find_texture_format(ctx, internal_name);
  if (!asked) return ctx.invalid_value("{} is not a valid internal format", Enum{internal_name});
  const InternalFormat* internal = ctx.is_es() ? es_effective_format(*asked, format, type) : asked;
  if (!internal) return static_cast<void>(fail_for_es(ctx, internal_name, format, type));
  if (!check_pixels_for_format(ctx, *internal, *layout) || !check_encodable(ctx, *internal)) return;

  const ImageRequest request{*target, level, internal, reported_name(internal_name, *asked), size, border};
  Texture* texture = admit_image(ctx, request);
  if (!texture) return;
  const std::optional<PixelImage> source = unpack_source(ctx, *layout, dimensions, size, pixels);
  if (!source) return;
  define_image(ctx, *texture, level, target->face, request.shape());
  const Region region = Region::whole(*texture, level, target->face);
  write_texels(ctx, region, *source, upload_conversion(ctx, *layout));
  texels_changed(ctx, region);
}

void tex_sub_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, const Offset& offset,
                   const Extent& size, GLenum format, GLenum type, const void* pixels) {
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout) return;
  const std::optional<Region> region = find_region(ctx, target, dimensions, level, offset, size);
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

void compressed_tex_image(Context& ctx, unsigned dimensions, GLenum target_name, GLint level, GLenum internal_name,
                          const Extent& size, GLint border, GLsizei bytes, const void* data) {
  const std::optional<ImageTarget> target = image_target(ctx, target_name, dimensions, true);
  const InternalFormat* internal = target ? compressed_format(ctx, internal_name) : nullptr;
  if (!internal) return;
  const ImageRequest request{*target, level, internal, internal_name, size, border};
  Texture* texture = admit_image(ctx, request);
  if (!texture || !check_compressed_bytes(ctx, *internal, size, bytes)) return;
  const std::optional<const std::byte*> blocks = unpack_bytes(ctx, data, bytes);
  if (!blocks) return;
  define_image(ctx, *texture, level, target->face, request.shape());
  const Region region = Region::whole(*texture, level, target->face);
  write_blocks(ctx, region, *blocks);
  texels_changed(ctx, region);
}

void compressed_tex_sub_image(Context& ctx, unsigned dimensions, GLenum target, GLint level, const Offset& offset,
                              const Extent& size, GLenum format, GLsizei bytes, const void* data) {
  const InternalFormat* internal = compressed_format(ctx, format);
  if (!internal) return;
  const std::optional<Region> region = find_region(ctx, target, dimensions, level, offset, size);
  if (!region) return;
  if (region->image().format != internal || format == GL_ETC1_RGB8_OES) {
    return ctx.invalid_operation("the image cannot be updated with {}", Enum{format});
  }
  if (!check_compressed_bytes(ctx, *internal, size, bytes)) return;
  const std::optional<const std::byte*> blocks = unpack_bytes(ctx, data, bytes);
  if (!blocks) return;
  write_blocks(ctx, *region, *blocks);
  texels_changed(ctx, *region);
}

std::vector<GLenum> general_compressed_formats(const Context& ctx) {
  std::vector<GLenum> names;
  for (const InternalFormat& format : internal_formats()) {
    if (!format.is_compressed() || !format.exists_in(ctx.api)) continue;
    // On the desktop the list is advice on what to compress to, and each extension says whether its formats are on it.
    const format::Description& layout = format.description();
    const bool is_special = layout.encoding == format::Encoding::rgtc ||
                            layout.encoding == format::Encoding::dxt1_alpha ||
                            (layout.srgb && layout.encoding <= format::Encoding::dxt5);
    if (ctx.is_es() || !is_special) names.push_back(format.name);
  }
  return names;
}

void tex_storage(Context& ctx, unsigned dimensions, GLenum target_name, GLsizei levels, GLenum internal_name,
                 const Extent& size) {
  const std::optional<ImageTarget> target = storage_target(ctx, target_name, dimensions);
  if (!target) return;
  const InternalFormat* internal = find_texture_format(ctx, internal_name);
  if (!internal || !internal->sized) return ctx.invalid_enum("sized internal format", internal_name);
  if (size.empty() || levels < 1) return ctx.invalid_value("the size and the number of levels must be positive");
  const unsigned most = std::min<unsigned>(full_level_count(target->target, size), describe(target->target).levels);
  if (static_cast<unsigned>(levels) > most) return ctx.invalid_operation("that size has only {} levels", most);
  Texture& bound = current_texture(ctx, *target);
  if (!target->proxy && bound.name == 0) return ctx.invalid_operation("the default texture cannot be immutable");

  if (target->proxy) bound.replace_images({});
  const ImageRequest request{*target, 0, internal, internal_name, size};
  if (!admit_image(ctx, request, levels)) return;
  define_levels(ctx, bound, levels, request.shape());
  bound.immutable_levels = levels;
}

void tex_image_multisample(Context& ctx, unsigned dimensions, GLenum target, GLsizei samples, GLenum internal_name,
                           const Extent& size, bool fixed_sample_locations) {
  define_multisample(ctx, dimensions, target, samples, internal_name, size, fixed_sample_locations);
}

void tex_storage_multisample(Context& ctx, unsigned dimensions, GLenum target, GLsizei samples, GLenum internal_name,
                             const Extent& size, bool fixed_sample_locations) {
  const InternalFormat* internal = find_internal_format(internal_name);
  if (!internal || !internal->sized) return ctx.invalid_enum("sized internal format", internal_name);
  if (size.empty()) return ctx.invalid_value("the size must be positive");
  if (find_target(ctx, target) && current_texture(ctx, target)->name == 0) {
    return ctx.invalid_operation("the default texture cannot be immutable");
  }
  Texture* texture = define_multisample(ctx, dimensions, target, samples, internal_name, size, fixed_sample_locations);
  if (texture) texture->immutable_levels = 1;
}

void api::tex_buffer(Context& ctx, GLenum target, GLenum internal_name, GLuint name) {
  if (target != GL_TEXTURE_BUFFER) return ctx.invalid_enum("buffer texture target", target);
  const InternalFormat* internal = find_buffer_texture_format(ctx.api, internal_name);
  if (!internal) return ctx.invalid_enum("buffer texture format", internal_name);
  std::shared_ptr<Buffer> buffer = ctx.shared->buffers.find(name);
  if (name != 0 && !buffer) return ctx.invalid_operation("{} is not a buffer", name);
  Texture& texture = *ctx.textures.active().binding(Target::buffer);
  texture.buffer = std::move(buffer);
  texture.buffer_format = internal;
  texture_changed(ctx, texture);
}

// Invalidation allows the texels to be lost; keeping them costs nothing.
void api::invalidate_tex_image(Context& ctx, GLuint name, GLint level) { texture_to_invalidate(ctx, name, level); }

void api::invalidate_tex_sub_image(Context& ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                                   GLsizei height, GLsizei depth) {
  const std::shared_ptr<Texture> texture = texture_to_invalidate(ctx, name, level);
  if (!texture || !texture->image(level).format) return;
  const bool is_cube = texture->target == Target::cube;
  if (is_cube && (z < 0 || depth < 0 || depth > 6 - z)) return ctx.invalid_value("a cube has six faces");
  check_region(
      ctx, {*texture, static_cast<unsigned>(level), 0, {x, y, is_cube ? 0 : z}, {width, height, is_cube ? 1 : depth}});
}

}  // namespace lp::gl
