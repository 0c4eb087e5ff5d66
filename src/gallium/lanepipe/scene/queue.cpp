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

void Queue::submit() {
  if (!open_) return;
  std::exchange(open_, nullptr)->close();
  pool().thread_count() == 1 ? pool().wait(*timeline_, last_number_) : pool().announce_work();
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
}

/// The levels count as settled only once the work is submitted: another context that samples them must find it.
void Queue::settle(Texture& texture) {
  if (texture.unsettled_levels() == 0) return;
  const std::lock_guard lock(texture.settling);
  const uint32_t levels = texture.unsettled_levels();
  for (const unsigned level : SetBits(levels)) {
    prepare_to_write(texture);
    use(texture, Use::write);
    const Image image = texture.image(level, 0, texture.shape().format);
    scene().add_task(image.rect(), [image, layers = texture.shape().level_layers(level)](TileIndex tile) {
      image.catch_up(tile);
      for (uint32_t layer = 0; layer < layers; ++layer) image.layer(layer).settle(tile);
    });
  }
  submit();
  texture.note_settled(levels);
}

void Queue::prepare_to_read(const Resource& resource) {
  if (open_scene_uses(resource, Use::write)) submit();
}

void Queue::prepare_to_sample(Texture& texture) {
  settle(texture);
  prepare_to_read(texture);
}

void Queue::prepare_to_sample_early(Texture& texture) {
  prepare_to_sample(texture);
  pool().wait_for_users(texture, Use::sample, nullptr);
}

void Queue::prepare_to_write(const Resource& resource) {
  if (open_scene_uses(resource, Use::sample)) submit();
}

void Queue::prepare_to_replace(const Resource& resource) {
  if (open_scene_uses(resource, Use::sample) || open_scene_uses(resource, Use::write)) submit();
}

void Queue::wait_to_change(Buffer& buffer) {
  prepare_to_write(buffer);
  if (buffer.is_used(Use::fetch)) {
    for (const std::shared_ptr<Scene>& scene : scenes_) {
      if (scene) pool().wait_for_early(*scene);
    }
  }
  pool().wait_for_users(buffer, Use::write, nullptr);
}

}  // namespace lp::driver
