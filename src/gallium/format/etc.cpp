// ETC2, which includes ETC1, and EAC. Their blocks are big-endian and list texels column by column.

#include <algorithm>
#include <cstdlib>

#include "gallium/format/blocks.h"

namespace lp::format {
namespace {

using Color = std::array<int32_t, 3>;
/// The colours that the four values of a texel's index choose.
using Palette = std::array<Rgba8, 4>;

constexpr uint8_t intensity_steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                           {18, 60}, {24, 80}, {33, 106}, {47, 183}};
constexpr uint8_t paint_distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};
/// The modifiers of indices 0 to 3, negated. Indices 4 to 7 have these less one.
constexpr uint8_t eac_modifiers[16][4] = {{3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13},
                                          {3, 6, 8, 12}, {3, 7, 9, 11},  {4, 7, 8, 11}, {3, 5, 8, 11},
                                          {2, 6, 8, 10}, {2, 5, 8, 10},  {2, 4, 8, 10}, {2, 5, 7, 10},
                                          {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9}};

class Bits {
 public:
  explicit Bits(uint64_t stored) : bits_(__builtin_bswap64(stored)) {}
  /// Bits `high` down to `low`, numbered as in the specification.
  int32_t operator()(unsigned high, unsigned low) const {
    return static_cast<int32_t>(bits_ >> low & ((2U << (high - low)) - 1));
  }
  int32_t operator()(unsigned bit) const { return (*this)(bit, bit); }

 private:
  uint64_t bits_;
};

unsigned column_major(unsigned texel) { return texel % 4 * 4 + texel / 4; }

int32_t widen(int32_t value, unsigned bits) { return value << (8 - bits) | value >> (2 * bits - 8); }

Color widen(const Color& color, unsigned bits) {
  return {widen(color[0], bits), widen(color[1], bits), widen(color[2], bits)};
}

Rgba8 brighten(const Color& color, int32_t step) {
  const auto channel = [&](unsigned c) -> uint8_t { return std::clamp(color[c] + step, 0, 255); };
  return {channel(0), channel(1), channel(2), 255};
}

Palette intensity_palette(const Color& base, int32_t table, bool opaque) {
  const int32_t small = opaque ? intensity_steps[table][0] : 0;
  const int32_t large = intensity_steps[table][1];
  return {brighten(base, small), brighten(base, large), brighten(base, -small), brighten(base, -large)};
}

Palette t_palette(const Bits& bits) {
  const Color first = widen({bits(60, 59) << 2 | bits(57, 56), bits(55, 52), bits(51, 48)}, 4);
  const Color second = widen({bits(47, 44), bits(43, 40), bits(39, 36)}, 4);
  const int32_t distance = paint_distances[bits(35, 34) << 1 | bits(32)];
  return {brighten(first, 0), brighten(second, distance), brighten(second, 0), brighten(second, -distance)};
}

Palette h_palette(const Bits& bits) {
  const Color first = widen({bits(62, 59), bits(58, 56) << 1 | bits(52), bits(51) << 3 | bits(49, 47)}, 4);
  const Color second = widen({bits(46, 43), bits(42, 39), bits(38, 35)}, 4);
  const int32_t distance = paint_distances[bits(34) << 2 | bits(32) << 1 | (first >= second)];
  return {brighten(first, distance), brighten(first, -distance), brighten(second, distance),
          brighten(second, -distance)};
}

void decode_planar(const Bits& bits, Rgba8* texels) {
  const Color origin{bits(62, 57), bits(56) << 6 | bits(54, 49), bits(48) << 5 | bits(44, 43) << 3 | bits(41, 39)};
  const Color right{bits(38, 34) << 1 | bits(32), bits(31, 25), bits(24, 19)};
  const Color below{bits(18, 13), bits(12, 6), bits(5, 0)};
  std::fill_n(texels, 16, Rgba8{0, 0, 0, 255});
  for (unsigned c = 0; c < 3; ++c) {
    const unsigned width = c == 1 ? 7 : 6;
    const int32_t start = widen(origin[c], width);
    const int32_t dx = widen(right[c], width) - start;
    const int32_t dy = widen(below[c], width) - start;
    for (int32_t i = 0; i < 16; ++i) texels[i][c] = std::clamp((i % 4 * dx + i / 4 * dy + 4 * start + 2) >> 2, 0, 255);
  }
}

/// Each half of the block has a palette.
void paint(const Bits& bits, const Palette& first, const Palette& second, bool opaque, Rgba8* texels) {
  for (unsigned i = 0; i < 16; ++i) {
    const Palette& palette = (bits(32) ? i / 4 : i % 4) < 2 ? first : second;
    const int32_t index = bits(16 + column_major(i)) << 1 | bits(column_major(i));
    texels[i] = opaque || index != 2 ? palette[index] : Rgba8{};
  }
}

int32_t eac_modifier(const Bits& bits, unsigned texel) {
  const unsigned high = 47 - 3 * column_major(texel);
  const int32_t index = bits(high, high - 2);
  const int32_t magnitude = eac_modifiers[bits(51, 48)][index % 4];
  return index < 4 ? -magnitude : magnitude - 1;
}

}  // namespace

void decode_etc2_color(uint64_t block, bool punchthrough, Rgba8* texels) {
  const Bits bits(block);
  const bool differential = punchthrough || bits(33);
  const bool opaque = !punchthrough || bits(33);
  Color first;
  Color second;
  for (unsigned c = 0; c < 3; ++c) {
    const unsigned high = 63 - 8 * c;
    first[c] = bits(high, differential ? high - 4 : high - 3);
    second[c] = differential ? first[c] + (bits(high - 5, high - 7) ^ 4) - 4 : bits(high - 4, high - 7);
  }
  // A difference that leaves the range selects one of the modes that ETC2 added.
  const auto overflows = [&](unsigned c) { return second[c] < 0 || second[c] > 31; };
  if (overflows(0) || overflows(1)) {
    const Palette palette = overflows(0) ? t_palette(bits) : h_palette(bits);
    return paint(bits, palette, palette, opaque, texels);
  }
  if (overflows(2)) return decode_planar(bits, texels);
  const unsigned width = differential ? 5 : 4;
  paint(bits, intensity_palette(widen(first, width), bits(39, 37), opaque),
        intensity_palette(widen(second, width), bits(36, 34), opaque), opaque, texels);
}

Plane decode_etc2_alpha(uint64_t block) {
  const Bits bits(block);
  Plane values;
  for (unsigned i = 0; i < 16; ++i) values[i] = std::clamp(bits(63, 56) + eac_modifier(bits, i) * bits(55, 52), 0, 255);
  return values;
}

Plane decode_eac(uint64_t block, bool is_signed) {
  const Bits bits(block);
  const int32_t base =
      is_signed ? std::max<int32_t>(static_cast<int8_t>(bits(63, 56)), -127) * 8 : bits(63, 56) * 8 + 4;
  const int32_t multiplier = std::max(bits(55, 52) * 8, 1);
  Plane values;
  for (unsigned i = 0; i < 16; ++i) {
    const int32_t sum = base + eac_modifier(bits, i) * multiplier;
    const int32_t magnitude = is_signed ? std::min(std::abs(sum), 1023) : std::clamp(sum, 0, 2047);
    const int32_t widened = magnitude << 5 | magnitude >> (is_signed ? 5 : 6);
    values[i] = sum < 0 ? -widened : widened;
  }
  return values;
}

}  // namespace lp::format
