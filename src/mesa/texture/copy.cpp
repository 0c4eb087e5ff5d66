// The commands that fill images from the read framebuffer.

#include <algorithm>

#include "mesa/framebuffer/state.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

constexpr Component color_components[] = {Component::red, Component::green, Component::blue, Component::alpha};

/// ES 3.2 section 8.6: a copy neither invents components nor changes their type.
bool es_can_copy(const InternalFormat& to, const InternalFormat& from) {
  const format::Description& target = to.description();
  const format::Description& source = from.description();
  if (!to.is_color() || to.is_compressed() || to.name == GL_RGB9_E5) return false;
  for (unsigned channel = 0; channel < target.channel_count; ++channel) {
    const int component = target.source_of(channel);
    if (component >= 0 && source.component(component).bits == 0) return false;
  }
  return target.srgb == source.srgb && target.is_float() == source.is_float() &&
         (target.is_float() || target.type() == source.type());
}

bool has_sizes_of(const InternalFormat& to, const InternalFormat& from) {
  return std::ranges::all_of(color_components, [&](Component component) {
    return to.bits(component) == 0 || to.bits(component) == from.bits(component);
  });
}

const FramebufferImage& source_for(const FramebufferImages& source, const InternalFormat& format) {
  return format.is_color() ? source.read : format.has_depth() ? source.depth : source.stencil;
}

bool check_source(Context& ctx, const FramebufferImages& source, const InternalFormat& format) {
  const FramebufferImage& image = source_for(source, format);
  if (!image || (format.has_stencil() && !source.stencil)) {
    return ctx.fail(GL_INVALID_OPERATION, "the read framebuffer has nothing to make {} from", Enum{format.name});
  }
  const InternalFormat& from = *image.format;
  const bool compatible = ctx.is_es() ? es_can_copy(format, from) : format.is_integer() == from.is_integer();
  if (!compatible)
    return ctx.fail(GL_INVALID_OPERATION, "{} cannot be made from {}", Enum{format.name}, Enum{from.name});
  return check_encodable(ctx, format);
}

/// `region` is where `area` goes.
void copy_aspect(Context& ctx, const Region& region, const pipe::Surface& from, const pipe::Rect& area,
                 pipe::Aspects aspects) {
  const TextureImage& image = region.image();
  const Conversion conversion{.transfer = &ctx.pixel};
  const bool is_one_layer = image.border == 0 && region.texture.target != Target::array_1d;
  if (is_one_layer && !image.format->is_compressed() &&
      is_direct(PixelFormat::of(image.storage.format), PixelFormat::of(from.format), conversion)) {
    const pipe::Surface to = region.surface(region.offset.z);
    return ctx.pipe->copy(to, region.offset.x, region.offset.y, from, area, aspects);
  }
  const Format part = aspects == pipe::Aspects::depth ? Format::z32_float : Format::s8_uint;
  const PixelBuffer pixels(aspects == pipe::Aspects::all ? from.format : part, region.size);
  read_surface(*ctx.pipe, pixels, from, area.x0, area.y0, {});
  write_texels(ctx, region, pixels, conversion);
}

/// Texels whose source is outside the framebuffer are left alone.
void copy_region(Context& ctx, const Region& whole, const FramebufferImages& source, GLint x, GLint y) {
  const pipe::Rect area = clip_to(source.bounds(), x, y, whole.size.width, whole.size.height);
  if (area.empty() || !whole.image().has_texels()) return;
  Region region = whole;
  region.offset = {whole.offset.x + area.x0 - x, whole.offset.y + area.y0 - y, whole.offset.z};
  region.size = {area.width(), area.height(), 1};

  const InternalFormat& format = *whole.image().format;
  if (format.is_compressed() && region.size != whole.size) {
    // Blocks are encoded whole.
    const PixelBuffer pixels(source.read.surface.format, whole.size);
    read_surface(*ctx.pipe, pixels.part({area.x0 - x, area.y0 - y, 0}, region.size), source.read.surface, area.x0,
                 area.y0, {});
    write_texels(ctx, whole, pixels, {.transfer = &ctx.pixel});
  } else if (format.base != GL_DEPTH_STENCIL || source.depth.surface == source.stencil.surface) {
    copy_aspect(ctx, region, source_for(source, format).surface, area, pipe::Aspects::all);
  } else {
    copy_aspect(ctx, region, source.depth.surface, area, pipe::Aspects::depth);
    copy_aspect(ctx, region, source.stencil.surface, area, pipe::Aspects::stencil);
  }
  texels_changed(ctx, whole);
}

/// In ES an unsized format takes its sizes from the source, and a sized one must have them.
const InternalFormat* es_copy_format(Context& ctx, const InternalFormat& asked, const InternalFormat& from) {
  if (asked.sized ? !has_sizes_of(asked, from) : from.name == GL_RGB10_A2) {
    return ctx.fail(GL_INVALID_OPERATION, "{} lacks the component sizes of {}", Enum{asked.name}, Enum{from.name});
  }
  if (asked.sized) return &asked;
  return asked.base == from.base ? &from : es_effective_format(asked, asked.name, GL_UNSIGNED_BYTE);
}

}  // namespace

void copy_tex_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, GLenum internal_name,
                    GLint x, GLint y, const Extent& size, GLint border) {
  if (!check_image_target(ctx, ref, dimensions, false)) return;
  const InternalFormat* asked = internal_name > 4 ? find_internal_format(ctx.api, internal_name) : nullptr;
  if (!asked || (asked->sized && ctx.is_es1())) return ctx.invalid_enum("internal format", internal_name);
  const FramebufferImages* source = images_to_read(ctx);
  if (!source || !check_source(ctx, *source, *asked)) return;
  const InternalFormat* internal = ctx.is_es() ? es_copy_format(ctx, *asked, *source->read.format) : asked;
  if (!internal) return;

  const ImageRequest request{ref, level, internal, reported_name(internal_name, *asked), size, border};
  if (!admit_image(ctx, request)) return;
  define_image(ctx, ref.texture, level, ref.face, request.shape());
  copy_region(ctx, Region::whole(ref.texture, level, ref.face), *source, x, y);
}

void copy_tex_sub_image(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level, const Offset& offset,
                        GLint x, GLint y, const Extent& size) {
  if (ref.is_direct && ref.is_whole_cube() && dimensions == 3) {
    // It changes one face, so the others need not match.
    if (offset.z < 0 || offset.z >= cube_faces) return ctx.invalid_value("a cube has six faces");
    const auto face = static_cast<uint8_t>(offset.z);
    const TextureRef one{{Target::cube, face}, ref.texture, GLenum{GL_TEXTURE_CUBE_MAP_POSITIVE_X} + face};
    return copy_tex_sub_image(ctx, one, 2, level, {offset.x, offset.y}, x, y, size);
  }
  const FramebufferImages* source = images_to_read(ctx);
  if (!source) return;
  const std::optional<Region> region = find_region(ctx, ref, dimensions, level, offset, size);
  if (region && check_source(ctx, *source, *region->image().format)) copy_region(ctx, *region, *source, x, y);
}

}  // namespace lp::gl
