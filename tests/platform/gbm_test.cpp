// libgbm.so.1 and EGL's GBM platform, on a mock of a DRM device. The kmscube check runs them on a real kernel.
#include <drm.h>
#include <drm_fourcc.h>
#include <gbm.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <set>

#include "platform/egl_support.h"

namespace {

/// A file, in which each dumb buffer has a stretch.
struct MockDevice {
  static constexpr off_t stretch = 1 << 16;

  int control(unsigned long request, void* argument) {
    if (request == DRM_IOCTL_GET_CAP) {
      static_cast<drm_get_cap*>(argument)->value = 1;
    } else if (request == DRM_IOCTL_MODE_CREATE_DUMB) {
      auto& dumb = *static_cast<drm_mode_create_dumb*>(argument);
      handles.insert(dumb.handle = ++last_handle);
      dumb.pitch = dumb.width * dumb.bpp / 8 + 12;
      return ftruncate(file, (last_handle + 1) * stretch);
    } else if (request == DRM_IOCTL_MODE_MAP_DUMB) {
      auto& map = *static_cast<drm_mode_map_dumb*>(argument);
      map.offset = map.handle * stretch;
    } else if (request == DRM_IOCTL_PRIME_FD_TO_HANDLE) {
      static_cast<drm_prime_handle*>(argument)->handle = last_handle;
    } else if (request == DRM_IOCTL_GEM_CLOSE) {
      EXPECT_EQ(handles.erase(static_cast<drm_gem_close*>(argument)->handle), 1U);
    }
    return 0;
  }

  /// As the display would read it. Rows count from the top.
  uint32_t pixel(gbm_bo* bo, off_t x, off_t y) const {
    uint32_t value = 0;
    EXPECT_EQ(pread(file, &value, 4, gbm_bo_get_handle(bo).u32 * stretch + y * gbm_bo_get_stride(bo) + x * 4), 4);
    return value;
  }

  int file = memfd_create("card", MFD_CLOEXEC);
  uint32_t last_handle = 0;
  std::set<uint32_t> handles;
};

MockDevice mock;

}  // namespace

extern "C" [[gnu::visibility("default")]] int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return fd == mock.file ? mock.control(request, argument)
                         : static_cast<int>(syscall(SYS_ioctl, fd, request, argument));
}

namespace lp::test {
namespace {

class Gbm : public testing::Test {
 protected:
  void SetUp() override { ASSERT_STREQ(gbm_device_get_backend_name(device), "lanepipe"); }

  void TearDown() override {
    gbm_device_destroy(device);
    EXPECT_TRUE(mock.handles.empty());
  }

