// glBlitFramebuffer (GL 4.6 section 18.3.1).

#include <algorithm>
#include <cmath>

#include "mesa/draw/draw.h"
#include "mesa/framebuffer/commands.h"
#include "mesa/framebuffer/stretch.h"
#include "mesa/state/state.h"

namespace lp::gl {
namespace {

constexpr GLbitfield depth_and_stencil = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

Box to_box(const pipe::Rect& rect) {
  return {static_cast<double>(rect.x0), static_cast<double>(rect.y0), static_cast<double>(rect.x1),
          static_cast<double>(rect.y1)};
}

double width_of(const Box& box) { return box.x1 - box.x0; }
double height_of(const Box& box) { return box.y1 - box.y0; }

/// A blit between two complete framebuffers. The checks raise the error when they fail.
class Blit {
 public:
  Blit(Context& ctx, const FramebufferImages& to, const FramebufferImages& from, const Stretch& geometry)
      : ctx_(ctx), to_(to), from_(from), geometry_(geometry) {}

  bool check_samples(bool same_rectangles, bool is_scaled_resolve) const {
    if (is_scaled_resolve) return (from_.samples != 0 && to_.samples == 0) || refuse("there is nothing to resolve");
    if (ctx_.is_es()) {
      if (to_.samples != 0) return refuse("the draw framebuffer is multisampled");
      return from_.samples == 0 || same_rectangles || refuse("a resolve needs the same two rectangles");
    }
    if (to_.samples != 0 && from_.samples != 0 && to_.samples != from_.samples) {
      return refuse("the framebuffers have different numbers of samples");
    }
    const bool same_size = std::abs(width_of(geometry_.to_box)) == std::abs(width_of(geometry_.from_box)) &&
                           std::abs(height_of(geometry_.to_box)) == std::abs(height_of(geometry_.from_box));
    return same_size || to_.samples + from_.samples == 0 || refuse("multisampled images cannot be scaled");
  }

  bool check_colors() const {
    return !from_.read ||
           std::ranges::all_of(to_.draw, [&](const auto& image) { return !image || check_color(image); });
  }

  bool check_depth_or_stencil(const FramebufferImage& to, const FramebufferImage& from) const {
    if (!to || !from) return true;
    // What only one of the two formats has is not copied, and so need not match.
    const bool both_have_depth = to.format->has_depth() && from.format->has_depth();
    const format::Channel a = to.format->description().depth();
    const format::Channel b = from.format->description().depth();
    if (both_have_depth && (a.type != b.type || a.bits != b.bits)) return refuse("the depth formats differ");
    return check_distinct(to, from);
  }

  void copy_colors() const {
    for (const FramebufferImage& image : to_.draw) {
      copy(color_surface(ctx_, image), color_surface(ctx_, from_.read), pipe::Aspects::all);
    }
  }

  void copy_depth_and_stencil(GLbitfield mask) const {
    const bool are_packed = to_.depth.surface == to_.stencil.surface && from_.depth.surface == from_.stencil.surface;
    if (mask == depth_and_stencil && are_packed && is_translation()) {
      return copy(to_.depth.surface, from_.depth.surface, pipe::Aspects::all);
    }
    if (mask & GL_DEPTH_BUFFER_BIT) copy(to_.depth.surface, from_.depth.surface, pipe::Aspects::depth);
    if (mask & GL_STENCIL_BUFFER_BIT) copy(to_.stencil.surface, from_.stencil.surface, pipe::Aspects::stencil);
  }

 private:
  bool refuse(const char* reason) const { return ctx_.fail(GL_INVALID_OPERATION, "{}", reason); }

  bool check_distinct(const FramebufferImage& to, const FramebufferImage& from) const {
    return !ctx_.is_es() || to.surface != from.surface || refuse("the source and the destination are one image");
  }

  bool check_color(const FramebufferImage& to) const {
    const format::Description& target = to.format->description();
    const format::Description& source = from_.read.format->description();
    if ((target.is_integer() || source.is_integer()) && target.type() != source.type()) {
      return refuse("integers can be copied only to integers of the same signedness");
    }
    if (source.is_integer() && geometry_.linear) return refuse("integers cannot be filtered");
    const bool same_format = format::to_linear(to.format->layout) == format::to_linear(from_.read.format->layout);
    if (ctx_.is_es() && from_.samples != 0 && !same_format) return refuse("a resolve cannot change the format");
    return check_distinct(to, from_.read);
  }

