#include "mesa/legacy/fixed/keys.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

using Source = CombineArgument::Source;

constexpr CombineArgument previous{Source::previous};
constexpr CombineArgument constant{Source::constant};

/// GL 2.1 tables 3.22 and 3.23, for the components that the texture has.
CombineKey mode_combiner(GLenum mode, const CombineArgument& texel) {
  switch (mode) {
    case GL_REPLACE: return {CombineOp::replace, 1, {texel}};
    case GL_ADD: return {CombineOp::add, 1, {previous, texel}};
    case GL_BLEND: return {CombineOp::interpolate, 1, {constant, previous, texel}};
    default: return {CombineOp::modulate, 1, {previous, texel}};
  }
}

void apply_mode(UnitKey& key, GLenum mode, GLenum format, uint8_t unit) {
  const CombineArgument texel{Source::texture, unit};
  const bool has_color = format != GL_ALPHA;
  const bool has_alpha = !has_color || format == GL_LUMINANCE_ALPHA || format == GL_INTENSITY || format == GL_RGBA;
  if (mode == GL_DECAL) {
    // It is undefined for other formats, which leave the fragment as it is.
    if (format == GL_RGBA) key.rgb = {CombineOp::interpolate, 1, {texel, previous, {Source::texture, unit, true}}};
    if (format == GL_RGB || format == GL_RG || format == GL_RED) key.rgb = mode_combiner(GL_REPLACE, texel);
    return;
  }
  if (has_color) key.rgb = mode_combiner(mode, texel);
  if (has_alpha) key.alpha = mode_combiner(mode == GL_REPLACE || format == GL_INTENSITY ? mode : GL_MODULATE, texel);
}

bool is_combining(GLenum mode) { return mode == GL_COMBINE || mode == GL_COMBINE4_NV; }

CombineArgument to_argument(GLenum source, uint8_t unit) {
  switch (source) {
    case GL_PREVIOUS: return previous;
    case GL_CONSTANT: return constant;
    case GL_ZERO: return {Source::zero};
    case GL_ONE: return {Source::one};
    case GL_PRIMARY_COLOR: return {Source::primary};
    case GL_TEXTURE: return {Source::texture, unit};
    default: return {Source::texture, static_cast<uint8_t>(source - GL_TEXTURE0)};
  }
}

/// Nothing if it reads a unit that is not in `textured`.
std::optional<CombineKey> combine_key(const Combiner& combiner, GLenum mode, uint8_t unit, unsigned textured) {
  const bool ignores_scale = combiner.function == GL_DOT3_RGB_EXT || combiner.function == GL_DOT3_RGBA_EXT;
  CombineKey key{to_combine_op(combiner.function).value_or(CombineOp::replace),
                 ignores_scale ? uint8_t{1} : combiner.scale};
  if (mode == GL_COMBINE4_NV)
    key.op = key.op == CombineOp::add_signed ? CombineOp::add_products_signed : CombineOp::add_products;
  for (unsigned i = 0; i < argument_count(key.op); ++i) {
    CombineArgument& argument = key.arguments[i] = to_argument(combiner.sources[i], unit);
    if (argument.source == Source::texture && !((textured >> argument.unit) & 1)) return std::nullopt;
    const GLenum operand = combiner.operands[i];
    argument.alpha = operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA;
    argument.inverted = operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA;
  }
  return key;
}

/// As ARB_texture_env_crossbar asks, a unit that reads one with no texture does nothing.
void apply_combiners(UnitKey& key, const FixedUnit& state, uint8_t unit, unsigned textured) {
  const std::optional<CombineKey> rgb = combine_key(state.rgb, state.env_mode, unit, textured);
  if (!rgb) return;
  const auto alpha =
      rgb->op == CombineOp::dot3_rgba ? CombineKey{} : combine_key(state.alpha, state.env_mode, unit, textured);
  if (!alpha) return;
  key.rgb = *rgb;
  key.alpha = *alpha;
}

FogMode fog_mode(const FogState& fog) {
  if (!fog.enabled) return FogMode::none;
  if (fog.mode == GL_LINEAR) return FogMode::linear;
  return fog.mode == GL_EXP ? FogMode::exp : FogMode::exp2;
}

bool sums_colors(const FixedState& fixed, bool fixed_vertex) {
  if (fixed_vertex && fixed.lighting.enabled) return fixed.lighting.color_control == GL_SEPARATE_SPECULAR_COLOR;
  return fixed.fog.color_sum;
}

}  // namespace

std::optional<CombineOp> to_combine_op(GLenum function) {
  switch (function) {
    case GL_REPLACE: return CombineOp::replace;
    case GL_MODULATE: return CombineOp::modulate;
    case GL_ADD: return CombineOp::add;
    case GL_ADD_SIGNED: return CombineOp::add_signed;
    case GL_SUBTRACT: return CombineOp::subtract;
    case GL_INTERPOLATE: return CombineOp::interpolate;
    case GL_MODULATE_ADD_ATI: return CombineOp::modulate_add;
    case GL_MODULATE_SIGNED_ADD_ATI: return CombineOp::modulate_signed_add;
    case GL_MODULATE_SUBTRACT_ATI: return CombineOp::modulate_subtract;
    case GL_DOT3_RGB:
    case GL_DOT3_RGB_EXT: return CombineOp::dot3_rgb;
    case GL_DOT3_RGBA:
    case GL_DOT3_RGBA_EXT: return CombineOp::dot3_rgba;
    default: return std::nullopt;
  }
}

FragmentKey fragment_key(Context& ctx, bool fixed_vertex) {
  const FramebufferInfo& framebuffer = ctx.tracker.framebuffer;
  FragmentKey key{.clamp = framebuffer.clamps(ctx.state.color.clamp_fragment),
                  .color_sum = sums_colors(ctx.fixed, fixed_vertex),
                  .fog = fog_mode(ctx.fixed.fog)};
  key.clamp_inputs = key.clamp && !framebuffer.clamps(ctx.state.shading.clamp_vertex_color);

  unsigned textured = 0;
  for (const unsigned unit : SetBits(ctx.textures.enabled_units)) {
    const std::optional<FixedTexture> texture = fixed_function_texture(ctx, unit);
    if (!texture) continue;
    textured |= 1U << unit;
    key.units[unit].sampler = texture->kind;
    key.units[unit].clamp_texel = key.clamp && !texture->unit_range;
    const GLenum mode = ctx.fixed.units[unit].env_mode;
    if (!is_combining(mode)) apply_mode(key.units[unit], mode, texture->base_format, unit);
  }
  for (const unsigned unit : SetBits(textured)) {
    const FixedUnit& state = ctx.fixed.units[unit];
    if (is_combining(state.env_mode)) apply_combiners(key.units[unit], state, unit, textured);
  }
  return key;
}

}  // namespace lp::gl
