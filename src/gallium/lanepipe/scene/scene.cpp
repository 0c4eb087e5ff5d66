#include "gallium/lanepipe/scene/scene.h"

#include <algorithm>

#include "gallium/lanepipe/geometry/batch.h"
#include "gallium/lanepipe/raster/tile.h"
#include "gallium/lanepipe/statistics.h"

namespace lp::driver {
namespace {

constexpr size_t memory_budget = size_t{32} << 20;

}  // namespace

bool Scene::is_full() const {
  return deferred_count_ == SceneMemory::max_batches ||
         memory_.bins.used() + memory_.arena.bytes_used() > memory_budget;
}

bool Scene::use(Resource& resource, Use use) {
  if (!resource.acquire(use, id_)) return false;
  memory_.uses[static_cast<size_t>(use)].push_back(resource.shared_from_this());
  return true;
}

bool Scene::uses(const Resource& resource, Use use) const {
  return resource.is_used(use) && std::ranges::any_of(memory_.uses[static_cast<size_t>(use)],
                                                      [&](const auto& used) { return used.get() == &resource; });
}

bool Scene::conflicts(const Resource& resource, Use use) const {
  if (uses(resource, Use::write)) return true;
  return use == Use::write && (uses(resource, Use::sample) || (!early_done() && uses(resource, Use::fetch)));
}

void Scene::reach(const Rect& area) {
  const Rect tiles = tiles_under(area);
  tiles_across_ = std::max<uint32_t>(tiles_across_, tiles.x1);
  tiles_down_ = std::max<uint32_t>(tiles_down_, tiles.y1);
}

void Scene::append(const PartList& parts) {
  if (!parts.first) return;
  if (!open_list_) memory_.lists.push_back(open_list_ = arena().make<PartList>());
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
  memory_.deferred[deferred_count_++] = &batch;
  publish();
}

void Scene::add_part(const Rect& area, const TileTask& task) {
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

template <typename Visitor>
void Scene::for_each_run(const Visitor& visit) const {
  for (const PartList* list : memory_.lists) {
    for (const Part* part = list->first; part; part = part->next) {
      for (const Run& run : part->runs) visit(run, run.tile_y * tiles_across_ + run.tile_x);
    }
  }
}

/// Sorts the runs by tile, which keeps their order within each.
uint32_t Scene::start() {
  const Stopwatch stopwatch(Counter::serial_time);
  count(Counter::scenes);
  for (const auto& [image, value] : memory_.clears) image.clear(value);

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
  return static_cast<uint32_t>(memory_.busy_tiles.size());
}

void Scene::run_ordered(uint32_t task) {
  const uint32_t tile = memory_.busy_tiles[task];
  const uint32_t first = tile == 0 ? 0 : memory_.tile_ends[tile - 1];
  run_tile({tile % tiles_across_, tile / tiles_across_},
           std::span(memory_.runs).subspan(first, memory_.tile_ends[tile] - first));
}

void Scene::retire() {
  for (const auto& clock : memory_.clocks) *clock = now();
  for (unsigned use = 0; use < use_count; ++use) {
    for (const auto& resource : memory_.uses[use]) resource->release(static_cast<Use>(use));
    memory_.uses[use].clear();
  }
  memory_.clocks.clear();
  memory_.clears.clear();
  memory_.lists.clear();
  memory_.busy_tiles.clear();
  memory_.bins.reset();
  memory_.arena.reset();
}

}  // namespace lp::driver
