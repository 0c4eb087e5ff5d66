#include "mesa/legacy/es1/commands.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "mesa/draw/draw.h"
#include "mesa/es1_api.h"
#include "mesa/legacy/immediate/commands.h"
#include "mesa/state/state.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

/// The coordinates of a texture's crop rectangle.
RectangleDraw::Input cropped_coordinates(const Texture& texture, unsigned unit) {
  const auto [x, y, width, height] = texture.parameters.crop_rect;
  const auto at = [&](double s, double t) {
    const Extent size = texture.image(0).size;
    return pipe::Vec4{static_cast<float>(s / size.width), static_cast<float>(t / size.height), 0, 1};
  };
  return {tgsi::Semantic::texcoord, static_cast<uint8_t>(unit), at(x, y), at(1.0 * x + width, 1.0 * y + height)};
}

}  // namespace

ViewVolume fixed_volume(const std::array<GLfixed, 6>& planes) {
  const auto [left, right, bottom, top, near, far] = from_fixed<6>(planes.data());
  return {left, right, bottom, top, near, far};
}

std::vector<GLint> queried_matrix_bits(Context& ctx, GLenum mode) {
  std::vector<GLint> bits;
  for (const pipe::Vec4& column : queried_matrix(ctx, mode, false)) {
    for (const float element : column) bits.push_back(std::bit_cast<GLint>(element));
  }
  return bits;
}

/// Returns a bit for each element that is not finite.
GLbitfield api::query_matrixx_oes(Context& ctx, GLfixed* mantissas, GLint* exponents) {
  GLbitfield not_finite = 0;
  for (unsigned index = 0; const GLint bits : queried_matrix_bits(ctx, ctx.fixed.transform.matrix_mode)) {
    const auto element = std::bit_cast<float>(bits);
    if (!std::isfinite(element)) not_finite |= 1U << index;
    // The fraction is scaled up to keep all 24 of its bits.
    const float fraction = std::frexp(std::isfinite(element) ? element : 0, &exponents[index]);
    mantissas[index] = static_cast<GLfixed>(fraction * 0x1p24F);
    exponents[index++] -= 8;
  }
  return not_finite;
}

void draw_texture(Context& ctx, const std::array<float, 5>& place) {
  const auto [x, y, z, width, height] = place;
  if (!(width > 0 && height > 0)) return ctx.invalid_value("the size is not positive");
  if (!prepare_draw(ctx)) return;
  const pipe::Vec4 color = clamped_color(current_value(ctx, slot_color));
  std::vector<RectangleDraw::Input> inputs{{tgsi::Semantic::color, 0, color, color}};
  for (const unsigned unit : SetBits(ctx.textures.enabled_units)) {
    inputs.push_back(cropped_coordinates(*ctx.textures.units[unit].binding(Target::tex_2d), unit));
  }
  const auto [near, far] = ctx.state.viewport.depth_ranges[0];
  draw_rectangle(ctx, {.corners = {x, y, x + width, y + height},
                       .depth = static_cast<float>(std::lerp(near, far, std::clamp(z, 0.0F, 1.0F))),
                       .inputs = inputs});
}

}  // namespace lp::gl
