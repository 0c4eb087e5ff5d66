#include "gallium/lanepipe/texel/footprint.h"

#include <bit>
#include <span>
#include <tuple>

#include "gallium/lanepipe/texel/on_demand.h"
#include "gallium/lanepipe/texel/window.h"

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

Taps gather_footprint(const Unit& unit, const Image& image, const Footprint& footprint) {
  Taps taps;
  for (unsigned tap = 0; tap < footprint.tap_count(); ++tap)
    taps[tap] = gather_texel(unit, image, footprint.x.index[tap % 2], footprint.y.index[tap / 2]);
  return taps;
}

/// The windows to try, smallest first. None is so wide that it could read past `memory_slack`.
std::span<const WindowShape> window_shapes(const Unit& unit, const Footprint& footprint, bool minified) {
  static constexpr WindowShape shapes[] = {{2, 2}, {3, 4}};
  const bool large_pays = minified && footprint.tap_count() == 4 && unit.layout.bytes <= 4;
  return {shapes, large_pays ? 2U : 1U};
}

/// `index % 4 * texel_step + index / 4 * block_step`. The block step is a multiple of four, and below 2^17.
I32 offset_along(TwinIndex index, unsigned texel_step, U32 block_step) {
  return mul_add_s16(index & 0xFFFC0003, block_step << 14 | texel_step);
}

I32 row_offset(const Unit& unit, const Image& image, TwinIndex y) {
  const unsigned within = block_size * unit.lane_bytes();
  if (y.constant() == 0U || unit.key.addressing == Addressing::one_row) return 0;
  if (unit.key.addressing == Addressing::narrow) return offset_along(y, within, image.row_pitch);
  return I32((y >> 18) * image.row_pitch + (y & 3) * within);
}

}  // namespace

std::array<I32, 4> lanes_of_taps(U32 first_corner, U32 last_corner, unsigned rows) {
  const auto lane = [&](U32 corner) {
    return mul_add_s16(corner & pack(block_size - 1, rows - 1), pack(1, block_size));
  };
  const I32 first = lane(first_corner);
  const I32 last = lane(last_corner);
  const I32 column_change = (first ^ last) & (block_size - 1);
  return {first, first ^ column_change, last ^ column_change, last};
}

void for_each_segment(Builder& b, Ptr memory, U32 units, U32 bytes, SegmentAccess access) {
  constexpr uint32_t segment_bytes = 1 << 30;
  constexpr uint32_t segment_units = segment_bytes / huge_unit;
  const U32 segment = units >> std::countr_zero(segment_units);
  const I32 offset((units & (segment_units - 1)) * huge_unit + bytes);
  b.for_range(reduce_min(segment), reduce_max(segment) + 1,
              [&](U32 current) { access(memory.at(current, segment_bytes), offset, segment == current); });
}

TexelWords gather_texel(const Unit& unit, const Image& image, TwinIndex x, TwinIndex y) {
  if (unit.key.addressing == Addressing::huge) return gather_far_texel(unit, image, U32(single(x)), U32(single(y)));
  const Ptr base = image.shared ? unit.memory() + image.offset : unit.memory();
  const I32 row = row_offset(unit, image, y) + (image.shared ? 0 : I32(image.offset));
  const I32 column = offset_along(x, unit.lane_bytes(), unit.block_bytes());
  TexelWords words;
  for (unsigned word = 0; word < word_count(unit.layout); ++word)
    words[word] = unit.b.gather<U32>(base + word * word_pitch, row + column);
  return words;
}

Taps read_footprint(const Unit& unit, const Image& image, const Footprint& footprint, bool minified) {
  Builder& b = unit.b;
  if (unit.key.on_demand) return read_on_demand(unit, footprint);
  if (!unit.key.windows || b.lanes() != block_texels) return gather_footprint(unit, image, footprint);
  TapVars taps(b);
  const Window window(unit, image, footprint);
  const std::span<const WindowShape> shapes = window_shapes(unit, footprint, minified);
  for (const WindowShape shape : shapes) {
    b.begin_if(window.holds_all_taps(shape));
    taps.set(window.read(shape));
    b.begin_else();
  }
  taps.set(gather_footprint(unit, image, footprint));
  for (size_t open = shapes.size(); open > 0; --open) b.end_if();
  return taps.get();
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
