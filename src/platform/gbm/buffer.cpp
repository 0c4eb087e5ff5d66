// The devices and buffers of libgbm.so.1. Every buffer that it makes is a dumb buffer, which any KMS driver has.

#include "platform/gbm/buffer.h"

#include <drm.h>
#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "gallium/pipe/limits.h"
#include "platform/drm/ioctl.h"
#include "util/bits.h"

namespace lp::platform::gbm {
namespace {

uint32_t to_fourcc(uint32_t format) {
  if (format == GBM_BO_FORMAT_XRGB8888) return GBM_FORMAT_XRGB8888;
  return format == GBM_BO_FORMAT_ARGB8888 ? GBM_FORMAT_ARGB8888 : format;
}

/// The device's mutex must be held from the call that gave the handle.
void add_plane(gbm_bo& bo, const gbm_bo::Plane& plane) {
  ++bo.device.handle_uses[plane.handle];
  bo.planes[bo.plane_count++] = plane;
}

gbm_bo* create(gbm_device& device, uint32_t width, uint32_t height, const drm::RgbFormat& format) {
  auto bo = std::make_unique<gbm_bo>(device, width, height, format.fourcc);
  // Some drivers make only buffers of four bytes a pixel. Any row fits in enough of those.
  drm_mode_create_dumb dumb{.height = height, .width = divide_up(width * format.bytes, 4U), .bpp = 32};
  const std::scoped_lock lock(device.mutex);
  if (!drm::control(device.file, DRM_IOCTL_MODE_CREATE_DUMB, dumb)) return nullptr;
  add_plane(*bo, {.handle = dumb.handle, .stride = dumb.pitch});
  return bo.release();
}

gbm_bo* import_files(gbm_device& device, const gbm_import_fd_modifier_data& data) {
  if (data.width == 0 || data.height == 0 || data.num_fds == 0 || data.num_fds > GBM_MAX_PLANES) return fail(EINVAL);
  auto bo = std::make_unique<gbm_bo>(device, data.width, data.height, to_fourcc(data.format));
  bo->modifier = data.modifier;
  bo->imported = File(fcntl(data.fds[0], F_DUPFD_CLOEXEC, 0));
  if (bo->imported.get() < 0) return nullptr;
  const std::scoped_lock lock(device.mutex);
  for (unsigned i = 0; i < data.num_fds; ++i) {
    if (data.strides[i] <= 0 || data.offsets[i] < 0) return fail(EINVAL);
    drm_prime_handle prime{.fd = data.fds[i]};
    if (!drm::control(device.file, DRM_IOCTL_PRIME_FD_TO_HANDLE, prime)) return nullptr;
    add_plane(*bo, {prime.handle, static_cast<uint32_t>(data.strides[i]), static_cast<uint32_t>(data.offsets[i])});
  }
  return bo.release();
}

gbm_bo* import_file(gbm_device& device, const gbm_import_fd_data& data) {
  return import_files(device, {.width = data.width,
                               .height = data.height,
                               .format = data.format,
                               .num_fds = 1,
                               .fds = {data.fd},
                               .strides = {static_cast<int>(data.stride)},
                               .modifier = DRM_FORMAT_MOD_INVALID});
}

/// Null, with errno, if the buffer has no such plane.
const gbm_bo::Plane* find_plane(const gbm_bo& bo, int plane) {
  return static_cast<unsigned>(plane) < bo.plane_count ? &bo.planes[plane] : fail(EINVAL);
}

void synchronize(const gbm_bo& bo, uint64_t step) {
  if (bo.imported.get() >= 0) drm::synchronize(bo.imported.get(), step | DMA_BUF_SYNC_RW);
}

}  // namespace

const drm::RgbFormat* check_request(uint32_t width, uint32_t height, uint32_t format, uint32_t flags) {
  const drm::RgbFormat* found = drm::find_format(drm::rgb_formats, to_fourcc(format));
  const bool fits = std::min(width, height) > 0 && std::max(width, height) <= pipe::max_target_size;
  return found != nullptr && fits && (flags & GBM_BO_USE_PROTECTED) == 0 ? found : fail(EINVAL);
}

bool allows_linear(const uint64_t* modifiers, unsigned count) {
  return modifiers == nullptr || count == 0 || std::ranges::any_of(std::span(modifiers, count), drm::is_linear);
}

}  // namespace lp::platform::gbm

