#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/raster/state.h"
#include "gallium/lanepipe/schedule/job.h"
#include "gallium/lanepipe/state/late_routine.h"
#include "gallium/lanepipe/statistics.h"

namespace lp::driver {

/// The memory of a scene, which the next one takes over.
struct SceneMemory {
  static constexpr size_t max_batches = 4096;
  static constexpr size_t max_routines = 256;

  struct Clear {
    Image image;
    Texel value;
    Parts parts;
    bool may_postpone;  ///< The draws that follow may go into the image's backlog.
  };

  /// The runs of one tile, once they are sorted.
  std::span<const Run* const> runs_of(uint32_t tile) const {
    const uint32_t first = tile == 0 ? 0 : tile_ends[tile - 1];
    return std::span(runs).subspan(first, tile_ends[tile] - first);
  }

  std::atomic<bool> is_taken = false;

  Arena arena;  ///< For the recording thread alone.
  BinMemory bins;
  std::array<std::vector<std::shared_ptr<Resource>>, use_count> uses;
  std::vector<Clear> clears;
  std::vector<const PartList*> lists;  ///< In the order of the calls.
  std::vector<std::shared_ptr<std::atomic<uint64_t>>> clocks;
  std::array<Batch*, max_batches> deferred;
  std::array<const LateRoutine*, max_routines> uncompiled;

  std::vector<uint32_t> tile_ends;  ///< Of each tile's runs.
  std::vector<const Run*> runs;
  std::vector<uint32_t> busy_tiles;
};

/// Takes a memory, and empties it for the next scene when the last copy of the result has gone.
std::shared_ptr<SceneMemory> lease(const std::shared_ptr<SceneMemory>& memory);

/// Calls that can go through the tiles in one pass: none of them samples what another writes.
/// Its early tasks are batches of geometry, its errands compile routines, and its ordered tasks are tiles.
class Scene final : public Job {
 public:
  Scene(std::shared_ptr<Timeline> timeline, uint64_t number, std::shared_ptr<SceneMemory> memory)
      : Job(std::move(timeline), number), memory_(*memory), lease_(std::move(memory)) {}

  /// What is made here lasts until the scene has finished.
  Arena& arena() { return memory_.arena; }
  bool is_full() const;
  /// Whether it has been open for so long that its tiles had better run while the application makes the next.
  bool is_ripe() const;

  /// Returns whether the use is new.
  bool use(Resource& resource, Use use);
  bool uses(const Resource& resource, Use use) const;
  bool conflicts(const Resource& resource, Use use) const override;

  /// Clears an image before anything else in the scene.
  void add_clear(const SceneMemory::Clear& clear) { memory_.clears.push_back(clear); }
  /// Runs a batch on this thread, which must be under a FloatMode.
  void run_now(Batch& batch);
  /// Leaves a batch to any thread. It must be in the arena.
  void defer(Batch& batch);
  /// Leaves a claimed routine to any thread. The arena must keep it alive. A scene that is not full has room for two.
  void compile(const LateRoutine& routine);
  /// Calls `work` with each tile that `area` touches, in its turn.
  template <typename Work>
  void add_task(const Rect& area, Work work) {
    struct Task final : TileTask {
      explicit Task(Work work) : work(std::move(work)) {}
      void run(TileIndex tile) const override { work(tile); }
      Work work;
    };
    if (!area.empty()) add_part(area, *arena().make<Task>(std::move(work)));
  }
  /// Sets `clock` to the time at which the scene finishes.
  void add_clock(std::shared_ptr<std::atomic<uint64_t>> clock) { memory_.clocks.push_back(std::move(clock)); }
  /// Makes room for the tiles of a draw or task.
  void reach(const Rect& area);

 private:
  void add_part(const Rect& area, const TileTask& task);
  void append(const PartList& parts);
  template <typename Visitor>
  void for_each_run(const Visitor& visit) const;

  void sort_runs();
  bool can_postpone() const;
  DepthWinner depth_winner() const;

  void run_early(uint32_t task) override;
  void run_errand(uint32_t task) override;
  uint32_t start() override;
  void run_ordered(uint32_t task) override;
  void retire() override;

  SceneMemory& memory_;
  std::shared_ptr<SceneMemory> lease_;
  const uint64_t id_ = unique_id();
  const uint64_t opened_at_ = now();
  PartList* open_list_ = nullptr;  ///< The last of the lists, if no batch is going to fill it.
  uint32_t tiles_across_ = 0;
  uint32_t tiles_down_ = 0;
};

}  // namespace lp::driver
