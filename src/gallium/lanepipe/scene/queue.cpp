#include "gallium/lanepipe/scene/queue.h"

#include <algorithm>
#include <mutex>

#include "gallium/lanepipe/schedule/pool.h"

namespace lp::driver {

Scene& Queue::begin_scene() {
  if (last_number_ >= scenes_.size()) pool().wait(*timeline_, last_number_ + 1 - scenes_.size());
  // The first memory that is free is the likeliest to be in the cache.
  auto memory = std::ranges::find_if(memories_, [](const auto& some) { return !some->is_taken; });
  if (memory == memories_.end()) memory = memories_.insert(memory, std::make_unique_for_overwrite<SceneMemory>());
  const auto scene = std::make_shared<Scene>(timeline_, last_number_ + 1, lease(*memory));
  pool().offer(scene);
  scenes_[scene->number() % scenes_.size()] = scene;
  ++last_number_;
  return *(open_ = scene.get());
}

void Queue::run_in_parallel(uint32_t count, FunctionRef<void(uint32_t)> work) {
  const Rect row_of_tiles{0, 0, static_cast<int32_t>(count * tile_size), 1};
  scene().add_task(row_of_tiles, [work](TileIndex tile) { work(tile.x); });
  finish();
}

void Queue::submit() {
  if (!open_) return;
  std::exchange(open_, nullptr)->close();
  pool().thread_count() == 1 ? pool().wait(*timeline_, last_number_) : pool().announce_work();
}

void Queue::submit_if_due() {
  if (!open_) return;
  if (open_->is_full()) return submit();
  if (timeline_->finished == last_number_ - 1 && open_->early_unclaimed() == 0 && open_->is_ripe()) submit_to_workers();
}

void Queue::submit_to_workers() {
  if (pool().thread_count() > 1) submit();
}

void Queue::wait(uint64_t number) {
  // No worker is woken for a scene that this thread is about to start, and may well finish first.
  if (is_open(number)) std::exchange(open_, nullptr)->close();
  pool().wait(*timeline_, number);
}

bool Queue::poll(uint64_t number) {
  if (is_open(number)) submit();
  return pool().poll(*timeline_, number);
}

void Queue::use(Resource& resource, Use use) {
  if (scene().use(resource, use)) pool().wait_for_users(resource, use, timeline_.get());
  if (use == Use::store) last_storing_number_ = last_number_;
}

/// The levels count as settled only once the work is submitted: another context that samples them must find it.
void Queue::settle(Texture& texture, Use next) {
  if (texture.unsettled_levels(next) == 0) return;
  const std::lock_guard lock(texture.settling);
  const uint32_t levels = texture.unsettled_levels(next);
  for (const unsigned level : SetBits(levels)) {
    prepare_to_write(texture);
    use(texture, Use::write);
    const Image image = texture.image(level, 0, texture.shape().format);
    scene().add_task(image.rect(), [image, next, layers = texture.shape().level_layers(level)](TileIndex tile) {
      image.catch_up(tile);
      for (uint32_t layer = 0; layer < layers; ++layer)
        next == Use::store ? image.layer(layer).open(tile) : image.layer(layer).settle(tile);
    });
  }
  submit();
  texture.note_settled(levels, next);
}

void Queue::prepare_to_read(const Resource& resource) {
  if (open_scene_uses(resource, Use::write) || open_scene_uses(resource, Use::store)) submit();
}

void Queue::prepare_to_read_in_place(const Resource& resource) {
  if (open_scene_uses(resource, Use::store)) submit();
}

/// Stores may join each other: it is for the application to put a barrier between them.
void Queue::prepare_for_shader(const Resource& resource, Use use, bool early) {
  if (!resource.may_conflict(use)) return;
  if (use == Use::store) finish_fetching(resource);
  if (open_scene_uses(resource, Use::write) || open_scene_uses(resource, use == Use::store ? Use::sample : Use::store))
    submit();
  if (early) pool().wait_for_users(resource, use, nullptr);
}

void Queue::prepare_to_write(const Resource& resource) {
  if (open_scene_uses(resource, Use::sample) || open_scene_uses(resource, Use::store)) submit();
}

void Queue::prepare_to_replace(const Resource& resource) {
  prepare_to_write(resource);
  prepare_to_read(resource);
}

void Queue::finish_fetching(const Resource& resource) {
  if (!resource.is_used(Use::fetch)) return;
  for (const std::shared_ptr<Scene>& scene : scenes_) {
    if (scene) pool().wait_for_early(*scene);
  }
}

void Queue::wait_to_change(Buffer& buffer) {
  prepare_to_write(buffer);
  finish_fetching(buffer);
  pool().wait_for_users(buffer, Use::write, nullptr);
}

}  // namespace lp::driver
