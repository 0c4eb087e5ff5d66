#include "gallium/lanepipe/scene/scene.h"

#include <algorithm>
#include <new>

#include "gallium/lanepipe/geometry/batch.h"
#include "gallium/lanepipe/raster/sketch.h"
#include "gallium/lanepipe/raster/tile.h"
#include "gallium/lanepipe/resource/backlog.h"

namespace lp::driver {
namespace {

constexpr size_t memory_budget = size_t{32} << 20;
/// A scene that ends early shades what later draws would have hidden, and its tiles leave the cache.
constexpr uint64_t ripe_nanoseconds = 400'000;

/// The tiles of a scene that has finished without running them.
class PostponedTiles final : public PostponedDraws {
 public:
  PostponedTiles(std::shared_ptr<Timeline> timeline, std::shared_ptr<SceneMemory> memory, uint32_t tiles_across,
                 DepthWinner winner)
      : timeline_(std::move(timeline)), memory_(std::move(memory)), tiles_across_(tiles_across), winner_(winner) {}

  bool touch(TileIndex tile) const override { return !runs_of(tile).empty(); }

  std::optional<uint32_t> flip() const override {
    if (winner_ == DepthWinner::other) return std::nullopt;
    return winner_ == DepthWinner::greatest ? ~0U : 0;
  }

  void run(TileIndex tile) const override {
    try {
      run_postponed_tile(tile, runs_of(tile));
    } catch (const std::bad_alloc&) {
      timeline_->out_of_memory = true;
    }
  }

  std::optional<Sketch> sketch(TileIndex tile) const override {
    try {
      return sketch_tile(tile, runs_of(tile), memory_->bins);
    } catch (const std::bad_alloc&) {
      return std::nullopt;
    }
  }

 private:
  std::span<const Run* const> runs_of(TileIndex tile) const {
    const uint32_t index = tile.y * tiles_across_ + tile.x;
    if (tile.x >= tiles_across_ || index >= memory_->tile_ends.size()) return {};
    return memory_->runs_of(index);
  }

