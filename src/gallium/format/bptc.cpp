// BPTC, also called BC7 and BC6H (Khronos Data Format Specification, the chapter on BPTC).

#include <bit>
#include <cstdlib>
#include <string_view>

#include "gallium/format/wide_blocks.h"

namespace lp::format {
namespace {

using Color = ColorLine::Color;
using Indices = std::array<uint8_t, 16>;

struct Partition {
  uint32_t subsets = 0;  ///< Two bits for each texel.
  uint16_t anchors = 1;  ///< A bit for each texel whose index leaves out its top bit, which is zero.

  unsigned subset(unsigned texel) const { return subsets >> 2 * texel & 3; }
};

constexpr Partition halves[64] = {
    {0x50505050, 0x8001}, {0x40404040, 0x8001}, {0x54545454, 0x8001}, {0x54505040, 0x8001}, {0x50404000, 0x8001},
    {0x55545450, 0x8001}, {0x55545040, 0x8001}, {0x54504000, 0x8001}, {0x50400000, 0x8001}, {0x55555450, 0x8001},
    {0x55544000, 0x8001}, {0x54400000, 0x8001}, {0x55555440, 0x8001}, {0x55550000, 0x8001}, {0x55555500, 0x8001},
    {0x55000000, 0x8001}, {0x55150100, 0x8001}, {0x00004054, 0x0005}, {0x15010000, 0x0101}, {0x00405054, 0x0005},
    {0x00004050, 0x0005}, {0x15050100, 0x0101}, {0x05010000, 0x0101}, {0x40505054, 0x8001}, {0x00404050, 0x0005},
    {0x05010100, 0x0101}, {0x14141414, 0x0005}, {0x05141450, 0x0005}, {0x01155440, 0x0101}, {0x00555500, 0x0101},
    {0x15014054, 0x0005}, {0x05414150, 0x0005}, {0x44444444, 0x8001}, {0x55005500, 0x8001}, {0x11441144, 0x0041},
    {0x05055050, 0x0101}, {0x05500550, 0x0005}, {0x11114444, 0x0101}, {0x41144114, 0x8001}, {0x44111144, 0x8001},
    {0x15055054, 0x0005}, {0x01055040, 0x0101}, {0x05041050, 0x0005}, {0x05455150, 0x0005}, {0x14414114, 0x0005},
    {0x50050550, 0x8001}, {0x41411414, 0x8001}, {0x00141400, 0x0041}, {0x00041504, 0x0041}, {0x00105410, 0x0005},
    {0x10541000, 0x0041}, {0x04150400, 0x0101}, {0x50410514, 0x8001}, {0x41051450, 0x8001}, {0x05415014, 0x0005},
    {0x14054150, 0x0005}, {0x41050514, 0x8001}, {0x41505014, 0x8001}, {0x40011554, 0x8001}, {0x54150140, 0x8001},
    {0x50505500, 0x8001}, {0x00555050, 0x0005}, {0x15151010, 0x0005}, {0x54540404, 0x8001},
};

constexpr Partition thirds[64] = {
    {0xAA685050, 0x8009}, {0x6A5A5040, 0x0109}, {0x5A5A4200, 0x8101}, {0x5450A0A8, 0x8009}, {0xA5A50000, 0x8101},
    {0xA0A05050, 0x8009}, {0x5555A0A0, 0x8009}, {0x5A5A5050, 0x8101}, {0xAA550000, 0x8101}, {0xAA555500, 0x8101},
    {0xAAAA5500, 0x8041}, {0x90909090, 0x8041}, {0x94949494, 0x8041}, {0xA4A4A4A4, 0x8021}, {0xA9A59450, 0x8009},
    {0x2A0A4250, 0x0109}, {0xA5945040, 0x8009}, {0x0A425054, 0x0109}, {0xA5A5A500, 0x8101}, {0x55A0A0A0, 0x8009},
    {0xA8A85454, 0x8009}, {0x6A6A4040, 0x0109}, {0xA4A45000, 0x8041}, {0x1A1A0500, 0x0501}, {0x0050A4A4, 0x0029},
    {0xAAA59090, 0x8101}, {0x14696914, 0x0141}, {0x69691400, 0x0441}, {0xA08585A0, 0x8101}, {0xAA821414, 0x8021},
    {0x50A4A450, 0x8401}, {0x6A5A0200, 0x8101}, {0xA9A58000, 0x8101}, {0x5090A0A8, 0x8009}, {0xA8A09050, 0x8009},
    {0x24242424, 0x0421}, {0x00AA5500, 0x0441}, {0x24924924, 0x0501}, {0x24499224, 0x0301}, {0x50A50A50, 0x8401},
    {0x500AA550, 0x8041}, {0xAAAA4444, 0x8009}, {0x66660000, 0x8101}, {0xA5A0A5A0, 0x8021}, {0x50A050A0, 0x8009},
    {0x69286928, 0x8041}, {0x44AAAA44, 0x8041}, {0x66666600, 0x8101}, {0xAA444444, 0x8009}, {0x54A854A8, 0x8009},
    {0x95809580, 0x8021}, {0x96969600, 0x8021}, {0xA85454A8, 0x8021}, {0x80959580, 0x8101}, {0xAA141414, 0x8021},
    {0x96960000, 0x8401}, {0xAAAA1414, 0x8021}, {0xA05050A0, 0x8401}, {0xA0A5A5A0, 0x8101}, {0x96000000, 0xA001},
    {0x40804080, 0x8009}, {0xA9A8A9A8, 0x9001}, {0xAAAAAA44, 0x8009}, {0x2A4A5254, 0x0109},
};

Indices read_indices(BitReader& reader, unsigned bits, const Partition& partition) {
  Indices indices;
  for (unsigned i = 0; i < 16; ++i) indices[i] = reader.take(bits - (partition.anchors >> i & 1));
  return indices;
}

void write_indices(BitWriter& writer, const Indices& indices, unsigned bits) {
  for (unsigned i = 0; i < 16; ++i) writer.put(indices[i], i == 0 ? bits - 1 : bits);
}

/// By the bits of an index, less two.
constexpr uint8_t weights[3][16] = {
    {0, 21, 43, 64}, {0, 9, 18, 27, 37, 46, 55, 64}, {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}};

int32_t interpolate(int32_t first, int32_t second, unsigned index, unsigned bits) {
  const int32_t weight = weights[bits - 2][index];
  return ((64 - weight) * first + weight * second + 32) >> 6;
}

/// One subset's line, turned so that the first texel is nearer to its start.
struct Fit {
  Fit(const std::array<Color, 16>& colors, unsigned bits) : line(ColorLine::through(colors)) {
    const uint32_t last = (1U << bits) - 1;
    const bool turns = line.place_of(colors[0], last) > last / 2;
    for (unsigned i = 0; i < 16; ++i) indices[i] = line.place_of(colors[i], last) ^ (turns ? last : 0);
    if (turns) std::swap(line.ends[0], line.ends[1]);
  }

