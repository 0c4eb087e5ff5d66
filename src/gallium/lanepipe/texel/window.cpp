#include "gallium/lanepipe/texel/window.h"

#include <bit>

namespace lp::driver::sampling {
namespace {

using namespace jit;
using Edges = Span::Edges;

constexpr uint32_t both(uint32_t value) { return value * 0x10001; }
constexpr uint32_t within_block = both(block_size - 1);
constexpr unsigned near_side = block_size + 1;
constexpr unsigned wide_side = 2 * block_size;

U32 pack(I32 x, I32 y) { return U32(x | y << 16); }

/// A position outside the image stays outside, unless it is periodic.
U32 first_texels(const Span& x, const Span& y) {
  const auto mask = [](const Span& span) { return span.edges == Edges::periodic ? span.size - 1 : I32(0xFFFF); };
  const U32 whole = blend_bytes(U32(x.position) >> fraction_bits, U32(y.position) << (16 - fraction_bits), 0b1100);
  return whole & pack(mask(x), mask(y));
}

/// In every lane, the least halves of the stamp's four corners.
U32 least_of_corners(Builder& b, U32 halves) {
  U32 least = permute(halves, b.per_lane<I32>([](unsigned lane) { return std::array{0, 3, 12, 15}[lane % 4]; }));
  for (const unsigned distance : {1, 2}) least = min_u16(least, swap_lanes(least, distance));
  return least;
}

/// Each texel keeps the lane that it has in its block, so a blend of two blocks has any four columns in a row.
Taps read_near(const Unit& unit, const Image& image, const Square& square) {
  const std::array<I32, 4> lanes = square.lanes(2 * block_size);
  Taps taps;
  for (unsigned word = 0; word < word_count(unit.layout); ++word) {
    const auto load_row = [&](unsigned row) {
      const Ptr left = square.block(image, row);
      return std::array{unit.load_block(left, word), unit.load_block(left + int64_t{unit.block_bytes()}, word)};
    };
    const std::array rows{load_row(0), load_row(block_size)};
    for (unsigned tap = 0; tap < taps.size(); ++tap) {
      const auto columns = [&](unsigned row) {
        return select(square.columns_before(tap % 2), rows[row][1], rows[row][0]);
      };
      taps[tap][word] = permute(columns(0), columns(1), lanes[tap]);
    }
  }
  return taps;
}

/// The square lies across three blocks each way. What it has of the third takes the place of what it lacks of the
/// first.
Taps read_wide(const Unit& unit, const Image& image, const Square& square) {
  const std::array<I32, 4> lanes = square.lanes(2 * block_size);
  Taps taps;
  for (unsigned word = 0; word < word_count(unit.layout); ++word) {
    const auto load_row = [&](unsigned row) {
      const auto load = [&](int64_t column) {
        return unit.load_block(square.block(image, row) + column * unit.block_bytes(), word);
      };
      const U32 first = load(0);
      return std::array{select(square.columns_before(), load(2), first), load(1)};
    };
    const std::array rows{load_row(0), load_row(block_size), load_row(wide_side - 1)};
    const auto pick = [&](unsigned column, I32 lane) {
      return permute(select(square.rows_before(), rows[2][column], rows[0][column]), rows[1][column], lane);
    };
    for (unsigned tap = 0; tap < taps.size(); ++tap) {
      const Bool is_left = ((square.first_tap() + tap % 2) & block_size) == 0;
      taps[tap][word] = select(is_left, pick(0, lanes[tap]), pick(1, lanes[tap]));
    }
  }
  return taps;
}

/// Stamps are mostly shaded from left to right, and so are their texels.
void prefetch_ahead(const Unit& unit, Ptr block) {
  for (unsigned word = 0; word < word_count(unit.layout); ++word)
    unit.b.prefetch(block + int64_t{4} * unit.block_bytes() + word * word_pitch);
}

Taps unless(Builder& b, Bool misses, FunctionRef<Taps()> window, FunctionRef<Taps()> general) {
  TapVars taps(b);
  b.when(
      b.any_strand(misses), [&] { taps.set(general()); }, [&] { taps.set(window()); });
  return taps.get();
}

Taps read_square(const Unit& unit, const Image& image, const Footprint& footprint, FunctionRef<Taps()> general) {
  // The finer of two mipmap levels has up to two texels for each pixel.
  const bool wide = !image.shared;
  const Square square(unit, footprint.x, footprint.y, wide ? wide_side : near_side);
  const auto read = [&] {
    prefetch_ahead(unit, square.block(image, block_size));
    return wide ? read_wide(unit, image, square) : read_near(unit, image, square);
  };
  return unless(unit.b, (square.excess() | (image.offset ^ extract(image.offset, 0))) != 0, read, general);
}

Taps read_block(const Unit& unit, const Image& image, const Footprint& footprint, FunctionRef<Taps()> general) {
  const TexelPlaces places = locate_texel(unit, image, footprint.x.index(0), footprint.y.index(0));
  const I32 start_bits = -static_cast<int>(block_texels * unit.lane_bytes());
  const I32 first = extract(places.offset, 0);
  const auto read = [&] {
    const Ptr block = places.base + U32(first & start_bits);
    prefetch_ahead(unit, block);
    Taps taps;
    for (unsigned word = 0; word < word_count(unit.layout); ++word)
      taps[0][word] = permute(unit.load_block(block, word), places.offset >> std::countr_zero(unit.lane_bytes()));
    return taps;
  };
  return unless(unit.b, ((places.offset ^ first) & start_bits) != 0, read, general);
}

}  // namespace

bool has_windows(const Unit& unit) {
  return unit.key.shortcuts && unit.key.addressing == Addressing::narrow && !unit.key.on_demand &&
         unit.b.lanes() == block_texels;
}

Square::Square(const Unit& unit, const Span& x, const Span& y, unsigned side)
    : unit_(unit), corner_(first_texels(x, y)) {
  const U32 size = pack(x.size, y.size);
  origin_ = min_u16(least_of_corners(unit.b, corner_), sub_16(size, both(side)));
  // At a clamped edge the second tap has no weight, so the first may be the last of a square that has a lane for each.
  const bool may_touch_edge = side % block_size == 0 && x.edges == Edges::clamped && y.edges == Edges::clamped;
  const U32 checked = may_touch_edge ? min_u16(corner_, sub_16(size, both(2))) : corner_;
  const U32 lacking = sub_sat_u16(both(side), size);
  excess_ = sub_sat_u16(sub_16(checked, origin_), both(side - 2)) | lacking;
}

U32 Square::first_tap() const { return sub_16(corner_, origin_ & ~within_block); }

std::array<I32, 4> Square::lanes(unsigned rows) const {
  const U32 first = rows == block_size ? corner_ : first_tap();
  const auto lane = [&](U32 texel) { return mul_add_s16(texel & pack(block_size - 1, rows - 1), pack(1, block_size)); };
  // A permute of two vectors ignores what is carried out of them.
  const auto above = [&](I32 lower) { return (lower + block_size) & (rows == block_size ? block_texels - 1 : ~0U); };
  const I32 left = lane(first);
  const I32 right = lane(first + 1);
  return {left, right, above(left), above(right)};
}

Bool Square::columns_before(unsigned further) const { return (unit_.b.lane_index() & 3) - further < I32(origin_ & 3); }

Bool Square::rows_before() const { return ((unit_.b.lane_index() >> 2) << 16) < I32(origin_ & (3 << 16)); }

Ptr Square::block(const Image& image, unsigned row) const {
  const U32 steps = image.row_pitch << 14 | unit_.block_bytes() / block_size;
  const U32 offset(mul_add_s16((origin_ + (row % block_size << 16)) & ~within_block, steps));
  const U32 whole_rows = extract(image.row_pitch, 0) * (row / block_size);
  return unit_.memory() + extract(image.offset, 0) + whole_rows + extract(offset, 0);
}

Taps read_nearby(const Unit& unit, const Image& image, const Footprint& footprint, FunctionRef<Taps()> general) {
  const Windows needed = footprint.tap_count() == 4 ? Windows::for_many_gathers : Windows::for_any_gather;
  if (unit.key.windows < needed || !has_windows(unit) || unit.dimensions != 2) return general();
  return read_square(unit, image, footprint, general);
}

Taps read_one_to_one(const Unit& unit, const Image& image, const Footprint& footprint, FunctionRef<Taps()> general) {
  const bool has_border = footprint.x.edges == Edges::bordered || footprint.y.edges == Edges::bordered;
  if (unit.key.windows != Windows::for_many_gathers || !has_windows(unit) || unit.dimensions != 2 || has_border)
    return read_nearby(unit, image, footprint, general);
  return read_block(unit, image, footprint, general);
}

}  // namespace lp::driver::sampling
