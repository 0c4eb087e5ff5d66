#include "gallium/lanepipe/texel/wrap.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;
using pipe::Wrap;

constexpr float one_texel = fixed_one;

/// What the wrap modes share. Floats here count fixed-point steps.
struct Axis {
  AxisPosition position;
  I32 size;
  Bool linear;
  bool normalized;

  F32 extent() const { return to_f32(size << fraction_bits); }
  /// A linear filter counts from texel centres, and rounds to the nearest step.
  F32 bias() const { return select(linear, F32(0.5F - one_texel / 2), F32(0.0F)); }
  F32 steps() const {
    const F32 start = position.offset.constant() == 0 ? bias() : bias() + to_f32(position.offset << fraction_bits);
    return fma(position.coordinate, normalized ? extent() : one_texel, start);
  }

  Span unwrapped(F32 steps) const {
    const I32 fixed = floor_to_i32(steps);
    const I32 first = fixed >> fraction_bits;
    return {.index = {first, first + 1}, .fraction = select(linear, U32(fixed), U32(0))};
  }
};

/// `period` is in texels, and `coordinate` in periods.
Span repeat(const Axis& axis, F32 coordinate, I32 period) {
  Span span = axis.unwrapped(fma(coordinate - floor(coordinate), to_f32(period << fraction_bits), axis.bias()));
  // As an unsigned number, the texel before the first is past the last. So is whatever NaN gave.
  const auto within = [&](I32 index) { return min(U32(index), U32(period - 1)); };
  U32 first = within(span.index[0]);
  if (axis.position.offset.constant() != 0) {
    const I32 moved = I32(first) + axis.position.offset;
    first = within(moved - floor_to_i32(to_f32(moved) / to_f32(period)) * period);
  }
  span.index = {I32(first), I32(min(first + 1, first - U32(period - 1)))};
  return span;
}

Span mirrored_repeat(const Axis& axis) {
  Span span = repeat(axis, axis.position.coordinate * 0.5F, axis.size << 1);
  for (I32& index : span.index) index = min(index, (axis.size << 1) - 1 - index);
  return span;
}

Span clamp_to_edge(const Axis& axis) {
  Span span = axis.unwrapped(clamp(axis.steps(), -one_texel, axis.extent() - one_texel));
  span.index = {max(span.index[0], I32(0)), min(span.index[1], axis.size - 1)};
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

Span mirror(Span span) {
  for (I32& index : span.index) index ^= index >> 31;
  return span;
}

Span limit(Span span, I32 size) {
  for (I32& index : span.index) index = clamp(index, 0, size - 1);
  return span;
}

Span with_border(Span span, I32 size) {
  for (unsigned i = 0; i < 2; ++i) span.outside[i] = U32(span.index[i]) >= U32(size);
  return limit(span, size);
}

}  // namespace

Span wrap_axis(const SamplerKey& key, unsigned index, AxisPosition position, I32 size, Bool linear) {
  const Axis axis{position, size, linear, key.target != tgsi::TextureTarget::rect};
  switch (key.wrap[index]) {
    case Wrap::repeat: return repeat(axis, position.coordinate, size);
    case Wrap::mirrored_repeat: return mirrored_repeat(axis);
    case Wrap::clamp_to_edge: return clamp_to_edge(axis);
    case Wrap::clamp_to_border: return with_border(axis.unwrapped(nearby(axis, false)), size);
    case Wrap::clamp: return with_border(axis.unwrapped(clamped(axis, false)), size);
    case Wrap::mirror_clamp_to_edge: return limit(mirror(axis.unwrapped(nearby(axis, true))), size);
    case Wrap::mirror_clamp_to_border: return with_border(mirror(axis.unwrapped(nearby(axis, true))), size);
    default: return with_border(mirror(axis.unwrapped(clamped(axis, true))), size);
  }
}

}  // namespace lp::driver::sampling
