// S3TC, and RGTC, which is its alpha block on its own.

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "gallium/format/blocks.h"

namespace lp::format {
namespace {

using Color = std::array<int32_t, 4>;

int32_t divide_to_nearest(int32_t value, int32_t divisor) {
  return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

Color expand_565(uint32_t color) {
  const auto expand = [](int32_t value, int32_t largest) { return divide_to_nearest(value * 255, largest); };
  return {expand(color >> 11, 31), expand(color >> 5 & 63, 63), expand(color & 31, 31), 255};
}

uint32_t reduce_565(const Color& color) {
  const auto reduce = [&](unsigned channel, int32_t largest) {
    return divide_to_nearest(color[channel] * largest, 255);
  };
  return reduce(0, 31) << 11 | reduce(1, 63) << 5 | reduce(2, 31);
}

std::array<Color, 4> color_palette(uint32_t first, uint32_t second, LowMode mode) {
  const Color a = expand_565(first);
  const Color b = expand_565(second);
  std::array<Color, 4> palette{a, b, Color{0, 0, 0, 255}, Color{0, 0, 0, 255}};
  const bool thirds = first > second || mode == LowMode::four_colors;
  for (unsigned c = 0; c < 3; ++c) {
    palette[2][c] = thirds ? (2 * a[c] + b[c] + 1) / 3 : (a[c] + b[c] + 1) / 2;
    if (thirds) palette[3][c] = (a[c] + 2 * b[c] + 1) / 3;
  }
  if (!thirds && mode == LowMode::transparent) palette[3][3] = 0;
  return palette;
}

Color texel_of(const Planes& texels, unsigned index) {
  return {texels[0][index], texels[1][index], texels[2][index], texels[3][index]};
}

int32_t distance_squared(const Color& a, const Color& b) {
  int32_t sum = 0;
  for (unsigned c = 0; c < 3; ++c) sum += (a[c] - b[c]) * (a[c] - b[c]);
  return sum;
}

/// The one of the texels in the set `candidates` that is least like `color`.
Color farthest_from(const Color& color, const Planes& texels, uint32_t candidates) {
  Color farthest{};
  int32_t greatest = -1;
  for (unsigned i = 0; i < 16; ++i) {
    const int32_t distance = distance_squared(color, texel_of(texels, i));
    if (!(candidates >> i & 1) || distance <= greatest) continue;
    greatest = distance;
    farthest = texel_of(texels, i);
  }
  return farthest;
}

std::array<int32_t, 8> ramp_palette(int32_t first, int32_t second, bool is_signed) {
  const int32_t steps = first > second ? 7 : 5;
  first = std::max(first, -127);
  second = std::max(second, -127);
  std::array<int32_t, 8> palette{first, second, 0, 0, 0, 0, is_signed ? -127 : 0, is_signed ? 127 : 255};
  for (int32_t i = 1; i < steps; ++i) palette[i + 1] = divide_to_nearest(first * (steps - i) + second * i, steps);
  return palette;
}

/// The index below `count` that costs least.
template <typename Cost>
uint64_t cheapest(unsigned count, Cost cost) {
  unsigned best = 0;
  int32_t lowest = std::numeric_limits<int32_t>::max();
  for (unsigned index = 0; index < count; ++index) {
    const int32_t price = cost(index);
    if (price < lowest) best = index;
    lowest = std::min(lowest, price);
  }
  return best;
}

}  // namespace

void decode_s3tc_color(uint64_t block, LowMode mode, Planes& texels) {
  const auto palette = color_palette(block & 0xFFFF, block >> 16 & 0xFFFF, mode);
  for (unsigned i = 0; i < 16; ++i) {
    const Color& color = palette[block >> (32 + 2 * i) & 3];
    for (unsigned c = 0; c < 4; ++c) texels[c][i] = color[c];
  }
}

uint64_t encode_s3tc_color(const Planes& texels, LowMode mode) {
  uint32_t opaque = 0;
  for (unsigned i = 0; i < 16; ++i) opaque |= (mode != LowMode::transparent || texels[3][i] >= 128) << i;
  // Two steps to the farthest texel come close to the ends of the principal axis.
  const Color one_end = farthest_from(texel_of(texels, 0), texels, opaque);
  uint32_t first = reduce_565(one_end);
  uint32_t second = reduce_565(farthest_from(one_end, texels, opaque));
  if ((first > second) != (opaque == 0xFFFF)) std::swap(first, second);

  const auto palette = color_palette(first, second, mode);
  uint64_t block = first | second << 16;
  for (unsigned i = 0; i < 16; ++i) {
    const auto error = [&](unsigned index) { return distance_squared(palette[index], texel_of(texels, i)); };
    block |= (opaque >> i & 1 ? cheapest(first > second ? 4 : 3, error) : 3) << (32 + 2 * i);
  }
  return block;
}

Plane decode_nibbles(uint64_t block) {
  Plane values;
  for (unsigned i = 0; i < 16; ++i) values[i] = static_cast<int32_t>(block >> 4 * i & 15) * 17;
  return values;
}

uint64_t encode_nibbles(const Plane& values) {
  uint64_t block = 0;
  for (unsigned i = 0; i < 16; ++i) block |= static_cast<uint64_t>(divide_to_nearest(values[i], 17)) << 4 * i;
  return block;
}

Plane decode_ramp(uint64_t block, bool is_signed) {
  const auto endpoint = [&](uint8_t byte) { return is_signed ? int32_t{static_cast<int8_t>(byte)} : int32_t{byte}; };
  const auto palette = ramp_palette(endpoint(block), endpoint(block >> 8), is_signed);
  Plane values;
  for (unsigned i = 0; i < 16; ++i) values[i] = palette[block >> (16 + 3 * i) & 7];
  return values;
}

uint64_t encode_ramp(const Plane& values) {
  const int32_t low = std::max(*std::min_element(values.begin(), values.end()), -127);
  const int32_t high = std::max(*std::max_element(values.begin(), values.end()), -127);
  uint64_t block = (high & 0xFF) | (low & 0xFF) << 8;
  if (low == high) return block;
  const auto palette = ramp_palette(high, low, false);
  for (unsigned i = 0; i < 16; ++i)
    block |= cheapest(8, [&](unsigned index) { return std::abs(palette[index] - values[i]); }) << (16 + 3 * i);
  return block;
}

}  // namespace lp::format
