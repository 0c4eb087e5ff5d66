// glReadPixels (GL 4.6 section 18.2).

#include "mesa/framebuffer/read.h"

#include <optional>

#include "mesa/framebuffer/commands.h"
#include "mesa/state/state.h"

namespace lp::gl {
namespace {

using format::ChannelType;

/// ES 3.2 section 16.1.2: one pair for each type of buffer, and the one that the implementation prefers.
bool es_can_read(const InternalFormat& source, GLenum format, GLenum type) {
  const FormatAndType preferred = natural_pixels(source);
  if (format == preferred.format && (type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : type) == preferred.type) return true;
  const bool is_wide = source.bits(Component::red) == 16;
  switch (source.description().type()) {
    case ChannelType::uint: return format == GL_RGBA_INTEGER && type == GL_UNSIGNED_INT;
    case ChannelType::sint: return format == GL_RGBA_INTEGER && type == GL_INT;
    case ChannelType::snorm:
      return format == GL_RGBA && (type == GL_UNSIGNED_BYTE || type == (is_wide ? GL_SHORT : GL_BYTE));
    case ChannelType::unorm:
      if (type == GL_UNSIGNED_SHORT) return format == GL_RGBA && is_wide;
      if (type == GL_UNSIGNED_SHORT_4_4_4_4_REV || type == GL_UNSIGNED_SHORT_1_5_5_5_REV) return format == GL_BGRA;
      return (format == GL_RGBA || format == GL_BGRA) && type == GL_UNSIGNED_BYTE;
    default: return format == GL_RGBA && type == GL_FLOAT;
  }
}

bool check_color_source(Context& ctx, const FramebufferImage& source, const PixelFormat& pixels, GLenum format,
                        GLenum type) {
  if (!source) return ctx.fail(GL_INVALID_OPERATION, "the read buffer has no image");
  const PixelKind kind = source.format->is_integer() ? PixelKind::integer : PixelKind::color;
  return (pixels.kind == kind && (!ctx.is_es() || es_can_read(*source.format, format, type))) ||
         ctx.fail(GL_INVALID_OPERATION, "{} cannot be read as {} and {}", Enum{source.format->name}, Enum{format},
                  Enum{type});
}

/// NV_read_depth and NV_read_stencil.
bool es_can_read_as(const PixelFormat& pixels, GLenum type) {
  if (pixels.kind == PixelKind::depth) return type == GL_UNSIGNED_SHORT || type == GL_UNSIGNED_INT || type == GL_FLOAT;
  return pixels.kind != PixelKind::stencil || type == GL_UNSIGNED_BYTE;
}

/// GL 4.6 section 18.2.8.
bool clamps_read_color(const Context& ctx, const FramebufferImage& source, const PixelFormat& pixels) {
  if (ctx.is_es()) return false;
  const bool is_float = source.format->description().is_float();
  if (is_float && pixels.layout.type() == ChannelType::snorm) return true;
  const GLenum choice = ctx.state.color.clamp_read;
  return choice == GL_FIXED_ONLY ? !is_float : choice == GL_TRUE;
}

}  // namespace

bool check_depth_and_stencil(Context& ctx, const FramebufferImages& images, const PixelFormat& pixels) {
  if (pixels.has_depth() && !images.depth) return ctx.fail(GL_INVALID_OPERATION, "the framebuffer has no depth");
  if (pixels.has_stencil() && !images.stencil) return ctx.fail(GL_INVALID_OPERATION, "the framebuffer has no stencil");
  return true;
}

void read_framebuffer(Context& ctx, const PixelImage& to, const FramebufferImages& from, GLint x, GLint y,
                      const Conversion& conversion) {
  const pipe::Rect area = clip_to(from.bounds(), x, y, to.size.width, to.size.height);
  if (area.empty() || !to.data) return;
  const PixelImage inside = to.part({area.x0 - x, area.y0 - y, 0}, {area.width(), area.height(), 1});
  const FramebufferImage& source = to.format.is_color() ? from.read : to.format.has_depth() ? from.depth : from.stencil;
  read_surface(*ctx.pipe, inside, source.surface, area.x0, area.y0, conversion);
  if (to.format.has_stencil() && from.stencil.surface != source.surface) {
    const PixelBuffer stencil(Format::s8_uint, inside.size);
    read_surface(*ctx.pipe, stencil, from.stencil.surface, area.x0, area.y0, {});
    convert_image(inside, stencil, conversion);
  }
}

void read_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                 Capacity capacity, void* pixels) {
  if (width < 0 || height < 0) return ctx.invalid_value("the size {}x{} is negative", width, height);
  // NV_read_depth leaves the low byte undefined.
  if (ctx.is_es() && format == GL_DEPTH_COMPONENT && type == GL_UNSIGNED_INT_24_8) type = GL_UNSIGNED_INT;
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  const FramebufferImages* source = layout ? images_to_read(ctx) : nullptr;
  if (!source || !check_depth_and_stencil(ctx, *source, *layout)) return;
  if (layout->is_color() && !check_color_source(ctx, source->read, *layout, format, type)) return;
  if (ctx.is_es() && !es_can_read_as(*layout, type))
    return ctx.invalid_operation("{} cannot be read as {}", Enum{format}, Enum{type});
  const std::optional<PixelImage> destination = pack_destination(ctx, *layout, 2, {width, height, 1}, pixels, capacity);
  if (!destination) return;
  read_framebuffer(ctx, *destination, *source, x, y,
                   {.transfer = &ctx.pixel,
                    .clamp = layout->is_color() && clamps_read_color(ctx, source->read, *layout),
                    .luminance_is_red = true,
                    .sum_luminance = true});
}

}  // namespace lp::gl
