#include "mesa/texture/texels.h"

#include <algorithm>
#include <cstring>

#include "gallium/format/compressed.h"
#include "gallium/format/pack.h"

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
  const bool may_have_one = ctx.is_compat() && request.ref.target != Target::rect;
  if (request.border != 0 && (request.border != 1 || !may_have_one)) {
    return ctx.fail(GL_INVALID_VALUE, "the border cannot be {}", request.border);
  }
  return request.border == 0 || !request.format->is_compressed() ||
         ctx.fail(GL_INVALID_OPERATION, "compressed images have no border");
}

/// Calls `visit(surface, area, offset)` for each of the driver's layers that the region meets, without the border.
/// The offset is that of the area within the region.
template <typename Visit>
void for_each_layer(const Region& region, const Visit& visit) {
  const Extent& bounds = region.image().size;
  const Offset& at = region.offset;
  const Offset first{std::max(at.x, 0), std::max(at.y, 0), std::max(at.z, 0)};
  const Offset end{std::min(at.x + region.size.width, bounds.width), std::min(at.y + region.size.height, bounds.height),
                   std::min(at.z + region.size.depth, region.spans_faces ? cube_faces : bounds.depth)};
  if (end.x <= first.x || end.y <= first.y) return;
  for (int32_t z = first.z; z < end.z; ++z) {
    if (region.texture.target != Target::array_1d) {
      visit(region.surface(z), pipe::Rect{first.x, first.y, end.x, end.y},
            Offset{first.x - at.x, first.y - at.y, z - at.z});
      continue;
    }
    for (int32_t y = first.y; y < end.y; ++y) {
      visit(region.surface(y), pipe::Rect{first.x, 0, end.x, 1}, Offset{first.x - at.x, y - at.y, 0});
    }
  }
}

void encode_texels(Context& ctx, const Region& region, const PixelImage& pixels, const Conversion& conversion) {
  const InternalFormat& format = *region.image().format;
  const Extent slice{region.size.width, region.size.height, 1};
  const PixelBuffer texels(format.storage(), slice);
  const PixelBuffer blocks(format.layout, in_blocks(format.layout, slice));
  for (int32_t z = 0; z < region.size.depth; ++z) {
    convert_image(texels, pixels.part({0, 0, z}, slice), conversion);
    format::compress(format.layout, {blocks.data, static_cast<size_t>(blocks.row_stride)},
                     {texels.data, static_cast<size_t>(texels.row_stride)}, slice.width, slice.height);
    write_blocks(ctx, region.part({region.offset.x, region.offset.y, region.offset.z + z}, slice), blocks);
  }
}

/// A format in which a clear stores given bits.
Format raw_format(unsigned bytes) {
  switch (bytes) {
    case 1: return Format::r8_uint;
    case 2: return Format::r16_uint;
    case 4: return Format::r32_uint;
    case 8: return Format::r32g32_uint;
    default: return Format::r32g32b32a32_uint;
  }
}

void fill_area(pipe::Context& pipe, pipe::Surface surface, const pipe::Rect& area, const std::byte* texel) {
  const format::Description& layout = format::describe(surface.format);
  if (layout.is_color()) {
    pipe::Bits4 bits{};
    std::memcpy(bits.data(), texel, layout.bytes);
    surface.format = raw_format(layout.bytes);
    return pipe.clear_color(surface, area, bits, 0xf);
  }
  float depth = 0;
  uint8_t stencil = 0;
  if (layout.has_depth()) format::unpack_depth(layout, texel, {&depth, 1});
  if (layout.has_stencil()) format::unpack_stencil(layout, texel, {&stencil, 1});
  pipe.clear_depth_stencil(surface, area, depth, stencil, 0xff);
}

