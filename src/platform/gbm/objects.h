#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

/// What libgbm.so.1 and EGL's GBM platform both know. Neither links the other, and no exception passes between them.
namespace lp::platform::gbm {

/// Tells the objects of this libgbm from those of another. Change it with any layout in this file.
constexpr uint64_t signature = 0x316d6267'70616e6c;

/// The buffers of a gbm_surface, as EGL sees them. They may outlive it.
class Swapchain {
 public:
  struct Pixels {
    std::byte* top_row = nullptr;
    uint32_t stride = 0;
  };
  using Painter = void (*)(void* argument, const Pixels& pixels) noexcept;
  enum class Result : uint8_t { posted, no_buffer, destroyed };

  virtual ~Swapchain() = default;

  virtual bool is_destroyed() = 0;
  /// Lets `paint` fill a buffer that is not locked, which then becomes the front buffer.
  virtual Result post(Painter paint, void* argument) = 0;
};

}  // namespace lp::platform::gbm

// NOLINTBEGIN(readability-identifier-naming): <gbm.h> names these.
struct gbm_device {
  gbm_device* (*create)(int) = nullptr;  ///< libEGL knows a GBM device by finding gbm_create_device here.
  uint64_t signature = lp::platform::gbm::signature;
  int file = -1;
  /// The kernel gives every import of one buffer the same handle, and does not count them.
  std::map<uint32_t, unsigned> handle_uses;
  std::mutex mutex;
};

struct gbm_surface {
  uint64_t signature = lp::platform::gbm::signature;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t fourcc = 0;
  std::shared_ptr<lp::platform::gbm::Swapchain> chain;
};
// NOLINTEND(readability-identifier-naming)
