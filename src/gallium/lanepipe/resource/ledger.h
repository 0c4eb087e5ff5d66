#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "gallium/jit/routine.h"

/// How a sampler learns the depths of an image whose tiles may not have been drawn.
namespace lp::driver {

enum class TileState : uint32_t {
  drawn,     ///< The memory is the truth.
  blank,     ///< No triangle touches it, so every texel is the clear value.
  owed,      ///< Nobody has asked for it yet.
  sketched,  ///< Its triangles are set up, and can be tested against single texels.
  busy,      ///< A thread is sketching or drawing it.
};

/// What a sampler may read for itself. Each texel is the winner among `clear` and the triangles that cover it.
struct Ledger {
  const std::atomic<TileState>* states = nullptr;
  uint32_t tiles_across = 0;
  uint32_t clear = 0;  ///< The first word of a texel.
  uint32_t flip = 0;   ///< The depth that wins is the least after an exclusive or with this.
};

/// A sampler's question about the four taps of each lane, and the answer.
struct alignas(64) Inquiry {
  using Row = std::array<uint32_t, jit::max_lanes>;

  Row first;  ///< The first tap, as x | y << 16,
  Row last;   ///< and the one across from it.
  /// By tap: the flipped bits of a float. The answer lowers them where a triangle wins.
  std::array<Row, 4> depths;
  /// By tap: the answer has a bit for each lane whose texel is in memory instead.
  std::array<uint32_t, 4> in_memory;
};

}  // namespace lp::driver
