#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "gallium/lanepipe/resource/layout.h"
#include "gallium/pipe/state.h"
#include "util/bits.h"

namespace lp::driver {

using pipe::Rect;

/// The stored words of one texel.
using Texel = std::array<uint32_t, 4>;
constexpr Texel all_bits{~0U, ~0U, ~0U, ~0U};

struct TileIndex {
  uint32_t x = 0;
  uint32_t y = 0;

  Rect rect() const {
    constexpr int32_t size = tile_size;
    const auto x0 = static_cast<int32_t>(x * size);
    const auto y0 = static_cast<int32_t>(y * size);
    return {x0, y0, x0 + size, y0 + size};
  }
};

inline TileIndex tile_at(uint32_t x, uint32_t y) { return {x / tile_size, y / tile_size}; }

/// Work that goes tile by tile, such as a clear, a copy or a transfer.
class TileTask {
 public:
  virtual ~TileTask() = default;
  virtual void run(TileIndex tile) const = 0;
};

/// The tiles that a rectangle of pixels touches, which must not be empty.
inline Rect tiles_under(const Rect& pixels) {
  constexpr int32_t size = tile_size;
  return {pixels.x0 / size, pixels.y0 / size, divide_up(pixels.x1, size), divide_up(pixels.y1, size)};
}

template <typename Visitor>
void for_each_tile(const Rect& pixels, const Visitor& visit) {
  if (pixels.empty()) return;
  const Rect tiles = tiles_under(pixels);
  for (int32_t y = tiles.y0; y < tiles.y1; ++y) {
    for (int32_t x = tiles.x0; x < tiles.x1; ++x) visit(TileIndex{static_cast<uint32_t>(x), static_cast<uint32_t>(y)});
  }
}

/// A set of the parts of a texel that can be cleared apart. Where there is just one, it counts as both.
using Parts = uint8_t;
constexpr Parts depth_part = 1;
constexpr Parts stencil_part = 2;
constexpr Parts all_parts = depth_part | stencil_part;

/// Clearing an image only sets these, and a tile's memory is written when something needs it. A part that is not
/// `drawn` has the image's clear value in every texel. New memory is all zeros: clear, and to a value of zero.
struct TileFlags {
  Parts drawn = 0;
  Parts stale = 0;  ///< Of those that are not drawn: the memory does not hold the value yet.
};

class Backlog;

/// A view of one layer of one level of a texture, with all of its samples. Threads may work on different tiles at once.
struct Image {
  std::byte* data = nullptr;
  size_t sample_pitch = 0;
  uint32_t row_pitch = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  uint8_t texel_bytes = 0;
  uint8_t samples = 1;
  pipe::Format format = pipe::Format::none;
  pipe::Format stored_format = pipe::Format::none;  ///< The texture's own.
  Texel* cleared_to = nullptr;
  TileFlags* tile_flags = nullptr;  ///< Row by row.
  Backlog* backlog = nullptr;

  /// The same level, so many layers on.
  Image layer(uint32_t count) const {
    Image moved = *this;
    moved.data += size_t{count} * samples * sample_pitch;
    moved.cleared_to += count;
    moved.tile_flags += count * tile_count();
    return moved;
  }
  Rect rect() const { return {0, 0, static_cast<int32_t>(width), static_cast<int32_t>(height)}; }
  size_t tile_count() const { return size_t{divide_up(width, tile_size)} * divide_up(height, tile_size); }
  unsigned block_bytes() const { return block_texels * texel_bytes; }
  std::byte* texel(uint32_t x, uint32_t y, unsigned sample = 0) const {
    return data + sample * sample_pitch + texel_offset(x, y, row_pitch, texel_bytes);
  }

  /// Does what a tile is owed by the backlog, if there is one. It comes before any other use of the tile.
  void catch_up(TileIndex tile) const;

  /// The bits of some parts of a texel, with the padding beside them.
  Texel bits_of(Parts parts) const;
  /// The parts that hold any of some bits.
  Parts parts_in(const Texel& bits) const;

  /// Clears parts of the whole image, without touching its memory.
  void clear(const Texel& value, Parts parts) const;
  /// Sets the bits `mask` of the texels in one tile's part of `area`.
  void clear(TileIndex tile, const Rect& area, const Texel& value, const Texel& mask) const;

  // Any number of threads may read a tile at once, so these three change nothing.

  /// The value of a tile that nothing has been drawn to since it was cleared; otherwise null.
  const Texel* clear_value(TileIndex tile) const { return flags(tile).drawn == 0 ? cleared_to : nullptr; }
  bool is_stale(TileIndex tile) const { return flags(tile).stale != 0; }
  /// Brings a copy of some of a stale tile's blocks up to date.
  void refresh(TileIndex tile, std::byte* blocks, size_t count) const;

  /// Makes a tile's memory the truth, for a sampler.
  void settle(TileIndex tile, Parts parts = all_parts) const;
  /// The same, for one who is about to change it. What lies in `overwritten` need not be kept.
  void open(TileIndex tile, Parts parts = all_parts, const Rect& overwritten = {}) const;

 private:
  TileFlags& flags(TileIndex tile) const { return tile_flags[tile.y * divide_up(width, tile_size) + tile.x]; }
  bool has_two_parts() const;
  bool covers(const Rect& area, TileIndex tile) const;
  void fill(const Rect& area, const Texel& value, const Texel& mask) const;
};

}  // namespace lp::driver
