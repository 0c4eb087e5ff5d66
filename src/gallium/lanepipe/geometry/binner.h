#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/lanepipe/geometry/cull.h"

namespace lp::driver {

/// What consecutive triangles have in common.
struct TriangleKind {
  /// Points and lines face as the polygon that they outline does, or else to the front. They are never culled.
  enum class Origin : uint8_t { polygon, front, back };

  Origin origin = Origin::polygon;
  uint8_t viewport = 0;
  uint32_t layer = 0;

  bool operator==(const TriangleKind&) const = default;
};

/// Culls triangles, and files the rest under the tiles that they may touch.
class Binner {
 public:
  /// `vertices` must not change until the next call.
  void begin(Batch& batch, Vertices& vertices, BinMemory& memory);

  /// `provoking` is the corner to start each triangle from.
  void bin(const Primitives& triangles, uint32_t first, uint32_t count, unsigned provoking, TriangleKind kind);

 private:
  void find_runs(uint32_t count);
  void mark(uint32_t tile, uint64_t triangles);
  void mark_large(uint32_t triangle, uint64_t bit);
  const std::byte* stored_varyings();
  void store_part(uint32_t count, const Rect& bounds, TriangleKind kind);

  Batch* batch_ = nullptr;
  Vertices* vertices_ = nullptr;
  BinMemory* memory_ = nullptr;
  const std::byte* varyings_ = nullptr;
  uint32_t tiles_across_ = 0;

  Survivors survivors_;
  std::vector<uint64_t> marks_;   ///< By tile. All zero between runs.
  std::vector<uint32_t> marked_;  ///< The tiles whose marks are not,
  size_t marked_count_ = 0;       ///< and their number.
  std::vector<Run> runs_;
};

}  // namespace lp::driver
