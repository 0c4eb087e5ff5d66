#include "gallium/lanepipe/texel/sampler.h"

#include <optional>

#include "gallium/lanepipe/texel/brick.h"
#include "gallium/lanepipe/texel/filter.h"
#include "gallium/lanepipe/texel/lod.h"
#include "gallium/lanepipe/texel/table.h"
#include "gallium/lanepipe/texel/window.h"

namespace lp::driver {
namespace {

using namespace jit;
using namespace sampling;
using pipe::MipFilter;
using tgsi::Op;
using tgsi::TextureTarget;

Vector to_vector(const Components& bits) { return {as<F32>(bits[0]), as<F32>(bits[1]), as<F32>(bits[2])}; }

/// A cube array counts whole cubes.
I32 array_size(const Unit& unit) { return is_cube(unit.key.target) ? whole_cubes(unit.size(2)) : unit.size(2); }

/// The instructions that take float coordinates.
class Lookup {
 public:
  Lookup(const Unit& unit, const TextureInstruction& instruction)
      : unit_(unit),
        key_(unit.key),
        instruction_(instruction),
        operand_(to_vector(instruction.sources[tgsi::tex_coordinates])),
        filter_(unit, project(scalar(tgsi::tex_reference))) {
    for (F32& coordinate : operand_) coordinate = project(coordinate);
    if (is_cube(key_.target)) face_.emplace(operand_);
    coordinates_ = face_ ? face_->coordinates() : operand_;
    if (is_array(key_.target)) {
      const F32 layer = as<F32>(instruction.sources[tgsi::tex_coordinates][tgsi::dimension_count(key_.target)]);
      layer_ = round_to_i32(clamp(layer, 0.0F, to_f32(array_size(unit) - 1))) * (face_ ? cube_faces : 1);
    }
  }

  Components sample() const {
    const bool has_gradients = instruction_.op == Op::txd || (instruction_.op != Op::txl && instruction_.has_quads);
    const Components channels = key_.anisotropic && has_gradients
                                    ? sample_anisotropically()
                                    : filter_.channels(sample_isotropically(choose(base_lod())));
    return apply_swizzle(key_.swizzle, channels, key_.integer);
  }

  /// GL 4.6, section 8.14.2: one component of each texel of a linear footprint in the base level.
  Components gather() const {
    const Image level = unit_.image(0);
    const Taps taps = read_flat(level, footprint_at(level, coordinates_, true));
    const U32 wanted = instruction_.sources[tgsi::tex_level][0];
    constexpr std::array<unsigned, 4> order{2, 3, 1, 0};
    Components result;
    for (unsigned i = 0; i < 4; ++i) {
      const Components color =
          apply_swizzle(key_.swizzle, filter_.channels(filter_.texel(taps[order[i]])), key_.integer);
      result[i] = color[0];
      for (unsigned c = 1; c < 4; ++c) result[i] = select(wanted == c, color[c], result[i]);
    }
    return result;
  }

  Components query_lod() const {
    const I32 lod = biased_lod(unit_, base_lod(), 0.0F);
    const LevelChoice choice = choose_level(unit_, lod);
    const F32 fraction = to_f32(I32(choice.fraction & (fixed_one - 1)));
    return {as<U32>(fma(fraction, 1.0F / fixed_one, to_f32(choice.level))), as<U32>(to_f32(lod) * (1.0F / fixed_one))};
  }

 private:
  F32 scalar(tgsi::TextureSource source) const { return as<F32>(instruction_.sources[source][0]); }
  F32 project(F32 value) const { return instruction_.op == Op::txp ? value * (1.0F / scalar(tgsi::tex_level)) : value; }
  const CubeFace* face() const { return face_ ? &*face_ : nullptr; }

