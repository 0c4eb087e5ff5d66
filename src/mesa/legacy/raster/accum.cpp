// glAccum (GL 4.6 compatibility, section 17.4.5). The accumulation buffer holds floats.

#include <algorithm>
#include <vector>

#include "mesa/draw/draw.h"
#include "mesa/framebuffer/state.h"
#include "mesa/framebuffer/stretch.h"
#include "mesa/legacy/select/select.h"
#include "mesa/raster_api.h"
#include "mesa/state/state.h"

namespace lp::gl {
namespace {

constexpr int32_t band_rows = 32;

/// Some rows of a surface, as floats.
class Band {
 public:
  Band(pipe::Context& pipe, const pipe::Surface& surface, const pipe::Rect& area)
      : colors(size_t{1} * area.width() * area.height()), pipe_(pipe), surface_(surface), area_(area) {
    pipe.read(surface, area, {Format::r32g32b32a32_float, bytes(), stride()});
  }
  void write_back() { pipe_.write(surface_, area_, {Format::r32g32b32a32_float, bytes(), stride()}); }

  std::vector<pipe::Vec4> colors;

 private:
  std::byte* bytes() { return reinterpret_cast<std::byte*>(colors.data()); }
  ptrdiff_t stride() const { return area_.width() * ptrdiff_t{sizeof(pipe::Vec4)}; }

  pipe::Context& pipe_;
  const pipe::Surface& surface_;
  pipe::Rect area_;
};

/// to = combine(to, from), for the components in the mask.
template <typename Combine>
void update(Band& to, const Band& from, const Combine& combine, uint8_t mask = 0xf) {
  for (size_t pixel = 0; pixel < to.colors.size(); ++pixel) {
    for (unsigned i = 0; i < 4; ++i) {
      if (mask >> i & 1) to.colors[pixel][i] = combine(to.colors[pixel][i], from.colors[pixel][i]);
    }
  }
  to.write_back();
}

void return_band(Context& ctx, const FramebufferImages& target, const Band& accum, const pipe::Rect& area,
                 float value) {
  for (unsigned buffer = 0; buffer < limits::draw_buffers; ++buffer) {
    if (!target.draw[buffer]) continue;
    Band color(*ctx.pipe, target.draw[buffer].surface, area);
    const uint8_t mask = ctx.state.color.targets[target.broadcasts ? 0 : buffer].write_mask;
    const auto scaled = [=](float /*old*/, float sum) { return sum * value; };
    update(color, accum, scaled, mask);
  }
}

}  // namespace

void api::accum(Context& ctx, GLenum op, GLfloat value) {
  if (op < GL_ACCUM || op > GL_ADD) return ctx.invalid_enum("accumulation operation", op);
  Drawable* drawable = ctx.framebuffers.draw->drawable.get();
  if (!drawable || drawable->visual().accum_bits == 0) return ctx.invalid_operation("there is no accumulation buffer");
  if (drawable != ctx.framebuffers.read->drawable.get()) {
    return ctx.invalid_operation("the draw and read framebuffers differ");
  }
  const FramebufferImages* target = images_to_draw(ctx);
  const FramebufferImages* source = images_to_read(ctx);
  if (!target || !source || ctx.state.rasterizer_discard || !is_rendering(ctx) || !render_condition_passes(ctx)) return;

  const pipe::Surface surface = drawable->surface(*ctx.pipe, WindowBuffer::accum);
  const pipe::Rect all = target->bounds() & source->bounds() & surface_bounds(surface) & ctx.state.scissor.rect();
  for (int32_t y = all.y0; y < all.y1 && !all.empty(); y += band_rows) {
    const pipe::Rect area{all.x0, y, all.x1, std::min(y + band_rows, all.y1)};
    Band accum(*ctx.pipe, surface, area);
    if (op == GL_RETURN) {
      return_band(ctx, *target, accum, area, value);
    } else if (op == GL_ADD || op == GL_MULT) {
      update(accum, accum, [=](float sum, float /*same*/) { return op == GL_ADD ? sum + value : sum * value; });
    } else if (source->read) {
      const Band color(*ctx.pipe, source->read.surface, area);
      update(accum, color, [=](float sum, float read) { return read * value + (op == GL_ACCUM ? sum : 0); });
    }
  }
}

}  // namespace lp::gl
