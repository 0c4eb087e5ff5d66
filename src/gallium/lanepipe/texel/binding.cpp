#include "gallium/lanepipe/texel/binding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "gallium/format/numeric.h"
#include "gallium/format/pack.h"
#include "gallium/jit/routine.h"
#include "gallium/lanepipe/texel/target.h"
#include "util/options.h"

namespace lp::driver {
namespace {

using pipe::Filter;
using pipe::MipFilter;
using pipe::Wrap;
using tgsi::TextureTarget;

Addressing addressing_of(const TextureLayout& layout) {
  if (layout.bytes > max_byte_offset) return Addressing::huge;
  const bool narrow = layout.levels[0].row_pitch / block_size <= std::numeric_limits<int16_t>::max();
  return narrow ? Addressing::narrow : Addressing::wide;
}

/// The part of a view that lies within its texture.
struct ViewRange {
  explicit ViewRange(const pipe::SamplerView& view) {
    const pipe::TextureShape& shape = view.texture->shape();
    first_level = std::min<unsigned>(view.first_level, shape.levels - 1);
    levels = std::clamp<unsigned>(view.level_count, 1, shape.levels - first_level);
    const unsigned all_layers = shape.level_layers(first_level);
    first_layer = shape.volume && levels > 1 ? 0 : std::min(view.first_layer, all_layers - 1);
    layers = shape.volume ? all_layers - first_layer : std::clamp(view.layer_count, 1U, all_layers - first_layer);
  }

