// The commands that read images back (GL 4.6 section 8.11.4).

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "mesa/texture/commands.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

/// What a command reads: a region, and for a cube the same of the faces that follow.
struct Source {
  Region region;
  int32_t faces = 1;
  std::shared_ptr<Texture> owner;

  Extent size() const { return {region.size.width, region.size.height, region.size.depth * faces}; }
  Region face(int32_t index) const {
    return {region.texture, region.level, region.face + index, region.offset, region.size};
  }
};

// These give nothing after an error.

std::optional<Source> whole_image(Context& ctx, GLenum name, GLint level) {
  const std::optional<ImageTarget> target = find_image_target(ctx, name);
  const unsigned dimensions = target ? std::max<unsigned>(describe(target->target).dimensions, 1) : 1;
  if (!image_target(ctx, name, dimensions, false) || !check_level(ctx, target->target, level)) return std::nullopt;
  return Source{Region::whole(current_texture(ctx, *target), level, target->face)};
}

bool check_readable(Context& ctx, const Texture* texture, GLint level, const Offset& offset, const Extent& size) {
  if (!texture) return ctx.fail(GL_INVALID_OPERATION, "there is no texture of that name");
  const TargetInfo& info = describe(texture->target);
  if (info.multisample || info.dimensions == 0)
    return ctx.fail(GL_INVALID_OPERATION, "{} cannot be read", Enum{info.name});
  if (!check_level(ctx, texture->target, level)) return false;
  if (texture->target != Target::cube) return true;
  if (offset.z < 0 || size.depth < 0 || size.depth > 6 - offset.z)
    return ctx.fail(GL_INVALID_VALUE, "a cube has six faces");
  return is_level_complete(*texture, level) || ctx.fail(GL_INVALID_OPERATION, "the faces of the cube do not match");
}

std::optional<Source> part_of_image(Context& ctx, GLuint name, GLint level, const Offset& offset, const Extent& size) {
  const std::shared_ptr<Texture> texture = ctx.shared->textures.find(name);
  if (!check_readable(ctx, texture.get(), level, offset, size)) return std::nullopt;
  Source source{{*texture, static_cast<unsigned>(level), 0, offset, size}, 1, texture};
  if (texture->target == Target::cube) {
    source.region.face = std::min(std::exchange(source.region.offset.z, 0), 5);
    source.faces = std::exchange(source.region.size.depth, 1);
  }
  return check_region(ctx, source.region) ? std::optional(source) : std::nullopt;
}

bool check_pixels_to_get(Context& ctx, const InternalFormat& internal, const PixelFormat& pixels) {
  if (!pixels.has_stencil()) return check_pixels_for_format(ctx, internal, pixels);
  return (internal.has_stencil() && (internal.has_depth() || !pixels.has_depth())) ||
         ctx.fail(GL_INVALID_OPERATION, "{} holds another kind of pixel", Enum{internal.name});
}

void get_pixels(Context& ctx, const Source& source, GLenum format, GLenum type, Capacity capacity, void* pointer) {
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout) return;
  if (layout->kind == PixelKind::color_index) return ctx.invalid_enum("format for a texture's pixels", format);
  const InternalFormat* internal = source.region.image().format;
  if (!internal || !check_pixels_to_get(ctx, *internal, *layout)) return;
  const Target target = source.region.texture.target;
  const unsigned dimensions = target == Target::cube && source.owner ? 3 : describe(target).dimensions;
  const std::optional<PixelImage> to = pack_destination(ctx, *layout, dimensions, source.size(), pointer, capacity);
  if (!to || !to->data) return;
  for (int32_t face = 0; face < source.faces; ++face) {
    read_texels(ctx, to->part({0, 0, face}, source.region.size), source.face(face), {.luminance_is_red = true});
  }
}

void get_blocks(Context& ctx, const Source& source, Capacity capacity, void* pointer) {
  const InternalFormat* format = source.region.image().format;
  if (!format || !format->is_compressed()) return ctx.invalid_operation("the image is not compressed");
  if (!covers_whole_blocks(source.region)) return ctx.invalid_value("the region cuts through compressed blocks");
  const size_t bytes = compressed_bytes(*format, source.size());
  if (bytes == 0) return;
  std::byte* to = pack_bytes(ctx, pointer, bytes, capacity).value_or(nullptr);
  const auto& [x, y, z] = source.region.offset;
  const auto& [width, height, depth] = source.region.size;
  const size_t row_bytes = compressed_bytes(*format, {width, 1, 1});
  for (int32_t face = 0; to && face < source.faces; ++face) {
    const TextureImage& image = source.face(face).image();
    for (int32_t layer = z; layer < z + depth; ++layer) {
      for (int32_t row = y; row < y + height; row += format->description().block_height, to += row_bytes) {
        std::memcpy(to, &image.blocks[block_offset(image, {x, row, layer})], row_bytes);
      }
    }
  }
}

}  // namespace

void get_tex_image(Context& ctx, GLenum target, GLint level, GLenum format, GLenum type, Capacity capacity,
                   void* pixels) {
  if (const auto source = whole_image(ctx, target, level)) get_pixels(ctx, *source, format, type, capacity, pixels);
}

void get_compressed_tex_image(Context& ctx, GLenum target, GLint level, Capacity capacity, void* pixels) {
  if (const auto source = whole_image(ctx, target, level)) get_blocks(ctx, *source, capacity, pixels);
}

void get_texture_sub_image(Context& ctx, GLuint texture, GLint level, const Offset& offset, const Extent& size,
                           GLenum format, GLenum type, GLsizei capacity, void* pixels) {
  if (capacity < 0) return ctx.invalid_value("the size of the result is negative");
  const std::optional<Source> source = part_of_image(ctx, texture, level, offset, size);
  if (source) get_pixels(ctx, *source, format, type, capacity, pixels);
}

void get_compressed_texture_sub_image(Context& ctx, GLuint texture, GLint level, const Offset& offset,
                                      const Extent& size, GLsizei capacity, void* pixels) {
  if (capacity < 0) return ctx.invalid_value("the size of the result is negative");
  const std::optional<Source> source = part_of_image(ctx, texture, level, offset, size);
  if (source) get_blocks(ctx, *source, capacity, pixels);
}

}  // namespace lp::gl
