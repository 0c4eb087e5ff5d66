#pragma once

#include <cstddef>
#include <cstdint>

#include "gallium/format/format.h"

namespace lp::format {

/// Converts `count` texels between uncompressed formats.
/// - The sRGB curve is neither applied nor removed: twins copy bytes.
/// - Luminance and intensity are stored from red.
/// - Between depth and stencil formats, the parts that both have are converted and the destination keeps the rest.
/// - Between a colour format and a depth or stencil one, depth (or else stencil) stands for red.
void convert_row(Format destination_format, void* destination, Format source_format, const void* source, size_t count);
/// The same without fast paths, for any layouts.
void convert_row(const Description& to, void* destination, const Description& from, const void* source, size_t count);

/// convert_row for many rows: it chooses its loop once.
class RowConversion {
 public:
  RowConversion(Format to, Format from);

  void operator()(void* destination, const void* source, size_t count) const {
    if (count != 0) loop_(plan_, static_cast<uint8_t*>(destination), static_cast<const uint8_t*>(source), count);
  }
  /// Whether it only moves whole channels, which is about as quick as a copy.
  bool only_moves() const { return only_moves_; }

  struct Plan {
    const Description& to;
    const Description& from;
    Swizzles sources{};  ///< For each channel of the destination: a channel of the source, or a constant.
    uint32_t one = 0;    ///< The bits of that constant.
  };
  using Loop = void (*)(const Plan& plan, uint8_t* to, const uint8_t* from, size_t count);

 private:
  Plan plan_;
  Loop loop_;
  bool only_moves_ = true;
};

/// The format to which a RowConversion moves the three channels of this one unchanged, adding a fourth of padding;
/// `format` itself if there is none.
Format padded(Format format);

}  // namespace lp::format
