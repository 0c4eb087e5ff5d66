#pragma once

// The taps of neighbouring pixels lie close together, so permutes can pick them out of whole blocks of texels, which is
// quicker than gathering them. A vector must hold a whole block.

#include "gallium/lanepipe/texel/footprint.h"

namespace lp::driver::sampling {

/// Whether a Square can be laid over the images of this unit.
bool has_windows(const Unit& unit);

/// A square of texels that lies within an image, and starts at the least taps of a stamp's corners. A tap in it needs
/// no wrapping. Each word here has x in its low half and y in its high half.
class Square {
 public:
  Square(const Unit& unit, const Span& x, const Span& y, unsigned side);

  /// Not zero in the lanes that have a tap outside.
  U32 excess() const { return excess_; }
  /// The same in every lane.
  U32 origin() const { return origin_; }
  /// Each lane's first tap, from the origin.
  U32 from_origin() const { return sub_16(corner_, origin_); }
  /// The same, from the block of the origin.
  U32 first_tap() const;

  /// For each tap, its lane in a column of blocks that is `rows` texels high, and then repeats.
  std::array<I32, 4> lanes(unsigned rows) const;
  /// The lanes of a block that lie left of the origin's column, or of the one `further` on.
  Bool columns_before(unsigned further = 0) const;
  /// Those that lie below its row.
  Bool rows_before() const;
  /// The block that holds the first texel of one of the square's rows.
  Ptr block(const Image& image, unsigned row) const;

 private:
  const Unit& unit_;
  U32 corner_;
  U32 origin_;
  U32 excess_;
};

/// The taps of a footprint from a window, if that pays and has them all, and otherwise from `general`.
Taps read_nearby(const Unit& unit, const Image& image, const Footprint& footprint, FunctionRef<Taps()> general);

/// The same for one tap in an image that may well have its target's size. Each stamp then reads one block.
Taps read_one_to_one(const Unit& unit, const Image& image, const Footprint& footprint, FunctionRef<Taps()> general);

}  // namespace lp::driver::sampling
