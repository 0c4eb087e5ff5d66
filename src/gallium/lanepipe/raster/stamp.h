#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "gallium/lanepipe/raster/state.h"

/// A *stamp* is the pixels of one vector: a block with 16 lanes, and its lower or upper half with 8.
/// The raster routine leaves the shade routine a list of stamps, and *setups* of their triangles.
namespace lp::driver {

/// A setup describes a vector of triangles. Each of its rows has a word for each of them.
/// A plane is three rows: its steps along x and y, and its value at the triangle's origin.
enum SetupRow : uint8_t {
  setup_varyings,  ///< Not a row: the address that vertices count from.
  setup_vertex,
  setup_id = setup_vertex + 3,
  setup_depth,
  setup_inverse_w = setup_depth + 3,
  setup_perspective = setup_inverse_w + 3,  ///< Two planes: the weights of the second and third vertex, over w.
  setup_linear = setup_perspective + 6,     ///< The same, not over w.
  setup_rows = setup_linear + 6,
};

/// One stamp of one triangle. It is followed by 16 bits for each sample, which say what lanes it covers.
struct StampHeader {
  uint32_t setup = 0;  ///< From TileCall::setups to the triangle's word in the first row.
  /// From the lowest byte up, in pixels: x from the triangle's origin, x in the tile, and the same for y.
  uint32_t place = 0;
};
constexpr uint32_t place_from_origin = 0x007f007f;
/// Set in a place if the stamp is known to lie wholly inside its triangle.
constexpr uint32_t place_is_inside = 0x80;

constexpr unsigned stamp_bytes(unsigned samples) { return sizeof(StampHeader) + 2 * std::max(samples, 2U); }
constexpr unsigned most_stamps_in_tile = tile_size * tile_size / 8;

/// One target's part of a tile.
struct TileTarget {
  std::byte* data = nullptr;
  size_t sample_pitch = 0;
  size_t row_pitch = 0;
};

/// What both routines are given.
struct TileCall {
  std::array<TileTarget, target_count> targets{};
  int32_t x = 0;  ///< Of the tile's first pixel.
  int32_t y = 0;
  DepthRange depth_range;
  std::byte* stamps = nullptr;
  std::byte* setups = nullptr;
  // The routines add to these.
  uint32_t stamps_used = 0;  ///< In bytes, as is the next.
  uint32_t setups_used = 0;
  uint32_t samples_passed = 0;
};

}  // namespace lp::driver
