// The general conversion of rows, and quick loops for common uploads and read-backs.

#include "gallium/format/conversion.h"

#include <algorithm>
#include <bit>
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
};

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

using Plan = RowConversion::Plan;
using Loop = RowConversion::Loop;

/// The compiler keeps these in vector registers, where the machine has them.
template <typename Unit>
struct Vector {
  using Four [[gnu::vector_size(4 * sizeof(Unit))]] = Unit;
};
template <typename Unit>
using Four = typename Vector<Unit>::Four;

template <typename T>
T load(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
void store(uint8_t* bytes, const T& value) {
  std::memcpy(bytes, &value, sizeof value);
}

void copy_texels(const Plan& plan, uint8_t* to, const uint8_t* from, size_t count) {
  std::memcpy(to, from, count * plan.to.bytes);
}

void convert_texels(const Plan& plan, uint8_t* to, const uint8_t* from, size_t count) {
  convert_row(plan.to, to, plan.from, from, count);
}

/// Any order of channels, one channel of the destination at a time.
template <typename Unit>
void shuffle_channels(const Plan& plan, uint8_t* to, const uint8_t* from, size_t count) {
  const size_t to_stride = plan.to.bytes;
  for (unsigned channel = 0; channel < plan.to.channel_count; ++channel, to += sizeof(Unit)) {
    const Swizzle source = plan.sources[channel];
    const Unit constant = source == Swizzle::one ? plan.one : 0;
    const bool copies = source <= Swizzle::w;
    const uint8_t* first =
        copies ? from + static_cast<unsigned>(source) * sizeof(Unit) : reinterpret_cast<const uint8_t*>(&constant);
    const size_t from_stride = copies ? plan.from.bytes : 0;
    for (size_t i = 0; i < count; ++i) store(to + i * to_stride, load<Unit>(first + i * from_stride));
  }
}

/// Three channels that keep their order, or that are bytes and swap ends; and a fourth on one side or both.
/// Each texel moves as one `Word`, which spills into the next where there are only three, so the last goes by itself.
template <typename Word, unsigned to_channels, unsigned from_channels, bool swaps>
void move_texels(const Plan& plan, uint8_t* to, const uint8_t* from, size_t count) {
  constexpr size_t unit = sizeof(Word) / 4;
  std::array<uint8_t, sizeof(Word)> kept_bytes{};
  std::array<uint8_t, sizeof(Word)> one_bytes{};
  std::fill_n(kept_bytes.begin(), (plan.sources[3] == Swizzle::w ? 4 : 3) * unit, 0xFF);
  if (plan.sources[3] == Swizzle::one) std::memcpy(&one_bytes[3 * unit], &plan.one, unit);
  const auto kept = load<Word>(kept_bytes.data());
  const auto ones = load<Word>(one_bytes.data());
  const auto moved = [&](auto word) {
    if constexpr (swaps) word = (word & 0xFF00FF00) | (word >> 16 & 0xFF) | (word << 16 & 0xFF0000);
    return to_channels == 3 ? word : (word & kept) | ones;
  };
  size_t i = 0;
  if constexpr (unit == 1 && to_channels == from_channels) {
    for (; i + 4 < count; i += 4) store(to + 4 * i, moved(load<Four<Word>>(from + 4 * i)));
  }
#pragma GCC unroll 4
  for (; i + 1 < count; ++i) store(to + i * to_channels * unit, moved(load<Word>(from + i * from_channels * unit)));
  Word last{};
  std::memcpy(&last, from + i * from_channels * unit, from_channels * unit);
  last = moved(last);
  std::memcpy(to + i * to_channels * unit, &last, to_channels * unit);
}

template <typename Word, bool swaps>
Loop texel_mover(const Plan& plan) {
  if (plan.to.channel_count == 3) return move_texels<Word, 3, 4, swaps>;
  return plan.from.channel_count == 3 ? move_texels<Word, 4, 3, swaps> : move_texels<Word, 4, 4, swaps>;
}

Loop channel_mover(const Plan& plan) {
  using enum Swizzle;
  const auto [first, second, third, fourth] = plan.sources;
  const bool is_color = plan.to.channel_count + plan.from.channel_count >= 7 && second == y && fourth >= w;
  const bool keeps_order = is_color && first == x && third == z;
  switch (plan.to.channels[0].bits) {
    case 8:
      if (is_color && first == z && third == x) return texel_mover<uint32_t, true>(plan);
      return keeps_order ? texel_mover<uint32_t, false>(plan) : shuffle_channels<uint8_t>;
    case 16: return keeps_order ? texel_mover<uint64_t, false>(plan) : shuffle_channels<uint16_t>;
    default: return keeps_order ? texel_mover<Four<uint32_t>, false>(plan) : shuffle_channels<uint32_t>;
  }
}

void convert_z24_to_float(const Plan& /*plan*/, uint8_t* to, const uint8_t* from, size_t count) {
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    store(to + 4 * i, __builtin_convertvector(load<Four<int32_t>>(from + 4 * i) & 0xFFFFFF, Four<float>) / 0xFFFFFF);
  }
  for (; i < count; ++i) store(to + 4 * i, unorm_to_float(load<uint32_t>(from + 4 * i) & 0xFFFFFF, 24));
}

