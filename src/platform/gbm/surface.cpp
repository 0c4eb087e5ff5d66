// The surfaces of libgbm.so.1. EGL posts a buffer; the application locks it for as long as it is on the screen.

#include <algorithm>
#include <array>
#include <utility>

#include "platform/gbm/buffer.h"

namespace lp::platform::gbm {
namespace {

class DumbSwapchain final : public Swapchain {
 public:
  DumbSwapchain(gbm_device& device, const gbm_surface& surface) : device_(device), surface_(&surface) {}

  bool is_destroyed() override {
    const std::scoped_lock lock(mutex_);
    return surface_ == nullptr;
  }

  Result post(Painter paint, void* argument) override {
    const std::scoped_lock lock(mutex_);
    if (surface_ == nullptr) return Result::destroyed;
    Slot* slot = free_slot();
    if (slot == nullptr) return Result::no_buffer;
    if (!slot->bo) slot->bo.reset(gbm_bo_create(&device_, surface_->width, surface_->height, surface_->fourcc, 0));
    std::byte* pixels = slot->bo ? slot->bo->pixels() : nullptr;
    if (pixels == nullptr) return Result::no_buffer;
    paint(argument, {pixels, slot->bo->planes[0].stride});
    front_ = slot;
    return Result::posted;
  }

  /// Null unless a buffer has been posted since the last time.
  gbm_bo* lock_front() {
    const std::scoped_lock lock(mutex_);
    if (front_ == nullptr) return fail(EINVAL);
    front_->locked = true;
    return std::exchange(front_, nullptr)->bo.get();
  }

  void release(const gbm_bo* bo) {
    const std::scoped_lock lock(mutex_);
    for (Slot& slot : slots_) slot.locked = slot.locked && slot.bo.get() != bo;
  }

  bool has_free_buffer() {
    const std::scoped_lock lock(mutex_);
    return free_slot() != nullptr;
  }

  void destroy() {
    std::unique_lock lock(mutex_);
    surface_ = nullptr;
    const auto dying = std::move(slots_);
    lock.unlock();  // The buffers call the application back.
  }

 private:
  struct Slot {
    std::unique_ptr<gbm_bo> bo;
    bool locked = false;
  };

  Slot* free_slot() {
    auto* const found = std::ranges::find(slots_, false, &Slot::locked);
    return found == slots_.end() ? nullptr : found;
  }

  gbm_device& device_;
  std::mutex mutex_;
  const gbm_surface* surface_;  ///< Null once it is destroyed.
  std::array<Slot, 4> slots_;
  Slot* front_ = nullptr;
};

DumbSwapchain& chain_of(gbm_surface* surface) { return static_cast<DumbSwapchain&>(*surface->chain); }

}  // namespace
}  // namespace lp::platform::gbm

using namespace lp::platform;
using namespace lp::platform::gbm;

gbm_surface* gbm_surface_create(gbm_device* gbm, uint32_t width, uint32_t height, uint32_t format, uint32_t flags) {
  const drm::RgbFormat* found = check_request(width, height, format, flags);
  if (found == nullptr) return nullptr;
  return guarded([&] {
    auto surface =
        std::make_unique<gbm_surface>(gbm_surface{.width = width, .height = height, .fourcc = found->fourcc});
    surface->chain = std::make_shared<DumbSwapchain>(*gbm, *surface);
    return surface.release();
  });
}

gbm_surface* gbm_surface_create_with_modifiers(gbm_device* gbm, uint32_t width, uint32_t height, uint32_t format,
                                               const uint64_t* modifiers, unsigned count) {
  return gbm_surface_create_with_modifiers2(gbm, width, height, format, modifiers, count, 0);
}

gbm_surface* gbm_surface_create_with_modifiers2(gbm_device* gbm, uint32_t width, uint32_t height, uint32_t format,
                                                const uint64_t* modifiers, unsigned count, uint32_t flags) {
  return allows_linear(modifiers, count) ? gbm_surface_create(gbm, width, height, format, flags) : fail(EINVAL);
}

void gbm_surface_destroy(gbm_surface* surface) {
  if (surface != nullptr) chain_of(surface).destroy();
  delete surface;
}

gbm_bo* gbm_surface_lock_front_buffer(gbm_surface* surface) { return chain_of(surface).lock_front(); }
void gbm_surface_release_buffer(gbm_surface* surface, gbm_bo* bo) { chain_of(surface).release(bo); }
int gbm_surface_has_free_buffers(gbm_surface* surface) { return chain_of(surface).has_free_buffer(); }