using namespace lp::platform;
using namespace lp::platform::gbm;

gbm_bo::~gbm_bo() {
  if (destroy_user_data != nullptr) destroy_user_data(this, user_data);
  const std::scoped_lock lock(device.mutex);
  for (const Plane& plane : std::span(planes.data(), plane_count)) {
    const auto uses = device.handle_uses.find(plane.handle);
    if (--uses->second != 0) continue;
    device.handle_uses.erase(uses);
    drm_gem_close close{.handle = plane.handle};
    drm::control(device.file, DRM_IOCTL_GEM_CLOSE, close);
  }
}

std::byte* gbm_bo::pixels() {
  const std::scoped_lock lock(device.mutex);
  const size_t end = planes[0].offset + size_t{planes[0].stride} * height;
  if (!memory && imported.get() >= 0) {
    memory = Mapping(imported.get(), end);
  } else if (drm_mode_map_dumb map{.handle = planes[0].handle};
             !memory && drm::control(device.file, DRM_IOCTL_MODE_MAP_DUMB, map)) {
    memory = Mapping(device.file, end, PROT_READ | PROT_WRITE, static_cast<off_t>(map.offset));
  }
  return memory ? memory.data() + planes[0].offset : nullptr;
}

gbm_device* gbm_create_device(int fd) {
  drm_get_cap dumb_buffers{.capability = DRM_CAP_DUMB_BUFFER};
  if (!drm::control(fd, DRM_IOCTL_GET_CAP, dumb_buffers)) return nullptr;
  if (dumb_buffers.value == 0) return fail(ENOTSUP);
  return guarded([&] { return new gbm_device{.create = gbm_create_device, .file = fd}; });
}

void gbm_device_destroy(gbm_device* gbm) { delete gbm; }
int gbm_device_get_fd(gbm_device* gbm) { return gbm->file; }
const char* gbm_device_get_backend_name(gbm_device* /*gbm*/) { return "lanepipe"; }

int gbm_device_is_format_supported(gbm_device* /*gbm*/, uint32_t format, uint32_t flags) {
  return check_request(1, 1, format, flags) != nullptr;
}

int gbm_device_get_format_modifier_plane_count(gbm_device* gbm, uint32_t format, uint64_t modifier) {
  return modifier == DRM_FORMAT_MOD_LINEAR && gbm_device_is_format_supported(gbm, format, 0) != 0 ? 1 : -1;
}

char* gbm_format_get_name(uint32_t gbm_format, gbm_format_name_desc* desc) {
  const uint32_t fourcc = to_fourcc(gbm_format);
  *desc = {};
  std::memcpy(desc->name, &fourcc, sizeof fourcc);
  return desc->name;
}

gbm_bo* gbm_bo_create(gbm_device* gbm, uint32_t width, uint32_t height, uint32_t format, uint32_t flags) {
  const drm::RgbFormat* found = check_request(width, height, format, flags);
  return found != nullptr ? guarded([&] { return create(*gbm, width, height, *found); }) : nullptr;
}

gbm_bo* gbm_bo_create_with_modifiers(gbm_device* gbm, uint32_t width, uint32_t height, uint32_t format,
                                     const uint64_t* modifiers, unsigned count) {
  return gbm_bo_create_with_modifiers2(gbm, width, height, format, modifiers, count, 0);
}

gbm_bo* gbm_bo_create_with_modifiers2(gbm_device* gbm, uint32_t width, uint32_t height, uint32_t format,
                                      const uint64_t* modifiers, unsigned count, uint32_t flags) {
  return allows_linear(modifiers, count) ? gbm_bo_create(gbm, width, height, format, flags) : fail(EINVAL);
}

gbm_bo* gbm_bo_import(gbm_device* gbm, uint32_t type, void* buffer, uint32_t /*flags*/) {
  if (buffer == nullptr) return fail(EINVAL);
  return guarded([&]() -> gbm_bo* {
    switch (type) {
      case GBM_BO_IMPORT_FD: return import_file(*gbm, *static_cast<gbm_import_fd_data*>(buffer));
      case GBM_BO_IMPORT_FD_MODIFIER: return import_files(*gbm, *static_cast<gbm_import_fd_modifier_data*>(buffer));
      default: return fail(ENOSYS);  // No EGLImage or wl_buffer of this driver is in the kernel's memory.
    }
  });
}

