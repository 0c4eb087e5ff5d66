#include "gallium/lanepipe/texel/wrap.h"

#include <bit>

namespace lp::driver::sampling {
namespace {

using namespace jit;
using pipe::Wrap;
using Edges = Span::Edges;

constexpr float one_texel = fixed_one;
constexpr uint32_t twin_one = 0x10001;

/// What the wrap modes share. Floats here count fixed-point steps, and are meant to be rounded to the nearest.
struct Axis {
  AxisPosition position;
  I32 size;
  Bool linear;
  bool normalized;

  F32 extent() const { return to_f32(size << fraction_bits); }
  /// A linear filter counts from texel centres. For a nearest one, half a step turns the rounding into a floor: a tie
  /// goes to the even step, and a texel starts at an even step.
  F32 bias() const { return select(linear, F32(-one_texel / 2), F32(-0.5F)); }
  F32 steps(float added = 0) const {
    F32 start = added == 0 ? bias() : bias() + added;
    if (position.offset.constant() != 0) start += to_f32(position.offset << fraction_bits);
    return fma(position.coordinate, normalized ? extent() : one_texel, start);
  }
  Span span(I32 fixed, Edges edges, bool mirrored = false) const {
    return {fixed, 0, select(linear, U32(fixed), U32(0)), size, edges, mirrored};
  }
};

I32 period_of(I32 size, bool mirrored) { return mirrored ? size << 1 : size; }

Span repeat(const Axis& axis, bool mirrored) {
  const I32 period = period_of(axis.size, mirrored);
  F32 periods = mirrored ? axis.position.coordinate * 0.5F : axis.position.coordinate;
  if (axis.position.offset.constant() != 0) periods += to_f32(axis.position.offset) / to_f32(period);
  const F32 steps = fma(periods - floor(periods), to_f32(period << fraction_bits), axis.bias());
  return axis.span(round_to_i32(steps), Edges::repeated, mirrored);
}

/// Clamps the position to the outermost centres. Adding 2^23 rounds it, and leaves it in the low bits of the float.
Span clamp_weighted(const Axis& axis) {
  constexpr float zero = 0x1p23F;
  constexpr auto start = std::bit_cast<int32_t>(zero);
  const I32 end = start + ((axis.size - 1) << fraction_bits);
  Span span = axis.span(min(as<I32>(max(axis.steps(zero), F32(zero))), end), Edges::clamped);
  span.start = start;
  return span;
}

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
  return axis.span(fixed, to_edge ? Edges::near : Edges::bordered, mirrored);
}

// The modes that most programs use work on twin indices throughout. The others need signed ones of more than 16 bits.

/// The whole part of a position, modulo 65536.
TwinIndex whole_part(const Span& span) { return shuffle_bytes(U32(span.position), {1, 2, 1, 2}); }

TwinIndex repeated_index(const Span& span, unsigned tap) {
  const TwinIndex last = twin(period_of(span.size, span.mirrored) - 1);
  // As an unsigned number, the texel before the first is past the last.
  const TwinIndex first = min_u16(whole_part(span), last);
  const TwinIndex index = tap == 0 ? first : min_u16(add_16(first, twin_one), sub_16(first, last));
  return span.mirrored ? min_u16(index, sub_16(last, index)) : index;
}

I32 signed_index(const Span& span, unsigned tap) {
  const I32 index = (span.position >> fraction_bits) + tap;
  return span.mirrored ? index ^ (index >> 31) : index;
}

}  // namespace

TwinIndex Span::index(unsigned tap) const {
  const auto second = [&] { return add_16(whole_part(*this), twin_one); };
  switch (edges) {
    case Edges::clamped: return tap == 0 ? whole_part(*this) : min_u16(second(), twin(size - 1));
    case Edges::periodic: return (tap == 0 ? whole_part(*this) : second()) & twin(size - 1);
    case Edges::repeated: return repeated_index(*this, tap);
    default: return twin(clamp(signed_index(*this, tap), 0, size - 1));
  }
}

Bool Span::outside(unsigned tap) const {
  return edges == Edges::bordered ? U32(signed_index(*this, tap)) >= U32(size) : Bool(false);
}

Span wrap_axis(const SamplerKey& key, unsigned index, AxisPosition position, I32 size, Bool linear) {
  const Axis axis{position, size, linear, key.target != tgsi::TextureTarget::rect};
  const Wrap wrap = key.wrap[index];
  if (wrap == Wrap::repeat && key.power_of_two) return axis.span(round_to_i32(axis.steps()), Edges::periodic);
  if (wrap == Wrap::repeat || wrap == Wrap::mirrored_repeat) return repeat(axis, wrap == Wrap::mirrored_repeat);
  // Above 2^23, a float has no room for the half step that a nearest filter adds to its offset.
  const bool bias_is_exact = position.offset.constant() == 0 || linear.constant() == true;
  if (wrap == Wrap::clamp_to_edge && position.weighted && bias_is_exact) return clamp_weighted(axis);
  return clamp_or_mirror(axis, wrap);
}

}  // namespace lp::driver::sampling
