#include "gallium/lanepipe/texel/brick.h"

namespace lp::driver::sampling {

using namespace jit;

Brick::Brick(const Unit& unit, const Image& level, const Footprint& footprint, const Span& z)
    : unit_(unit),
      level_(level),
      footprint_(footprint),
      z_(z),
      across_(unit, footprint.x, footprint.y, block_size),
      deep_(unit, z, z, block_size),
      first_slice_(deep_.from_origin()),
      lanes_(across_.lanes(block_size)),
      rows_{across_.block(level, 0), across_.block(level, block_size - 1)},
      depth_offset_((extract(deep_.origin(), 0) >> 16) * level.layer_pitch) {}

Bool Brick::misses() const { return (across_.excess() | deep_.excess()) != 0; }

/// Each texel keeps the lane that it has in its block, so blends of 2x2 blocks make the slice.
U32 Brick::load_slice(unsigned slice, unsigned word) const {
  const auto load_row = [&](Ptr row) {
    const Ptr left = row + depth_offset_ + level_.layer_pitch * slice;
    const U32 own = unit_.load_block(left, word);
    return select(across_.columns_before(), unit_.load_block(left + int64_t{unit_.block_bytes()}, word), own);
  };
  const U32 lower = load_row(rows_[0]);
  return select(across_.rows_before(), load_row(rows_[1]), lower);
}

/// The two slices of one parity are the table of one permute.
Taps Brick::read(unsigned parity) const {
  const I32 far_lanes(((first_slice_ << 3) + (parity == 0 ? 8 : 0)) & block_texels);
  Taps taps;
  for (unsigned word = 0; word < word_count(unit_.layout); ++word) {
    const U32 near = load_slice(parity, word);
    const U32 far = load_slice(parity + 2, word);
    for (unsigned tap = 0; tap < taps.size(); ++tap) taps[tap][word] = permute(near, far, lanes_[tap] | far_lanes);
  }
  return taps;
}

Mixture Brick::filtered(const Filter& filter) const {
  const Bool first_is_odd = (first_slice_ & 1) != 0;
  const Mixture even = filter.footprint(footprint_, read(0));
  const Mixture odd = filter.footprint(footprint_, read(1));
  return filter.mix(select_words(first_is_odd, odd, even), select_words(first_is_odd, even, odd), z_.fraction);
}

}  // namespace lp::driver::sampling
