#include "gallium/lanepipe/texel/window.h"

namespace lp::driver::sampling {

using namespace jit;

Window::Window(const Unit& unit, const Image& image, const Footprint& footprint)
    : unit_(unit), image_(image), tap_count_(footprint.tap_count()) {
  U32 least = footprint.corner(0, 0);
  for (unsigned distance = 1; distance < block_texels; distance *= 2)
    least = min_u16(least, swap_lanes(least, distance));
  const U32 origin = least & ~pack(block_size - 1, block_size - 1);
  origin_ = extract(origin, 0);
  corners_ = {sub_16(footprint.corner(0, 0), origin),
              sub_16(footprint.corner(footprint.columns - 1, footprint.rows - 1), origin)};
}

/// A tap that wrapped round to before the origin counts as far away.
Bool Window::holds_all_taps(WindowShape shape) const {
  const U32 reach = tap_count_ == 1 ? corners_[0] : max_u16(corners_[0], corners_[1]);
  U32 excess = sub_sat_u16(reach, pack(shape.columns * block_size - 1, shape.rows * block_size - 1));
  if (!image_.shared) excess |= image_.offset ^ extract(image_.offset, 0);
  return none(excess != 0);
}

Taps Window::read(WindowShape shape) const {
  const std::array<I32, 4> lanes = lanes_of_taps(corners_[0], corners_[1], 2 * block_size);
  const auto load = [&](Ptr block) { return unit_.b.load_lanes<U32>(block, word_element(unit_.layout)); };
  Taps taps;
  for (unsigned row = 0; row < shape.rows; row += 2) {
    for (unsigned column = 0; column < shape.columns; ++column) {
      for (unsigned word = 0; word < word_count(unit_.layout); ++word) {
        const int64_t offset = int64_t{column} * unit_.block_bytes() + word * word_pitch;
        const U32 lower = load(row_address(row) + offset);
        const U32 upper = load(row_address(row + 1) + offset);
        for (unsigned tap = 0; tap < tap_count_; ++tap)
          taps[tap][word] = select(reaches(tap, column, row), permute(lower, upper, lanes[tap]), taps[tap][word]);
      }
    }
  }
  return taps;
}

/// Whether a tap lies at or beyond a block along both axes. Blocks are visited in order, so the last such is its own.
Bool Window::reaches(unsigned tap, unsigned column, unsigned row) const {
  Bool reached = true;
  if (column != 0) reached &= I32(corners_[tap % 2] & 0xFFFF) >= I32(column * block_size);
  if (row != 0) reached &= I32(corners_[tap / 2]) >= I32(pack(0, row * block_size));
  return reached;
}

/// A row past the end of the texture holds no tap, so any other memory can stand in for it.
Ptr Window::row_address(unsigned row) const {
  const auto uniform = [&](U32 value) { return image_.shared ? value : extract(value, 0); };
  const U32 pitch = uniform(image_.row_pitch);
  const U32 first =
      uniform(image_.offset) + (origin_ & 0xFFFF) * (unit_.block_bytes() / block_size) + (origin_ >> 18) * pitch;
  return unit_.memory() + (row == 0 ? first : min(first + pitch * row, unit_.last_block()));
}

}  // namespace lp::driver::sampling
