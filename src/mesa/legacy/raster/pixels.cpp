// glDrawPixels, glCopyPixels and glBitmap (GL 4.6 compatibility, sections 14.8, 18.1 and 18.3).

#include <algorithm>
#include <cmath>
#include <optional>

#include "mesa/draw/draw.h"
#include "mesa/framebuffer/read.h"
#include "mesa/framebuffer/stretch.h"
#include "mesa/legacy/raster/fragments.h"
#include "mesa/legacy/select/select.h"
#include "mesa/raster_api.h"
#include "mesa/state/state.h"

namespace lp::gl {
namespace {

/// Images are drawn in squares of at most this size, in which float coordinates are exact enough.
constexpr int32_t piece_size = 2048;

/// Sends the pixels of one command to the draw framebuffer.
class Painter {
 public:
  Painter(Context& ctx, const FramebufferImages& target)
      : ctx_(ctx), target_(target), visible_(target.bounds() & ctx.state.scissor.rect()) {}

  /// Calls `paint` for each piece of the image that can be seen.
  void for_each_piece(const PixelImage& image, const Span& x, const Span& y, void (Painter::*paint)()) {
    if (!image.data || ctx_.state.rasterizer_discard || !render_condition_passes(ctx_)) return;
    for (int64_t row = 0; row < image.size.height; row += piece_size) {
      for (int64_t column = 0; column < image.size.width; column += piece_size) {
        const Offset first{static_cast<int32_t>(column), static_cast<int32_t>(row)};
        pixels_ = image.part(first, {std::min(image.size.width - first.x, piece_size),
                                     std::min(image.size.height - first.y, piece_size), 1});
        x_ = {x.origin + x.zoom * first.x, x.zoom};
        y_ = {y.origin + y.zoom * first.y, y.zoom};
        area_ = covered_area(x_, y_, pixels_.size.width, pixels_.size.height) & visible_;
        if (!area_.empty()) (this->*paint)();
      }
    }
  }

  void paint_pixels() {
    if (pixels_.format.is_color()) return paint_colors();
    if (pixels_.format.kind == PixelKind::depth) return draw_as(ImageRole::depth, Format::z32_float);
    // Whatever has stencil bypasses the tests.
    if (pixels_.format.has_depth() && ctx_.state.depth.write) {
      store<float>(target_.depth.surface, Format::z32_float, [](float /*old*/, float depth) { return depth; });
    }
    const uint8_t mask = ctx_.state.stencil.faces[0].write_mask;
    store<uint8_t>(target_.stencil.surface, Format::s8_uint,
                   [=](uint8_t old, uint8_t stencil) { return (old & ~mask) | (stencil & mask); });
  }

  void paint_bitmap() {
    const Extent& size = pixels_.size;
    const PixelBuffer holes(Format::r8_unorm, size);
    for (int32_t y = 0; y < size.height; ++y) {
      for (int32_t x = 0; x < size.width; ++x) holes.row(y)[x] = std::byte{!pixels_.bit(pixels_.row(y), x)};
    }
    pixels_ = holes;
    draw_as(ImageRole::mask, Format::r8_unorm, {});
  }

 private:
  /// The column or row of the piece that covers one of the window's.
  static int32_t source_of(const Span& span, int32_t window, int32_t size) {
    const double place = span.to_image(window + 0.5);
    return static_cast<int32_t>(std::clamp(span.zoom > 0 ? std::floor(place) : std::ceil(place) - 1, 0.0, size - 1.0));
  }

  void paint_colors() {
    if (x_.zoom == 1 && std::abs(y_.zoom) == 1 && colors_pass_through(ctx_)) return write_colors();
    const format::Description& layout = pixels_.format.layout;
    const bool has_bytes = layout.type() == format::ChannelType::unorm && layout.bytes == layout.channel_count &&
                           !ctx_.pixel.transfer.changes_color();
    draw_as(ImageRole::color, has_bytes ? Format::r8g8b8a8_unorm : Format::r32g32b32a32_float);
  }

