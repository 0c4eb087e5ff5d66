// The commands that read images back (GL 4.6 section 8.11.4).

#include <optional>

#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

/// Of the pixels that it is read into.
unsigned dimensions_of(const Region& region) {
  return region.spans_faces ? 3 : describe(region.texture.target).dimensions;
}

// These give nothing after an error.

std::optional<Region> whole_image(Context& ctx, const TextureRef& ref, GLint level) {
  const unsigned dimensions = ref.is_whole_cube() ? 3 : describe(ref.target).dimensions;
  // No command has zero dimensions, as buffer and external textures do.
  if (!check_image_target(ctx, ref, dimensions != 0 ? dimensions : 1, false)) return std::nullopt;
  return whole_region(ctx, ref, level);
}

std::optional<Region> part_of_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset,
                                    const Extent& size) {
  const std::optional<Region> all = whole_image(ctx, ref, level);
  if (!all || !check_region(ctx, all->part(offset, size))) return std::nullopt;
  return all->part(offset, size);
}

bool check_pixels_to_get(Context& ctx, const InternalFormat& internal, const PixelFormat& pixels) {
  if (!pixels.has_stencil()) return check_pixels_for_format(ctx, internal, pixels);
  return (internal.has_stencil() && (internal.has_depth() || !pixels.has_depth())) ||
         ctx.fail(GL_INVALID_OPERATION, "{} holds another kind of pixel", Enum{internal.name});
}

void get_pixels(Context& ctx, const Region& source, GLenum format, GLenum type, Capacity capacity, void* pointer) {
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout) return;
  if (layout->kind == PixelKind::color_index) return ctx.invalid_enum("format for a texture's pixels", format);
  const InternalFormat* internal = source.image().format;
  if (internal && !check_pixels_to_get(ctx, *internal, *layout)) return;
  const auto to = pack_destination(ctx, *layout, dimensions_of(source), source.size, pointer, capacity);
  if (to) read_texels(ctx, *to, source, {.luminance_is_red = true});
}

void get_blocks(Context& ctx, const Region& source, Capacity capacity, void* pointer) {
  const InternalFormat* format = source.image().format;
  if (!format || !format->is_compressed()) return ctx.invalid_operation("the image is not compressed");
  if (!covers_whole_blocks(source)) return ctx.invalid_value("the region cuts through compressed blocks");
  const auto to = pack_blocks(ctx, format->layout, dimensions_of(source), source.size, pointer, capacity);
  for (int32_t z = 0; to && to->data && z < source.size.depth; ++z) {
    const PixelImage blocks = source.blocks(z);
    copy_image(to->part({0, 0, z}, blocks.size), blocks);
  }
}

}  // namespace

void get_tex_image(Context& ctx, const TextureRef& ref, GLint level, GLenum format, GLenum type, Capacity capacity,
                   void* pixels) {
  if (const auto source = whole_image(ctx, ref, level)) get_pixels(ctx, *source, format, type, capacity, pixels);
}

void get_compressed_tex_image(Context& ctx, const TextureRef& ref, GLint level, Capacity capacity, void* pixels) {
  if (const auto source = whole_image(ctx, ref, level)) get_blocks(ctx, *source, capacity, pixels);
}

void get_tex_sub_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset, const Extent& size,
                       GLenum format, GLenum type, GLsizei capacity, void* pixels) {
  const std::optional<Region> source = part_of_image(ctx, ref, level, offset, size);
  if (source) get_pixels(ctx, *source, format, type, capacity, pixels);
}

void get_compressed_tex_sub_image(Context& ctx, const TextureRef& ref, GLint level, const Offset& offset,
                                  const Extent& size, GLsizei capacity, void* pixels) {
  const std::optional<Region> source = part_of_image(ctx, ref, level, offset, size);
  if (source) get_blocks(ctx, *source, capacity, pixels);
}

}  // namespace lp::gl
