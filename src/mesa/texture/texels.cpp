#include "mesa/texture/texels.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "gallium/format/compressed.h"

namespace lp::gl {
namespace {

/// No larger image is accepted, so that proxies can tell the truth about memory.
constexpr uint64_t max_image_bytes = uint64_t{1} << 30;

Offset border_offset(Target target, int border) {
  const Extent both_sides = with_border(target, {}, border);
  return {-both_sides.width / 2, -both_sides.height / 2, -both_sides.depth / 2};
}

bool is_within_limits(Target target, const Extent& size, unsigned level) {
  const TargetInfo& info = describe(target);
  const auto fits = [&](int32_t length, unsigned axis) {
    return length >= 0 && length <= (axis < info.axes ? info.max_size >> level : limits::texture_layers);
  };
  return fits(size.width, 0) && fits(size.height, 1) && fits(size.depth, 2);
}

bool fits_in_memory(Target target, const ImageShape& shape) {
  const uint64_t texels = uint64_t{face_count(target)} * shape.size.width * shape.size.height * shape.size.depth;
  return texels * std::max<uint8_t>(shape.samples, 1) * format::describe(shape.format->storage()).bytes <=
         max_image_bytes;
}

bool check_border(Context& ctx, const ImageRequest& request) {
  const bool may_have_one = ctx.is_compat() && request.target.target != Target::rect;
  if (request.border != 0 && (request.border != 1 || !may_have_one)) {
    return ctx.fail(GL_INVALID_VALUE, "the border cannot be {}", request.border);
  }
  return request.border == 0 || !request.format->is_compressed() ||
         ctx.fail(GL_INVALID_OPERATION, "compressed images have no border");
}

/// Calls `visit(surface, x, y, pixels)` for each of the driver's layers that the region meets, without the border.
template <typename Visit>
void for_each_layer(const Region& region, const PixelImage& pixels, const Visit& visit) {
  const Extent& bounds = region.image().size;
  const Offset& at = region.offset;
  const Offset first{std::max(at.x, 0), std::max(at.y, 0), std::max(at.z, 0)};
  const Extent size{std::min(at.x + region.size.width, bounds.width) - first.x,
                    std::min(at.y + region.size.height, bounds.height) - first.y,
                    std::min(at.z + region.size.depth, bounds.depth) - first.z};
  if (size.empty() || !pixels.data) return;
  const PixelImage inside = pixels.part({first.x - at.x, first.y - at.y, first.z - at.z}, size);
  const auto surface = [&](int32_t layer) { return image_surface(region.texture, region.level, region.face, layer); };
  if (region.texture.target == Target::array_1d) {
    for (int32_t y = 0; y < size.height; ++y) {
      visit(surface(first.y + y), first.x, 0, inside.part({0, y, 0}, {size.width, 1, 1}));
    }
  } else {
    for (int32_t z = 0; z < size.depth; ++z) {
      visit(surface(first.z + z), first.x, first.y, inside.part({0, 0, z}, {size.width, size.height, 1}));
    }
  }
}

void write_plain(Context& ctx, const Region& region, const PixelImage& pixels, const Conversion& conversion) {
  for_each_layer(region, pixels, [&](const pipe::Surface& surface, int32_t x, int32_t y, const PixelImage& layer) {
    write_surface(*ctx.pipe, surface, x, y, layer, conversion);
  });
}

void encode_texels(Context& ctx, const Region& region, const PixelImage& pixels, const Conversion& conversion) {
  const InternalFormat& format = *region.image().format;
  const Extent slice{region.size.width, region.size.height, 1};
  const PixelBuffer texels(format.storage(), slice);
  std::vector<std::byte> blocks(compressed_bytes(format, slice));
  for (int32_t z = 0; z < region.size.depth; ++z) {
    convert_image(texels, pixels.part({0, 0, z}, slice), conversion);
    format::compress(format.layout, {blocks.data(), compressed_bytes(format, {slice.width, 1, 1})},
                     {texels.data, static_cast<size_t>(texels.row_stride)}, slice.width, slice.height);
    const Offset offset{region.offset.x, region.offset.y, region.offset.z + z};
    write_blocks(ctx, {region.texture, region.level, region.face, offset, slice}, blocks.data());
  }
}

}  // namespace

Extent with_border(Target target, const Extent& size, int border) {
  const unsigned axes = describe(target).axes;
  return {size.width + 2 * border, size.height + (axes > 1 ? 2 * border : 0), size.depth + (axes > 2 ? 2 * border : 0)};
}

bool check_level(Context& ctx, Target target, GLint level) {
  return (level >= 0 && level < describe(target).levels) ||
         ctx.fail(GL_INVALID_VALUE, "{} has no level {}", Enum{describe(target).name}, level);
}

std::optional<ImageTarget> image_target(Context& ctx, GLenum name, unsigned dimensions, bool may_be_proxy) {
  const std::optional<ImageTarget> found = find_image_target(ctx, name);
  if (found && (may_be_proxy || !found->proxy)) {
    const TargetInfo& info = describe(found->target);
    if (info.dimensions == dimensions && !info.multisample) return found;
  }
  ctx.invalid_enum("target for this command", name);
  return std::nullopt;
}

bool check_format_for_target(Context& ctx, Target target, const InternalFormat& format) {
  GLenum error = GL_NO_ERROR;
  if (format.is_compressed()) {
    if (target == Target::tex_1d || target == Target::array_1d || target == Target::rect) error = GL_INVALID_ENUM;
    if (target == Target::tex_3d || (target == Target::array_2d && format.name == GL_ETC1_RGB8_OES)) {
      error = GL_INVALID_OPERATION;
    }
  } else if (!format.is_color() && target == Target::tex_3d) {
    error = GL_INVALID_OPERATION;
  }
  return error == GL_NO_ERROR ||
         ctx.fail(error, "{} cannot have format {}", Enum{describe(target).name}, Enum{format.name});
}

bool check_pixels_for_format(Context& ctx, const InternalFormat& format, const PixelFormat& pixels) {
  const bool matches = format.is_color() == pixels.is_color() && format.has_depth() == pixels.has_depth() &&
                       format.is_integer() == (pixels.kind == PixelKind::integer);
  return matches || ctx.fail(GL_INVALID_OPERATION, "{} holds another kind of pixel", Enum{format.name});
}

ImageShape ImageRequest::shape() const {
  return {format,  reported_format,       with_border(target.target, size, -border), static_cast<uint8_t>(border),
          samples, fixed_sample_locations};
}

Texture* admit_image(Context& ctx, const ImageRequest& request, unsigned levels) {
  const Target target = request.target.target;
  const Extent& size = request.size;
  if (!check_level(ctx, target, request.level) || !check_border(ctx, request)) return nullptr;
  if (size.is_negative()) return ctx.fail(GL_INVALID_VALUE, "the size is negative");
  if (!check_format_for_target(ctx, target, *request.format)) return nullptr;
  const ImageShape shape = request.shape();
  const bool is_legal =
      is_within_limits(target, shape.size, request.level) && (target != Target::cube || size.width == size.height);

  Texture& texture = current_texture(ctx, request.target);
  if (request.target.proxy) {
    const bool fits = is_legal && fits_in_memory(target, shape);
    for (unsigned i = 0; i < levels; ++i) {
      ImageShape& answer = texture.image_to_change(request.level + i);
      answer = fits ? shape : ImageShape{.reported_format = GL_NONE};
      if (fits && i > 0) answer.size = minify(target, shape.size, i);
    }
    return nullptr;
  }
  if (!is_legal) {
    return ctx.fail(GL_INVALID_VALUE, "level {} of {} cannot be {}x{}x{}", request.level, Enum{describe(target).name},
                    size.width, size.height, size.depth);
  }
  if (texture.immutable_levels != 0) return ctx.fail(GL_INVALID_OPERATION, "the texture's format is immutable");
  if (!fits_in_memory(target, shape)) return ctx.fail(GL_OUT_OF_MEMORY, "the image is over {} bytes", max_image_bytes);
  return &texture;
}

Region Region::whole(Texture& texture, unsigned level, unsigned face) {
  const TextureImage& image = texture.image(level, face);
  return {texture, level, face, border_offset(texture.target, image.border),
          with_border(texture.target, image.size, image.border)};
}

bool check_region(Context& ctx, const Region& region) {
  const Region all = Region::whole(region.texture, region.level, region.face);
  const auto inside = [](int64_t offset, int64_t size, int64_t first, int64_t length) {
    return size >= 0 && offset >= first && offset + size <= first + length;
  };
  return (inside(region.offset.x, region.size.width, all.offset.x, all.size.width) &&
          inside(region.offset.y, region.size.height, all.offset.y, all.size.height) &&
          inside(region.offset.z, region.size.depth, all.offset.z, all.size.depth)) ||
         ctx.fail(GL_INVALID_VALUE, "the region is not inside the image, which is {}x{}x{}", all.size.width,
                  all.size.height, all.size.depth);
}

bool covers_whole_blocks(const Region& region) {
  const auto is_aligned = [](int32_t first, int32_t length, int32_t end, int32_t block) {
    return first % block == 0 && (length % block == 0 || first + length == end);
  };
  const TextureImage& image = region.image();
  const format::Description& layout = image.format->description();
  return is_aligned(region.offset.x, region.size.width, image.size.width, layout.block_width) &&
         is_aligned(region.offset.y, region.size.height, image.size.height, layout.block_height);
}

size_t block_offset(const TextureImage& image, const Offset& texel) {
  const InternalFormat& format = *image.format;
  return compressed_bytes(format, {image.size.width, image.size.height, texel.z}) +
         compressed_bytes(format, {image.size.width, texel.y, 1}) + compressed_bytes(format, {texel.x, 1, 1});
}

std::optional<Region> find_region(Context& ctx, GLenum name, unsigned dimensions, GLint level, const Offset& offset,
                                  const Extent& size) {
  const std::optional<ImageTarget> target = image_target(ctx, name, dimensions, false);
  if (!target || !check_level(ctx, target->target, level)) return std::nullopt;
  const Region region{current_texture(ctx, *target), static_cast<unsigned>(level), target->face, offset, size};
  const TextureImage& image = region.image();
  if (!image.format && !size.is_negative()) {
    ctx.invalid_operation("level {} has no image", level);
    return std::nullopt;
  }
  if (!check_region(ctx, region)) return std::nullopt;
  if (!covers_whole_blocks(region)) {
    ctx.invalid_operation("the region cuts through compressed blocks");
    return std::nullopt;
  }
  return region;
}

bool check_encodable(Context& ctx, const InternalFormat& format) {
  return !format.is_compressed() || format::can_compress(format.layout) ||
         ctx.fail(GL_INVALID_OPERATION, "{} takes only data that is compressed already", Enum{format.name});
}

void write_texels(Context& ctx, const Region& region, const PixelImage& pixels, const Conversion& conversion) {
  if (!pixels.data) return;
  if (region.image().format->is_compressed()) return encode_texels(ctx, region, pixels, conversion);
  write_plain(ctx, region, pixels, conversion);
}

void read_texels(Context& ctx, const PixelImage& pixels, const Region& region, const Conversion& conversion) {
  for_each_layer(region, pixels, [&](const pipe::Surface& surface, int32_t x, int32_t y, const PixelImage& layer) {
    read_surface(*ctx.pipe, layer, surface, x, y, conversion);
  });
}

void write_blocks(Context& ctx, const Region& region, const std::byte* blocks) {
  if (!blocks || region.size.empty()) return;
  TextureImage& image = region.texture.image_to_change(region.level, region.face);
  const InternalFormat& format = *image.format;
  const auto& [x, y, z] = region.offset;
  const auto& [width, height, depth] = region.size;
  const size_t row_bytes = compressed_bytes(format, {width, 1, 1});
  const int32_t block_height = format.description().block_height;
  // A band of rows at a time stays in the cache between decoding and storing.
  const int32_t band_rows = 16 * block_height;
  const PixelBuffer band(format.storage(), {width, std::min(height, band_rows), 1});

  for (int32_t layer = z; layer < z + depth; ++layer) {
    for (int32_t done = 0; done < height; done += band_rows) {
      const Extent size{width, std::min(height - done, band_rows), 1};
      format::decompress(format.layout, {band.data, static_cast<size_t>(band.row_stride)}, {blocks, row_bytes}, width,
                         size.height);
      write_plain(ctx, {region.texture, region.level, region.face, {x, y + done, layer}, size}, band.part({}, size),
                  {});
      for (int32_t row = y + done; row < y + done + size.height; row += block_height, blocks += row_bytes) {
        std::memcpy(&image.blocks[block_offset(image, {x, row, layer})], blocks, row_bytes);
      }
    }
  }
}

void texels_changed(Context& ctx, const Region& region) {
  Texture& texture = region.texture;
  if (!texture.parameters.generate_mipmap || static_cast<GLint>(region.level) != texture.first_level()) return;
  const TextureImage& image = region.image();
  if (image.has_texels() && !image.format->is_integer()) generate_mipmaps(ctx, texture, region.face, 1);
}

}  // namespace lp::gl
