#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gallium/lanepipe/resource/image.h"
#include "gallium/lanepipe/resource/ledger.h"

namespace lp::driver {

/// The triangles of one tile, set up.
struct Sketch {
  const std::byte* rows = nullptr;
  uint32_t count = 0;
};

/// The draws that a backlog holds. Generated code may be the caller, so nothing throws.
class PostponedDraws : public TileTask {
 public:
  virtual bool touch(TileIndex tile) const = 0;
  /// As Ledger::flip. None unless the draws all keep the least depth, or all the greatest.
  virtual std::optional<uint32_t> flip() const = 0;
  /// None if the tile is better drawn.
  virtual std::optional<Sketch> sketch(TileIndex tile) const = 0;
};

/// The clear and the draws that a large depth image still owes, tile by tile. A shadow map often has far more texels
/// than the picture has pixels. So a sampler works the few that it needs out from the triangles, and a tile is drawn
/// only when that has cost as much as drawing it.
class Backlog {
 public:
  static bool suits(const pipe::TextureShape& shape);

  explicit Backlog(const Image& image);

  /// After the image has been cleared by its flags. `draws` may be null. Nothing may be reading the image.
  void restart(const Texel& clear, std::unique_ptr<const PostponedDraws> draws);

  // Any threads may call these at once, each under a FloatMode.

  const Ledger& ledger() const { return ledger_; }
  /// These make a tile's memory the truth, and that of all.
  void catch_up(TileIndex tile) noexcept;
  void catch_up() noexcept;
  /// For generated code, which names a tile as x | y << 16. The result is `drawn`, `blank`, or `sketched` with `sketch`
  /// filled in.
  static TileState visit(Backlog* backlog, uint32_t tile, Sketch* sketch) noexcept;

 private:
  struct Account {
    Sketch sketch;
    std::atomic<uint32_t> visits = 0;
  };

  size_t number_of(TileIndex tile) const { return size_t{tile.y} * ledger_.tiles_across + tile.x; }
  TileState take(TileIndex tile);
  TileState sketch(TileIndex tile);
  void draw(TileIndex tile);

  const Image image_;
  std::vector<std::atomic<TileState>> states_;
  std::vector<Account> accounts_;
  Ledger ledger_;
  bool can_sketch_ = false;
  std::unique_ptr<const PostponedDraws> draws_;
};

}  // namespace lp::driver
