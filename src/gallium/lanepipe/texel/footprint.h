#pragma once

// Reads stored texels.

#include "gallium/lanepipe/texel/wrap.h"

namespace lp::driver::sampling {

/// The first one or two texels of a span along x, by the same along y.
struct Footprint {
  Span x;
  Span y;
  unsigned columns = 1;
  unsigned rows = 1;

  unsigned tap_count() const { return columns * rows; }
  /// A tap's x in the low half, and its y in the high half.
  U32 corner(unsigned column, unsigned row) const { return blend_bytes(x.index(column), y.index(row), 0b1100); }
};

/// The texels of a footprint, row by row. Bits past the end of a small texel mean nothing.
using Taps = std::array<TexelWords, 4>;

/// Taps that leave a branch.
class TapVars {
 public:
  explicit TapVars(jit::Builder& b, const Taps& initial = {})
      : taps_{WordVars(b, initial[0]), WordVars(b, initial[1]), WordVars(b, initial[2]), WordVars(b, initial[3])} {}

  Taps get() const { return {taps_[0].get(), taps_[1].get(), taps_[2].get(), taps_[3].get()}; }
  void set(const Taps& taps) {
    for (unsigned tap = 0; tap < 4; ++tap) taps_[tap].set(taps[tap]);
  }

 private:
  std::array<WordVars, 4> taps_;
};

/// For lanes that may lie anywhere. It ignores Span::outside.
Taps read_footprint(const Unit& unit, const Image& image, const Footprint& footprint);

using SegmentAccess = FunctionRef<void(Ptr base, I32 offset, Bool lanes)>;
/// Offsets of 32 bits cannot span a huge texture, so each gigabyte that some lane touches has an access of its own. A
/// lane's place is `units` times `huge_unit`, plus `bytes`.
void for_each_segment(jit::Builder& b, Ptr memory, U32 units, U32 bytes, SegmentAccess access);

struct TexelPlaces {
  Ptr base;
  I32 offset;
};

/// (x, y) lies within the image, which is not huge.
TexelPlaces locate_texel(const Unit& unit, const Image& image, TwinIndex x, TwinIndex y);

/// (x, y) lies within the image.
TexelWords gather_texel(const Unit& unit, const Image& image, TwinIndex x, TwinIndex y);

/// Lanes whose index is past the end read zero.
TexelWords read_buffer_texel(const Unit& unit, U32 index);

}  // namespace lp::driver::sampling