  /// `general` if any lane needs it, and otherwise `quick`.
  Mixture either(Bool needs_general, FunctionRef<Mixture()> general, FunctionRef<Mixture()> quick) const {
    Builder& b = unit_.b;
    WordVars color(b);
    b.when(
        b.any_strand(needs_general), [&] { color.set(general()); }, [&] { color.set(quick()); });
    return color.get();
  }

  Gradients given_gradients() const {
    const Vector x = to_vector(instruction_.sources[tgsi::tex_level]);
    const Vector y = to_vector(instruction_.sources[tgsi::tex_gradient_y]);
    return face_ ? Gradients{face_->gradient(x), face_->gradient(y)} : Gradients{x, y};
  }

  I32 base_lod() const {
    if (!key_.uses_lod() && instruction_.op != Op::lodq) return 0;
    if (instruction_.op == Op::txl) return fixed_lod(scalar(tgsi::tex_level));
    if (instruction_.op == Op::txd) return lod_from_gradients(unit_, given_gradients());
    return instruction_.has_quads ? lod_from_quads(unit_, operand_, face()) : 0;
  }

  LevelChoice choose(I32 lod) const {
    return choose_level(unit_, biased_lod(unit_, lod, instruction_.op == Op::txb ? scalar(tgsi::tex_level) : 0.0F));
  }

  Span span_at(const Image& level, const Vector& coordinates, unsigned axis, Bool linear) const {
    const I32 offset(instruction_.sources[tgsi::tex_offset][axis]);
    return wrap_axis(key_, axis, {coordinates[axis], offset, instruction_.op != Op::tg4}, level.size[axis], linear);
  }

  /// Where lanes differ in their filter, the nearest one is a linear one with weights of zero.
  Footprint footprint_at(const Image& level, const Vector& coordinates, Bool linear) const {
    const unsigned taps = linear.constant() == false ? 1 : 2;
    const bool one_row = key_.is_one_row() && instruction_.op != Op::tg4;
    if (unit_.dimensions == 1 || one_row) return {span_at(level, coordinates, 0, linear), {}, taps, 1};
    return {span_at(level, coordinates, 0, linear), span_at(level, coordinates, 1, linear), taps, taps};
  }

  Image image_in(const Image& level, I32 layer) const { return level.at_layer(face_ ? layer + face_->index() : layer); }

  /// Reads a footprint, with the border or the neighbouring faces where it lies outside the image.
  Taps read(const Image& level, I32 layer, const Footprint& footprint, Bool layer_outside) const {
    Taps taps = read_footprint(unit_, image_in(level, layer), footprint);
    if (key_.seamless) {
      if (footprint.tap_count() == 4) read_across_edges(unit_, level.at_layer(layer), face_->index(), footprint, taps);
      return taps;
    }
    for (unsigned tap = 0; tap < footprint.tap_count(); ++tap) {
      const Bool outside = footprint.x.outside(tap % 2) | footprint.y.outside(tap / 2) | layer_outside;
      for (unsigned word = 0; word < word_count(unit_.layout); ++word)
        taps[tap][word] = select(outside, unit_.border(word), taps[tap][word]);
    }
    return taps;
  }

  Taps read_flat(const Image& level, const Footprint& footprint) const {
    return read_nearby(unit_, image_in(level, layer_), footprint,
                       [&] { return read(level, layer_, footprint, false); });
  }

  Mixture sample_centres(const Image& level, const Footprint& first_tap) const {
    const auto general = [&] { return read(level, layer_, first_tap, false); };
    return filter_.texel(read_one_to_one(unit_, image_in(level, layer_), first_tap, general)[0]);
  }

  /// Programs that draw images one to one, as all user interfaces do, mostly leave the filter linear.
  Mixture sample_flat(const Image& level, const Footprint& footprint) const {
    const auto filtered = [&] { return filter_.footprint(footprint, read_flat(level, footprint)); };
    const bool likely = key_.mip_filter == MipFilter::none && !face_ && !key_.shadow && instruction_.has_quads;
    if (!key_.shortcuts || !likely || footprint.tap_count() != 4) return filtered();
    const Bool between_centres = ((footprint.x.fraction | footprint.y.fraction) & (fixed_one - 1)) != 0;
    return either(between_centres, filtered, [&] { return sample_centres(level, {footprint.x, footprint.y}); });
  }

