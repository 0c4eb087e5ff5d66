#pragma once

#include <drm_fourcc.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "gallium/format/format.h"

/// The kernel's pixel formats. It is all in this header, since libgbm does not link the driver.
namespace lp::platform::drm {

using format::Format;

struct RgbFormat {
  uint32_t fourcc;
  uint8_t bytes;
  Format layout;
  Format texture;  ///< What GL holds it as.
};

inline constexpr RgbFormat rgb_formats[] = {
    {DRM_FORMAT_ARGB8888, 4, Format::b8g8r8a8_unorm, Format::r8g8b8a8_unorm},
    {DRM_FORMAT_XRGB8888, 4, Format::b8g8r8x8_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_ABGR8888, 4, Format::r8g8b8a8_unorm, Format::r8g8b8a8_unorm},
    {DRM_FORMAT_XBGR8888, 4, Format::r8g8b8x8_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_RGBA8888, 4, Format::a8b8g8r8_unorm, Format::r8g8b8a8_unorm},
    {DRM_FORMAT_RGBX8888, 4, Format::x8b8g8r8_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_BGRA8888, 4, Format::a8r8g8b8_unorm, Format::r8g8b8a8_unorm},
    {DRM_FORMAT_BGRX8888, 4, Format::x8r8g8b8_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_RGB888, 3, Format::b8g8r8_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_BGR888, 3, Format::r8g8b8_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_RGB565, 2, Format::b5g6r5_unorm, Format::b5g6r5_unorm},
    {DRM_FORMAT_BGR565, 2, Format::r5g6b5_unorm, Format::b5g6r5_unorm},
    {DRM_FORMAT_ARGB1555, 2, Format::b5g5r5a1_unorm, Format::r8g8b8a8_unorm},
    {DRM_FORMAT_XRGB1555, 2, Format::b5g5r5x1_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_ARGB4444, 2, Format::b4g4r4a4_unorm, Format::r8g8b8a8_unorm},
    {DRM_FORMAT_XRGB4444, 2, Format::b4g4r4x4_unorm, Format::r8g8b8x8_unorm},
    {DRM_FORMAT_ARGB2101010, 4, Format::b10g10r10a2_unorm, Format::r10g10b10a2_unorm},
    {DRM_FORMAT_XRGB2101010, 4, Format::b10g10r10x2_unorm, Format::r10g10b10a2_unorm},
    {DRM_FORMAT_ABGR2101010, 4, Format::r10g10b10a2_unorm, Format::r10g10b10a2_unorm},
    {DRM_FORMAT_XBGR2101010, 4, Format::r10g10b10x2_unorm, Format::r10g10b10a2_unorm},
    {DRM_FORMAT_ABGR16161616, 8, Format::r16g16b16a16_unorm, Format::r16g16b16a16_unorm},
    {DRM_FORMAT_XBGR16161616, 8, Format::r16g16b16x16_unorm, Format::r16g16b16a16_unorm},
    {DRM_FORMAT_ABGR16161616F, 8, Format::r16g16b16a16_float, Format::r16g16b16a16_float},
    {DRM_FORMAT_XBGR16161616F, 8, Format::r16g16b16x16_float, Format::r16g16b16a16_float},
    {DRM_FORMAT_R8, 1, Format::r8_unorm, Format::r8_unorm},
    {DRM_FORMAT_GR88, 2, Format::r8g8_unorm, Format::r8g8_unorm},
    {DRM_FORMAT_R16, 2, Format::r16_unorm, Format::r16_unorm},
    {DRM_FORMAT_GR1616, 4, Format::r16g16_unorm, Format::r16g16_unorm},
};

/// Where the samples of one component are, in bytes from the start of a plane's row.
struct Samples {
  uint8_t plane = 0;
  uint8_t first = 0;
  uint8_t step = 0;  ///< Zero for a component that the format lacks.
};

struct YuvFormat {
  uint32_t fourcc;
  uint8_t chroma_width;  ///< The pixels that share a chroma sample.
  uint8_t chroma_height;
  Samples y, u, v;
  Samples alpha{};
  uint8_t sample_bytes = 1;  ///< In two bytes, the value is in the high bits.

