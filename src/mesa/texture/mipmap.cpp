// Mipmaps are drawn, each level from the one above, so that they are filtered by generated code on every core.

#include <algorithm>

#include "gallium/format/compressed.h"
#include "mesa/framebuffer/stretch.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

Box whole_layer(const pipe::Surface& surface) {
  const pipe::Rect bounds = surface_bounds(surface);
  return {0, 0, static_cast<double>(bounds.x1), static_cast<double>(bounds.y1)};
}

void draw_layer(Context& ctx, const pipe::Surface& to, const pipe::Surface& from, std::optional<float> slice) {
  const Stretch job{.to = to,
                    .to_box = whole_layer(to),
                    .from = from,
                    .from_box = whole_layer(from),
                    .linear = true,
                    .volume_position = slice};
  if (to.format != Format::r9g9b9e5_float) return stretch(ctx, job);
  // Nothing draws to a shared exponent.
  const pipe::Rect area = surface_bounds(to);
  Stretch staged = job;
  staged.to = scratch_surface(ctx, Format::r32g32b32x32_float, area.width(), area.height());
  stretch(ctx, staged);
  ctx.pipe->copy(to, 0, 0, staged.to, area, pipe::Aspects::all);
}

void draw_level(Context& ctx, Texture& texture, unsigned level, unsigned face) {
  const TextureImage& image = texture.image(level, face);
  const unsigned layers = layer_count(texture.target, image.size);
  const bool is_volume = texture.target == Target::tex_3d;
  for (unsigned layer = 0; layer < layers; ++layer) {
    pipe::Surface to = image_surface(texture, level, face, layer);
    pipe::Surface from = image_surface(texture, level - 1, face, is_volume ? 0 : layer);
    if (texture.parameters.sampler.srgb_decode == GL_SKIP_DECODE_EXT) {
      to.format = from.format = format::to_linear(to.format);
    }
    const float slice = (static_cast<float>(layer) + 0.5F) / static_cast<float>(layers);
    draw_layer(ctx, to, from, is_volume ? std::optional(slice) : std::nullopt);
  }
}

void encode_level(Context& ctx, Texture& texture, unsigned level, unsigned face) {
  const Region region = Region::whole(texture, level, face);
  const PixelBuffer texels(region.image().format->storage(), region.size);
  read_texels(ctx, texels, region, {});
  write_texels(ctx, region, texels, {});
}

/// Gives the levels the images that follow from the first, and returns the last level.
unsigned define_chain(Context& ctx, Texture& texture, unsigned first, unsigned face) {
  if (texture.is_immutable()) return texture.last_level();
  const ImageShape base = texture.image(first, face);
  const unsigned count = std::min(full_level_count(texture.target, base.size), describe(texture.target).levels - first);
  const unsigned last = std::min<unsigned>(first + count - 1, texture.parameters.max_level);
  for (unsigned level = first + 1; level <= last; ++level) {
    ImageShape shape = base;
    shape.size = minify(texture.target, base.size, level - first);
    const TextureImage& present = texture.image(level, face);
    if (present.format == shape.format && present.size == shape.size && present.border == shape.border) continue;
    define_image(ctx, texture, level, face, shape);
  }
  return last;
}

}  // namespace

bool can_generate_mipmaps(Api api, const ImageShape& image) {
  const InternalFormat& format = *image.format;
  if (format.is_integer() || format.has_stencil()) return false;
  if (api < Api::es) return !format.is_compressed() || format::can_compress(format.layout);
  const bool is_legacy = format.base == GL_ALPHA || format.bits(Component::luminance) != 0;
  return format.is_color() && (image.is_unsized() || is_legacy || format.is_renderable_in(Api::es));
}

void generate_mipmaps(Context& ctx, Texture& texture, unsigned first_face, unsigned faces) {
  const unsigned first = texture.first_level();
  const Format layout = texture.image(first, first_face).format->layout;
  for (unsigned face = first_face; face < first_face + faces; ++face) {
    const unsigned last = define_chain(ctx, texture, first, face);
    for (unsigned level = first + 1; level <= last; ++level) draw_level(ctx, texture, level, face);
    if (!format::describe(layout).is_compressed() || !format::can_compress(layout)) continue;
    for (unsigned level = first + 1; level <= last; ++level) encode_level(ctx, texture, level, face);
  }
}

void generate_mipmap(Context& ctx, const TextureRef& ref) {
  if (!ref.is_texture() || describe(ref.target).levels == 1) return static_cast<void>(ref.refuse(ctx));
  Texture& texture = ref.texture;
  const unsigned first = texture.first_level();
  const TextureImage& base = texture.image(first);
  if (!base.format && ctx.is_es()) return ctx.invalid_operation("the base level has no image");
  if (base.format && !can_generate_mipmaps(ctx.api, base)) {
    return ctx.invalid_operation("{} cannot be filtered", Enum{base.reported_format});
  }
  if (is_level_complete(texture, first)) return generate_mipmaps(ctx, texture, 0, face_count(texture.target));
  if (has_cubes(ref.target)) ctx.invalid_operation("the cube is not complete");
}

}  // namespace lp::gl
