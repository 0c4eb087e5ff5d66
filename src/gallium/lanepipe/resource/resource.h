#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "gallium/lanepipe/resource/memory.h"
#include "gallium/pipe/resource.h"
#include "util/unique_id.h"

namespace lp::driver {

enum class Use : uint8_t {
  fetch,   ///< Read by geometry, which is done long before the rest of its scene.
  sample,  ///< Read by tiles.
  write,   ///< Written by tiles, each within itself.
  store,   ///< Written anywhere by shaders.
};
constexpr unsigned use_count = 4;

/// What buffers and textures share: memory, and a tally of the scenes that use it.
class Resource : public std::enable_shared_from_this<Resource> {
 public:
  explicit Resource(size_t size) : memory_(size) {}

  std::byte* data() const { return memory_.data(); }

  /// Returns false, and does nothing, if the last to say so was the same scene.
  bool acquire(Use use, uint64_t scene) {
    Tally& tally = tallies_[static_cast<unsigned>(use)];
    if (tally.last_scene.load(std::memory_order_relaxed) == scene) return false;
    tally.last_scene.store(scene, std::memory_order_relaxed);
    ++tally.scenes;
    return true;
  }
  void release(Use use) { --tallies_[static_cast<unsigned>(use)].scenes; }

  bool is_used(Use use) const { return tallies_[static_cast<unsigned>(use)].scenes != 0; }
  /// False if no scene of any context gets in the way of this use.
  bool may_conflict(Use use) const {
    return is_used(Use::write) || is_used(Use::store) ||
           (use >= Use::write && (is_used(Use::sample) || is_used(Use::fetch)));
  }

 private:
  struct Tally {
    std::atomic<uint32_t> scenes = 0;
    std::atomic<uint64_t> last_scene = 0;
  };

  Memory memory_;
  std::array<Tally, use_count> tallies_;
};

class Buffer final : public pipe::Buffer, public Resource {
 public:
  explicit Buffer(size_t size) : pipe::Buffer(size), Resource(size) {}

  /// No two buffers share one, and it changes when the contents may have.
  uint64_t version() const { return version_; }
  void note_change() { version_ = unique_id(); }
  /// The application may change it at any time, so the version says nothing.
  bool is_persistent() const { return is_persistent_.load(std::memory_order_relaxed); }
  void make_persistent() { is_persistent_ = true; }

 private:
  std::atomic<bool> is_persistent_ = false;
  std::atomic<uint64_t> version_ = unique_id();
};

inline Buffer& driver_buffer(pipe::Buffer& buffer) { return static_cast<Buffer&>(buffer); }

}  // namespace lp::driver
