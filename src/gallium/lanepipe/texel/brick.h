#pragma once

// When a volume is magnified, the eight taps of every lane lie within a few texels, and need no gathers.

#include "gallium/lanepipe/texel/filter.h"

namespace lp::driver::sampling {

/// The 4x4x4 texels around the taps of a lane in the middle of the vector.
class Brick {
 public:
  /// Whether code for a linear lookup in this level can try a brick.
  static bool suits(const Unit& unit, const Image& level);

  Brick(const Unit& unit, const Image& level, const Footprint& footprint, const Span& z);

  Bool holds_all_taps() const;
  Mixture filtered(const Filter& filter) const;

 private:
  U32 load_slice(unsigned slice, unsigned word) const;
  Taps read(unsigned parity, U32 slice) const;

  const Unit& unit_;
  const Image& level_;
  const Footprint& footprint_;
  const Span& z_;
  U32 origin_;  ///< As Footprint::corner, and the same in every lane, like the next.
  TwinIndex first_slice_;
  U32 slices_;  ///< Those of the taps, one in each half, counted from the first.
};

}  // namespace lp::driver::sampling