  unsigned planes() const { return std::max(u.plane, v.plane) + 1U; }
};

inline constexpr YuvFormat yuv_formats[] = {
    {DRM_FORMAT_NV12, 2, 2, {0, 0, 1}, {1, 0, 2}, {1, 1, 2}},
    {DRM_FORMAT_NV21, 2, 2, {0, 0, 1}, {1, 1, 2}, {1, 0, 2}},
    {DRM_FORMAT_NV16, 2, 1, {0, 0, 1}, {1, 0, 2}, {1, 1, 2}},
    {DRM_FORMAT_NV61, 2, 1, {0, 0, 1}, {1, 1, 2}, {1, 0, 2}},
    {DRM_FORMAT_NV24, 1, 1, {0, 0, 1}, {1, 0, 2}, {1, 1, 2}},
    {DRM_FORMAT_NV42, 1, 1, {0, 0, 1}, {1, 1, 2}, {1, 0, 2}},
    {DRM_FORMAT_YUV410, 4, 4, {0, 0, 1}, {1, 0, 1}, {2, 0, 1}},
    {DRM_FORMAT_YVU410, 4, 4, {0, 0, 1}, {2, 0, 1}, {1, 0, 1}},
    {DRM_FORMAT_YUV411, 4, 1, {0, 0, 1}, {1, 0, 1}, {2, 0, 1}},
    {DRM_FORMAT_YVU411, 4, 1, {0, 0, 1}, {2, 0, 1}, {1, 0, 1}},
    {DRM_FORMAT_YUV420, 2, 2, {0, 0, 1}, {1, 0, 1}, {2, 0, 1}},
    {DRM_FORMAT_YVU420, 2, 2, {0, 0, 1}, {2, 0, 1}, {1, 0, 1}},
    {DRM_FORMAT_YUV422, 2, 1, {0, 0, 1}, {1, 0, 1}, {2, 0, 1}},
    {DRM_FORMAT_YVU422, 2, 1, {0, 0, 1}, {2, 0, 1}, {1, 0, 1}},
    {DRM_FORMAT_YUV444, 1, 1, {0, 0, 1}, {1, 0, 1}, {2, 0, 1}},
    {DRM_FORMAT_YVU444, 1, 1, {0, 0, 1}, {2, 0, 1}, {1, 0, 1}},
    {DRM_FORMAT_YUYV, 2, 1, {0, 0, 2}, {0, 1, 4}, {0, 3, 4}},
    {DRM_FORMAT_YVYU, 2, 1, {0, 0, 2}, {0, 3, 4}, {0, 1, 4}},
    {DRM_FORMAT_UYVY, 2, 1, {0, 1, 2}, {0, 0, 4}, {0, 2, 4}},
    {DRM_FORMAT_VYUY, 2, 1, {0, 1, 2}, {0, 2, 4}, {0, 0, 4}},
    {DRM_FORMAT_AYUV, 1, 1, {0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}},
    {DRM_FORMAT_XYUV8888, 1, 1, {0, 2, 4}, {0, 1, 4}, {0, 0, 4}},
    {DRM_FORMAT_P010, 2, 2, {0, 0, 2}, {1, 0, 4}, {1, 2, 4}, {}, 2},
    {DRM_FORMAT_P012, 2, 2, {0, 0, 2}, {1, 0, 4}, {1, 2, 4}, {}, 2},
    {DRM_FORMAT_P016, 2, 2, {0, 0, 2}, {1, 0, 4}, {1, 2, 4}, {}, 2},
    {DRM_FORMAT_P210, 2, 1, {0, 0, 2}, {1, 0, 4}, {1, 2, 4}, {}, 2},
    {DRM_FORMAT_Y210, 2, 1, {0, 0, 4}, {0, 2, 8}, {0, 6, 8}, {}, 2},
    {DRM_FORMAT_Y212, 2, 1, {0, 0, 4}, {0, 2, 8}, {0, 6, 8}, {}, 2},
    {DRM_FORMAT_Y216, 2, 1, {0, 0, 4}, {0, 2, 8}, {0, 6, 8}, {}, 2},
};

/// Null if the table has no such format.
template <typename Row, size_t Count>
const Row* find_format(const Row (&table)[Count], uint32_t fourcc) {
  const Row* found = std::ranges::find(table, fourcc, &Row::fourcc);
  return found == std::end(table) ? nullptr : found;
}

/// Only rows in order can be read. A buffer that names no modifier is taken to be so.
inline bool is_linear(uint64_t modifier) {
  return modifier == DRM_FORMAT_MOD_LINEAR || modifier == DRM_FORMAT_MOD_INVALID;
}

}  // namespace lp::platform::drm
