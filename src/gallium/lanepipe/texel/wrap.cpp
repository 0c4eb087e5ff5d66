#include "gallium/lanepipe/texel/wrap.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;
using pipe::Wrap;

constexpr float one_texel = fixed_one;
constexpr uint32_t twin_one = 0x10001;

/// The whole part of a fixed-point position, modulo 65536.
TwinIndex whole_part(U32 fixed) { return shuffle_bytes(fixed, {1, 2, 1, 2}); }

/// What the wrap modes share. Floats here count fixed-point steps, and are meant to be rounded to the nearest.
struct Axis {
  AxisPosition position;
  I32 size;
  Bool linear;
  bool normalized;

  F32 extent() const { return to_f32(size << fraction_bits); }
  TwinIndex last() const { return twin(size - 1); }
  /// A linear filter counts from texel centres. For a nearest one, half a step turns the rounding into a floor: a tie
  /// goes to the even step, and a texel starts at an even step.
  F32 bias() const { return select(linear, F32(-one_texel / 2), F32(-0.5F)); }
  F32 steps(float added = 0) const {
    F32 start = added == 0 ? bias() : bias() + added;
    if (position.offset.constant() != 0) start += to_f32(position.offset << fraction_bits);
    return fma(position.coordinate, normalized ? extent() : one_texel, start);
  }
  U32 fraction(U32 fixed) const { return select(linear, fixed, U32(0)); }
};

// The modes that most programs use work on twin indices throughout.

Span repeat_power_of_two(const Axis& axis) {
  const U32 fixed(round_to_i32(axis.steps()));
  const TwinIndex first = whole_part(fixed);
  return {.index = {first & axis.last(), add_16(first, twin_one) & axis.last()}, .fraction = axis.fraction(fixed)};
}

/// `period` is in texels, and `coordinate` in periods.
Span repeat(const Axis& axis, F32 coordinate, I32 period) {
  if (axis.position.offset.constant() != 0) coordinate += to_f32(axis.position.offset) / to_f32(period);
  const U32 fixed(round_to_i32(fma(coordinate - floor(coordinate), to_f32(period << fraction_bits), axis.bias())));
  // As an unsigned number, the texel before the first is past the last.
  const TwinIndex last = twin(period - 1);
  const TwinIndex first = min_u16(whole_part(fixed), last);
  return {.index = {first, min_u16(add_16(first, twin_one), sub_16(first, last))}, .fraction = axis.fraction(fixed)};
}

Span mirrored_repeat(const Axis& axis) {
  const I32 period = axis.size << 1;
  Span span = repeat(axis, axis.position.coordinate * 0.5F, period);
  for (TwinIndex& index : span.index) index = min_u16(index, sub_16(twin(period - 1), index));
  return span;
}

/// Clamps the position to the outermost centres. Adding 2^23 rounds it, and leaves it in the low bits of the float.
Span clamp_weighted(const Axis& axis) {
  constexpr float zero = 0x1p23F;
  const I32 end = as<I32>(F32(zero)) + ((axis.size - 1) << fraction_bits);
  const U32 fixed(min(as<I32>(max(axis.steps(zero), F32(zero))), end));
  const TwinIndex first = whole_part(fixed);
  return {.index = {first, min_u16(add_16(first, twin_one), axis.last())}, .fraction = axis.fraction(fixed)};
}

// The other modes need signed indices of more than 16 bits.

/// A position that is near enough to the image for its integer not to overflow.
F32 nearby(const Axis& axis, bool mirrored) {
  const F32 end = axis.extent() + one_texel;
  return clamp(axis.steps(), mirrored ? -(end + one_texel) : F32(-2 * one_texel), end);
}

/// The legacy modes clamp the coordinate itself, and a nearest filter then never sees the border.
F32 clamped(const Axis& axis, bool mirrored) {
  const F32 end = axis.extent() + select(axis.linear, axis.bias(), F32(-1.0F));
  return clamp(axis.steps(), mirrored ? axis.bias() - axis.extent() : axis.bias(), end);
}

Span clamp_or_mirror(const Axis& axis, Wrap wrap) {
  const bool legacy = wrap == Wrap::clamp || wrap == Wrap::mirror_clamp;
  const bool to_edge = wrap == Wrap::clamp_to_edge || wrap == Wrap::mirror_clamp_to_edge;
  const bool mirrored = wrap != Wrap::clamp && wrap != Wrap::clamp_to_edge && wrap != Wrap::clamp_to_border;
  const I32 fixed = round_to_i32(legacy ? clamped(axis, mirrored) : nearby(axis, mirrored));
  Span span{.fraction = axis.fraction(U32(fixed))};
  for (int i = 0; i < 2; ++i) {
    I32 index = (fixed >> fraction_bits) + i;
    if (mirrored) index ^= index >> 31;
    if (!to_edge) span.outside[i] = U32(index) >= U32(axis.size);
    span.index[i] = twin(clamp(index, 0, axis.size - 1));
  }
  return span;
}

}  // namespace

Span wrap_axis(const SamplerKey& key, unsigned index, AxisPosition position, I32 size, Bool linear) {
  const Axis axis{position, size, linear, key.target != tgsi::TextureTarget::rect};
  const Wrap wrap = key.wrap[index];
  if (wrap == Wrap::repeat)
    return key.power_of_two ? repeat_power_of_two(axis) : repeat(axis, position.coordinate, size);
  if (wrap == Wrap::mirrored_repeat) return mirrored_repeat(axis);
  // Above 2^23, a float has no room for the half step that a nearest filter adds to its offset.
  const bool bias_is_exact = position.offset.constant() == 0 || linear.constant() == true;
  if (wrap == Wrap::clamp_to_edge && position.weighted && bias_is_exact) return clamp_weighted(axis);
  return clamp_or_mirror(axis, wrap);
}

}  // namespace lp::driver::sampling
