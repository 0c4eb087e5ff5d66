#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "gallium/lanepipe/resource/image.h"

namespace lp::driver {

/// The clear and the draws that a large depth image still owes, tile by tile. A shadow map often has far more texels
/// than the picture has pixels, and most of its tiles are cleared again before anything has looked at them.
class Backlog {
 public:
  static bool suits(const pipe::TextureShape& shape);

  explicit Backlog(const Image& image);

  /// After the image has been cleared by its flags. `draws` may be null, and must not throw, since generated code may
  /// be the caller. Nothing may be reading the image.
  void restart(std::unique_ptr<const TileTask> draws);

  /// Makes a tile's memory the truth. Any threads may ask at once, each under a FloatMode.
  void catch_up(TileIndex tile) { catch_up(tile.y * tiles_across_ + tile.x); }

  // For generated code, which numbers tiles row by row.
  uint32_t tiles_across() const { return tiles_across_; }
  /// A word for each tile: zero once it has caught up.
  const void* debts() const { return debts_.data(); }
  static void catch_up_tiles(void* backlog, const uint32_t* tiles, uint32_t count);

 private:
  enum class Debt : uint32_t { none, owed, being_paid };

  void catch_up(uint32_t tile) noexcept;

  const Image image_;
  const uint32_t tiles_across_;
  std::vector<std::atomic<Debt>> debts_;
  std::unique_ptr<const TileTask> draws_;
};

}  // namespace lp::driver
