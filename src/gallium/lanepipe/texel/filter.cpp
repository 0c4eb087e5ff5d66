#include "gallium/lanepipe/texel/filter.h"

#include <algorithm>

namespace lp::driver::sampling {
namespace {

using namespace jit;
using format::ChannelType;

bool suits_fixed_point(const Unit& unit) {
  const format::Description& layout = unit.layout;
  const auto is_byte = [](format::Channel channel) { return channel.bits == 8; };
  return unit.key.mixes() && unit.key.reduction == pipe::Reduction::average && layout.type() == ChannelType::unorm &&
         !layout.srgb && std::all_of(layout.channels.begin(), layout.channels.begin() + layout.channel_count, is_byte);
}

template <typename T>
Bool compare(pipe::Compare function, T reference, T stored) {
  switch (function) {
    case pipe::Compare::never: return false;
    case pipe::Compare::less: return reference < stored;
    case pipe::Compare::equal: return reference == stored;
    case pipe::Compare::less_equal: return reference <= stored;
    case pipe::Compare::greater: return reference > stored;
    case pipe::Compare::not_equal: return reference != stored;
    case pipe::Compare::greater_equal: return reference >= stored;
    default: return true;
  }
}

// Bytes `first` and `second` of a word, in the low or the high bytes of its halves.
U32 low_bytes(U32 word, int first, int second) { return shuffle_bytes(word, {first, -1, second, -1}); }
U32 high_bytes(U32 word, int first, int second) { return shuffle_bytes(word, {-1, first, -1, second}); }

Bool counts(U32 weight) { return I32(weight & (fixed_one - 1)) > 0; }

}  // namespace

Filter::Filter(const Unit& unit, F32 reference) : unit_(unit), fixed_point_(suits_fixed_point(unit)) {
  if (unit.key.shadow) reference_ = encode_channel(unit.layout.depth(), as<U32>(reference));
}

unsigned Filter::part_count() const {
  return fixed_point_ ? (unit_.layout.channel_count + 1) / 2 : unit_.layout.channel_count;
}

Bool Filter::passes_comparison(const TexelWords& words) const {
  const format::Channel depth = unit_.layout.depth();
  const U32 stored = extract_channel(depth, words);
  const pipe::Compare function = unit_.key.compare;
  if (depth.type == ChannelType::sfloat) return compare(function, as<F32>(reference_), as<F32>(stored));
  return depth.bits == 32 ? compare(function, reference_, stored) : compare(function, I32(reference_), I32(stored));
}

Mixture Filter::texel(const TexelWords& words) const {
  Mixture mixture;
  if (unit_.key.shadow) {
    mixture[unit_.layout.depth_channel] = as<U32>(select(passes_comparison(words), F32(1.0F), F32(0.0F)));
  } else if (fixed_point_) {
    mixture = {high_bytes(words[0], 0, 1), high_bytes(words[0], 2, 3)};
  } else {
    mixture = decode_channels(unit_.layout, words);
  }
  return mixture;
}

/// Bytes times weights fill 16 bits exactly, so the first step of a fixed-point filter loses nothing.
Mixture Filter::mix_texels(const TexelWords& first, const TexelWords& second, U32 weight) const {
  if (!fixed_point_) return mix(texel(first), texel(second), weight);
  const U32 second_weight = low_bytes(weight, 0, 0);
  const U32 first_weight = U32(fixed_one << 16 | fixed_one) - second_weight;
  Mixture mixture;
  for (int part = 0; part < static_cast<int>(part_count()); ++part) {
    mixture[part] = add_16(mul_low_16(low_bytes(first[0], 2 * part, 2 * part + 1), first_weight),
                           mul_low_16(low_bytes(second[0], 2 * part, 2 * part + 1), second_weight));
  }
  return mixture;
}

Mixture Filter::mix(const Mixture& first, const Mixture& second, U32 weight) const {
  Mixture mixture;
  for (unsigned part = 0; part < part_count(); ++part) {
    if (fixed_point_) {
      // The two products round alike, so equal colours stay exact.
      const U32 share = high_bytes(weight, 0, 0);
      mixture[part] = add_16(sub_16(first[part], mul_high_u16(first[part], share)), mul_high_u16(second[part], share));
    } else {
      mixture[part] = as<U32>(mix_floats(as<F32>(first[part]), as<F32>(second[part]), weight));
    }
  }
  return mixture;
}

F32 Filter::mix_floats(F32 first, F32 second, U32 weight) const {
  if (unit_.key.reduction == pipe::Reduction::min) return select(counts(weight), min(second, first), first);
  if (unit_.key.reduction == pipe::Reduction::max) return select(counts(weight), max(second, first), first);
  const F32 mixed = fma(second - first, to_f32(I32(weight & (fixed_one - 1))) * (1.0F / fixed_one), first);
  // An infinity or NaN must not spread to where it has no weight.
  const bool finite = unit_.key.shadow || !unit_.layout.is_float();
  return finite ? mixed : select(counts(weight), mixed, first);
}

Mixture Filter::footprint(const Footprint& footprint, const Taps& taps) const {
  if (footprint.columns == 1) return texel(taps[0]);
  const Mixture lower = mix_texels(taps[0], taps[1], footprint.x.fraction);
  if (footprint.rows == 1) return lower;
  return mix(lower, mix_texels(taps[2], taps[3], footprint.x.fraction), footprint.y.fraction);
}

Components Filter::channels(const Mixture& mixture) const {
  if (!fixed_point_) return mixture;
  Components values;
  for (unsigned channel = 0; channel < unit_.layout.channel_count; ++channel) {
    const U32 pair = mixture[channel / 2];
    values[channel] = as<U32>(to_f32(I32(channel % 2 ? pair >> 16 : pair & 0xFFFF)) * (1.0F / 255 / fixed_one));
  }
  return values;
}

Mixture Filter::mix_two(U32 weight, FunctionRef<Mixture(Bool second)> make) const {
  Builder& b = unit_.b;
  const Bool one_suffices = unit_.key.shortcuts ? !b.any_strand((weight & (fixed_one - 1)) != 0) : Bool(false);
  WordVars result(b);
  Var<U32> pass(b);
  b.begin_loop(Uniformity::optional);
  const Bool second = pass.get() != 0;
  const Mixture made = make(second);
  b.when(second, [&] {
    result.set(mix(result.get(), made, weight));
    b.break_loop();
  });
  result.set(made);
  b.break_if(one_suffices);
  pass = 1;
  b.end_loop();
  return result.get();
}

}  // namespace lp::driver::sampling
