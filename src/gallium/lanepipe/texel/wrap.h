#pragma once

#include "gallium/lanepipe/texel/unit.h"

namespace lp::driver::sampling {

/// The two texels along one axis between which a coordinate falls. A nearest filter uses only the first.
struct Span {
  std::array<I32, 2> index;     ///< Always within the image.
  std::array<Bool, 2> outside;  ///< The border stands in for the texel.
  U32 fraction;                 ///< Its low byte is the weight of the second.
};

/// A coordinate along one axis, before it is wrapped.
struct AxisPosition {
  F32 coordinate;
  I32 offset;  ///< In texels.
};

/// GL 4.6, section 8.14.2. Where `linear` is false, the fraction is zero.
Span wrap_axis(const SamplerKey& key, unsigned axis, AxisPosition position, I32 size, Bool linear);

}  // namespace lp::driver::sampling