  /// How programs that render by other means show their pictures.
  void write_colors() {
    const Offset first{source_of(x_, area_.x0, pixels_.size.width), source_of(y_, area_.y0, pixels_.size.height)};
    PixelImage inside = pixels_.part(first, {area_.width(), area_.height(), 1});
    if (y_.zoom < 0) inside.row_stride = -inside.row_stride;
    for (const FramebufferImage& image : target_.draw) {
      if (image) write_surface(*ctx_.pipe, image.surface, area_.x0, area_.y0, inside, conversion());
    }
  }

  Conversion conversion() const {
    return {.transfer = &ctx_.pixel, .clamp = !pixels_.format.is_color() || clamps_fragment_color(ctx_)};
  }

  void draw_as(ImageRole role, Format storage) { draw_as(role, storage, conversion()); }

  void draw_as(ImageRole role, Format storage, const Conversion& conversion) {
    const pipe::Surface image = scratch_surface(ctx_, storage, pixels_.size.width, pixels_.size.height);
    write_surface(*ctx_.pipe, image, 0, 0, pixels_, conversion);
    draw_image(ctx_, role, image, x_, y_, area_);
  }

  /// Replaces one aspect of a surface, whose values are a T in `format`, with merge(old, new).
  template <typename T, typename Merge>
  void store(const pipe::Surface& surface, Format format, const Merge& merge) {
    const PixelBuffer source(format, pixels_.size);
    convert_image(source, pixels_, conversion());
    const PixelBuffer result(format, {area_.width(), area_.height(), 1});
    read_surface(*ctx_.pipe, result, surface, area_.x0, area_.y0, {});
    for (int32_t y = 0; y < area_.height(); ++y) {
      const auto* from = reinterpret_cast<const T*>(source.row(source_of(y_, area_.y0 + y, source.size.height)));
      auto* to = reinterpret_cast<T*>(result.row(y));
      for (int32_t x = 0; x < area_.width(); ++x) {
        to[x] = merge(to[x], from[source_of(x_, area_.x0 + x, source.size.width)]);
      }
    }
    write_surface(*ctx_.pipe, surface, area_.x0, area_.y0, result, {});
  }

