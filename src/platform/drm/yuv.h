#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "platform/drm/formats.h"

namespace lp::platform::drm {

/// What the samples of a YUV image mean.
struct YuvEncoding {
  enum class Matrix : uint8_t { bt601, bt709, bt2020 };

  Matrix matrix = Matrix::bt601;
  bool full_range = false;
};

/// Turns YUV into RGB, in integers. Each pixel takes the chroma sample that covers it.
class YuvDecoder {
 public:
  YuvDecoder(const YuvFormat& format, const YuvEncoding& encoding);

  /// Of the pixels that it makes, which have four bytes.
  Format result_format() const;
  /// `rows` are those of each plane that the pixels lie in.
  void decode(const std::array<const std::byte*, 3>& rows, std::span<uint32_t> pixels) const;

 private:
  template <typename Sample>
  void decode_as(const std::array<const std::byte*, 3>& rows, std::span<uint32_t> pixels) const;

  const YuvFormat& format_;
  int32_t black_;
  int32_t grey_;
  // What one step of a sample adds to a result, in fixed point.
  int32_t luma_;
  int32_t v_to_red_;
  int32_t u_to_green_;
  int32_t v_to_green_;
  int32_t u_to_blue_;
};

}  // namespace lp::platform::drm
