#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "gallium/format/format.h"
#include "gallium/format/numeric.h"

namespace lp::format {

/// One channel of a row of texels in host memory. It touches no byte outside the texel.
class Field {
 public:
  Field(const Description& layout, Channel channel) : stride_(layout.bytes), mask_(max_unsigned(channel.bits)) {
    const unsigned first = channel.shift / 8;
    const unsigned spanned = (channel.shift % 8 + channel.bits + 7) / 8;
    bytes_ = spanned <= 2 ? spanned : 4;
    offset_ = std::min(first, stride_ - bytes_);
    shift_ = channel.shift - 8 * offset_;
  }

  uint32_t read(const void* row, size_t index) const {
    return load(static_cast<const uint8_t*>(row) + index * stride_ + offset_) >> shift_ & mask_;
  }

  /// Keeps the other channels.
  void write(void* row, size_t index, uint32_t value) const {
    uint8_t* place = static_cast<uint8_t*>(row) + index * stride_ + offset_;
    const uint32_t word = (load(place) & ~(mask_ << shift_)) | (value & mask_) << shift_;
    copy(place, &word);
  }

 private:
  uint32_t load(const uint8_t* place) const {
    if (bytes_ == 1) return *place;
    if (bytes_ == 2) return place[0] | place[1] << 8;
    uint32_t word;
    std::memcpy(&word, place, 4);
    return word;
  }

  /// A constant size makes each copy one instruction.
  void copy(void* to, const void* from) const {
    switch (bytes_) {
      case 1: std::memcpy(to, from, 1); break;
      case 2: std::memcpy(to, from, 2); break;
      default: std::memcpy(to, from, 4);
    }
  }

  unsigned stride_;
  uint32_t mask_;
  unsigned bytes_;
  unsigned offset_;
  unsigned shift_;
};

}  // namespace lp::format
