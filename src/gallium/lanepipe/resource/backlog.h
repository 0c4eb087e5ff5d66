#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "gallium/lanepipe/resource/facet.h"
#include "gallium/lanepipe/resource/image.h"

namespace lp::driver {

/// The draws that a backlog holds. Generated code may be the caller, so nothing throws.
class PostponedDraws : public TileTask {
 public:
  /// Adds a tile's triangles to a sketch of its clear. Returns false if they are better drawn, or have to be.
  virtual bool sketch(TileIndex tile, Sketch& sketch) const = 0;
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

  /// Makes a tile's memory the truth.
  void catch_up(TileIndex tile) noexcept;
  /// For generated code, which names a tile as x | y << 16. Fills `sketch` in, or returns 0 if the memory is the truth.
  static uint32_t consult(void* backlog, uint32_t tile, Sketch* sketch) noexcept;

 private:
  enum class State : uint8_t { drawn, owed, sketched, busy };

  struct Account {
    std::atomic<State> state = State::drawn;
    std::atomic<uint32_t> facets_tested = 0;
    Sketch sketch;
  };

  Account& account(TileIndex tile) { return accounts_[size_t{tile.y} * tiles_across_ + tile.x]; }
  static State take(Account& account);
  State sketch(TileIndex tile);
  void draw(TileIndex tile);

  const Image image_;
  const uint32_t tiles_across_;
  std::vector<Account> accounts_;
  uint32_t clear_ = 0;
  std::unique_ptr<const PostponedDraws> draws_;
};

}  // namespace lp::driver
