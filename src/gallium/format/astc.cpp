// ASTC in two dimensions and low dynamic range (Khronos Data Format Specification, the chapter on ASTC).

#include <optional>
#include <string_view>

#include "gallium/format/wide_blocks.h"

namespace lp::format {
namespace {

using Color = ColorLine::Color;

constexpr Rgba8 error_color{255, 0, 255, 255};
constexpr unsigned most_weights = 64;
constexpr unsigned most_color_values = 18;

// ---- Sequences of integers

/// The numbers below `base << bits`. Several digits of a base of 3 or 5 share their bits.
struct Range {
  uint8_t base;
  uint8_t bits;

  unsigned size_of(unsigned count) const {
    return count * bits + (base == 3 ? (8 * count + 4) / 5 : base == 5 ? (7 * count + 2) / 3 : 0);
  }
};

/// Rising. Weights use the first twelve.
constexpr Range ranges[] = {{1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1}, {3, 2}, {1, 4}, {5, 2}, {3, 3},
                            {1, 5}, {5, 3}, {3, 4}, {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8}};
constexpr unsigned range_count = std::size(ranges);
constexpr unsigned least_color_range = 4;

using Digits = std::array<uint32_t, 5>;

Digits unpack_trits(uint32_t code) {
  uint32_t low = code & 31;
  uint32_t fourth = code >> 5 & 3;
  uint32_t fifth = code >> 7;
  if ((code >> 2 & 7) == 7) {
    low = code >> 5 << 2 | (code & 3);
    fourth = fifth = 2;
  } else if (fourth == 3) {
    fourth = std::exchange(fifth, 2);
  }
  if ((low & 3) == 3) return {std::min(low >> 2 & 3, 2U), low >> 4, 2, fourth, fifth};
  if ((low >> 2 & 3) == 3) return {low & 3, 2, 2, fourth, fifth};
  return {low & 3, low >> 2 & 3, low >> 4, fourth, fifth};
}

Digits unpack_quints(uint32_t code) {
  uint32_t low = code & 31;
  uint32_t third = code >> 5;
  if ((code & 6) == 6) {
    if (third == 0) return {4, 4, code & 1 ? 4 : low >> 3};
    low = (low & ~6U) | (~third & 3) << 1;
    third = 4;
  }
  return (low & 7) == 5 ? Digits{low >> 3, 4, third} : Digits{low & 7, low >> 3, third};
}

/// Reads the numbers at the start of `stream`, and gives each through `meanings`.
void read_sequence(Bits128 stream, Range range, const uint8_t* meanings, std::span<uint8_t> values) {
  static constexpr uint8_t trit_shares[] = {2, 2, 1, 2, 1};
  static constexpr uint8_t quint_shares[] = {3, 2, 2};
  BitReader reader{stream & ((Bits128{1} << range.size_of(values.size())) - 1)};
  if (range.base == 1) {
    for (uint8_t& value : values) value = meanings[reader.take(range.bits)];
    return;
  }
  const auto shares = range.base == 3 ? std::span<const uint8_t>(trit_shares) : quint_shares;
  for (size_t first = 0; first < values.size(); first += shares.size()) {
    Digits low{};
    uint32_t code = 0;
    for (unsigned i = 0, filled = 0; i < shares.size(); filled += shares[i++]) {
      low[i] = reader.take(range.bits);
      code |= reader.take(shares[i]) << filled;
    }
    const Digits high = range.base == 3 ? unpack_trits(code) : unpack_quints(code);
    for (size_t i = 0; i < std::min(shares.size(), values.size() - first); ++i) {
      values[first + i] = meanings[high[i] << range.bits | low[i]];
    }
  }
}

/// How a number with a digit and some bits becomes a fraction: the digit makes large steps, the bits from the second
/// up (b, c, ...) make small ones, and the lowest bit mirrors the result.
struct Spacing {
  uint8_t step;
  std::string_view small_steps;  ///< Highest bit first.
};

// By base, and then by bits less one.
constexpr Spacing color_spacings[2][6] = {
    {{204, ""}, {93, "b000b0bb0"}, {44, "cb000cbcb"}, {22, "dcb000dcb"}, {11, "edcb000ed"}, {5, "fedcb000f"}},
    {{113, ""}, {54, "b0000bb00"}, {26, "cb0000cbc"}, {13, "dcb0000dc"}, {6, "edcb0000e"}}};
constexpr Spacing weight_spacings[2][6] = {{{50, ""}, {23, "b000b0b"}, {11, "cb000cb"}}, {{28, ""}, {13, "b0000b0"}}};

/// To `width` bits: 8 for a colour and 6 for a weight.
constexpr uint32_t unquantize(uint32_t number, Range range, unsigned width) {
  if (range.base == 1) return replicate(number, range.bits, width);
  const uint32_t digit = number >> range.bits;
  if (range.bits == 0) return 64 * digit / (range.base - 1) - (2 * digit >= range.base);
  const Spacing& spacing = (width == 8 ? color_spacings : weight_spacings)[range.base == 5][range.bits - 1];
  uint32_t small = 0;
  for (const char bit : spacing.small_steps) small = small << 1 | (bit == '0' ? 0 : number >> (bit - 'a') & 1);
  const uint32_t mirror = number & 1 ? (2U << width) - 1 : 0;
  return (mirror & 1U << (width - 1)) | ((digit * spacing.step + small) ^ mirror) >> 2;
}

/// By range and number.
constexpr auto color_meanings = [] {
  std::array<std::array<uint8_t, 256>, range_count> table{};
  for (unsigned r = least_color_range; r < range_count; ++r) {
    for (int n = 0; n < ranges[r].base << ranges[r].bits; ++n) table[r][n] = unquantize(n, ranges[r], 8);
  }
  return table;
}();

/// The same, from 0 to 64.
constexpr auto weight_meanings = [] {
  std::array<std::array<uint8_t, 32>, 12> table{};
  for (unsigned r = 0; r < table.size(); ++r) {
    for (int n = 0; n < ranges[r].base << ranges[r].bits; ++n) {
      const uint32_t weight = unquantize(n, ranges[r], 6);
      table[r][n] = weight + (weight > 32);
    }
  }
  return table;
}();

// ---- Weights

struct Grid {
  unsigned width;
  unsigned height;
  unsigned planes;
  unsigned range;

