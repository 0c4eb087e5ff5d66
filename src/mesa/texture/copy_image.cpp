// glCopyImageSubData (GL 4.6 section 18.3.2).

#include <algorithm>
#include <memory>
#include <optional>

#include "mesa/framebuffer/framebuffer.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

/// The source or the destination. Its z counts slices, faces and layers, those of a one-dimensional array too.
struct Side {
  std::shared_ptr<Texture> texture;
  std::shared_ptr<Renderbuffer> renderbuffer;
  ImageShape shape;
  unsigned level = 0;
  Offset offset;

  const InternalFormat& format() const { return *shape.format; }
  bool is_cube() const { return texture && texture->target == Target::cube; }

  Extent bounds() const {
    if (texture && texture->target == Target::array_1d) return {shape.size.width, 1, shape.size.height};
    return {shape.size.width, shape.size.height, is_cube() ? cube_faces : shape.size.depth};
  }
  /// One slice of a texture.
  Region region(int32_t slice, const Extent& size) const {
    return {*texture, level, 0, {offset.x, offset.y, offset.z + slice}, {size.width, size.height, 1}, is_cube()};
  }
  pipe::Surface surface(int32_t slice) const {
    return texture ? region(slice, {}).surface(offset.z + slice) : renderbuffer->surface;
  }
  pipe::Rect area(const Extent& size) const {
    return {offset.x, offset.y, offset.x + size.width, offset.y + size.height};
  }
};

/// A name that was generated and never bound counts as an object without images.
bool fail_for_name(Context& ctx, const Names& table, const ImagePlace& place) {
  if (table.is_used(place.name)) return ctx.fail(GL_INVALID_OPERATION, "object {} has no images", place.name);
  return ctx.fail(GL_INVALID_VALUE, "{} is not an object for {}", place.name, Enum{place.target});
}

bool find_renderbuffer(Context& ctx, const ImagePlace& place, Side& side) {
  side.renderbuffer = ctx.shared->renderbuffers.find(place.name);
  if (!side.renderbuffer) return fail_for_name(ctx, ctx.shared->renderbuffers, place);
  side.shape = side.renderbuffer->shape;
  if (!side.shape.format) return ctx.fail(GL_INVALID_OPERATION, "renderbuffer {} has no storage", place.name);
  return place.level == 0 || ctx.fail(GL_INVALID_VALUE, "a renderbuffer has only level 0");
}

bool find_texture(Context& ctx, const ImagePlace& place, Side& side) {
  const std::optional<Target> target = find_target(ctx, place.target);
  if (!target || describe(*target).dimensions == 0) return ctx.fail_enum("target to copy images of", place.target);
  side.texture = ctx.shared->textures.find(place.name);
  if (!side.texture) return fail_for_name(ctx, ctx.shared->textures, place);
  if (side.texture->target != *target) return ctx.fail_enum("target for this texture", place.target);
  if (!is_complete(ctx, *side.texture)) return ctx.fail(GL_INVALID_OPERATION, "texture {} is not complete", place.name);
  if (!check_level(ctx, *target, place.level)) return false;
  side.level = place.level;
  side.shape = side.texture->image(place.level);
  return is_level_complete(*side.texture, place.level) ||
         ctx.fail(GL_INVALID_VALUE, "texture {} has no level {}", place.name, place.level);
}

std::optional<Side> find_side(Context& ctx, const ImagePlace& place) {
  Side side{.offset = place.offset};
  const bool found = (place.target == GL_RENDERBUFFER ? find_renderbuffer : find_texture)(ctx, place, side);
  return found ? std::optional(side) : std::nullopt;
}

bool are_compatible(const InternalFormat& a, const InternalFormat& b, CopyFormats formats) {
  if (formats == CopyFormats::same) return &effective_format(a) == &effective_format(b);
  if (a.is_compressed() == b.is_compressed()) return effective_format(a).shares_bits_with(effective_format(b));
  const GLenum plain = (a.is_compressed() ? b : a).view_class();
  const unsigned block_bytes = (a.is_compressed() ? a : b).description().bytes;
  return plain == (block_bytes == 8 ? GL_VIEW_CLASS_64_BITS : GL_VIEW_CLASS_128_BITS);
}

