#include "gallium/lanepipe/raster/advanced_blend.h"

#include <array>

namespace lp::driver {
namespace {

using namespace jit;
using pipe::BlendOp;
using Rgb = std::array<F32, 3>;

template <typename Function>
Rgb for_rgb(const Function& of_component) {
  return {of_component(0), of_component(1), of_component(2)};
}

Rgb without_alpha(const RegisterValue& color) {
  return for_rgb([&](size_t i) { return select(color[3] == 0.0F, F32(0.0F), color[i] / color[3]); });
}

F32 hard_light(F32 light, F32 base) {
  return select(light <= 0.5F, 2.0F * light * base, 1.0F - 2.0F * (1.0F - light) * (1.0F - base));
}

F32 soft_light(F32 light, F32 base) {
  const F32 rise = select(base <= 0.25F, base * ((16.0F * base - 12.0F) * base + 3.0F), sqrt(base) - base);
  return base + (2.0F * light - 1.0F) * select(light <= 0.5F, base * (1.0F - base), rise);
}

F32 mix_component(BlendOp op, F32 source, F32 target) {
  const F32 one = 1.0F;
  const F32 zero = 0.0F;
  switch (op) {
    case BlendOp::multiply: return source * target;
    case BlendOp::screen: return source + target - source * target;
    case BlendOp::overlay: return hard_light(target, source);
    case BlendOp::darken: return min(source, target);
    case BlendOp::lighten: return max(source, target);
    case BlendOp::color_dodge:
      return select(target <= zero, zero, select(source < one, min(one, target / (one - source)), one));
    case BlendOp::color_burn:
      return select(target >= one, one, select(source > zero, one - min(one, (one - target) / source), zero));
    case BlendOp::hard_light: return hard_light(source, target);
    case BlendOp::soft_light: return soft_light(source, target);
    case BlendOp::difference: return abs(target - source);
    default: return source + target - 2.0F * source * target;
  }
}

F32 least(const Rgb& color) { return min(min(color[0], color[1]), color[2]); }
F32 greatest(const Rgb& color) { return max(max(color[0], color[1]), color[2]); }
F32 luminosity(const Rgb& color) { return 0.30F * color[0] + 0.59F * color[1] + 0.11F * color[2]; }

/// What then falls outside [0, 1] is drawn towards the grey of the same luminosity.
Rgb with_luminosity_of(const Rgb& color, const Rgb& model) {
  const F32 grey = luminosity(model);
  const Rgb moved = for_rgb([&](size_t i) { return color[i] + (grey - luminosity(color)); });
  const F32 low = least(moved);
  const F32 high = greatest(moved);
  return for_rgb([&](size_t i) {
    const F32 raised = select(low < 0.0F, grey + (moved[i] - grey) * grey / (grey - low), moved[i]);
    return select(high > 1.0F, grey + (raised - grey) * (1.0F - grey) / (high - grey), raised);
  });
}

Rgb with_saturation_of(const Rgb& color, const Rgb& model) {
  const F32 range = greatest(color) - least(color);
  const F32 wanted = greatest(model) - least(model);
  return for_rgb([&](size_t i) { return select(range > 0.0F, (color[i] - least(color)) * wanted / range, F32(0.0F)); });
}

Rgb mix_colors(BlendOp op, const Rgb& source, const Rgb& target) {
  switch (op) {
    case BlendOp::hue: return with_luminosity_of(with_saturation_of(source, target), target);
    case BlendOp::saturation: return with_luminosity_of(with_saturation_of(target, source), target);
    case BlendOp::color: return with_luminosity_of(source, target);
    case BlendOp::luminosity: return with_luminosity_of(target, source);
    default: return for_rgb([&](size_t i) { return mix_component(op, source[i], target[i]); });
  }
}

}  // namespace

RegisterValue blend_advanced(BlendOp op, const RegisterValue& source, const RegisterValue& target) {
  const Rgb plain_source = without_alpha(source);
  const Rgb plain_target = without_alpha(target);
  const Rgb mixed = mix_colors(op, plain_source, plain_target);
  // The shares of the pixel that both colours cover, and each alone.
  const F32 both = source[3] * target[3];
  const F32 source_alone = source[3] - both;
  const F32 target_alone = target[3] - both;
  const Rgb color = for_rgb(
      [&](size_t i) { return mixed[i] * both + plain_source[i] * source_alone + plain_target[i] * target_alone; });
  return {color[0], color[1], color[2], both + source_alone + target_alone};
}

}  // namespace lp::driver
