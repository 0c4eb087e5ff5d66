#include "gallium/lanepipe/texel/footprint.h"

#include <algorithm>
#include <bit>
#include <span>
#include <tuple>

namespace lp::driver::sampling {
namespace {

using namespace jit;

/// From one word of a wide texel to the next.
constexpr int64_t word_pitch = block_texels * 4;

unsigned block_bytes(const Unit& unit) { return block_texels * unit.layout.bytes; }
unsigned lane_bytes(const Unit& unit) { return std::min<unsigned>(unit.layout.bytes, 4); }

/// Offsets of 32 bits cannot span a huge texture, so each gigabyte that some lane reads has a gather of its own.
TexelWords gather_far_texel(const Unit& unit, const Image& image, U32 x, U32 y, Bool mask) {
  constexpr uint32_t segment_bytes = 1 << 30;
  constexpr uint32_t segment_units = segment_bytes / huge_unit;
  Builder& b = unit.b;
  const U32 block = image.offset + (y >> 2) * image.row_pitch + (x >> 2) * (block_bytes(unit) / huge_unit);
  const U32 segment = block >> std::countr_zero(segment_units);
  const I32 offset((block & (segment_units - 1)) * huge_unit + ((y & 3) * 4 + (x & 3)) * lane_bytes(unit));
  WordVars texel(b);
  b.for_range(reduce_min(segment), reduce_max(segment) + 1, [&](U32 current) {
    const Ptr base = unit.memory().at(current, segment_bytes);
    TexelWords words = texel.get();
    for (unsigned word = 0; word < word_count(unit.layout); ++word)
      words[word] |= b.gather<U32>(base + word * word_pitch, offset, mask & (segment == current));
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

/// A cell is the part of a block that fills a vector: four texels wide, and as high as the lane count allows.
/// A window is a grid of cells, one or two pairs of them high.
struct WindowShape {
  unsigned columns;
  unsigned rows;
};

/// Texel positions here hold x in their low half and y in their high half.
class Window {
 public:
  Window(const Unit& unit, const Image& image, const Footprint& footprint)
      : unit_(unit), image_(image), footprint_(footprint), cell_height_(unit.b.lanes() / block_size) {
    const U32 first = pack(footprint.x.index[0], footprint.y.index[0]);
    const U32 last = pack(footprint.x.index[footprint.columns - 1], footprint.y.index[footprint.rows - 1]);
    U32 least = first;
    for (unsigned distance = 1; distance < unit.b.lanes(); distance *= 2)
      least = min_u16(least, swap_lanes(least, distance));
    const U32 origin = least & ~pack(block_size - 1, cell_height_ - 1);
    origin_ = extract(origin, 0);
    corners_[0] = sub_16(first, origin);
    corners_[1] = footprint.tap_count() == 1 ? corners_[0] : sub_16(last, origin);
  }

  /// A tap that wrapped round to before the origin counts as far away.
  Bool holds_all_taps(WindowShape shape) const {
    const U32 limit = pack(shape.columns * block_size - 1, shape.rows * cell_height_ - 1);
    const U32 reach = footprint_.tap_count() == 1 ? corners_[0] : max_u16(corners_[0], corners_[1]);
    U32 excess = sub_sat_u16(reach, limit);
    if (!image_.shared) excess |= image_.offset ^ extract(image_.offset, 0);
    return none(excess != 0);
  }

  Taps read(WindowShape shape) const {
    const std::array<I32, 4> lanes = lanes_in_pair();
    Taps taps;
    for (unsigned row = 0; row < shape.rows; row += 2) {
      const Ptr lower = row_address(row);
      const Ptr upper = row + 1 < shape.rows ? row_address(row + 1) : lower;
      for (unsigned column = 0; column < shape.columns; ++column) {
        for (unsigned word = 0; word < word_count(unit_.layout); ++word) {
          const int64_t offset = int64_t{column} * block_bytes(unit_) + word * word_pitch;
          const U32 lower_cell = load_cell(lower + offset);
          const U32 upper_cell = row + 1 < shape.rows ? load_cell(upper + offset) : lower_cell;
          for (unsigned tap = 0; tap < footprint_.tap_count(); ++tap) {
            const U32 picked =
                row + 1 < shape.rows ? permute(lower_cell, upper_cell, lanes[tap]) : permute(lower_cell, lanes[tap]);
            taps[tap][word] = select(reaches(tap, column, row), picked, taps[tap][word]);
          }
        }
      }
    }
    return taps;
  }

 private:
  static U32 pack(I32 x, I32 y) { return U32(x | y << 16); }

  /// Where each tap lies in a pair of cells, one above the other. A permute ignores the higher bits.
  std::array<I32, 4> lanes_in_pair() const {
    const auto lane = [](U32 position) {
      return mul_add_s16(position & pack(block_size - 1, -1), pack(1, block_size));
    };
    const I32 first = lane(corners_[0]);
    const I32 last = lane(corners_[1]);
    const I32 column_change = (first ^ last) & (block_size - 1);
    return {first, first ^ column_change, last ^ column_change, last};
  }

  /// Whether a tap lies at or beyond a cell along both axes. Cells are visited in order, so the last such is its own.
  Bool reaches(unsigned tap, unsigned column, unsigned row) const {
    Bool reached = true;
    if (column != 0) reached &= I32(corners_[tap % 2] & 0xFFFF) >= I32(column * block_size);
    if (row != 0) reached &= I32(corners_[tap / 2]) >= I32(pack(0, row * cell_height_));
    return reached;
  }

  /// A row past the end of the texture holds no tap, so any other memory can stand in for it.
  Ptr row_address(unsigned row) const {
    const U32 y = (origin_ >> 16) + row * cell_height_;
    const U32 start = uniform(image_.offset) + (origin_ & 0xFFFF) * (block_bytes(unit_) / block_size);
    const U32 block = start + (y >> 2) * uniform(image_.row_pitch);
    const Ptr address = unit_.memory() + (row == 0 ? block : min(block, unit_.last_block()));
    return cell_height_ == block_size ? address : address + (y & 3) * (block_size * lane_bytes(unit_));
  }

  U32 uniform(U32 value) const { return image_.shared ? value : extract(value, 0); }
  U32 load_cell(Ptr address) const { return unit_.b.load_lanes<U32>(address, word_element(unit_.layout)); }

  const Unit& unit_;
  const Image& image_;
  const Footprint& footprint_;
  unsigned cell_height_;
  U32 origin_;
  std::array<U32, 2> corners_;  ///< The first and the last tap, from the origin.
};

/// The windows to try, smallest first. None is so wide that it could read past `memory_slack`.
std::span<const WindowShape> window_shapes(const Unit& unit, const Footprint& footprint, bool minified) {
  static constexpr WindowShape line[] = {{2, 1}};
  static constexpr WindowShape shapes[] = {{2, 2}, {3, 4}};
  if (unit.dimensions == 1) return line;
  const bool large_pays = minified && footprint.tap_count() == 4 && unit.b.lanes() == 16 && unit.layout.bytes <= 4;
  return {shapes, large_pays ? 2U : 1U};
}

}  // namespace

TexelWords gather_texel(const Unit& unit, const Image& image, I32 x, I32 y, Bool mask) {
  if (unit.key.huge) return gather_far_texel(unit, image, U32(x), U32(y), mask);
  const unsigned lane_bits = std::countr_zero(lane_bytes(unit));
  const I32 row = I32(image.offset) + (y >> 2) * I32(image.row_pitch) + ((y & 3) << (2 + lane_bits));
  const I32 column = ((x & ~3) << std::countr_zero(block_bytes(unit) / block_size)) | ((x & 3) << lane_bits);
  TexelWords words;
  for (unsigned word = 0; word < word_count(unit.layout); ++word)
    words[word] = unit.b.gather<U32>(unit.memory() + word * word_pitch, row + column, mask);
  return words;
}

Taps read_footprint(const Unit& unit, const Image& image, const Footprint& footprint, bool minified) {
  if (!unit.key.fast_paths) return gather_footprint(unit, image, footprint);
  Builder& b = unit.b;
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