  unsigned first_level;
  unsigned levels;
  unsigned first_layer;
  unsigned layers;
};

/// Whether code for `target` stays within the view's memory.
bool can_sample(TextureTarget target, const pipe::SamplerView& view, const TextureLayout* layout) {
  const unsigned texel_bytes = format::describe(view.format).bytes;
  if (target == TextureTarget::buffer) return view.buffer && texel_bytes != 0;
  if (!layout || !view.texture || layout->texel_bytes != texel_bytes || layout->bytes >= max_sampled_bytes)
    return false;
  const pipe::TextureShape& shape = view.texture->shape();
  if (is_cube(target) && (shape.width != shape.height || ViewRange(view).layers < cube_faces)) return false;
  const bool is_one_slice = target == TextureTarget::tex_2d && view.level_count == 1;
  return !shape.volume || target == TextureTarget::tex_3d || is_one_slice;
}

Wrap canonical_wrap(const SamplerKey& key, Wrap wrap) {
  const bool linear = key.min_filter == Filter::linear || key.mag_filter == Filter::linear;
  const bool repeats = wrap == Wrap::repeat || wrap == Wrap::mirrored_repeat;
  if (repeats && key.target == TextureTarget::rect) return Wrap::clamp_to_edge;
  if (!linear && wrap == Wrap::clamp) return Wrap::clamp_to_edge;
  if (!linear && wrap == Wrap::mirror_clamp) return Wrap::mirror_clamp_to_edge;
  return wrap;
}

void add_sampler_state(SamplerKey& key, const pipe::SamplerState& state, unsigned levels) {
  if (!key.integer) {
    key.min_filter = state.min_filter;
    key.mag_filter = state.mag_filter;
  }
  if (levels > 1) key.mip_filter = key.integer ? std::min(state.mip_filter, MipFilter::nearest) : state.mip_filter;
  key.seamless = state.seamless_cube && is_cube(key.target);
  if (key.mixes()) key.reduction = state.reduction;
  key.anisotropic = state.max_anisotropy > 1 && key.reduction == pipe::Reduction::average &&
                    key.min_filter == Filter::linear && key.mip_filter != MipFilter::none &&
                    (key.target == TextureTarget::tex_2d || key.target == TextureTarget::array_2d);
  // Under Wrap::clamp, the texels that lie outside a face are exactly those to be taken from its neighbours.
  for (unsigned axis = 0; axis < image_dimensions(key.target); ++axis)
    key.wrap[axis] = key.seamless ? Wrap::clamp : canonical_wrap(key, state.wrap[axis]);
}

bool repeats_powers_of_two(const SamplerKey& key, const LevelLayout& base) {
  const std::array<uint32_t, 3> size{base.width, base.height, base.layers};
  bool repeats = false;
  for (unsigned axis = 0; axis < image_dimensions(key.target); ++axis) {
    if (key.wrap[axis] != Wrap::repeat) continue;
    if (!std::has_single_bit(size[axis])) return false;
    repeats = true;
  }
  return repeats;
}

/// Single texels are left out: programs bind them in place of textures, and they would double the variants.
bool is_one_row(const SamplerKey& key, const LevelLayout& base) {
  if (!key.shortcuts || key.addressing == Addressing::huge || base.height > 1 || base.width == 1) return false;
  const bool borderless = key.wrap[1] == Wrap::clamp_to_edge || key.wrap[1] == Wrap::repeat;
  return key.target == TextureTarget::tex_1d || (key.target == TextureTarget::tex_2d && borderless);
}

float bounded(float value, float limit) { return format::within(value, -limit, limit); }

void add_lod_state(SamplerDescriptor& descriptor, const pipe::SamplerState& state) {
  const auto fixed = [](float lod) { return static_cast<int32_t>(std::lrint(lod * fixed_one)); };
  const int32_t least = fixed(bounded(state.min_lod, any_lod));
  const int32_t greatest = fixed(bounded(state.max_lod, any_lod));
  const auto last_level = static_cast<int32_t>(descriptor.last_level * fixed_one);
  using Limits = std::numeric_limits<int32_t>;
  descriptor.lod_bias = bounded(state.lod_bias, any_lod);
  descriptor.fixed_lod_bias = fixed(bounded(state.lod_bias, max_lod_bias));
  descriptor.minifies_above = greatest <= 0 ? Limits::max() : least > 0 ? Limits::min() : 0;
  descriptor.min_level = std::clamp(least, 0, last_level);
  descriptor.max_level = std::clamp(greatest, 0, last_level);
}

std::array<uint32_t, 4> border_words(const format::Description& layout, const pipe::Bits4& color) {
  std::array<uint32_t, 4> words{};
  if (color != pipe::Bits4{}) format::pack_color(layout, words.data(), color);
  return words;
}

}  // namespace

SamplerKey make_sampler_key(const tgsi::Sampler& declared, const pipe::SamplerView& view,
                            const pipe::SamplerState& state, const TextureLayout* layout) {
  SamplerKey key;
  key.target = declared.target;
  if (!can_sample(declared.target, view, layout)) {
    key.integer = declared.type != tgsi::ReturnType::real;
    key.swizzle = format::describe(format::Format::none).swizzle;
    return key;
  }
  const format::Description& texel = format::describe(view.format);
  key.format = view.format;
  key.integer = texel.is_integer();
  for (unsigned c = 0; c < 4; ++c) {
    const format::Swizzle source = view.swizzle[c];
    key.swizzle[c] = source <= format::Swizzle::w ? texel.swizzle[static_cast<unsigned>(source)] : source;
  }
  if (key.target == TextureTarget::buffer) return key;

  key.addressing = addressing_of(*layout);
  key.shortcuts = !debug(Debug::no_fast_sample);
  if (key.shortcuts) key.windows = jit::cpu_gathers_quickly() ? Windows::for_many_gathers : Windows::for_any_gather;
  if (is_multisampled(key.target)) return key;

  const ViewRange range(view);
  add_sampler_state(key, state, range.levels);
  const LevelLayout& base = layout->levels[range.first_level];
  key.power_of_two = repeats_powers_of_two(key, base);
  if (is_one_row(key, base))
    key.addressing = base.width <= short_row_texels ? Addressing::short_row : Addressing::one_row;
  key.shadow = declared.shadow && state.compare_enabled && texel.has_depth();
  if (key.shadow) key.compare = state.compare;
  return key;
}

SamplerDescriptor make_texture_descriptor(const pipe::SamplerView& view, const pipe::SamplerState& state,
                                          const std::byte* memory, const TextureLayout& layout) {
  const ViewRange range(view);
  const unsigned unit_bits = addressing_of(layout) == Addressing::huge ? std::countr_zero(huge_unit) : 0;
  const auto in_units = [&](size_t bytes) { return static_cast<uint32_t>(bytes >> unit_bits); };
  const LevelLayout& base = layout.levels[range.first_level];
  SamplerDescriptor descriptor{
      .memory = memory,
      .size = {base.width, base.height, range.layers},
      .last_level = range.levels - 1,
      .samples = layout.samples,
      .sample_pitch = in_units(base.sample_pitch),
      .max_anisotropy = static_cast<float>(std::clamp<unsigned>(state.max_anisotropy, 1, pipe::max_anisotropy)),
      .border = border_words(format::describe(view.format), state.border),
  };
  add_lod_state(descriptor, state);
  for (unsigned index = 0; index < range.levels; ++index) {
    const LevelLayout& level = layout.levels[range.first_level + index];
    descriptor.offset[index] = in_units(level.offset + range.first_layer * level.layer_pitch);
    descriptor.row_pitch[index] = in_units(level.row_pitch);
    descriptor.layer_pitch[index] = in_units(level.layer_pitch);
  }
  return descriptor;
}

SamplerDescriptor make_buffer_descriptor(const pipe::SamplerView& view, const std::byte* memory, size_t size) {
  const size_t start = std::min(view.buffer_offset, size);
  const size_t bytes = std::min({view.buffer_size, size - start, max_byte_offset});
  const unsigned texel_bytes = std::max<unsigned>(format::describe(view.format).bytes, 1);
  return {.memory = memory + start, .size = {static_cast<uint32_t>(bytes / texel_bytes), 1, 1}};
}

}  // namespace lp::driver