  ColorLine line;
  Indices indices{};
};

// ---- Bytes

/// The widths of the fields, in the order in which they are stored.
struct ByteMode {
  uint8_t subsets;
  uint8_t partition;
  uint8_t rotation;
  uint8_t selection;
  uint8_t color;
  uint8_t alpha;
  uint8_t ends_per_low_bit;  ///< How many endpoints share one extra low bit; zero if there is none.
  uint8_t index;
  uint8_t second_index;
};

constexpr ByteMode byte_modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2}, {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0},
};

std::array<Rgba8, 6> read_byte_ends(BitReader& reader, const ByteMode& mode) {
  std::array<Rgba8, 6> ends{};
  const unsigned count = 2U * mode.subsets;
  const auto width = [&](unsigned channel) -> unsigned { return channel < 3 ? mode.color : mode.alpha; };
  for (unsigned c = 0; c < 4; ++c) {
    for (unsigned e = 0; e < count; ++e) ends[e][c] = reader.take(width(c));
  }
  const unsigned extra = mode.ends_per_low_bit != 0;
  uint32_t low = 0;
  for (unsigned e = 0; e < count; ++e) {
    if (extra && e % mode.ends_per_low_bit == 0) low = reader.take(1);
    for (unsigned c = 0; c < 4; ++c) {
      ends[e][c] = width(c) == 0 ? 255 : replicate(ends[e][c] << extra | low, width(c) + extra);
    }
  }
  return ends;
}

