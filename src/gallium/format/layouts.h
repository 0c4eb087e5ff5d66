#pragma once

// Builds descriptions, for the table and for host layouts that are too rare to have a row in it.
// `order` has a letter per channel, lowest bits first: r, g, b, a, l (luminance), i (intensity), z (depth),
// s (stencil, always an unsigned integer) or x (padding).

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "gallium/format/format.h"

namespace lp::format {

/// Channels of one type and of the given widths.
constexpr Description packed(ChannelType type, std::string_view order, std::array<uint8_t, 4> bits) {
  Description layout;
  uint8_t shift = 0;
  for (const char letter : order) {
    const uint8_t index = layout.channel_count++;
    const auto source = static_cast<Swizzle>(index);
    Channel& channel = layout.channels[index];
    channel = {type, bits[index], shift};
    shift += bits[index];
    switch (letter) {
      case 'r': layout.swizzle[0] = source; break;
      case 'g': layout.swizzle[1] = source; break;
      case 'b': layout.swizzle[2] = source; break;
      case 'a': layout.swizzle[3] = source; break;
      case 'l': std::fill_n(layout.swizzle.begin(), 3, source); break;
      case 'i': layout.swizzle.fill(source); break;
      case 'z':
        layout.depth_channel = static_cast<int8_t>(index);
        layout.swizzle[0] = source;
        break;
      case 's':
        channel.type = ChannelType::uint;
        layout.stencil_channel = static_cast<int8_t>(index);
        if (layout.depth_channel < 0) layout.swizzle[0] = source;
        break;
      default: channel.type = ChannelType::padding;
    }
  }
  layout.bytes = shift / 8;
  return layout;
}

/// Channels of one type and one width.
constexpr Description array(ChannelType type, uint8_t bits, std::string_view order) {
  return packed(type, order, {bits, bits, bits, bits});
}

}  // namespace lp::format