  Mixture sample_level(const Vector& coordinates, I32 index, Bool linear) const {
    const Image level = unit_.image(index);
    const Footprint footprint = footprint_at(level, coordinates, linear);
    if (unit_.dimensions < 3) return sample_flat(level, footprint);
    const auto sample_slice = [&](TwinIndex slice, Bool outside) {
      return filter_.footprint(footprint, read(level, single(slice), footprint, outside));
    };
    const Span z = span_at(level, coordinates, 2, linear);
    if (footprint.tap_count() == 1) return sample_slice(z.index(0), z.outside(0));
    const auto slice_by_slice = [&] {
      return filter_.mix_two(z.fraction, [&](Bool second) {
        return sample_slice(select(second, z.index(1), z.index(0)), select(second, z.outside(1), z.outside(0)));
      });
    };
    if (!has_windows(unit_) || !level.shared) return slice_by_slice();
    const Brick brick(unit_, level, footprint, z);
    return either(brick.misses(), slice_by_slice, [&] { return brick.filtered(filter_); });
  }

  Mixture sample_levels(const Vector& coordinates, const LevelChoice& choice) const {
    if (key_.mip_filter != MipFilter::linear) return sample_level(coordinates, choice.level, choice.linear);
    return filter_.mix_two(choice.fraction, [&](Bool second) {
      const I32 level = min(choice.level + select(second, I32(1), I32(0)), unit_.last_level());
      return sample_level(coordinates, level, choice.linear);
    });
  }

  /// Behind a branch, the base level needs no tables, and its addresses do not wait for the level of detail.
  Mixture sample_isotropically(const LevelChoice& choice) const {
    if (!key_.shortcuts || key_.mip_filter == MipFilter::none || key_.target != TextureTarget::tex_2d)
      return sample_levels(coordinates_, choice);
    const Bool past_base = (key_.mip_filter == MipFilter::linear ? choice.fraction : U32(choice.level)) != 0;
    return either(
        past_base, [&] { return sample_levels(coordinates_, choice); },
        [&] { return sample_level(coordinates_, 0, choice.linear); });
  }

  Components sample_anisotropically() const {
    Builder& b = unit_.b;
    const Anisotropy plan =
        plan_anisotropy(unit_, instruction_.op == Op::txd ? given_gradients() : quad_gradients(b, operand_));
    const LevelChoice choice = choose(plan.lod);
    const I32 probes = to_i32(plan.probes);
    const F32 share = 1.0F / plan.probes;
    WordVars sums(b);
    Var<I32> counter(b);
    b.begin_loop(Uniformity::optional);
    const I32 probe = counter;
    // A lane that has finished repeats its last probe, and so stays near the others.
    const F32 along = fma(to_f32(min(probe, probes - 1)) + 0.5F, share, -0.5F);
    const Vector position{fma(plan.axis[0], along, coordinates_[0]), fma(plan.axis[1], along, coordinates_[1])};
    Components added = filter_.channels(sample_levels(position, choice));
    const Components before = sums.get();
    for (unsigned c = 0; c < 4; ++c) added[c] = as<U32>(as<F32>(before[c]) + as<F32>(added[c]));
    sums.set(select_words(probe < probes, added, before));
    counter = probe + 1;
    b.break_if(!b.any_strand(probe + 1 < probes));
    b.end_loop();
    Components mean = sums.get();
    for (U32& channel : mean) channel = as<U32>(as<F32>(channel) * share);
    return mean;
  }