bool has_legal_sides(Target target, const Extent& size) {
  if (!has_cubes(target)) return true;
  return size.width == size.height && (target == Target::cube || size.depth % cube_faces == 0);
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

bool check_image_target(Context& ctx, const TextureRef& ref, unsigned dimensions, bool may_be_proxy) {
  const TargetInfo& info = describe(ref.target);
  // Direct state access cannot name a face, and sees a cube as six layers.
  if (ref.is_whole_cube()) return (ref.is_direct && dimensions == 3) || ref.refuse(ctx);
  return ((may_be_proxy || !ref.proxy) && info.dimensions == dimensions && !info.multisample) || ref.refuse(ctx);
}

GLenum format_error(Target target, const InternalFormat& format) {
  if (target == Target::tex_3d) return format.suits_volumes() ? GL_NO_ERROR : GL_INVALID_OPERATION;
  if (!format.is_compressed()) return GL_NO_ERROR;
  if (target == Target::tex_1d) return GL_INVALID_ENUM;
  return target == Target::array_1d || target == Target::rect ? GL_INVALID_OPERATION : GL_NO_ERROR;
}

bool check_pixels_for_format(Context& ctx, const InternalFormat& format, const PixelFormat& pixels) {
  const bool matches = format.is_color() == pixels.is_color() && format.has_depth() == pixels.has_depth() &&
                       format.is_integer() == (pixels.kind == PixelKind::integer);
  return matches || ctx.fail(GL_INVALID_OPERATION, "{} holds another kind of pixel", Enum{format.name});
}

ImageShape ImageRequest::shape() const {
  return {format,  reported_format,       with_border(ref.target, size, -border), static_cast<uint8_t>(border),
          samples, fixed_sample_locations};
}

bool admit_image(Context& ctx, const ImageRequest& request, unsigned levels) {
  const Target target = request.ref.target;
  const Extent& size = request.size;
  if (!check_level(ctx, target, request.level) || !check_border(ctx, request)) return false;
  if (size.is_negative()) return ctx.fail(GL_INVALID_VALUE, "the size is negative");
  if (const GLenum error = format_error(target, *request.format)) {
    return ctx.fail(error, "{} cannot have format {}", Enum{describe(target).name}, Enum{request.format->name});
  }
  if (target == Target::cube_array && !has_legal_sides(target, size)) {
    return ctx.fail(GL_INVALID_VALUE, "{}x{}x{} is not a number of cubes", size.width, size.height, size.depth);
  }
  const ImageShape shape = request.shape();
  const bool is_legal = is_within_limits(target, shape.size, request.level) && has_legal_sides(target, size);

  Texture& texture = request.ref.texture;
  if (request.ref.proxy) {
    const bool fits = is_legal && fits_in_memory(target, shape);
    for (unsigned i = 0; i < levels; ++i) {
      ImageShape& answer = texture.image_to_change(request.level + i);
      answer = fits ? shape : ImageShape{.reported_format = GL_NONE};
      if (fits && i > 0) answer.size = minify(target, shape.size, i);
    }
    return false;
  }
  if (!is_legal) {
    return ctx.fail(GL_INVALID_VALUE, "level {} of {} cannot be {}x{}x{}", request.level, Enum{describe(target).name},
                    size.width, size.height, size.depth);
  }
  if (texture.is_immutable()) return ctx.fail(GL_INVALID_OPERATION, "the texture's format is immutable");
  if (!fits_in_memory(target, shape)) return ctx.fail(GL_OUT_OF_MEMORY, "the image is over {} bytes", max_image_bytes);
  return true;
}

Region Region::whole(Texture& texture, unsigned level, unsigned face, bool spans_faces) {
  const TextureImage& image = texture.image(level, face);
  Extent size = with_border(texture.target, image.size, image.border);
  if (spans_faces) size.depth = cube_faces;
  return {texture, level, face, border_offset(texture.target, image.border), size, spans_faces};
}

pipe::Surface Region::surface(int32_t layer) const {
  return spans_faces ? image_surface(texture, level, layer) : image_surface(texture, level, face, layer);
}

PixelImage Region::blocks(int32_t slice) const {
  const int32_t z = offset.z + slice;
  const TextureImage& owner = texture.image(level, spans_faces ? z : face);
  const InternalFormat& format = *owner.format;
  const PixelImage all{
      .format = PixelFormat::of(format.layout),
      .data = owner.blocks.get(),
      .row_stride = static_cast<ptrdiff_t>(compressed_bytes(format, {owner.size.width, 1, 1})),
      .image_stride = static_cast<ptrdiff_t>(compressed_bytes(format, {owner.size.width, owner.size.height, 1}))};
  const Extent first = in_blocks(format.layout, {offset.x, offset.y});
  return all.part({first.width, first.height, spans_faces ? 0 : z},
                  in_blocks(format.layout, {size.width, size.height, 1}));
}

std::optional<Region> whole_region(Context& ctx, const TextureRef& ref, GLint level) {
  if (!check_level(ctx, ref.target, level)) return std::nullopt;
  if (ref.is_whole_cube() && !is_level_complete(ref.texture, level)) {
    ctx.invalid_operation("the faces of the cube do not match");
    return std::nullopt;
  }
  return Region::whole(ref.texture, level, ref.face, ref.is_whole_cube());
}

bool check_region(Context& ctx, const Region& region, GLenum error) {
  const Region all = Region::whole(region.texture, region.level, region.face, region.spans_faces);
  const auto inside = [](int64_t offset, int64_t size, int64_t first, int64_t length) {
    return size >= 0 && offset >= first && offset + size <= first + length;
  };
  return (inside(region.offset.x, region.size.width, all.offset.x, all.size.width) &&
          inside(region.offset.y, region.size.height, all.offset.y, all.size.height) &&
          inside(region.offset.z, region.size.depth, all.offset.z, all.size.depth)) ||
         ctx.fail(error, "the region is not inside the image, which is {}x{}x{}", all.size.width, all.size.height,
                  all.size.depth);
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

std::optional<Region> find_region(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level,
                                  const Offset& offset, const Extent& size) {
  const auto all = check_image_target(ctx, ref, dimensions, false) ? whole_region(ctx, ref, level) : std::nullopt;
  if (!all) return std::nullopt;
  const Region region = all->part(offset, size);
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
  for_each_layer(region, [&](const pipe::Surface& surface, const pipe::Rect& area, const Offset& at) {
    write_surface(*ctx.pipe, surface, area.x0, area.y0, pixels.part(at, {area.width(), area.height(), 1}), conversion);
  });
}

void read_texels(Context& ctx, const PixelImage& pixels, const Region& region, const Conversion& conversion) {
  if (!pixels.data) return;
  for_each_layer(region, [&](const pipe::Surface& surface, const pipe::Rect& area, const Offset& at) {
    read_surface(*ctx.pipe, pixels.part(at, {area.width(), area.height(), 1}), surface, area.x0, area.y0, conversion);
  });
}

void fill_texels(Context& ctx, const Region& region, const std::byte* texel) {
  for_each_layer(region, [&](const pipe::Surface& surface, const pipe::Rect& area, const Offset&) {
    fill_area(*ctx.pipe, surface, area, texel);
  });
}

void decode_blocks(Context& ctx, const Region& region, const Decoding& decoding) {
  const format::Description& layout = format::describe(decoding.compressed);
  // A band of rows at a time stays in the cache between decoding and storing.
  const int32_t band_rows = 16 * layout.block_height;
  const PixelBuffer band(layout.decoded, {region.size.width, std::min(region.size.height, band_rows), 1});
  for_each_layer(region, [&](pipe::Surface surface, const pipe::Rect& area, const Offset& at) {
    surface.texture = decoding.texels;
    surface.format = layout.decoded;
    const PixelImage blocks = region.blocks(at.z);
    for (int32_t done = 0; done < area.height(); done += band_rows) {
      const Extent size{area.width(), std::min(area.height() - done, band_rows), 1};
      format::decompress(decoding.compressed, {band.data, static_cast<size_t>(band.row_stride)},
                         {blocks.row(done / layout.block_height), static_cast<size_t>(blocks.row_stride)}, size.width,
                         size.height);
      write_surface(*ctx.pipe, surface, area.x0, area.y0 + done, band.part({}, size), {});
    }
  });
}

void write_blocks(Context& ctx, const Region& region, const PixelImage& blocks) {
  if (!blocks.data || region.size.empty()) return;
  for (int32_t z = 0; z < region.size.depth; ++z) {
    const PixelImage to = region.blocks(z);
    copy_image(to, blocks.part({0, 0, z}, to.size));
    const Region slice = region.part({region.offset.x, region.offset.y, region.offset.z + z},
                                     {region.size.width, region.size.height, 1});
    if (const auto& decodings = region.texture.decodings) {
      for (const Decoding& decoding : *decodings) decode_blocks(ctx, slice, decoding);
    } else {
      decode_blocks(ctx, slice, {region.image().format->layout, region.surface(slice.offset.z).texture});
    }
  }
}

void texels_changed(Context& ctx, const Region& region) {
  Texture& texture = region.texture;
  note_mirror_change(ctx, texture.sharing);
  if (!texture.parameters.generate_mipmap || static_cast<GLint>(region.level) != texture.first_level()) return;
  const TextureImage& image = region.image();
  if (image.has_texels() && !image.format->is_integer() && image.format->base != GL_STENCIL_INDEX)
    generate_mipmaps(ctx, texture, region.face, region.spans_faces ? cube_faces : 1);
}

}  // namespace lp::gl
