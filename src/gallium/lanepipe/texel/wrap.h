#pragma once

#include "gallium/lanepipe/texel/unit.h"

namespace lp::driver::sampling {

/// A texel index that stands in both halves of a word. One mask can then split it into block and lane, and one
/// multiply-add turns those into an offset.
using TwinIndex = U32;

inline TwinIndex twin(I32 index) { return shuffle_bytes(U32(index), {0, 1, 0, 1}); }
inline I32 single(TwinIndex index) { return I32(index >> 16); }

/// The two texels along one axis between which a coordinate falls: taps 0 and 1. A nearest filter uses only the first.
/// The last step of wrapping is emitted where it is asked for, because windows do without it.
struct Span {
  /// What is left to do to a position.
  enum class Edges : uint8_t {
    clamped,   ///< It is never past them, and a second texel that would be has no weight.
    periodic,  ///< It counts modulo the size, which is a power of two.
    repeated,  ///< It lies within one period, or half a texel before.
    near,      ///< It may be a few texels past them.
    bordered,  ///< The same, and the border lies there.
  };

  /// The texel with this index, which lies within the image.
  static Span at_texel(I32 index, I32 size) { return {.position = index << fraction_bits, .size = size}; }

  /// Always within the image.
  TwinIndex index(unsigned tap) const;
  /// Whether the border stands in for the texel.
  Bool outside(unsigned tap) const;

  I32 position;       ///< In fixed point. The first texel is the whole part of `position - start`.
  int32_t start = 0;  ///< Its low 24 bits are zero.
  U32 fraction;       ///< Its low byte is the weight of the second texel.
  I32 size = 1;
  Edges edges = Edges::clamped;
  bool mirrored = false;
};

/// A coordinate along one axis, before it is wrapped.
struct AxisPosition {
  F32 coordinate;
  I32 offset;             ///< In texels.
  bool weighted = false;  ///< The texels will be mixed, so any may stand in for one that has no weight.
};

/// GL 4.6, section 8.14.2. Where `linear` is false, the fraction is zero.
Span wrap_axis(const SamplerKey& key, unsigned axis, AxisPosition position, I32 size, Bool linear);

}  // namespace lp::driver::sampling
