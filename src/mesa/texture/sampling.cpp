// Turns the textures and samplers that are bound into the driver's sampler views and states.

#include <algorithm>
#include <bit>

#include "gallium/format/numeric.h"
#include "mesa/buffer/buffer.h"
#include "mesa/hooks.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

using format::Swizzle;
using format::within;

GLenum depth_mode(const TextureParameters& parameters, const ImageShape& image, Api api) {
  // OES_depth_texture's unsized formats read as luminance.
  if (api == Api::es && image.is_unsized()) return GL_LUMINANCE;
  return parameters.depth_mode;
}

format::Swizzles depth_swizzle(GLenum mode) {
  switch (mode) {
    case GL_LUMINANCE: return {Swizzle::x, Swizzle::x, Swizzle::x, Swizzle::one};
    case GL_INTENSITY: return {Swizzle::x, Swizzle::x, Swizzle::x, Swizzle::x};
    case GL_ALPHA: return {Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::x};
    default: return {Swizzle::x, Swizzle::zero, Swizzle::zero, Swizzle::one};
  }
}

pipe::Wrap to_wrap(GLenum mode) {
  switch (mode) {
    case GL_REPEAT: return pipe::Wrap::repeat;
    case GL_CLAMP_TO_EDGE: return pipe::Wrap::clamp_to_edge;
    case GL_CLAMP_TO_BORDER: return pipe::Wrap::clamp_to_border;
    case GL_CLAMP: return pipe::Wrap::clamp;
    case GL_MIRRORED_REPEAT: return pipe::Wrap::mirrored_repeat;
    case GL_MIRROR_CLAMP_TO_EDGE: return pipe::Wrap::mirror_clamp_to_edge;
    case GL_MIRROR_CLAMP_TO_BORDER_EXT: return pipe::Wrap::mirror_clamp_to_border;
    default: return pipe::Wrap::mirror_clamp;
  }
}

/// Every filter that is linear within a level has an odd enumerant.
pipe::Filter to_filter(GLenum filter) { return (filter & 1) != 0 ? pipe::Filter::linear : pipe::Filter::nearest; }

pipe::MipFilter to_mip_filter(const SamplerParameters& sampler) {
  if (!sampler.uses_mipmaps()) return pipe::MipFilter::none;
  return sampler.min_filter >= GL_NEAREST_MIPMAP_LINEAR ? pipe::MipFilter::linear : pipe::MipFilter::nearest;
}

pipe::Reduction to_reduction(GLenum mode) {
  return mode == GL_MIN ? pipe::Reduction::min : mode == GL_MAX ? pipe::Reduction::max : pipe::Reduction::average;
}

bool compares(const SamplerParameters& sampler, const Completeness& images) {
  return sampler.compare_mode != GL_NONE && format::describe(images.view.format).has_depth();
}

pipe::SamplerState sampler_state(const Context& ctx, const TextureUnit& unit, const SamplerParameters& sampler,
                                 const Completeness& images) {
  return {.wrap = {to_wrap(sampler.wrap[0]), to_wrap(sampler.wrap[1]), to_wrap(sampler.wrap[2])},
          .min_filter = to_filter(sampler.min_filter),
          .mag_filter = to_filter(sampler.mag_filter),
          .mip_filter = to_mip_filter(sampler),
          .reduction = to_reduction(sampler.reduction),
          .compare_enabled = compares(sampler, images),
          .compare = static_cast<pipe::Compare>(sampler.compare_func - GL_NEVER),
          .seamless_cube = ctx.textures.seamless_cube || sampler.seamless_cube,
          .max_anisotropy = static_cast<uint8_t>(within(sampler.max_anisotropy, 1, limits::anisotropy)),
          .lod_bias = within(unit.lod_bias + sampler.lod_bias, -limits::texture_lod_bias, limits::texture_lod_bias),
          .min_lod = sampler.min_lod,
          .max_lod = sampler.max_lod,
          .border = sampler.border};
}

const SamplerParameters& sampler_of(const TextureUnit& unit, const Texture& texture) {
  return unit.sampler ? unit.sampler->parameters : texture.parameters.sampler;
}