  Context& ctx_;
  const FramebufferImages& target_;
  pipe::Rect visible_;
  // The piece in hand.
  PixelImage pixels_;
  Span x_{};
  Span y_{};
  pipe::Rect area_;
};

/// Null after an error.
const FramebufferImages* start(Context& ctx, GLsizei width, GLsizei height) {
  if (width < 0 || height < 0) return ctx.fail(GL_INVALID_VALUE, "the size {}x{} is negative", width, height);
  return prepare_draw(ctx) ? images_to_draw(ctx) : nullptr;
}

/// `skipped` columns and rows lie between the raster position and the image.
void paint_zoomed(Context& ctx, const FramebufferImages& target, const PixelImage& image, double skipped_x = 0,
                  double skipped_y = 0) {
  const pipe::Vec4& origin = ctx.raster.position.window;
  const PixelTransfer& transfer = ctx.pixel.transfer;
  const Span x{origin[0] + skipped_x * transfer.zoom_x, transfer.zoom_x};
  const Span y{origin[1] + skipped_y * transfer.zoom_y, transfer.zoom_y};
  if (std::isfinite(x.origin + y.origin)) Painter(ctx, target).for_each_piece(image, x, y, &Painter::paint_pixels);
}

/// A format that loses nothing of what glCopyPixels copies. None, with an error, if it cannot be copied.
Format format_to_copy(Context& ctx, const FramebufferImages& source, GLenum type) {
  if (type == GL_DEPTH) return Format::z32_float;
  if (type == GL_STENCIL) return Format::s8_uint;
  if (type == GL_DEPTH_STENCIL) return Format::z32_float_s8x24_uint;
  if (!source.read) return ctx.fail(GL_INVALID_OPERATION, "the read buffer has no image");
  if (source.read.format->is_integer()) return ctx.fail(GL_INVALID_OPERATION, "the read buffer holds integers");
  return source.read.surface.format;
}

}  // namespace

void api::draw_pixels(Context& ctx, GLsizei width, GLsizei height, GLenum format, GLenum type, const void* pixels) {
  const FramebufferImages* target = start(ctx, width, height);
  if (!target) return;
  if (describe_pixels(ctx.api, format, GL_INT).format.kind == PixelKind::integer) {
    return ctx.invalid_operation("integers cannot be drawn as pixels");
  }
  const std::optional<PixelFormat> layout = pixel_format(ctx, format, type);
  if (!layout || !check_depth_and_stencil(ctx, *target, *layout)) return;
  const std::optional<PixelImage> image = unpack_source(ctx, *layout, 2, {width, height, 1}, pixels);
  if (image && ctx.raster.position.valid && !divert_pixels(ctx, GL_DRAW_PIXEL_TOKEN)) {
    paint_zoomed(ctx, *target, *image);
  }
}

void api::copy_pixels(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type) {
  const bool to_color = type == GL_DEPTH_STENCIL_TO_RGBA_NV || type == GL_DEPTH_STENCIL_TO_BGRA_NV;
  if (type != GL_COLOR && type != GL_DEPTH && type != GL_STENCIL && type != GL_DEPTH_STENCIL && !to_color) {
    return ctx.invalid_enum("kind of pixel", type);
  }
  const FramebufferImages* target = start(ctx, width, height);
  const FramebufferImages* source = target ? images_to_read(ctx) : nullptr;
  if (!source) return;
  const Format format = to_color ? Format::s8_uint_z24_unorm : format_to_copy(ctx, *source, type);
  if (format == Format::none) return;
  const PixelFormat layout = PixelFormat::of(format);
  if (!check_depth_and_stencil(ctx, *source, layout)) return;
  if (!to_color && !check_depth_and_stencil(ctx, *target, layout)) return;
  if (!ctx.raster.position.valid || divert_pixels(ctx, GL_COPY_PIXEL_TOKEN)) return;

  const pipe::Rect area = clip_to(source->bounds(), x, y, width, height);
  PixelBuffer image(layout, {area.width(), area.height(), 1});
  read_framebuffer(ctx, image, *source, area.x0, area.y0, {});
  if (to_color) {
    image.format =
        PixelFormat::of(type == GL_DEPTH_STENCIL_TO_RGBA_NV ? Format::a8b8g8r8_unorm : Format::a8r8g8b8_unorm);
  }
  paint_zoomed(ctx, *target, image, 1.0 * area.x0 - x, 1.0 * area.y0 - y);
}

void api::bitmap(Context& ctx, GLsizei width, GLsizei height, GLfloat x_origin, GLfloat y_origin, GLfloat x_move,
                 GLfloat y_move, const GLubyte* bits) {
  const FramebufferImages* target = start(ctx, width, height);
  RasterPosition& position = ctx.raster.position;
  if (!target || !position.valid) return;
  const std::optional<PixelImage> image =
      unpack_source(ctx, {.kind = PixelKind::color_index}, 2, {width, height, 1}, bits);
  if (!image) return;
  if (!divert_pixels(ctx, GL_BITMAP_TOKEN)) {
    // A position that is meant to be whole may come out of the transformation just below it.
    const auto corner = [](double at) { return Span{std::floor(at + 0x1p-10), 1}; };
    Painter(ctx, *target)
        .for_each_piece(*image, corner(position.window[0] - x_origin), corner(position.window[1] - y_origin),
                        &Painter::paint_bitmap);
  }
  position.window[0] += x_move;
  position.window[1] += y_move;
}

}  // namespace lp::gl