  unsigned count() const { return width * height * planes; }
  unsigned bits() const { return ranges[range].size_of(count()); }
};

/// Nothing for a reserved block mode.
std::optional<Grid> read_grid(uint32_t mode) {
  const bool is_late = (mode & 3) == 0;
  const uint32_t coarse = (is_late ? mode >> 2 : mode) & 3;
  if (coarse == 0) return std::nullopt;
  const uint32_t range = 2 * (coarse - 1) + (mode >> 4 & 1);
  const auto grid = [&](unsigned width, unsigned height) {
    return Grid{width, height, 1 + (mode >> 10), range + 6 * (mode >> 9 & 1)};
  };
  const uint32_t a = mode >> 5 & 3;
  const uint32_t b = mode >> 7 & 3;
  switch (is_late ? 4 + b : mode >> 2 & 3) {
    case 0: return grid(b + 4, a + 2);
    case 1: return grid(b + 8, a + 2);
    case 2: return grid(a + 2, b + 8);
    case 3: return b < 2 ? grid(a + 2, b + 6) : grid(b, a + 2);
    case 4: return grid(12, a + 2);
    case 5: return grid(a + 2, 12);
    case 6: return Grid{a + 6, (mode >> 9) + 6, 1, range};
    default: return a > 1 ? std::nullopt : std::optional(a == 0 ? grid(6, 10) : grid(10, 6));
  }
}

uint64_t reversed(uint64_t word) {
  word = (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
  word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
  return __builtin_bswap64((word >> 4 & 0x0F0F0F0F0F0F0F0F) | (word & 0x0F0F0F0F0F0F0F0F) << 4);
}

/// The grid's weights, spread bilinearly over the texels.
class Weights {
 public:
  Weights(Bits128 block, const Grid& grid, unsigned width, unsigned height) : grid_(grid) {
    const Bits128 stream = Bits128{reversed(static_cast<uint64_t>(block))} << 64 | reversed(block >> 64);
    read_sequence(stream, ranges[grid.range], weight_meanings[grid.range].data(), {stored_.data(), grid.count()});
    spread(columns_, width, grid.width);
    spread(rows_, height, grid.height);
  }

  int32_t at(unsigned x, unsigned y, unsigned plane) const {
    const unsigned right = columns_[x] & 15;
    const unsigned up = rows_[y] & 15;
    const unsigned both = (right * up + 8) >> 4;
    const unsigned step = grid_.planes;
    const uint8_t* low = &stored_[((rows_[y] >> 4) * grid_.width + (columns_[x] >> 4)) * step + plane];
    const uint8_t* high = low + grid_.width * step;
    return static_cast<int32_t>(low[0] * (16 - right - up + both) + low[step] * (right - both) + high[0] * (up - both) +
                                high[step] * both + 8) >>
           4;
  }

 private:
  /// Where in the grid each texel lies, in sixteenths.
  using Places = std::array<uint8_t, 12>;

  static void spread(Places& places, unsigned texels, unsigned points) {
    const unsigned scale = (1024 + texels / 2) / (texels - 1);
    for (unsigned i = 0; i < texels; ++i) places[i] = (scale * i * (points - 1) + 32) >> 6;
  }

  Grid grid_;
  std::array<uint8_t, most_weights + 2 * 13> stored_{};  ///< With room for neighbours that get no share.
  Places columns_{};
  Places rows_{};
};

// ---- Endpoints

using Ends = std::array<Color, 2>;

unsigned value_count(uint32_t mode) { return 2 * (mode / 4 + 1); }

/// From pairs of values, one for each channel that the mode has. Nothing for a mode of high dynamic range.
std::optional<Ends> decode_ends(uint32_t mode, const uint8_t* v) {
  switch (mode) {
    case 0: return Ends{{{v[0], v[0], v[0], 255}, {v[1], v[1], v[1], 255}}};
    case 1: {
      const int32_t low = v[0] >> 2 | (v[1] & 0xC0);
      const int32_t high = std::min(low + (v[1] & 0x3F), 255);
      return Ends{{{low, low, low, 255}, {high, high, high, 255}}};
    }
    case 6:
    case 10: {
      const auto scaled = [&](unsigned c) { return v[c] * v[3] >> 8; };
      return Ends{
          {{scaled(0), scaled(1), scaled(2), mode == 6 ? 255 : v[4]}, {v[0], v[1], v[2], mode == 6 ? 255 : v[5]}}};
    }
    default: break;
  }
  if (mode % 4 > 1) return std::nullopt;

  Ends ends{{{0, 0, 0, 255}, {0, 0, 0, 255}}};
  for (unsigned c = 0; c < (mode / 4 == 2 ? 3 : 4); ++c) {
    const uint8_t* pair = v + 2 * (mode < 8 ? c / 3 : c);
    const bool is_offset = mode % 2 != 0;
    ends[0][c] = is_offset ? pair[0] >> 1 | (pair[1] & 0x80) : pair[0];
    ends[1][c] = is_offset ? ends[0][c] + (static_cast<int8_t>(pair[1] << 1) >> 2) : pair[1];
  }
  const auto brightness = [](const Color& color) { return color[0] + color[1] + color[2]; };
  if (mode >= 8 && brightness(ends[1]) < brightness(ends[0])) {
    std::swap(ends[0], ends[1]);
    for (Color& end : ends) end = {(end[0] + end[2]) >> 1, (end[1] + end[2]) >> 1, end[2], end[3]};
  }
  for (Color& end : ends) {
    for (int32_t& channel : end) channel = std::clamp(channel, 0, 255);
  }
  return ends;
}

/// All that a block says of its colours.
struct Palette {
  unsigned partitions = 1;
  std::array<std::optional<Ends>, 4> ends;
  unsigned second_plane_channel = 4;
};

/// Nothing if the block is illegal.
std::optional<Palette> read_palette(Bits128 block, const Grid& grid) {
  Palette palette{.partitions = bits_at(block, 11, 2) + 1};
  const unsigned count = palette.partitions;
  const unsigned start = count == 1 ? 17 : 29;
  unsigned end = 128 - grid.bits();

  std::array<uint32_t, 4> modes;
  modes.fill(bits_at(block, start - 4, 4));
  if (const uint32_t lowest_class = bits_at(block, 23, 2); count > 1 && lowest_class != 0) {
    end -= 3 * count - 4;
    const uint32_t code = modes[0] | bits_at(block, end, 3 * count - 4) << 4;
    for (unsigned i = 0; i < count; ++i) {
      modes[i] = 4 * (lowest_class - 1 + (code >> i & 1)) + (code >> (count + 2 * i) & 3);
    }
  }
  if (grid.planes == 2) palette.second_plane_channel = bits_at(block, end -= 2, 2);

  unsigned total = 0;
  for (unsigned i = 0; i < count; ++i) total += value_count(modes[i]);
  unsigned range = range_count - 1;
  while (range >= least_color_range && start + ranges[range].size_of(total) > end) --range;
  if (total > most_color_values || range < least_color_range || count + grid.planes > 5) return std::nullopt;

  std::array<uint8_t, most_color_values> values{};
  read_sequence(block >> start, ranges[range], color_meanings[range].data(), {values.data(), total});
  for (unsigned i = 0, at = 0; i < count; at += value_count(modes[i++])) {
    palette.ends[i] = decode_ends(modes[i], &values[at]);
  }
  return palette;
}

// ---- Partitions

/// Each partition has a sawtooth wave, and a texel goes to the one whose wave is highest there.
class Partitioning {
 public:
  Partitioning(uint32_t seed, unsigned count, unsigned texels) : count_(count) {
    if (count == 1) return;
    const uint32_t random = hash(seed + 1024 * (count - 1));
    std::array<unsigned, 2> shifts{count == 3 ? 6U : 5U, seed & 2 ? 4U : 5U};
    if (seed & 1) std::swap(shifts[0], shifts[1]);
    const auto slope = [&](unsigned nibble) {
      const uint32_t root = random >> 4 * nibble & 15;
      return root * root >> shifts[nibble % 2] << (texels < 31);
    };
    for (unsigned i = 0; i < count; ++i) waves_[i] = {slope(2 * i), slope(2 * i + 1), random >> (14 - 4 * i)};
  }

  unsigned at(unsigned x, unsigned y) const {
    const auto height = [&](unsigned i) { return (waves_[i].x * x + waves_[i].y * y + waves_[i].phase) & 63; };
    unsigned best = 0;
    for (unsigned i = 1; i < count_; ++i) best = height(i) > height(best) ? i : best;
    return best;
  }

 private:
  struct Wave {
    uint32_t x;
    uint32_t y;
    uint32_t phase;
  };

  static uint32_t hash(uint32_t value) {
    value = (value ^ value >> 15) * 0xEEDE0891;
    value = (value ^ value >> 5) * 0x10001;
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    return value ^ value >> 17;
  }

  unsigned count_;
  std::array<Wave, 4> waves_{};
};

Rgba8 constant_color(Bits128 block) {
  const auto is_ordered = [&](unsigned first) { return bits_at(block, first, 13) < bits_at(block, first + 13, 13); };
  const bool has_no_extent = (~static_cast<uint64_t>(block) >> 12) == 0;
  if (bits_at(block, 9, 3) != 0b110 || !(has_no_extent || (is_ordered(12) && is_ordered(38)))) return error_color;
  const auto channel = [&](unsigned c) { return static_cast<uint8_t>(block >> (72 + 16 * c)); };
  return {channel(0), channel(1), channel(2), channel(3)};
}

}  // namespace

void decode_astc(Bits128 block, unsigned width, unsigned height, bool srgb, Rgba8* texels) {
  Rgba8* const end = texels + size_t{width} * height;
  if (bits_at(block, 0, 9) == 0x1FC) return std::fill(texels, end, constant_color(block));
  const std::optional<Grid> grid = read_grid(bits_at(block, 0, 11));
  const bool fits = grid && grid->width <= width && grid->height <= height && grid->count() <= most_weights &&
                    grid->bits() >= 24 && grid->bits() <= 96;
  const std::optional<Palette> palette = fits ? read_palette(block, *grid) : std::nullopt;
  if (!palette) return std::fill(texels, end, error_color);

  const Weights weights(block, *grid, width, height);
  const Partitioning partitioning(bits_at(block, 13, 10), palette->partitions, width * height);
  // Endpoints widen to 16 bits, are mixed in 64ths, and narrow again.
  const int32_t scale = srgb ? 256 : 257;
  const int32_t bias = srgb ? 64 * 0x80 + 32 : 32;
  for (unsigned y = 0; y < height; ++y) {
    for (unsigned x = 0; x < width; ++x, ++texels) {
      const std::optional<Ends>& ends = palette->ends[partitioning.at(x, y)];
      *texels = error_color;
      const int32_t first = weights.at(x, y, 0);
      for (unsigned c = 0; ends && c < 4; ++c) {
        const int32_t weight = c == palette->second_plane_channel ? weights.at(x, y, 1) : first;
        (*texels)[c] = (((*ends)[0][c] * (64 - weight) + (*ends)[1][c] * weight) * scale + bias) >> 14;
      }
    }
  }
}

}  // namespace lp::format