  const Unit& unit_;
  const SamplerKey& key_;
  const TextureInstruction& instruction_;
  Vector operand_;  ///< After projection. For a cube, a direction.
  Filter filter_;
  std::optional<CubeFace> face_;
  Vector coordinates_;  ///< Within an image.
  I32 layer_;           ///< For a cube, that of face 0.
};

/// A texel that does not exist has no bit set.
TexelWords fetch_texel(const Unit& unit, const TextureInstruction& instruction) {
  const TextureTarget target = unit.key.target;
  const Components& coordinates = instruction.sources[tgsi::tex_coordinates];
  if (target == TextureTarget::buffer) return read_buffer_texel(unit, coordinates[0]);

  Bool outside = false;
  const auto within = [&](U32 index, I32 count) {
    if (index.constant() == 0U) return I32(0);
    outside |= index >= U32(count);
    return I32(min(index, U32(count - 1)));
  };
  const U32 level_or_sample = instruction.sources[tgsi::tex_level][0];
  Image image = unit.image(is_multisampled(target) ? 0 : within(level_or_sample, unit.last_level() + 1));
  if (is_multisampled(target)) {
    const I32 sample = within(level_or_sample, I32(unit.samples()));
    image.offset += U32(sample) * unit.sample_pitch();
    image.shared = sample.constant().has_value();
  }
  std::array<I32, 3> texel;
  for (unsigned axis = 0; axis < unit.dimensions; ++axis)
    texel[axis] = within(coordinates[axis] + instruction.sources[tgsi::tex_offset][axis], image.size[axis]);
  if (is_array(target)) texel[2] = within(coordinates[unit.dimensions], unit.size(2));

  const Footprint footprint{Span::at_texel(texel[0], image.size[0]), Span::at_texel(texel[1], image.size[1])};
  image = image.at_layer(texel[2]);
  const Taps taps = read_one_to_one(unit, image, footprint, [&] { return read_footprint(unit, image, footprint); });
  return select_words(outside, {}, taps[0]);
}

Components query_size(const Unit& unit, I32 level) {
  const TextureTarget target = unit.key.target;
  const Image image = unit.image(target == TextureTarget::buffer || is_multisampled(target) ? 0 : level);
  Components result;
  for (unsigned axis = 0; axis < unit.dimensions; ++axis) result[axis] = U32(image.size[axis]);
  if (is_array(target)) result[unit.dimensions] = U32(array_size(unit));
  result[3] = is_multisampled(target) ? unit.samples() : U32(unit.last_level() + 1);
  return result;
}

}  // namespace

void prepare_sampler(Builder& b, const SamplerKey& key, Ptr descriptor) {
  const Unit unit(b, key, descriptor, true);
  if (is_table(unit)) preload_table(unit);
}

Components emit_texture(Builder& b, const SamplerKey& key, Ptr descriptor, const TextureInstruction& instruction) {
  const Op op = instruction.op;
  const bool filters = op != Op::txf && op != Op::txq;
  if (key.format == format::Format::none || (filters && key.target == TextureTarget::buffer)) {
    if (op == Op::txq || op == Op::lodq) return {};
    const Components color = apply_swizzle(key.swizzle, {}, key.integer);
    const U32 gathered = select(instruction.sources[tgsi::tex_level][0] == 3, color[3], color[0]);
    return op == Op::tg4 ? Components{gathered, gathered, gathered, gathered} : color;
  }
  // Only the lanes of a stamp are likely to be neighbours along both axes.
  SamplerKey used = key;
  if (!instruction.has_quads) used.windows = Windows::none;
  const Unit unit(b, used, descriptor, instruction.wanted);
  switch (op) {
    case Op::txf:
      return apply_swizzle(key.swizzle, decode_channels(unit.layout, fetch_texel(unit, instruction)), key.integer);
    case Op::txq: return query_size(unit, I32(instruction.sources[tgsi::tex_level][0]));
    case Op::tg4: return Lookup(unit, instruction).gather();
    case Op::lodq: return Lookup(unit, instruction).query_lod();
    default: return Lookup(unit, instruction).sample();
  }
}

}  // namespace lp::driver