bool check_inside(Context& ctx, const Side& side, const Extent& size) {
  const Extent bounds = side.bounds();
  const format::Description& layout = side.format().description();
  const auto fits = [](int64_t first, int64_t length, int64_t end, int64_t block) {
    return first >= 0 && first + length <= end && first % block == 0 && (length % block == 0 || first + length == end);
  };
  return (fits(side.offset.x, size.width, bounds.width, layout.block_width) &&
          fits(side.offset.y, size.height, bounds.height, layout.block_height) &&
          fits(side.offset.z, size.depth, bounds.depth, 1)) ||
         ctx.fail(GL_INVALID_VALUE, "the region is not whole blocks inside the image, which is {}x{}x{}", bounds.width,
                  bounds.height, bounds.depth);
}

/// The texels of the destination that so many blocks fill. The last block may reach past its edge.
Extent filled_size(const Side& to, const Extent& blocks) {
  const format::Description& layout = to.format().description();
  const auto length = [](int64_t count, int64_t block, int64_t room) {
    return static_cast<int32_t>(divide_up(room, block) == count ? room : count * block);
  };
  return {length(blocks.width, layout.block_width, int64_t{to.bounds().width} - to.offset.x),
          length(blocks.height, layout.block_height, int64_t{to.bounds().height} - to.offset.y), blocks.depth};
}

void copy_texels(Context& ctx, const Side& to, const Side& from, int32_t slice, const Extent& size) {
  pipe::Surface target = to.surface(slice);
  pipe::Surface source = from.surface(slice);
  // A window system's image may have its components in another order, which the application does not see.
  if (source.format == from.format().layout) {
    source.format = to.format().layout;
  } else if (target.format == to.format().layout) {
    target.format = from.format().layout;
  }
  ctx.pipe->copy(target, to.offset.x, to.offset.y, source, from.area(size), pipe::Aspects::all);
}

void copy_blocks(Context& ctx, const Side& to, const Side& from, int32_t slice, const Extent& to_size,
                 const Extent& from_size) {
  const Format layout = from.format().layout;
  const PixelBuffer blocks(layout, in_blocks(layout, {from_size.width, from_size.height, 1}));
  if (from.format().is_compressed()) {
    copy_image(blocks, from.region(slice, from_size).blocks(0));
  } else {
    ctx.pipe->read(from.surface(slice), from.area(from_size), {layout, blocks.data, blocks.row_stride});
  }
  if (to.format().is_compressed()) return write_blocks(ctx, to.region(slice, to_size), blocks);
  ctx.pipe->write(to.surface(slice), to.area(to_size), {to.format().layout, blocks.data, blocks.row_stride});
}

}  // namespace

void copy_image_data(Context& ctx, const ImagePlace& source, const ImagePlace& destination, const Extent& size,
                     CopyFormats formats) {
  const std::optional<Side> from = find_side(ctx, source);
  const std::optional<Side> to = from ? find_side(ctx, destination) : std::nullopt;
  if (!to) return;
  if (size.is_negative()) return ctx.invalid_value("the size is negative");
  if (!check_inside(ctx, *from, size)) return;
  const Extent to_size = filled_size(*to, in_blocks(from->format().layout, size));
  if (!check_inside(ctx, *to, to_size)) return;
  if (!are_compatible(to->format(), from->format(), formats)) {
    return ctx.invalid_operation("{} cannot be copied to {}", Enum{from->format().name}, Enum{to->format().name});
  }
  if (to->shape.samples != from->shape.samples) return ctx.invalid_operation("the numbers of samples differ");
  if (size.empty()) return;

  const bool has_blocks = to->format().is_compressed() || from->format().is_compressed();
  for (int32_t slice = 0; slice < size.depth; ++slice) {
    has_blocks ? copy_blocks(ctx, *to, *from, slice, to_size, size) : copy_texels(ctx, *to, *from, slice, size);
  }
  note_mirror_change(ctx, to->texture ? to->texture->sharing : to->renderbuffer->sharing);
}

}  // namespace lp::gl
