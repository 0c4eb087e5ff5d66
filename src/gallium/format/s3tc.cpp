// S3TC, and RGTC, which is its alpha block on its own.

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "gallium/format/blocks.h"

namespace lp::format {
namespace {

constexpr int32_t divide_to_nearest(int32_t value, int32_t divisor) {
  return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

/// A channel of `bits` bits, as the nearest byte.
template <unsigned bits>
constexpr auto nearest_bytes = [] {
  std::array<uint8_t, 1 << bits> table{};
  for (int32_t value = 0; value < 1 << bits; ++value) table[value] = divide_to_nearest(value * 255, (1 << bits) - 1);
  return table;
}();

Rgba8 expand_565(uint32_t color) {
  return {nearest_bytes<5>[color >> 11], nearest_bytes<6>[color >> 5 & 63], nearest_bytes<5>[color & 31], 255};
}

uint32_t reduce_565(const Rgba8& color) {
  const auto reduce = [&](unsigned channel, int32_t largest) {
    return divide_to_nearest(color[channel] * largest, 255);
  };
  return reduce(0, 31) << 11 | reduce(1, 63) << 5 | reduce(2, 31);
}

std::array<Rgba8, 4> color_palette(uint32_t first, uint32_t second, LowMode mode) {
  const Rgba8 a = expand_565(first);
  const Rgba8 b = expand_565(second);
  const auto mix = [&](unsigned of_a, unsigned of_b) {
    const auto channel = [&](unsigned c) -> uint8_t { return (of_a * a[c] + of_b * b[c] + 1) / (of_a + of_b); };
    return Rgba8{channel(0), channel(1), channel(2), 255};
  };
  if (first > second || mode == LowMode::four_colors) return {a, b, mix(2, 1), mix(1, 2)};
  return {a, b, mix(1, 1), mode == LowMode::transparent ? Rgba8{} : Rgba8{0, 0, 0, 255}};
}

int32_t distance_squared(const Rgba8& a, const Rgba8& b) {
  int32_t sum = 0;
  for (unsigned c = 0; c < 3; ++c) sum += (a[c] - b[c]) * (a[c] - b[c]);
  return sum;
}

/// The one of the texels in the set `candidates` that is least like `color`.
Rgba8 farthest_from(const Rgba8& color, const Rgba8* texels, uint32_t candidates) {
  Rgba8 farthest{};
  int32_t greatest = -1;
  for (unsigned i = 0; i < 16; ++i) {
    const int32_t distance = distance_squared(color, texels[i]);
    if (!(candidates >> i & 1) || distance <= greatest) continue;
    greatest = distance;
    farthest = texels[i];
  }
  return farthest;
}

std::array<int32_t, 8> ramp_palette(int32_t first, int32_t second, bool is_signed) {
  const int32_t a = std::max(first, -127);
  const int32_t b = std::max(second, -127);
  const auto mix = [&](int32_t of_a, int32_t of_b) { return divide_to_nearest(of_a * a + of_b * b, of_a + of_b); };
  if (first > second) return {a, b, mix(6, 1), mix(5, 2), mix(4, 3), mix(3, 4), mix(2, 5), mix(1, 6)};
  return {a, b, mix(4, 1), mix(3, 2), mix(2, 3), mix(1, 4), is_signed ? -127 : 0, is_signed ? 127 : 255};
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

void decode_s3tc_color(uint64_t block, LowMode mode, Rgba8* texels) {
  const auto palette = color_palette(block & 0xFFFF, block >> 16 & 0xFFFF, mode);
#pragma GCC unroll 16
  for (unsigned i = 0; i < 16; ++i) texels[i] = palette[block >> (32 + 2 * i) & 3];
}

uint64_t encode_s3tc_color(const Rgba8* texels, LowMode mode) {
  uint32_t opaque = 0;
  for (unsigned i = 0; i < 16; ++i) opaque |= (mode != LowMode::transparent || texels[i][3] >= 128) << i;
  // Two steps to the farthest texel come close to the ends of the principal axis.
  const Rgba8 one_end = farthest_from(texels[0], texels, opaque);
  uint32_t first = reduce_565(one_end);
  uint32_t second = reduce_565(farthest_from(one_end, texels, opaque));
  if ((first > second) != (opaque == 0xFFFF)) std::swap(first, second);

  const auto palette = color_palette(first, second, mode);
  uint64_t block = first | second << 16;
  for (unsigned i = 0; i < 16; ++i) {
    const auto error = [&](unsigned index) { return distance_squared(palette[index], texels[i]); };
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
#pragma GCC unroll 16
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
