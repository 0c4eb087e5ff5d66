#pragma once

// What the codecs share whose blocks are one string of 128 bits: BPTC, FXT1 and ASTC.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "gallium/format/blocks.h"

namespace lp::format {

/// `count` is below 32.
constexpr uint32_t bits_at(Bits128 block, unsigned first, unsigned count) {
  return static_cast<uint32_t>(block >> first) & ((1U << count) - 1);
}

/// Reads from the lowest bit up, and zeros past the end.
struct BitReader {
  constexpr uint32_t take(unsigned count) { return bits_at(std::exchange(rest, rest >> count), 0, count); }

  Bits128 rest;
};

struct BitWriter {
  void put(uint32_t value, unsigned count) {
    if (count != 0) block |= Bits128{bits_at(value, 0, count)} << std::exchange(used, used + count);
  }

  Bits128 block = 0;
  unsigned used = 0;
};

/// Widens a fraction by repeating its bits.
constexpr uint32_t replicate(uint32_t value, unsigned bits, unsigned wanted = 8) {
  uint32_t wide = value << (wanted - bits);
  for (unsigned filled = bits; filled < wanted; filled *= 2) wide |= wide >> filled;
  return wide;
}

/// What the encoders share: a block's colours are taken to lie on the line between two of them.
struct ColorLine {
  using Color = std::array<int32_t, 4>;

  /// Between two colours that are far apart.
  static ColorLine through(std::span<const Color> colors) {
    const auto farthest_from = [&](const Color& from) {
      return *std::ranges::max_element(colors, {}, [&](const Color& color) { return dot(from, color, color); });
    };
    const Color end = farthest_from(colors[0]);
    return {{farthest_from(end), end}};
  }

  /// The nearest of the evenly spaced places from 0 to `last`.
  uint32_t place_of(const Color& color, uint32_t last) const {
    const int64_t length = dot(ends[0], ends[1], ends[1]);
    if (length == 0) return 0;
    return std::clamp<int64_t>((2 * dot(ends[0], ends[1], color) * last + length) / (2 * length), 0, last);
  }

  /// (a - origin) . (b - origin)
  static int64_t dot(const Color& origin, const Color& a, const Color& b) {
    int64_t sum = 0;
    for (unsigned c = 0; c < 4; ++c) sum += int64_t{a[c] - origin[c]} * (b[c] - origin[c]);
    return sum;
  }

  std::array<Color, 2> ends;
};

}  // namespace lp::format
