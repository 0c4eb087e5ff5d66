#pragma once

#pragma GCC visibility push(default)
#include <gbm.h>
#pragma GCC visibility pop

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <new>

#include "platform/drm/formats.h"
#include "platform/gbm/objects.h"
#include "platform/mapping.h"

// NOLINTNEXTLINE(readability-identifier-naming): <gbm.h> names it.
struct gbm_bo {
  struct Plane {
    uint32_t handle = 0;
    uint32_t stride = 0;
    uint32_t offset = 0;
  };

  gbm_bo(gbm_device& device, uint32_t width, uint32_t height, uint32_t fourcc)
      : device(device), width(width), height(height), fourcc(fourcc) {}
  gbm_bo(const gbm_bo&) = delete;
  gbm_bo& operator=(const gbm_bo&) = delete;
  ~gbm_bo();

  /// The start of the first plane, mapped on first use. Null if that fails.
  std::byte* pixels();

  gbm_device& device;
  uint32_t width;
  uint32_t height;
  uint32_t fourcc;
  uint64_t modifier = DRM_FORMAT_MOD_LINEAR;
  std::array<Plane, GBM_MAX_PLANES> planes;
  unsigned plane_count = 0;
  lp::File imported;  ///< The dma-buf of the first plane, unless this is a dumb buffer of the device.
  lp::platform::Mapping memory;
  void* user_data = nullptr;
  void (*destroy_user_data)(gbm_bo*, void*) = nullptr;
};

namespace lp::platform::gbm {

/// Sets errno, and is the null pointer of any type.
inline std::nullptr_t fail(int error) {
  errno = error;
  return nullptr;
}

/// Calls a function that makes an object, and lets no exception leave.
template <typename Make>
auto guarded(Make make) noexcept -> decltype(make()) try {
  return make();
} catch (const std::bad_alloc&) {
  return fail(ENOMEM);
}

/// Null, with errno, unless such a buffer can be made. It also knows the two formats of `enum gbm_bo_format`.
const drm::RgbFormat* check_request(uint32_t width, uint32_t height, uint32_t format, uint32_t flags);
/// Whether a buffer of rows in order is among the application's choices. No list leaves the choice open.
bool allows_linear(const uint64_t* modifiers, unsigned count);

}  // namespace lp::platform::gbm
