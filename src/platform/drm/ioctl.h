#pragma once

#include <linux/dma-buf.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <cstdint>

namespace lp::platform::drm {

/// An ioctl of a DRM device or a dma-buf, which the kernel may ask to be repeated. False, with errno, if it fails.
template <typename Arguments>
bool control(int file, unsigned long request, Arguments& arguments) {
  while (ioctl(file, request, &arguments) != 0) {
    if (errno != EINTR && errno != EAGAIN) return false;
  }
  return true;
}

/// Starts or ends the CPU's use of a dma-buf, which waits for other devices. Ordinary files refuse, and have no need.
inline void synchronize(int file, uint64_t flags) {
  dma_buf_sync arguments{flags};
  control(file, DMA_BUF_IOCTL_SYNC, arguments);
}

}  // namespace lp::platform::drm
