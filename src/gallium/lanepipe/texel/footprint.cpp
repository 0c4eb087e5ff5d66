#include "gallium/lanepipe/texel/footprint.h"

#include <bit>
#include <tuple>

#include "gallium/lanepipe/texel/on_demand.h"
#include "gallium/lanepipe/texel/table.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;

TexelWords gather_far_texel(const Unit& unit, const Image& image, U32 x, U32 y) {
  Builder& b = unit.b;
  const U32 block = image.offset + (y >> 2) * image.row_pitch + (x >> 2) * (unit.block_bytes() / huge_unit);
  WordVars texel(b);
  const U32 within = ((y & 3) * 4 + (x & 3)) * unit.lane_bytes();
  for_each_segment(b, unit.memory(), block, within, [&](Ptr base, I32 offset, Bool lanes) {
    TexelWords words = texel.get();
    for (unsigned word = 0; word < word_count(unit.layout); ++word)
      words[word] |= b.gather<U32>(base + word * word_pitch, offset, lanes);
    texel.set(words);
  });
  return texel.get();
}

/// `index % 4 * texel_step + index / 4 * block_step`. The block step is a multiple of four, and below 2^17.
I32 offset_along(TwinIndex index, unsigned texel_step, U32 block_step) {
  return mul_add_s16(index & 0xFFFC0003, block_step << 14 | texel_step);
}

I32 row_offset(const Unit& unit, const Image& image, TwinIndex y) {
  const unsigned within = block_size * unit.lane_bytes();
  if (y.constant() == 0U || unit.key.is_one_row()) return 0;
  if (unit.key.addressing == Addressing::narrow) return offset_along(y, within, image.row_pitch);
  return I32((y >> 18) * image.row_pitch + (y & 3) * within);
}

}  // namespace

void for_each_segment(Builder& b, Ptr memory, U32 units, U32 bytes, SegmentAccess access) {
  constexpr uint32_t segment_bytes = 1 << 30;
  constexpr uint32_t segment_units = segment_bytes / huge_unit;
  const U32 segment = units >> std::countr_zero(segment_units);
  const I32 offset((units & (segment_units - 1)) * huge_unit + bytes);
  b.for_range(reduce_min(segment), reduce_max(segment) + 1,
              [&](U32 current) { access(memory.at(current, segment_bytes), offset, segment == current); });
}

TexelPlaces locate_texel(const Unit& unit, const Image& image, TwinIndex x, TwinIndex y) {
  const I32 row = row_offset(unit, image, y) + (image.shared ? 0 : I32(image.offset));
  const I32 column = offset_along(x, unit.lane_bytes(), unit.block_bytes());
  return {image.shared ? unit.memory() + image.offset : unit.memory(), row + column};
}

TexelWords gather_texel(const Unit& unit, const Image& image, TwinIndex x, TwinIndex y) {
  if (unit.key.addressing == Addressing::huge) return gather_far_texel(unit, image, U32(single(x)), U32(single(y)));
  const auto [base, offset] = locate_texel(unit, image, x, y);
  TexelWords words;
  for (unsigned word = 0; word < word_count(unit.layout); ++word)
    words[word] = unit.b.gather<U32>(base + word * word_pitch, offset);
  return words;
}

Taps read_footprint(const Unit& unit, const Image& image, const Footprint& footprint) {
  if (unit.key.on_demand) return read_on_demand(unit, footprint);
  if (is_table(unit) && image.shared) return read_table(unit, footprint);
  Taps taps;
  for (unsigned tap = 0; tap < footprint.tap_count(); ++tap)
    taps[tap] = gather_texel(unit, image, footprint.x.index(tap % 2), footprint.y.index(tap / 2));
  return taps;
}

TexelWords read_buffer_texel(const Unit& unit, U32 index) {
  const Bool inside = index < U32(unit.size(0));
  const I32 offset(index * unit.layout.bytes);
  TexelWords words;
  for (unsigned word = 0; word < word_count(unit.layout); word += 2) {
    const Ptr base = unit.memory() + int64_t{4} * word;
    if (word + 1 < word_count(unit.layout)) {
      std::tie(words[word], words[word + 1]) = unit.b.gather_pair(base, offset, inside);
    } else {
      words[word] = unit.b.gather<U32>(base, offset, inside);
    }
  }
  return words;
}

}  // namespace lp::driver::sampling