  bool is_translation() const {
    return width_of(geometry_.to_box) == width_of(geometry_.from_box) &&
           height_of(geometry_.to_box) == height_of(geometry_.from_box);
  }

  void copy(const pipe::Surface& to, const pipe::Surface& from, pipe::Aspects aspects) const {
    if (!to || !from) return;
    Stretch job = geometry_;
    job.scissor = stretched_area(job, from_.bounds());
    if (job.scissor.empty()) return;
    const pipe::Rect& area = job.scissor;
    if (is_translation() && format::describe(to.format).srgb == format::describe(from.format).srgb) {
      const auto x = static_cast<int32_t>(area.x0 + job.from_box.x0 - job.to_box.x0);
      const auto y = static_cast<int32_t>(area.y0 + job.from_box.y0 - job.to_box.y0);
      return ctx_.pipe->copy(to, area.x0, area.y0, from, {x, y, x + area.width(), y + area.height()}, aspects);
    }
    job.to = to;
    job.from = from_.samples != 0 || from.texture == to.texture ? snapshot(from) : from;
    aspects == pipe::Aspects::stencil ? stretch_stencil(ctx_, job) : stretch(ctx_, job);
  }

  /// A copy that has one sample, and that the blit does not write to.
  pipe::Surface snapshot(const pipe::Surface& surface) const {
    pipe::Surface copy = scratch_surface(ctx_, surface.format, from_.width, from_.height);
    ctx_.pipe->copy(copy, 0, 0, surface, from_.bounds(), pipe::Aspects::all);
    return copy;
  }

  Context& ctx_;
  const FramebufferImages& to_;
  const FramebufferImages& from_;
  const Stretch& geometry_;  ///< Without surfaces.
};

}  // namespace

void blit_framebuffer(Context& ctx, Framebuffer& read, Framebuffer& draw, const pipe::Rect& from, const pipe::Rect& to,
                      GLbitfield mask, GLenum filter) {
  const FramebufferImages* target = images_to_draw(ctx, draw);
  const FramebufferImages* source = target ? images_to_blit_from(ctx, read) : nullptr;
  if (!source) return;
  const bool is_scaled_resolve =
      (filter == GL_SCALED_RESOLVE_FASTEST_EXT || filter == GL_SCALED_RESOLVE_NICEST_EXT) && !ctx.is_es();
  if (filter != GL_NEAREST && filter != GL_LINEAR && !is_scaled_resolve) return ctx.invalid_enum("filter", filter);
  if (mask & ~(GL_COLOR_BUFFER_BIT | depth_and_stencil)) return ctx.invalid_value("the mask has unknown bits");
  if ((mask & depth_and_stencil) && filter != GL_NEAREST) return ctx.invalid_operation("only colours can be filtered");

  const Stretch geometry{.to_box = to_box(to),
                         .from_box = to_box(from),
                         .linear = filter != GL_NEAREST,
                         .scissor = target->bounds() & ctx.state.scissor.rect()};
  const Blit blit(ctx, *target, *source, geometry);
  const bool is_valid =
      blit.check_samples(from == to, is_scaled_resolve) && (!(mask & GL_COLOR_BUFFER_BIT) || blit.check_colors()) &&
      (!(mask & GL_DEPTH_BUFFER_BIT) || blit.check_depth_or_stencil(target->depth, source->depth)) &&
      (!(mask & GL_STENCIL_BUFFER_BIT) || blit.check_depth_or_stencil(target->stencil, source->stencil));
  const bool is_empty = from.x0 == from.x1 || from.y0 == from.y1 || to.x0 == to.x1 || to.y0 == to.y1;
  if (!is_valid || is_empty || !render_condition_passes(ctx)) return;
  if (mask & GL_COLOR_BUFFER_BIT) blit.copy_colors();
  blit.copy_depth_and_stencil(mask & depth_and_stencil);
}

}  // namespace lp::gl
