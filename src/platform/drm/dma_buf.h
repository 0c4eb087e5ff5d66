#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "mesa/frontend.h"
#include "platform/drm/yuv.h"
#include "platform/output.h"

namespace lp::platform::drm {

/// An image in files that can be mapped, as EGL_EXT_image_dma_buf_import describes it.
struct DmaBuf {
  struct Plane {
    int file = -1;
    uint32_t offset = 0;
    uint32_t pitch = 0;
  };

  uint32_t fourcc = 0;
  Size size;
  std::array<Plane, 3> planes;
  YuvEncoding encoding;
};

/// Zero for a format that is not supported.
unsigned plane_count(uint32_t fourcc);

/// The format must be supported, and the size not empty. The caller keeps its descriptors.
/// Null if a file cannot be mapped, or a plane does not lie inside its file.
std::shared_ptr<const gl::EglImage> import_image(const DmaBuf& buffer);

}  // namespace lp::platform::drm