/// Mode 6: sixteen steps along one line.
Bits128 encode_one_line(const std::array<Color, 16>& colors) {
  const Fit fit(colors, 4);
  BitWriter writer;
  writer.put(1 << 6, 7);
  for (unsigned c = 0; c < 4; ++c) {
    for (const Color& end : fit.line.ends) writer.put(end[c] >> 1, 7);
  }
  for (const Color& end : fit.line.ends) writer.put(end[3], 1);
  write_indices(writer, fit.indices, 4);
  return writer.block;
}

/// Mode 5: four steps of colour, and four of alpha.
Bits128 encode_alpha_apart(std::array<Color, 16> colors) {
  std::array<Color, 16> alphas{};
  for (unsigned i = 0; i < 16; ++i) std::swap(alphas[i][3], colors[i][3]);
  const Fit color(colors, 2);
  const Fit alpha(alphas, 2);
  BitWriter writer;
  writer.put(1 << 5, 8);
  for (unsigned c = 0; c < 3; ++c) {
    for (const Color& end : color.line.ends) writer.put(end[c] >> 1, 7);
  }
  for (const Color& end : alpha.line.ends) writer.put(end[3], 8);
  write_indices(writer, color.indices, 2);
  write_indices(writer, alpha.indices, 2);
  return writer.block;
}

int64_t squared_error(Bits128 block, const std::array<Color, 16>& colors) {
  std::array<Rgba8, 16> decoded;
  decode_bptc(block, decoded.data());
  int64_t sum = 0;
  for (unsigned i = 0; i < 16; ++i) {
    const Color color{decoded[i][0], decoded[i][1], decoded[i][2], decoded[i][3]};
    sum += ColorLine::dot(colors[i], color, color);
  }
  return sum;
}

// ---- Half floats

struct FloatMode {
  uint8_t number;
  uint8_t precision;             ///< Of an endpoint.
  std::array<uint8_t, 3> later;  ///< The bits stored of the later endpoints. If fewer, they are added to the first.
  /// For each run of bits: channel, endpoint, and in hexadecimal the bits that are stored first and last.
  std::string_view fields;

  bool has_halves() const { return number % 4 != 3; }
  unsigned number_bits() const { return number < 2 ? 2 : 5; }
};

constexpr FloatMode float_modes[] = {
    {0,
     10,
     {5, 5, 5},
     "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"},
    {1,
     7,
     {6, 6, 6},
     "g255 g344 g355 r006 b300 b311 b244 g006 b255 b322 g244 b006 b333 b355 b344 r105 g203 g105 g303 b105 b203 r205 "
     "r305"},
    {2, 11, {5, 4, 4}, "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333"},
    {6,
     11,
     {4, 5, 4},
     "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 g244 b333"},
    {10,
     11,
     {4, 4, 5},
     "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b311 b322 r303 b344 b333"},
    {14,
     9,
     {5, 5, 5},
     "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"},
    {18,
     8,
     {6, 5, 5},
     "r007 g344 b244 g007 b322 g244 b007 b333 b344 r105 g203 g104 b300 g303 b104 b311 b203 r205 r305"},
    {22,
     8,
     {5, 6, 5},
     "r007 b300 b244 g007 g255 g244 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 b322 r304 b333"},
    {26,
     8,
     {5, 5, 6},
     "r007 b311 b244 g007 b255 g244 b007 b355 b344 r104 g344 g203 g104 b300 g303 b105 b203 r204 b322 r304 b333"},
    {30,
     6,
     {6, 6, 6},
     "r005 g344 b300 b311 b244 g005 g255 b255 b322 g244 b005 g355 b333 b355 b344 r105 g203 g105 g303 b105 b203 r205 "
     "r305"},
    {3, 10, {10, 10, 10}, "r009 g009 b009 r109 g109 b109"},
    {7, 11, {9, 9, 9}, "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa"},
    {11, 12, {8, 8, 8}, "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba"},
    {15, 16, {4, 4, 4}, "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa"},
};