  gbm_device* device = gbm_create_device(mock.file);
};

TEST_F(Gbm, ASwapFillsABufferThatIsNotLocked) {
  WindowContext egl(EGL_PLATFORM_GBM_KHR, device);
  EXPECT_EQ(eglGetDisplay(device), egl.display);
  EXPECT_EQ(egl.attribute(EGL_NATIVE_VISUAL_ID), static_cast<EGLint>(GBM_FORMAT_XRGB8888));
  gbm_surface* surface = gbm_surface_create(device, 20, 10, GBM_FORMAT_XRGB8888, GBM_BO_USE_SCANOUT);
  ASSERT_TRUE(egl.bind_window(surface));
  EXPECT_EQ(gbm_surface_lock_front_buffer(surface), nullptr);
  clear_to(red);
  glColor4fv(green.data());
  glRectf(-1, 0, 1, 1);
  ASSERT_TRUE(egl.swap());
  gbm_bo* first = gbm_surface_lock_front_buffer(surface);

  clear_to(blue);
  while (gbm_surface_has_free_buffers(surface) != 0) {
    ASSERT_TRUE(egl.swap());
    EXPECT_EQ(mock.pixel(gbm_surface_lock_front_buffer(surface), 0, 0) & 0xffffff, 0x0000ffU);
  }
  EXPECT_EGL_FAILURE(egl.swap(), EGL_BAD_ALLOC);
  EXPECT_EQ(mock.pixel(first, 19, 0) & 0xffffff, 0x00ff00U);
  EXPECT_EQ(mock.pixel(first, 0, 9) & 0xffffff, 0xff0000U);
  gbm_surface_release_buffer(surface, first);
  ASSERT_TRUE(egl.swap());
  EXPECT_EQ(gbm_surface_lock_front_buffer(surface), first);

  int calls = 0;
  gbm_bo_set_user_data(first, &calls, [](gbm_bo*, void* count) { ++*static_cast<int*>(count); });
  gbm_surface_destroy(surface);
  EXPECT_EQ(calls, 1);
  EXPECT_EGL_FAILURE(egl.swap(), EGL_BAD_NATIVE_WINDOW);
}

TEST_F(Gbm, ASurfaceMustHaveTheColoursOfItsConfig) {
  const WindowContext egl(EGL_PLATFORM_GBM_KHR, device);
  gbm_surface* surface = gbm_surface_create(device, 4, 4, GBM_FORMAT_RGB565, 0);
  EXPECT_EGL_FAILURE(eglCreatePlatformWindowSurface(egl.display, egl.config, surface, nullptr), EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(eglCreatePlatformWindowSurface(egl.display, egl.config, nullptr, nullptr), EGL_BAD_NATIVE_WINDOW);
  gbm_surface_destroy(surface);
}

TEST_F(Gbm, AMappingStartsAtItsCorner) {
  gbm_bo* bo = gbm_bo_create(device, 5, 4, GBM_BO_FORMAT_ARGB8888, GBM_BO_USE_LINEAR);
  EXPECT_EQ(gbm_bo_get_format(bo), GBM_FORMAT_ARGB8888);
  uint32_t stride = 0;
  void* mapping = nullptr;
  EXPECT_EQ(gbm_bo_map(bo, 3, 2, 3, 1, GBM_BO_TRANSFER_WRITE, &stride, &mapping), nullptr);
  *static_cast<uint32_t*>(gbm_bo_map(bo, 3, 2, 2, 1, GBM_BO_TRANSFER_WRITE, &stride, &mapping)) = 0x11223344;
  gbm_bo_unmap(bo, mapping);
  EXPECT_EQ(mock.pixel(bo, 3, 2), 0x11223344U);
  EXPECT_EQ(gbm_bo_write(bo, &stride, 1 << 20), -1);
  gbm_bo_destroy(bo);
}

TEST_F(Gbm, AnImportKeepsTheHandleThatItShares) {
  gbm_bo* bo = gbm_bo_create(device, 4, 4, GBM_FORMAT_XRGB8888, 0);
  gbm_import_fd_data data{mock.file, 4, 4, gbm_bo_get_stride(bo), GBM_FORMAT_XRGB8888};
  gbm_bo* imported = gbm_bo_import(device, GBM_BO_IMPORT_FD, &data, 0);
  gbm_bo_destroy(bo);
  EXPECT_TRUE(mock.handles.contains(gbm_bo_get_handle(imported).u32));
  gbm_bo_destroy(imported);
}

TEST_F(Gbm, WrongRequestsSetErrno) {
  const auto error_of = [](const void* made) { return made == nullptr ? errno : 0; };
  EXPECT_EQ(error_of(gbm_create_device(-1)), EBADF);
  const int plain_file = memfd_create("plain", MFD_CLOEXEC);
  EXPECT_EQ(error_of(gbm_create_device(plain_file)), ENOTTY);
  close(plain_file);
  EXPECT_EQ(error_of(gbm_bo_create(device, 0, 4, GBM_FORMAT_XRGB8888, 0)), EINVAL);
  EXPECT_EQ(error_of(gbm_bo_create(device, 1U << 31, 4, GBM_FORMAT_XRGB8888, 0)), EINVAL);
  EXPECT_EQ(error_of(gbm_bo_create(device, 4, 4, GBM_FORMAT_C8, 0)), EINVAL);
  const uint64_t tiled = I915_FORMAT_MOD_X_TILED;
  EXPECT_EQ(error_of(gbm_surface_create_with_modifiers(device, 4, 4, GBM_FORMAT_XRGB8888, &tiled, 1)), EINVAL);
  gbm_import_fd_data data{-1, 4, 4, 16, GBM_FORMAT_XRGB8888};
  EXPECT_EQ(error_of(gbm_bo_import(device, GBM_BO_IMPORT_FD, &data, 0)), EBADF);
}

}  // namespace
}  // namespace lp::test
