// convert_row: the general conversion, and loops that the compiler can vectorise for common uploads and read-backs.

#include <algorithm>
#include <cstring>

#include "gallium/format/field.h"
#include "gallium/format/numeric.h"
#include "gallium/format/pack.h"

namespace lp::format {
namespace {

struct Row {
  const Description& to;
  uint8_t* destination;
  const Description& from;
  const uint8_t* source;
  size_t count;

  Row after(size_t done) const {
    return {to, destination + done * to.bytes, from, source + done * from.bytes, count - done};
  }
};

/// At -O2, GCC vectorises only the loops that it knows to leave no remainder.
constexpr size_t whole_vectors(size_t count) { return count & ~size_t{3}; }

/// Unpacks and packs pieces that stay in the cache.
template <typename Value, typename Unpack, typename Pack>
void convert_through(const Row& row, Unpack unpack, Pack pack) {
  std::array<Value, 128> buffer;
  for (size_t done = 0; done < row.count; done += buffer.size()) {
    const std::span<Value> values(buffer.data(), std::min(buffer.size(), row.count - done));
    unpack(row.from, row.source + done * row.from.bytes, values);
    pack(row.to, row.destination + done * row.to.bytes, values);
  }
}

void convert_depth(const Row& row) {
  const Channel to = row.to.depth();
  const Channel from = row.from.depth();
  if (to.type != ChannelType::unorm || from.type != ChannelType::unorm)
    return convert_through<float>(row, unpack_depth, pack_depth);
  // A float has too few bits for 32-bit depth.
  if (!row.to.has_stencil()) std::memset(row.destination, 0, row.count * row.to.bytes);
  const Field destination(row.to, to);
  const Field source(row.from, from);
  const double scale = static_cast<double>(max_unsigned(to.bits)) / max_unsigned(from.bits);
  for (size_t i = 0; i < row.count; ++i)
    destination.write(row.destination, i, (static_cast<int64_t>(source.read(row.source, i) * scale * 2) + 1) / 2);
}

void convert_generally(const Row& row) {
  const Description& to = row.to;
  const Description& from = row.from;
  if (!to.is_color() && !from.is_color()) {
    if (to.has_depth() && from.has_depth()) convert_depth(row);
    if (to.has_stencil() && from.has_stencil()) convert_through<uint8_t>(row, unpack_stencil, pack_stencil);
  } else if (to.has_depth()) {
    convert_through<FloatColor>(row, unpack_float, [](const Description& layout, uint8_t* texel, auto colors) {
      for (size_t i = 0; i < colors.size(); ++i) pack_depth(layout, texel + i * layout.bytes, {colors[i].data(), 1});
    });
  } else if (to.is_integer() && from.is_integer()) {
    convert_through<IntegerColor>(row, unpack_integer, [&](const Description& layout, void* texels, auto colors) {
      pack_integer(layout, texels, colors, from.type() == ChannelType::sint);
    });
  } else {
    convert_through<FloatColor>(row, unpack_float, pack_float);
  }
}

uint32_t load_word(const uint8_t* bytes) {
  uint32_t word;
  std::memcpy(&word, bytes, 4);
  return word;
}

bool has_channels(const Description& layout, ChannelType type, unsigned bits) {
  return layout.is_color() && layout.type() == type && layout.bytes * 8U == layout.channel_count * bits &&
         layout.channels[0].bits == bits;
}

/// The source of each channel of the destination: a channel of the source, or a constant.
Swizzles channel_sources(const Row& row) {
  Swizzles sources;
  for (unsigned channel = 0; channel < 4; ++channel) {
    const int component = row.to.source_of(channel);
    sources[channel] = component < 0 ? Swizzle::zero : row.from.swizzle[component];
  }
  return sources;
}

/// Moves whole channels, one channel of the destination at a time.
template <typename Unit>
void shuffle_channels(const Row& row, Unit one) {
  const Swizzles sources = channel_sources(row);
  const size_t count = row.count;
  const size_t to_stride = row.to.bytes;
  for (unsigned channel = 0; channel < row.to.channel_count; ++channel) {
    const Unit constant = sources[channel] == Swizzle::one ? one : 0;
    const bool copies = sources[channel] <= Swizzle::w;
    const uint8_t* from = copies ? row.source + static_cast<unsigned>(sources[channel]) * sizeof(Unit)
                                 : reinterpret_cast<const uint8_t*>(&constant);
    const size_t from_stride = copies ? row.from.bytes : 0;
    uint8_t* to = row.destination + channel * sizeof(Unit);
    for (size_t i = 0; i < count; ++i) std::memcpy(to + i * to_stride, from + i * from_stride, sizeof(Unit));
  }
}

/// Moves texels of three or four bytes as words. It may read or write one byte past the last.
template <size_t to_bytes, size_t from_bytes, bool swaps>
void move_words(uint8_t* __restrict to, const uint8_t* __restrict from, size_t count, uint32_t kept, uint32_t ones) {
  for (size_t i = 0; i < whole_vectors(count); ++i) {
    uint32_t word = load_word(from + i * from_bytes);
    if (swaps) word = (word & 0xFF00FF00) | (word >> 16 & 0xFF) | (word & 0xFF) << 16;
    word = (word & kept) | ones;
    std::memcpy(to + i * to_bytes, &word, 4);
  }
}

template <bool swaps>
void move_colors(const Row& row, Swizzle fourth) {
  const uint32_t kept = fourth == Swizzle::w ? 0xFFFFFFFF : 0x00FFFFFF;
  const uint32_t ones = fourth == Swizzle::one ? 0xFF000000 : 0;
  const auto move = row.to.bytes == 3     ? move_words<3, 4, swaps>
                    : row.from.bytes == 3 ? move_words<4, 3, swaps>
                                          : move_words<4, 4, swaps>;
  const size_t most = whole_vectors(row.count - (row.to.bytes != row.from.bytes));
  move(row.destination, row.source, most, kept, ones);
  if (most < row.count) shuffle_channels<uint8_t>(row.after(most), 255);
}

void convert_bytes(const Row& row) {
  using enum Swizzle;
  const auto [first, second, third, fourth] = channel_sources(row);
  if (row.to.bytes + row.from.bytes >= 7 && second == y && fourth >= w) {
    if (first == x && third == z) return move_colors<false>(row, fourth);
    if (first == z && third == x) return move_colors<true>(row, fourth);
  }
  shuffle_channels<uint8_t>(row, 255);
}

void convert_z24_to_float(uint8_t* __restrict to, const uint8_t* __restrict from, size_t count) {
  for (size_t i = 0; i < whole_vectors(count); ++i) {
    const float depth = static_cast<float>(static_cast<int32_t>(load_word(from + 4 * i) & 0xFFFFFF)) / 0xFFFFFF;
    std::memcpy(to + 4 * i, &depth, 4);
  }
}

bool convert_quickly(const Row& row) {
  const auto both = [&](ChannelType type, unsigned bits) {
    return has_channels(row.to, type, bits) && has_channels(row.from, type, bits);
  };
  const bool to_float = row.to == describe(Format::z32_float) || row.to == describe(Format::r32_float);
  if (both(ChannelType::unorm, 8)) {
    convert_bytes(row);
  } else if (both(ChannelType::unorm, 16)) {
    shuffle_channels<uint16_t>(row, 0xFFFF);
  } else if (both(ChannelType::sfloat, 16)) {
    shuffle_channels<uint16_t>(row, float_to_half(1));
  } else if (both(ChannelType::sfloat, 32)) {
    shuffle_channels<float>(row, 1);
  } else if (to_float && row.from.depth() == Channel{ChannelType::unorm, 24, 0}) {
    convert_z24_to_float(row.destination, row.source, row.count);
    if (row.count > whole_vectors(row.count)) convert_generally(row.after(whole_vectors(row.count)));
  } else {
    return false;
  }
  return true;
}

}  // namespace

void convert_row(Format destination_format, void* destination, Format source_format, const void* source, size_t count) {
  if (count == 0) return;
  const Row row{describe(destination_format), static_cast<uint8_t*>(destination), describe(source_format),
                static_cast<const uint8_t*>(source), count};
  if (destination_format == source_format) {
    std::memcpy(destination, source, count * row.to.bytes);
  } else if (!convert_quickly(row)) {
    convert_row(row.to, destination, row.from, source, count);
  }
}

void convert_row(const Description& to, void* destination, const Description& from, const void* source, size_t count) {
  if (count == 0) return;
  Description linear_to = to;
  Description linear_from = from;
  linear_to.srgb = linear_from.srgb = false;
  convert_generally(
      {linear_to, static_cast<uint8_t*>(destination), linear_from, static_cast<const uint8_t*>(source), count});
}

}  // namespace lp::format
