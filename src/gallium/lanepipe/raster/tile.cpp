#include "gallium/lanepipe/raster/tile.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <vector>

#include "gallium/lanepipe/raster/hidden.h"
#include "gallium/lanepipe/raster/stamp.h"
#include "gallium/lanepipe/resource/memory.h"
#include "gallium/lanepipe/schedule/watchdog.h"
#include "gallium/lanepipe/statistics.h"
#include "util/options.h"
#include "util/per_thread.h"

namespace lp::driver {
namespace {

/// Bins were written long ago, and often by another core. Each step of the way to a run's triangles is fetched one run
/// ahead of the next.
[[gnu::always_inline]] inline void prefetch(std::span<const Run* const> coming) {
  if (coming.size() > 2) __builtin_prefetch(coming[2]);
  if (coming.size() > 1) __builtin_prefetch(coming[1]->part);
  if (!coming.empty() && !coming[0]->part->task) prefetch_triangles(*coming[0]);
}

/// Rasterises many draws before it shades any, so that it need not shade what they hide of each other.
class TileRunner {
 public:
  explicit TileRunner(bool catches_up = true) : catches_up_(catches_up) {}

  void run(TileIndex tile, std::span<const Run* const> runs) {
    tile_ = tile;
    call_ = {.x = tile.rect().x0, .y = tile.rect().y0, .stamps = stamps_.data(), .setups = setups_.data()};
    segments_.clear();
    forget_targets();
    for (size_t index = 0; index < runs.size(); ++index) {
      const Run* const run = runs[index];
      prefetch(runs.subspan(index + 1));
      const Part& part = *run->part;
      if (part.task) {
        shade();
        forget_targets();
        part.task->run(tile);
      } else {
        rasterise(*run, part);
      }
    }
    shade();
  }

 private:
  /// Shading starts when the lists pass these sizes, which fit in a core's cache. One more run may come on top.
  static constexpr size_t stamp_budget = 256 << 10;
  static constexpr size_t setup_budget = 512 << 10;
  static constexpr size_t most_stamp_bytes =
      (size_t{Run::capacity} * most_stamps_in_tile + 1) * stamp_bytes(pipe::max_samples);
  static constexpr size_t setup_bytes = size_t{setup_rows} * jit::max_lanes * 4;
  static constexpr size_t most_setup_bytes = setup_bytes * (Run::capacity / jit::max_lanes + 1);

  void rasterise(const Run& run, const Part& part) {
    const FragmentState& state = *part.state;
    if (&state != state_ || part.layer != layer_ || part.viewport != viewport_) begin(part);
    const uint32_t first = call_.stamps_used;
    (*state.code->raster)(&call_, &run);
    count_samples(state);
    if (call_.stamps_used == first) return;
    if (segments_.empty() || segments_.back().state != &state) segments_.push_back({&state, first});
    segments_.back().end = call_.stamps_used;
    if (call_.stamps_used > stamp_budget || call_.setups_used > setup_budget) shade();
  }

  void begin(const Part& part) {
    const FragmentState& state = *part.state;
    const DepthRange* const ranges = state.values->depth_ranges;
    const DepthRange range = ranges ? ranges[part.viewport] : DepthRange{};
    const bool moves = state.targets != targets_ || part.layer != layer_;
    if (moves || state_->code->is_late || range != call_.depth_range) shade();
    if (moves) opened_ = 0;
    state_ = &state;
    targets_ = state.targets;
    layer_ = part.layer;
    viewport_ = part.viewport;
    call_.depth_range = range;
    open(state.code->raster_targets);
  }

  void forget_targets() {
    state_ = nullptr;
    targets_ = nullptr;
  }

  void open(uint32_t targets) {
    for (const unsigned target : SetBits(targets & ~opened_)) {
      const Image image = targets_->images[target].layer(layer_);
      if (catches_up_) image.catch_up(tile_);
      image.open(tile_, target == depth_target ? depth_part : target == stencil_target ? stencil_part : all_parts);
      call_.targets[target] = {image.texel(call_.x, call_.y), image.sample_pitch, image.row_pitch};
    }
    opened_ |= targets;
  }

  void shade() {
    if (segments_.empty()) return;
    const unsigned samples = targets_->samples;
    count(Counter::stamps_visible, call_.stamps_used / stamp_bytes(samples));
    if (may_hide()) remove_hidden(call_.stamps, segments_, samples);
    for (const Segment& segment : segments_) {
      if (segment.first == segment.end || Watchdog::has_expired()) continue;
      Watchdog::renew();
      count(Counter::stamps_shaded, (segment.end - segment.first) / stamp_bytes(samples));
      if (counting || !segment.state->invocation_counters.empty()) count_lanes(segment, samples);
      open(segment.state->code->shade_targets);
      (*segment.state->code->shade)(&call_, segment.state, segment.first, segment.end);
      count_samples(*segment.state);
    }
    segments_.clear();
    call_.stamps_used = 0;
    call_.setups_used = 0;
  }

  bool may_hide() const {
    if (call_.setups_used <= setup_bytes || debug(Debug::no_hidden)) return false;
    return std::ranges::any_of(segments_, [](const Segment& segment) { return segment.state->code->hides; });
  }

  void count_samples(const FragmentState& state) {
    if (call_.samples_passed == 0) return;
    for (SampleCounter* counter : state.counters) *counter += call_.samples_passed;
    call_.samples_passed = 0;
  }

  void count_lanes(const Segment& segment, unsigned samples) const {
    uint64_t lanes = 0;
    for (uint32_t offset = segment.first; offset < segment.end; offset += stamp_bytes(samples)) {
      const auto* coverage = reinterpret_cast<const uint16_t*>(call_.stamps + offset + sizeof(StampHeader));
      lanes += std::popcount(std::reduce(coverage, coverage + samples, 0U, std::bit_or()));
    }
    count(Counter::lanes_shaded, lanes);
    for (SampleCounter* counter : segment.state->invocation_counters) *counter += lanes;
  }

  const bool catches_up_;
  Memory stamps_{stamp_budget + most_stamp_bytes, Memory::Filling::sparse};
  Memory setups_{setup_budget + most_setup_bytes, Memory::Filling::sparse};
  std::vector<Segment> segments_;
  TileIndex tile_;
  TileCall call_;
  const FragmentState* state_ = nullptr;
  const Targets* targets_ = nullptr;
  uint32_t layer_ = 0;
  uint8_t viewport_ = 0;
  uint32_t opened_ = 0;  ///< The targets that `call_` points into.
};

}  // namespace

void run_tile(TileIndex tile, std::span<const Run* const> runs) {
  const Stopwatch stopwatch(Counter::tile_time);
  count(Counter::tiles);
  per_thread<TileRunner>().run(tile, runs);
}

void run_postponed_tile(TileIndex tile, std::span<const Run* const> runs) {
  struct BacklogRunner : TileRunner {
    BacklogRunner() : TileRunner(false) {}
  };
  count(Counter::tiles);
  per_thread<BacklogRunner>().run(tile, runs);
}

}  // namespace lp::driver
