#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include "gallium/lanepipe/resource/image.h"
#include "util/arena.h"

/// What geometry leaves for the tiles.
namespace lp::driver {

/// Window coordinates are integers in these units, and pixel (x, y) has its centre at (x + 0.5, y + 0.5).
constexpr int32_t subpixels = 1 << pipe::subpixel_bits;

/// Vertices lie within this many pixels of the middle of the largest target, so that differences fit in a float's 24
/// bits, and so that an edge function changes by less than 2^31 / subpixels across a tile.
constexpr int32_t guard_band = 30000;
constexpr int32_t lowest_coordinate = (int32_t{pipe::max_target_size} / 2 - guard_band) * subpixels;
constexpr int32_t highest_coordinate = (int32_t{pipe::max_target_size} / 2 + guard_band) * subpixels;

/// The words that describe a triangle, counter-clockwise from its provoking vertex. Each field is an array of its own.
enum TriangleField : uint8_t {
  triangle_x,  ///< Three of these, as of the next three.
  triangle_y = triangle_x + 3,
  triangle_z = triangle_y + 3,
  triangle_vertex = triangle_z + 3,  ///< The offset of its first varying. The first also carries back_facing_bit.
  triangle_inverse_w = triangle_vertex + 3,
  triangle_id = triangle_inverse_w + 3,
  triangle_fields,
  /// Those that a draw with nothing to interpolate has.
  depth_only_fields = triangle_vertex + 1,
};
constexpr uint32_t back_facing_bit = 1;

struct FragmentState;
struct Part;

/// Those of 64 consecutive triangles that may touch one tile.
struct Run {
  static constexpr unsigned capacity = 64;

  uint64_t triangles = 0;  ///< A bit for each.
  const Part* part = nullptr;
  uint32_t first = 0;
  uint16_t tile_x = 0;
  uint16_t tile_y = 0;
};

/// Consecutive triangles of one draw, or else a task.
struct Part {
  const FragmentState* state = nullptr;
  const TileTask* task = nullptr;
  const std::byte* triangles = nullptr;
  const std::byte* varyings = nullptr;
  uint32_t field_pitch = 0;
  uint32_t layer = 0;
  Rect bounds;  ///< No pixel outside is touched.
  uint8_t viewport = 0;
  bool is_polygon = false;  ///< Not a point or line: polygon offset and stipple apply.
  std::span<Run> runs;
  Part* next = nullptr;
};

/// The parts that one batch made, in order.
struct PartList {
  Part* first = nullptr;
  Part* last = nullptr;

  void append(Part* part) {
    (last ? last->next : first) = part;
    last = part;
  }
};

/// The memory for all of that. Any thread may allocate.
class BinMemory {
 public:
  std::byte* allocate(size_t size) {
    used_.fetch_add(size, std::memory_order_relaxed);
    const std::lock_guard lock(mutex_);
    return static_cast<std::byte*>(arena_.allocate(size, 64));
  }

  size_t used() const { return used_.load(std::memory_order_relaxed); }

  void reset() {
    arena_.reset();
    used_ = 0;
  }

 private:
  std::mutex mutex_;
  Arena arena_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace lp::driver