  std::shared_ptr<Timeline> timeline_;
  std::shared_ptr<SceneMemory> memory_;
  uint32_t tiles_across_;
  DepthWinner winner_;
};

}  // namespace

std::shared_ptr<SceneMemory> lease(const std::shared_ptr<SceneMemory>& memory) {
  memory->is_taken = true;
  return {memory.get(), [memory](SceneMemory* /*same*/) {
            memory->lists.clear();
            memory->busy_tiles.clear();
            memory->bins.reset();
            memory->arena.reset();
            memory->is_taken = false;
          }};
}

bool Scene::is_full() const {
  return early_.size() == SceneMemory::max_batches || errands_.size() + 2 > SceneMemory::max_routines ||
         memory_.bins.used() + memory_.arena.bytes_used() > memory_budget;
}

bool Scene::is_ripe() const {
  const bool may_postpone = !memory_.clears.empty() && memory_.clears.front().may_postpone;
  return !may_postpone && !memory_.lists.empty() && now() - opened_at_ > ripe_nanoseconds;
}

bool Scene::use(Resource& resource, Use use) {
  std::vector<std::shared_ptr<Resource>>& uses = memory_.uses[static_cast<size_t>(use)];
  if (uses.size() == uses.capacity()) uses.reserve(2 * uses.size() + 8);  // Nothing may fail after the tally is raised.
  if (!resource.acquire(use, id_)) return false;
  uses.push_back(resource.shared_from_this());
  return true;
}

bool Scene::uses(const Resource& resource, Use use) const {
  return resource.is_used(use) && std::ranges::any_of(memory_.uses[static_cast<size_t>(use)],
                                                      [&](const auto& used) { return used.get() == &resource; });
}

bool Scene::conflicts(const Resource& resource, Use use) const {
  if (uses(resource, Use::write) || uses(resource, Use::store)) return true;
  return use >= Use::write && (uses(resource, Use::sample) || (!early_done() && uses(resource, Use::fetch)));
}

void Scene::reach(const Rect& area) {
  const Rect tiles = tiles_under(area);
  tiles_across_ = std::max<uint32_t>(tiles_across_, tiles.x1);
  tiles_down_ = std::max<uint32_t>(tiles_down_, tiles.y1);
}

void Scene::append(const PartList& parts) {
  if (!parts.first) return;
  if (!open_list_) {
    PartList* const list = arena().make<PartList>();
    memory_.lists.push_back(list);
    open_list_ = list;
  }
  open_list_->append(parts.first);
  open_list_->last = parts.last;
}

void Scene::run_now(Batch& batch) {
  run_batch(batch, memory_.bins);
  append(batch.parts);
}

void Scene::defer(Batch& batch) {
  memory_.lists.push_back(&batch.parts);
  open_list_ = nullptr;
  memory_.deferred[early_.size()] = &batch;
  early_.publish();
}

void Scene::compile(const LateRoutine& routine) {
  memory_.uncompiled[errands_.size()] = &routine;
  errands_.publish();
}

void Scene::add_part(const Rect& area, const TileTask& task) {
  count_call();
  reach(area);
  const Rect tiles = tiles_under(area);
  Part* const part = arena().make<Part>();
  *part = {.task = &task,
           .bounds = area,
           .runs = arena().raw_array<Run>(static_cast<size_t>(tiles.width()) * tiles.height())};
  Run* run = part->runs.data();
  for_each_tile(area, [&](TileIndex tile) {
    *run++ = {0, part, 0, static_cast<uint16_t>(tile.x), static_cast<uint16_t>(tile.y)};
  });
  append({part, part});
}

void Scene::run_early(uint32_t task) { run_batch(*memory_.deferred[task], memory_.bins); }

void Scene::run_errand(uint32_t task) { memory_.uncompiled[task]->compile(); }

template <typename Visitor>
void Scene::for_each_run(const Visitor& visit) const {
  for (const PartList* list : memory_.lists) {
    for (const Part* part = list->first; part; part = part->next) {
      for (const Run& run : part->runs) visit(run, run.tile_y * tiles_across_ + run.tile_x);
    }
  }
}

/// Sorts the runs by tile, which keeps their order within each.
void Scene::sort_runs() {
  std::vector<uint32_t>& ends = memory_.tile_ends;
  ends.assign(size_t{tiles_across_} * tiles_down_, 0);
  for_each_run([&](const Run&, uint32_t tile) { ++ends[tile]; });
  uint32_t total = 0;
  for (uint32_t tile = 0; tile < ends.size(); ++tile) {
    if (ends[tile] != 0) memory_.busy_tiles.push_back(tile);
    total += std::exchange(ends[tile], total);
  }
  memory_.runs.resize(total);
  for_each_run([&](const Run& run, uint32_t tile) { memory_.runs[ends[tile]++] = &run; });
}

/// Whether all that the scene does is to clear one depth image and draw depths into it with no shader.
bool Scene::can_postpone() const {
  if (memory_.clears.size() != 1 || !memory_.clears[0].may_postpone) return false;
  for (const PartList* list : memory_.lists) {
    for (const Part* part = list->first; part; part = part->next) {
      if (part->task || part->state->code->shade || !part->state->counters.empty()) return false;
      if (part->state->code->raster_targets != 1U << depth_target) return false;
      if (part->state->targets->images[depth_target].data != memory_.clears[0].image.data) return false;
    }
  }
  return true;
}

/// That of all the draws, if they agree.
DepthWinner Scene::depth_winner() const {
  std::optional<DepthWinner> winner;
  for (const PartList* list : memory_.lists) {
    for (const Part* part = list->first; part; part = part->next) {
      if (winner && winner != part->state->code->winner) return DepthWinner::other;
      winner = part->state->code->winner;
    }
  }
  return winner.value_or(DepthWinner::other);
}

uint32_t Scene::start() {
  const Stopwatch stopwatch(Counter::serial_time);
  count(Counter::scenes);
  for (const SceneMemory::Clear& clear : memory_.clears) {
    clear.image.clear(clear.value, clear.parts);
    if (clear.image.backlog && clear.parts != stencil_part) clear.image.backlog->restart(clear.value, nullptr);
  }
  sort_runs();
  if (!can_postpone()) return static_cast<uint32_t>(memory_.busy_tiles.size());
  const SceneMemory::Clear& clear = memory_.clears.front();
  clear.image.backlog->restart(clear.value,
                               std::make_unique<PostponedTiles>(timeline(), lease_, tiles_across_, depth_winner()));
  return 0;
}

void Scene::run_ordered(uint32_t task) {
  const uint32_t tile = memory_.busy_tiles[task];
  run_tile({tile % tiles_across_, tile / tiles_across_}, memory_.runs_of(tile));
}

void Scene::retire() {
  for (const auto& clock : memory_.clocks) *clock = now();
  memory_.clocks.clear();
  memory_.clears.clear();
  for (unsigned use = 0; use < use_count; ++use) {
    for (const auto& resource : memory_.uses[use]) resource->release(static_cast<Use>(use));
    memory_.uses[use].clear();
  }
  lease_.reset();
}

}  // namespace lp::driver
