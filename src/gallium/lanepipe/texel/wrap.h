#pragma once

#include "gallium/lanepipe/texel/unit.h"

namespace lp::driver::sampling {

/// A texel index that stands in both halves of a word. One mask can then split it into block and lane, and one
/// multiply-add turns those into an offset.
using TwinIndex = U32;

inline TwinIndex twin(I32 index) { return shuffle_bytes(U32(index), {0, 1, 0, 1}); }
inline I32 single(TwinIndex index) { return I32(index >> 16); }

/// The two texels along one axis between which a coordinate falls. A nearest filter uses only the first.
struct Span {
  std::array<TwinIndex, 2> index;  ///< Always within the image.
  std::array<Bool, 2> outside;     ///< The border stands in for the texel.
  U32 fraction;                    ///< Its low byte is the weight of the second.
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
