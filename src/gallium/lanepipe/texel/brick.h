#pragma once

// When a volume is magnified, the eight taps of every lane lie within a few texels, and need no gathers.

#include "gallium/lanepipe/texel/filter.h"
#include "gallium/lanepipe/texel/window.h"

namespace lp::driver::sampling {

/// The 4x4x4 texels around a linear footprint, with a vector for each slice.
class Brick {
 public:
  /// Every lane must have the same level.
  Brick(const Unit& unit, const Image& level, const Footprint& footprint, const Span& z);

  Bool misses() const;
  Mixture filtered(const Filter& filter) const;

 private:
  U32 load_slice(unsigned slice, unsigned word) const;
  Taps read(unsigned parity) const;

  const Unit& unit_;
  const Image& level_;
  const Footprint& footprint_;
  const Span& z_;
  const Square across_;
  const Square deep_;      ///< It has z in both halves.
  const U32 first_slice_;  ///< That of each lane's first tap, from the brick's.
  // These are made ahead of the branch, so that the lookups of a gradient share them.
  const std::array<I32, 4> lanes_;
  const std::array<Ptr, 2> rows_;
  const U32 depth_offset_;
};

}  // namespace lp::driver::sampling