/// Calls `visit(endpoint, channel, first bit, count)` for the bits of the endpoints, in the order of the block.
template <typename Visit>
void for_each_field(const FloatMode& mode, const Visit& visit) {
  const auto digit = [](char letter) -> unsigned { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
  for (size_t at = 0; at < mode.fields.size(); at += 5) {
    const char* field = &mode.fields[at];
    const unsigned channel = field[0] == 'r' ? 0 : field[0] == 'g' ? 1 : 2;
    const unsigned first = digit(field[2]);
    const unsigned last = digit(field[3]);
    if (first <= last) visit(digit(field[1]), channel, first, last - first + 1);
    for (unsigned bit = first; first > last && bit >= last; --bit) visit(digit(field[1]), channel, bit, 1);
  }
}

int32_t extend_sign(int32_t value, unsigned bits) { return value << (32 - bits) >> (32 - bits); }

/// To 16 bits, the sign included.
int32_t widen(int32_t value, unsigned bits, bool is_signed) {
  if (is_signed) value = extend_sign(value, bits);
  if (bits >= 16 || value == 0) return value;
  const int32_t size = std::abs(value);
  const bool is_largest = size >= (1 << (bits - is_signed)) - 1;
  const int32_t wide = is_largest ? 0xFFFF >> is_signed : ((size << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -wide : wide;
}

uint16_t to_half(int32_t value, bool is_signed) {
  return (value < 0 ? 0x8000 : 0) | std::abs(value) * 31 >> (is_signed ? 5 : 6);
}

int32_t from_half(uint16_t half, bool is_signed) {
  const bool is_negative = half >= 0x8000;
  if ((half & 0x7FFF) > 0x7C00 || (is_negative && !is_signed)) return 0;
  const int32_t size = ((std::min(half & 0x7FFF, 0x7BFF) << (is_signed ? 5 : 6)) + 30) / 31;
  return is_negative ? -size : size;
}

/// The endpoints as a mode with one subset stores them. False if they are too far apart for it.
bool narrow(std::array<Color, 2>& ends, const FloatMode& mode) {
  for (unsigned c = 0; c < 3; ++c) {
    for (Color& end : ends) end[c] /= 1 << (16 - mode.precision);
    if (mode.later[c] == mode.precision) continue;
    ends[1][c] -= ends[0][c];
    if (extend_sign(ends[1][c], mode.later[c]) != ends[1][c]) return false;
  }
  return true;
}

}  // namespace

void decode_bptc(Bits128 block, Rgba8* texels) {
  const unsigned number = std::countr_zero(static_cast<uint8_t>(block));
  if (number == 8) return std::fill(texels, texels + 16, Rgba8{});
  const ByteMode& mode = byte_modes[number];
  BitReader reader{block >> (number + 1)};
  const uint32_t pattern = reader.take(mode.partition);
  const Partition partition = mode.subsets == 1 ? Partition{} : (mode.subsets == 2 ? halves : thirds)[pattern];
  const uint32_t rotation = reader.take(mode.rotation);
  const uint32_t color_set = reader.take(mode.selection);
  const std::array<Rgba8, 6> ends = read_byte_ends(reader, mode);

  const std::array<unsigned, 2> bits{mode.index, mode.second_index};
  std::array<Indices, 2> indices{read_indices(reader, bits[0], partition)};
  if (bits[1] != 0) indices[1] = read_indices(reader, bits[1], partition);
  const uint32_t alpha_set = bits[1] != 0 ? 1 - color_set : 0;
  for (unsigned i = 0; i < 16; ++i) {
    const Rgba8* pair = &ends[2 * partition.subset(i)];
    for (unsigned c = 0; c < 4; ++c) {
      const uint32_t set = c < 3 ? color_set : alpha_set;
      texels[i][c] = interpolate(pair[0][c], pair[1][c], indices[set][i], bits[set]);
    }
    if (rotation != 0) std::swap(texels[i][3], texels[i][rotation - 1]);
  }
}

Bits128 encode_bptc(const Rgba8* texels) {
  std::array<Color, 16> colors;
  for (unsigned i = 0; i < 16; ++i) std::ranges::copy(texels[i], colors[i].begin());
  const Bits128 one = encode_one_line(colors);
  const Bits128 other = encode_alpha_apart(colors);
  return squared_error(one, colors) < squared_error(other, colors) ? one : other;
}

void decode_bptc_float(Bits128 block, bool is_signed, RgbxHalf* texels) {
  const uint32_t number = bits_at(block, 0, bits_at(block, 1, 1) ? 5 : 2);
  const FloatMode* mode = std::ranges::find(float_modes, number, &FloatMode::number);
  if (mode == std::end(float_modes)) return std::fill(texels, texels + 16, RgbxHalf{});
  BitReader reader{block >> mode->number_bits()};
  std::array<Color, 4> ends{};
  for_each_field(*mode, [&](unsigned end, unsigned channel, unsigned first, unsigned count) {
    ends[end][channel] |= static_cast<int32_t>(reader.take(count) << first);
  });
  for (unsigned c = 0; c < 3; ++c) {
    for (unsigned e = 1; e < 4 && mode->later[c] != mode->precision; ++e) {
      ends[e][c] = (ends[0][c] + extend_sign(ends[e][c], mode->later[c])) & ((1 << mode->precision) - 1);
    }
    for (Color& end : ends) end[c] = widen(end[c], mode->precision, is_signed);
  }

  const Partition partition = mode->has_halves() ? halves[reader.take(5)] : Partition{};
  const unsigned bits = mode->has_halves() ? 3 : 4;
  const Indices indices = read_indices(reader, bits, partition);
  for (unsigned i = 0; i < 16; ++i) {
    const Color* pair = &ends[2 * partition.subset(i)];
    const auto channel = [&](unsigned c) {
      return to_half(interpolate(pair[0][c], pair[1][c], indices[i], bits), is_signed);
    };
    texels[i] = {channel(0), channel(1), channel(2), 0};
  }
}

Bits128 encode_bptc_float(const RgbxHalf* texels, bool is_signed) {
  std::array<Color, 16> colors{};
  for (unsigned i = 0; i < 16; ++i) {
    for (unsigned c = 0; c < 3; ++c) colors[i][c] = from_half(texels[i][c], is_signed);
  }
  const Fit fit(colors, 4);
  // The table ends with the modes of one subset: first the one that suits any endpoints, and last the most precise.
  const FloatMode* mode = std::end(float_modes);
  std::array<Color, 2> ends;
  do {
    ends = fit.line.ends;
  } while (!narrow(ends, *--mode));
  BitWriter writer;
  writer.put(mode->number, mode->number_bits());
  for_each_field(*mode, [&](unsigned end, unsigned channel, unsigned first, unsigned count) {
    writer.put(ends[end][channel] >> first, count);
  });
  write_indices(writer, fit.indices, 4);
  return writer.block;
}

}  // namespace lp::format