/// Whether the channels of both are whole bytes, and hold the same numbers in the same bits.
bool have_like_channels(const Description& a, const Description& b) {
  const unsigned bits = a.channels[0].bits;
  const auto is_array = [&](const Description& layout) {
    return layout.is_color() && layout.channels[0].bits == bits && layout.bytes * 8U == layout.channel_count * bits;
  };
  // Signed fractions have two codes for -1, of which a conversion keeps one.
  return bits % 8 == 0 && is_array(a) && is_array(b) && a.type() == b.type() && a.type() != ChannelType::snorm;
}

uint32_t bits_of_one(const Description& layout) {
  const unsigned bits = layout.channels[0].bits;
  if (layout.is_float()) return bits == 16 ? float_to_half(1) : std::bit_cast<uint32_t>(1.0F);
  return layout.is_integer() ? 1 : max_unsigned(bits);
}

Format find_padded(Description layout) {
  if (layout.channel_count != 3 || !have_like_channels(layout, layout)) return Format::none;
  const uint8_t bits = layout.channels[0].bits;
  layout.channels[layout.channel_count++] = {ChannelType::padding, bits, static_cast<uint8_t>(3 * bits)};
  layout.bytes += bits / 8;
  return find(layout);
}

}  // namespace

RowConversion::RowConversion(Format to, Format from) : plan_{describe(to), describe(from)}, loop_(copy_texels) {
  if (to == from) return;
  if (have_like_channels(plan_.to, plan_.from)) {
    for (unsigned channel = 0; channel < 4; ++channel) {
      const int component = plan_.to.source_of(channel);
      plan_.sources[channel] = component < 0 ? Swizzle::zero : plan_.from.swizzle[component];
    }
    plan_.one = bits_of_one(plan_.to);
    loop_ = channel_mover(plan_);
    return;
  }
  only_moves_ = false;
  const bool is_z24 = plan_.from.depth() == Channel{ChannelType::unorm, 24, 0};
  loop_ = is_z24 && (to == Format::z32_float || to == Format::r32_float) ? convert_z24_to_float : convert_texels;
}

Format padded(Format format) {
  static const auto table = [] {
    std::array<Format, static_cast<size_t>(Format::count)> found{};
    for (size_t index = 0; index < found.size(); ++index)
      found[index] = find_padded(describe(static_cast<Format>(index)));
    return found;
  }();
  const Format found = table[static_cast<size_t>(format)];
  return found == Format::none ? format : found;
}

void convert_row(Format destination_format, void* destination, Format source_format, const void* source, size_t count) {
  RowConversion(destination_format, source_format)(destination, source, count);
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
