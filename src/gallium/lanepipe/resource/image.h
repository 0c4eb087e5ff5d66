#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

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

/// Clearing an image only sets these. A tile's memory is written when something needs it.
struct ClearFlags {
  enum class State : uint8_t {
    drawn,    ///< The memory is the truth.
    pending,  ///< Every texel is `value`, and the memory is stale.
    filled,   ///< Every texel is `value`, in memory too: the same clear again is free.
  };

  Texel value{};
  Texel stale{};  ///< The bits that a pending tile needs written.
  std::vector<State> tiles;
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
  std::unique_ptr<ClearFlags>* clears = nullptr;  ///< Absent until the first clear.
  Backlog* backlog = nullptr;

  /// The same level, so many layers on.
  Image layer(uint32_t count) const {
    Image moved = *this;
    moved.data += size_t{count} * samples * sample_pitch;
    moved.clears += count;
    return moved;
  }
  Rect rect() const { return {0, 0, static_cast<int32_t>(width), static_cast<int32_t>(height)}; }
  unsigned block_bytes() const { return block_texels * texel_bytes; }
  std::byte* texel(uint32_t x, uint32_t y, unsigned sample = 0) const {
    return data + sample * sample_pitch + texel_offset(x, y, row_pitch, texel_bytes);
  }

  /// Does what a tile is owed by the backlog, if there is one. It comes before any other use of the tile.
  void catch_up(TileIndex tile) const;

  /// Clears the whole image, without touching its memory. The bits outside `stale` are already right in every texel.
  void clear(const Texel& value, const Texel& stale) const;
  /// Sets the bits `mask` of the texels in one tile's part of `area`.
  void clear(TileIndex tile, const Rect& area, const Texel& value, const Texel& mask) const;

  /// The value of a tile that nothing has been drawn to since it was cleared; otherwise null.
  const Texel* clear_value(TileIndex tile) const;
  /// Makes a tile's memory the truth, for a sampler.
  void settle(TileIndex tile) const;
  /// The same, for one who is about to change it. What lies in `overwritten` need not be kept.
  void open(TileIndex tile, const Rect& overwritten = {}) const;

 private:
  ClearFlags::State* state(TileIndex tile) const;
  void fill(const Rect& area, const Texel& value, const Texel& mask) const;
};

}  // namespace lp::driver
