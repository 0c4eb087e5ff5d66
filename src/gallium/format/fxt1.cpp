// FXT1 (the appendix of 3DFX_texture_compression_FXT1). A block is two halves of 4x4 texels, side by side.

#include "gallium/format/wide_blocks.h"

namespace lp::format {
namespace {

using Color = ColorLine::Color;
/// The entries that a mode does not fill are transparent black.
using Palette = std::array<Rgba8, 8>;

constexpr unsigned first_color = 64;
constexpr unsigned first_alpha = 109;
constexpr unsigned flag_bit = 124;

/// Where the texel with this place in the block's order lies.
unsigned position_of(unsigned index) { return index / 16 * 4 + index % 16 / 4 * 8 + index % 4; }

Rgba8 color_at(Bits128 block, unsigned first) {
  const auto channel = [&](unsigned place) -> uint8_t { return replicate(bits_at(block, first + 5 * place, 5), 5); };
  return {channel(2), channel(1), channel(0), 255};
}

Rgba8 numbered_color(Bits128 block, unsigned number) { return color_at(block, first_color + 15 * number); }

Rgba8 color_with_alpha(Bits128 block, unsigned number) {
  Rgba8 color = numbered_color(block, number);
  color[3] = replicate(bits_at(block, first_alpha + 5 * number, 5), 5);
  return color;
}

Rgba8 with_sixth_green_bit(Rgba8 color, uint32_t bit) {
  color[1] = replicate((color[1] >> 3) << 1 | bit, 6);
  return color;
}

Palette ramp(const Rgba8& first, const Rgba8& last, unsigned steps, unsigned rounding) {
  Palette palette{};
  for (unsigned i = 0; i <= steps; ++i) {
    for (unsigned c = 0; c < 4; ++c) palette[i][c] = ((steps - i) * first[c] + i * last[c] + rounding) / steps;
  }
  return palette;
}

Palette palette_of(Bits128 block, unsigned half) {
  const uint32_t mode = bits_at(block, 125, 3);
  const bool flag = bits_at(block, flag_bit, 1);
  if (mode < 2) return ramp(color_at(block, 96), color_at(block, 111), 6, 3);
  if (mode == 2) {
    return {numbered_color(block, 0), numbered_color(block, 1), numbered_color(block, 2), numbered_color(block, 3)};
  }
  if (mode == 3) {
    if (flag) return ramp(color_with_alpha(block, 2 * half), color_with_alpha(block, 1), 3, 1);
    return {color_with_alpha(block, 0), color_with_alpha(block, 1), color_with_alpha(block, 2)};
  }
  const uint32_t green = mode >> half & 1;
  const Rgba8 first = numbered_color(block, 2 * half);
  const Rgba8 last = with_sixth_green_bit(numbered_color(block, 2 * half + 1), green);
  if (flag) return ramp(first, last, 2, 0);
  return ramp(with_sixth_green_bit(first, green ^ bits_at(block, 32 * half + 1, 1)), last, 3, 1);
}

Bits128 stored_color(const Color& color, unsigned number) {
  return Bits128(color[0] >> 3 << 10 | color[1] >> 3 << 5 | color[2] >> 3) << (first_color + 15 * number);
}

uint64_t indices_along(const ColorLine& line, std::span<const Color> colors) {
  uint64_t indices = 0;
  for (size_t i = 0; i < colors.size(); ++i) indices |= uint64_t{line.place_of(colors[i], 3)} << 2 * i;
  return indices;
}

/// A line for each half.
Bits128 encode_opaque(std::span<const Color, 32> colors) {
  Bits128 block = Bits128{1} << 127;
  for (unsigned half = 0; half < 2; ++half) {
    const std::span<const Color> own = colors.subspan(16 * half, 16);
    ColorLine line = ColorLine::through(own);
    auto indices = static_cast<uint32_t>(indices_along(line, own));
    // The top bit of the first index also says whether the two greens differ in their sixth bits.
    if (((indices >> 1 ^ (line.ends[0][1] ^ line.ends[1][1]) >> 2) & 1) != 0) {
      std::swap(line.ends[0], line.ends[1]);
      indices = ~indices;
    }
    block |= Bits128{indices} << 32 * half | stored_color(line.ends[0], 2 * half) |
             stored_color(line.ends[1], 2 * half + 1) | Bits128(line.ends[1][1] >> 2 & 1) << (125 + half);
  }
  return block;
}

/// One line for the whole block.
Bits128 encode_translucent(std::span<const Color, 32> colors) {
  const ColorLine line = ColorLine::through(colors);
  Bits128 block = Bits128{0b0111} << flag_bit | indices_along(line, colors);
  for (unsigned number = 0; number < 3; ++number) {
    const Color& end = line.ends[number % 2];
    block |= stored_color(end, number) | Bits128(end[3] >> 3) << (first_alpha + 5 * number);
  }
  return block;
}

}  // namespace

void decode_fxt1(Bits128 block, Rgba8* texels) {
  const unsigned bits = bits_at(block, 126, 2) == 0 ? 3 : 2;
  const Palette palettes[] = {palette_of(block, 0), palette_of(block, 1)};
  BitReader reader{block};
  for (unsigned i = 0; i < 32; ++i) texels[position_of(i)] = palettes[i / 16][reader.take(bits)];
}

Bits128 encode_fxt1(const Rgba8* texels, bool has_alpha) {
  std::array<Color, 32> colors{};
  for (unsigned i = 0; i < 32; ++i) std::copy_n(texels[position_of(i)].begin(), has_alpha ? 4 : 3, colors[i].begin());
  const bool is_opaque = !has_alpha || std::ranges::all_of(colors, [](const Color& color) { return color[3] == 255; });
  return is_opaque ? encode_opaque(colors) : encode_translucent(colors);
}

}  // namespace lp::format
