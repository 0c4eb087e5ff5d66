// The attributes and queries of EGL_EXT_image_dma_buf_import and EGL_EXT_image_dma_buf_import_modifiers.

#include "platform/drm/dma_buf.h"

#include <optional>

#include "gallium/pipe/limits.h"
#include "platform/egl/objects.h"

namespace lp::platform::egl {
namespace {

using Value = std::optional<EGLAttrib>;

enum PlaneField : uint8_t { file, offset, pitch, modifier_low, modifier_high, field_count };
using Plane = std::array<Value, field_count>;

#define LP_PLANE(n)                                                                                     \
  {                                                                                                     \
    EGL_DMA_BUF_PLANE##n##_FD_EXT, EGL_DMA_BUF_PLANE##n##_OFFSET_EXT, EGL_DMA_BUF_PLANE##n##_PITCH_EXT, \
        EGL_DMA_BUF_PLANE##n##_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE##n##_MODIFIER_HI_EXT                  \
  }
constexpr EGLint plane_attributes[][field_count] = {LP_PLANE(0), LP_PLANE(1), LP_PLANE(2), LP_PLANE(3)};
#undef LP_PLANE

struct Request {
  Value width;
  Value height;
  Value fourcc;
  std::array<Plane, std::size(plane_attributes)> planes;
  drm::YuvEncoding encoding;

  Error read(EGLAttrib name, EGLAttrib value) {
    const auto hint = [&](EGLAttrib first, EGLAttrib last) {
      return value >= first && value <= last ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    };
    switch (name) {
      case EGL_WIDTH: width = value; return EGL_SUCCESS;
      case EGL_HEIGHT: height = value; return EGL_SUCCESS;
      case EGL_LINUX_DRM_FOURCC_EXT: fourcc = value; return EGL_SUCCESS;
      case EGL_IMAGE_PRESERVED: return EGL_SUCCESS;
      case EGL_YUV_COLOR_SPACE_HINT_EXT:
        encoding.matrix = static_cast<drm::YuvEncoding::Matrix>(value - EGL_ITU_REC601_EXT);
        return hint(EGL_ITU_REC601_EXT, EGL_ITU_REC2020_EXT);
      case EGL_SAMPLE_RANGE_HINT_EXT:
        encoding.full_range = value == EGL_YUV_FULL_RANGE_EXT;
        return hint(EGL_YUV_FULL_RANGE_EXT, EGL_YUV_NARROW_RANGE_EXT);
      case EGL_YUV_CHROMA_HORIZONTAL_SITING_HINT_EXT:
      case EGL_YUV_CHROMA_VERTICAL_SITING_HINT_EXT:
        return hint(EGL_YUV_CHROMA_SITING_0_EXT, EGL_YUV_CHROMA_SITING_0_5_EXT);
      default: return read_plane_attribute(name, value);
    }
  }

  Error read_plane_attribute(EGLAttrib name, EGLAttrib value) {
    for (size_t plane = 0; plane < planes.size(); ++plane) {
      for (size_t field = 0; field < field_count; ++field) {
        if (plane_attributes[plane][field] != name) continue;
        planes[plane][field] = value;
        return EGL_SUCCESS;
      }
    }
    return EGL_BAD_PARAMETER;
  }
};

Error translate(const Plane& given, drm::DmaBuf::Plane& plane) {
  if (!given[file] || !given[offset] || !given[pitch]) return EGL_BAD_PARAMETER;
  if (given[modifier_low].has_value() != given[modifier_high].has_value()) return EGL_BAD_PARAMETER;
  const auto half = [&](PlaneField field) -> uint64_t { return static_cast<uint32_t>(given[field].value_or(0)); };
  if (!drm::is_linear(half(modifier_high) << 32 | half(modifier_low))) return EGL_BAD_MATCH;
  if (!std::in_range<int>(*given[file]) || !std::in_range<uint32_t>(*given[offset]) ||
      !std::in_range<uint32_t>(*given[pitch])) {
    return EGL_BAD_ACCESS;
  }
  plane = {static_cast<int>(*given[file]), static_cast<uint32_t>(*given[offset]), static_cast<uint32_t>(*given[pitch])};
  return EGL_SUCCESS;
}

Error translate(const Request& request, drm::DmaBuf& buffer) {
  const auto fits = [](const Value& side) { return side > 0 && side <= EGLAttrib{pipe::max_texture_size}; };
  if (!fits(request.width) || !fits(request.height) || !request.fourcc) return EGL_BAD_PARAMETER;
  buffer = {.fourcc = static_cast<uint32_t>(*request.fourcc),
            .size = {static_cast<uint32_t>(*request.width), static_cast<uint32_t>(*request.height)},
            .encoding = request.encoding};
  const unsigned count = drm::plane_count(buffer.fourcc);
  if (count == 0) return EGL_BAD_MATCH;
  for (size_t i = count; i < request.planes.size(); ++i) {
    if (request.planes[i] != Plane{}) return EGL_BAD_ATTRIBUTE;
  }
  for (size_t i = 0; i < count; ++i) {
    if (const Error error = translate(request.planes[i], buffer.planes[i]); error != EGL_SUCCESS) return error;
  }
  return EGL_SUCCESS;
}

bool is_room(const void* room, EGLint capacity) { return capacity == 0 || (capacity > 0 && room != nullptr); }

}  // namespace

Error import_dma_buf(const Attributes& attributes, std::shared_ptr<const gl::EglImage>& image) {
  Request request;
  for (const auto& [name, value] : attributes) {
    if (const Error error = request.read(name, value); error != EGL_SUCCESS) return error;
  }
  drm::DmaBuf buffer;
  if (const Error error = translate(request, buffer); error != EGL_SUCCESS) return error;
  image = drm::import_image(buffer);
  return image ? EGL_SUCCESS : EGL_BAD_ACCESS;
}

EGLBoolean query_dma_buf_formats(EGLDisplay display, EGLint capacity, EGLint* formats, EGLint* count) {
  if (find_display(display) == nullptr) return EGL_FALSE;
  if (!is_room(formats, capacity)) return fail(EGL_BAD_PARAMETER);
  std::vector<EGLint> all;
  for (const drm::RgbFormat& format : drm::rgb_formats) all.push_back(static_cast<EGLint>(format.fourcc));
  for (const drm::YuvFormat& format : drm::yuv_formats) all.push_back(static_cast<EGLint>(format.fourcc));
  return hand_over<EGLint, EGLint>(all, capacity != 0 ? formats : nullptr, capacity, count);
}

EGLBoolean query_dma_buf_modifiers(EGLDisplay display, EGLint format, EGLint capacity, EGLuint64KHR* modifiers,
                                   EGLBoolean* external_only, EGLint* count) {
  if (find_display(display) == nullptr) return EGL_FALSE;
  if (!is_room(modifiers, capacity) || drm::plane_count(format) == 0 || count == nullptr)
    return fail(EGL_BAD_PARAMETER);
  *count = 1;
  if (capacity == 0) return EGL_TRUE;
  *modifiers = DRM_FORMAT_MOD_LINEAR;
  if (external_only != nullptr) *external_only = drm::find_format(drm::yuv_formats, format) != nullptr;
  return EGL_TRUE;
}

}  // namespace lp::platform::egl