/// A sampler object may hold what a rectangle would have refused (GL 4.6 section 8.2).
bool suits_rectangles(const SamplerParameters& sampler) {
  const auto clamps = [](GLenum mode) {
    return mode == GL_CLAMP || mode == GL_CLAMP_TO_EDGE || mode == GL_CLAMP_TO_BORDER;
  };
  return !sampler.uses_mipmaps() && clamps(sampler.wrap[0]) && clamps(sampler.wrap[1]);
}

/// The part of completeness that depends on the sampler.
bool can_sample(const Context& ctx, const Texture& texture, const Completeness& images,
                const SamplerParameters& sampler) {
  if (!images.format) return false;
  if (describe(texture.target).multisample) return true;
  if (sampler.uses_mipmaps() && !images.mipmaps) return false;
  if (texture.target == Target::rect && !suits_rectangles(sampler)) return false;
  const bool filters = sampler.mag_filter != GL_NEAREST ||
                       (sampler.min_filter != GL_NEAREST && sampler.min_filter != GL_NEAREST_MIPMAP_NEAREST);
  if (!filters) return true;
  const format::Description& layout = format::describe(images.view.format);
  if (!layout.has_depth()) return !layout.is_integer();
  // ES 3.2 section 8.17.
  return !ctx.is_es() || sampler.compare_mode != GL_NONE || texture.image(texture.first_level()).is_unsized();
}

pipe::SamplerView buffer_view(const Texture& texture) {
  if (!texture.buffer.buffer) return {};
  return {.buffer = texture.buffer.buffer->storage,
          .format = texture.buffer_format->buffer_layout(),
          .buffer_offset = static_cast<size_t>(texture.buffer.offset),
          .buffer_size = reachable_bytes(texture)};
}

}  // namespace

format::Swizzles sampled_swizzle(const TextureParameters& parameters, const ImageShape& image, Api api) {
  const format::Swizzles base =
      image.format->has_depth() ? depth_swizzle(depth_mode(parameters, image, api)) : format::identity_swizzle;
  format::Swizzles result;
  std::ranges::transform(parameters.swizzle, result.begin(), [&](GLenum source) {
    return source == GL_ZERO ? Swizzle::zero : source == GL_ONE ? Swizzle::one : base[source - GL_RED];
  });
  return result;
}

void bind_sampler(Context& ctx, pipe::Stage stage, const SamplerUse& use) {
  const TextureUnit& unit = ctx.textures.units[use.texture_unit];
  Texture& texture = *unit.binding(target_of(use.kind.target, use.external));
  if (texture.target == Target::buffer) return ctx.pipe->set_sampler(stage, use.sampler, buffer_view(texture), {});

  const SamplerParameters& sampler = sampler_of(unit, texture);
  const Completeness& images = completeness(ctx, texture);
  if (!can_sample(ctx, texture, images, sampler)) return ctx.pipe->set_sampler(stage, use.sampler, {}, {});

  const pipe::SamplerState state = sampler_state(ctx, unit, sampler, images);
  const bool hides_red = use.scalar_shadow && texture.parameters.depth_mode == GL_ALPHA;
  // EXT_texture_sRGB_decode: a fetch always decodes, and other lookups through the same sampler then may.
  const bool skips_decode = sampler.srgb_decode != GL_DECODE_EXT && !use.fetched;
  if (!hides_red && !skips_decode) return ctx.pipe->set_sampler(stage, use.sampler, images.view, state);
  pipe::SamplerView view = images.view;
  if (hides_red) view.swizzle[0] = Swizzle::x;
  if (skips_decode) view.format = format::to_linear(view.format);
  ctx.pipe->set_sampler(stage, use.sampler, view, state);
}

std::optional<FixedTexture> fixed_function_texture(Context& ctx, unsigned index) {
  const TextureUnit& unit = ctx.textures.units[index];
  if (unit.enabled_targets == 0) return std::nullopt;
  Texture& texture = *unit.textures[std::countr_zero(unit.enabled_targets)];
  const SamplerParameters& sampler = sampler_of(unit, texture);
  const Completeness& images = completeness(ctx, texture);
  if (!can_sample(ctx, texture, images, sampler)) return std::nullopt;
  const InternalFormat& format = *images.format;
  return FixedTexture{{.target = describe(texture.target).lookup, .shadow = compares(sampler, images)},
                      format.has_depth() ? texture.parameters.depth_mode : format.base,
                      format.description().type() == format::ChannelType::unorm};
}

}  // namespace lp::gl
