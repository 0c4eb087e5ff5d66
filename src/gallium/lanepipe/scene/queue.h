#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "gallium/lanepipe/resource/texture.h"
#include "gallium/lanepipe/scene/scene.h"
#include "util/function_ref.h"

namespace lp::driver {

/// One context's scenes: the *open* one, which takes new calls, and those that are under way. It ends a scene, or
/// waits for one, wherever the order of the calls would otherwise show.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { finish(); }

  /// The open scene. Any of the calls below may end it.
  Scene& scene() { return open_ ? *open_ : begin_scene(); }
  const std::shared_ptr<Timeline>& timeline() const { return timeline_; }
  /// The number of the newest scene, be it open or not.
  uint64_t last_number() const { return last_number_; }

  bool is_open(uint64_t number) const { return open_ && number == last_number_; }
  bool is_writing(const Resource& resource) const { return open_scene_uses(resource, Use::write); }

  /// As Scene::add_task, which must be the last step of a call: it may end the scene.
  template <typename Work>
  void add_task(const Rect& area, const Work& work) {
    scene().add_task(area, work);
    submit_if_due();
  }

  /// Has the threads call `work` with each number below `count`, as the last step of the open scene, and waits.
  void run_in_parallel(uint32_t count, FunctionRef<void(uint32_t)> work);

  void submit();
  /// Ends the open scene if it is full, or if it is ripe and the workers have nothing else to do.
  void submit_if_due();
  /// Ends the open scene if there are workers to start on it. For when the application is unlikely to add much.
  void submit_to_workers();
  /// Whether the scene of this number has finished. If not, it is set going.
  bool poll(uint64_t number);
  /// Until the scene of this number has finished.
  void wait(uint64_t number);
  void finish() { wait(last_number_); }
  /// Until no shader has anything left to store.
  void finish_stores() { wait(last_storing_number_); }

  // Each of these readies the open scene for a use, and so may end it. Once all are ready, use() records each.

  /// For a read that heeds clear flags, from any tile.
  void prepare_to_read(const Resource& resource);
  /// The same, if it stays within its own tile.
  void prepare_to_read_in_place(const Resource& resource);
  /// For a shader, which knows nothing of clear flags. `next` is Use::sample or Use::store.
  void settle(Texture& texture, Use next);
  /// Geometry does not wait its turn, so for an `early` shader all that is in the way must have finished.
  void prepare_for_shader(const Resource& resource, Use use, bool early);
  /// For reads and writes that stay within their own tiles.
  void prepare_to_write(const Resource& resource);
  /// For a change that comes before all else in the scene.
  void prepare_to_replace(const Resource& resource);
  void use(Resource& resource, Use use);

  /// Waits until the calling thread may read or change a buffer.
  void wait_to_read(const Buffer& buffer) { prepare_for_shader(buffer, Use::sample, true); }
  void wait_to_change(Buffer& buffer);

 private:
  Scene& begin_scene();
  void finish_fetching(const Resource& resource);
  bool open_scene_uses(const Resource& resource, Use use) const { return open_ && open_->uses(resource, use); }

  std::shared_ptr<Timeline> timeline_ = std::make_shared<Timeline>();
  std::array<std::shared_ptr<Scene>, 4> scenes_;  ///< By number, round and round.
  std::vector<std::shared_ptr<SceneMemory>> memories_;
  Scene* open_ = nullptr;
  uint64_t last_number_ = 0;
  uint64_t last_storing_number_ = 0;
};

}  // namespace lp::driver