void gbm_bo_destroy(gbm_bo* bo) { delete bo; }

void* gbm_bo_map(gbm_bo* bo, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t /*flags*/,
                 uint32_t* stride, void** map_data) {
  if (bo == nullptr || stride == nullptr || map_data == nullptr || width == 0 || height == 0) return fail(EINVAL);
  const size_t bytes = gbm_bo_get_bpp(bo) / 8;
  const bool is_inside = uint64_t{x} + width <= bo->width && uint64_t{y} + height <= bo->height &&
                         bytes * bo->width <= bo->planes[0].stride;
  if (!is_inside || bytes == 0 || !drm::is_linear(bo->modifier)) return fail(EINVAL);
  std::byte* pixels = bo->pixels();
  if (pixels == nullptr) return nullptr;
  synchronize(*bo, DMA_BUF_SYNC_START);
  *stride = bo->planes[0].stride;
  *map_data = pixels;
  return pixels + size_t{*stride} * y + bytes * x;
}

/// The mapping stays for the next time.
void gbm_bo_unmap(gbm_bo* bo, void* /*map_data*/) { synchronize(*bo, DMA_BUF_SYNC_END); }

int gbm_bo_write(gbm_bo* bo, const void* buf, size_t count) {
  std::byte* pixels = count <= size_t{bo->planes[0].stride} * bo->height ? bo->pixels() : fail(EINVAL);
  if (pixels == nullptr) return -1;
  synchronize(*bo, DMA_BUF_SYNC_START);
  std::memcpy(pixels, buf, count);
  synchronize(*bo, DMA_BUF_SYNC_END);
  return 0;
}

gbm_device* gbm_bo_get_device(gbm_bo* bo) { return &bo->device; }
uint32_t gbm_bo_get_width(gbm_bo* bo) { return bo->width; }
uint32_t gbm_bo_get_height(gbm_bo* bo) { return bo->height; }
uint32_t gbm_bo_get_format(gbm_bo* bo) { return bo->fourcc; }
uint64_t gbm_bo_get_modifier(gbm_bo* bo) { return bo->modifier; }
int gbm_bo_get_plane_count(gbm_bo* bo) { return static_cast<int>(bo->plane_count); }
uint32_t gbm_bo_get_stride(gbm_bo* bo) { return gbm_bo_get_stride_for_plane(bo, 0); }
gbm_bo_handle gbm_bo_get_handle(gbm_bo* bo) { return gbm_bo_get_handle_for_plane(bo, 0); }
int gbm_bo_get_fd(gbm_bo* bo) { return gbm_bo_get_fd_for_plane(bo, 0); }

uint32_t gbm_bo_get_bpp(gbm_bo* bo) {
  const drm::RgbFormat* format = drm::find_format(drm::rgb_formats, bo->fourcc);
  return format != nullptr ? format->bytes * 8 : 0;
}

uint32_t gbm_bo_get_stride_for_plane(gbm_bo* bo, int plane) {
  const gbm_bo::Plane* found = find_plane(*bo, plane);
  return found != nullptr ? found->stride : 0;
}

uint32_t gbm_bo_get_offset(gbm_bo* bo, int plane) {
  const gbm_bo::Plane* found = find_plane(*bo, plane);
  return found != nullptr ? found->offset : 0;
}

gbm_bo_handle gbm_bo_get_handle_for_plane(gbm_bo* bo, int plane) {
  const gbm_bo::Plane* found = find_plane(*bo, plane);
  return {.s64 = found != nullptr ? int64_t{found->handle} : -1};
}

int gbm_bo_get_fd_for_plane(gbm_bo* bo, int plane) {
  const gbm_bo::Plane* found = find_plane(*bo, plane);
  if (found == nullptr) return -1;
  drm_prime_handle prime{.handle = found->handle, .flags = DRM_CLOEXEC | DRM_RDWR};
  return drm::control(bo->device.file, DRM_IOCTL_PRIME_HANDLE_TO_FD, prime) ? prime.fd : -1;
}

void gbm_bo_set_user_data(gbm_bo* bo, void* data, void (*destroy_user_data)(gbm_bo*, void*)) {
  bo->user_data = data;
  bo->destroy_user_data = destroy_user_data;
}

void* gbm_bo_get_user_data(gbm_bo* bo) { return bo->user_data; }
