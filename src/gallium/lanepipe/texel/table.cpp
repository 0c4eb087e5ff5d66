#include "gallium/lanepipe/texel/table.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;

/// One word of every texel.
using Table = std::array<U32, short_row_texels / block_texels>;

U32 load_block(const Unit& unit, int block, unsigned word) {
  const U32 existing(min(I32(block), (unit.size(0) - 1) >> 2));
  const Ptr address = (unit.memory() + unit.image(0).offset).at(existing, unit.block_bytes());
  return unit.b.load_lanes_invariant<U32>(address + word * word_pitch, word_element(unit.layout));
}

/// Puts the bottom rows of the blocks side by side.
Table load_table(const Unit& unit, unsigned word) {
  const I32 lane = unit.b.lane_index();
  const auto join_two = [&](int block) {
    return permute(load_block(unit, block, word), load_block(unit, block + 1, word), (lane & 3) | (lane & 4) << 2);
  };
  Table table;
  for (int i = 0; i < std::ssize(table); ++i) table[i] = select(lane < 8, join_two(4 * i), join_two(4 * i + 2));
  return table;
}

}  // namespace

bool is_table(const Unit& unit) {
  return unit.key.addressing == Addressing::short_row && !unit.key.on_demand && unit.b.lanes() == block_texels;
}

void preload_table(const Unit& unit) {
  for (unsigned word = 0; word < word_count(unit.layout); ++word) load_table(unit, word);
}

Taps read_table(const Unit& unit, const Footprint& footprint) {
  Taps taps;
  for (unsigned word = 0; word < word_count(unit.layout); ++word) {
    const Table table = load_table(unit, word);
    for (unsigned tap = 0; tap < footprint.tap_count(); ++tap) {
      // A permute looks only at the low bits of a twin index.
      const I32 index(footprint.x.index(tap % 2));
      taps[tap][word] =
          select((index & 32) == 0, permute(table[0], table[1], index), permute(table[2], table[3], index));
    }
  }
  return taps;
}

}  // namespace lp::driver::sampling
