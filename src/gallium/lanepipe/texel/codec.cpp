#include "gallium/lanepipe/texel/codec.h"

#include <algorithm>
#include <limits>

#include "gallium/format/numeric.h"

namespace lp::driver {
namespace {

using namespace jit;
using format::Channel;
using format::ChannelType;
using format::max_unsigned;
namespace srgb_curve = format::srgb_curve;

constexpr float infinity = std::numeric_limits<float>::infinity();

F32 power_of_two(I32 exponent) { return as<F32>((exponent + 127) << 23); }

bool has_curve(const format::Description& layout, unsigned channel) {
  return layout.srgb && layout.source_of(channel) != 3;
}

F32 decode_unorm(U32 value, unsigned bits) {
  const auto largest = static_cast<float>(max_unsigned(bits));
  const F32 whole = bits == 32 ? to_f32(value) : to_f32(I32(value));
  return bits <= 16 ? whole * (1 / largest) : whole / largest;
}

U32 encode_unorm(F32 value, unsigned bits) {
  const F32 clamped = clamp(value, 0.0F, 1.0F);
  const F32 scaled = clamped * static_cast<float>(max_unsigned(bits));
  if (bits < 32) return U32(round_to_i32(scaled));
  const U32 rounded = select(clamped == 1.0F, U32(0), to_u32(round(scaled)));
  return select(clamped > 0.5F, rounded - 1, rounded);
}

U32 encode_snorm(F32 value, unsigned bits) {
  const F32 clamped = select(value == value, clamp(value, -1.0F, 1.0F), 0.0F);
  return U32(round_to_i32(clamped * static_cast<float>(max_unsigned(bits - 1))));
}

U32 encode_ufloat(F32 value, unsigned bits) {
  const unsigned mantissa_bits = bits - 5;
  const unsigned dropped = 23 - mantissa_bits;
  const uint32_t infinite = 31U << mantissa_bits;
  const F32 positive = max(value, 0.0F);
  const U32 rebiased = as<U32>(positive) - ((127 - 15) << 23);
  const U32 normal = (rebiased + max_unsigned(dropped - 1) + ((rebiased >> dropped) & 1)) >> dropped;
  const U32 denormal(round_to_i32(positive * static_cast<float>(1 << (14 + mantissa_bits))));
  const U32 finite = select(positive < 0x1p-14F, denormal, min(normal, U32(infinite - 1)));
  return select(value == value, select(value == infinity, U32(infinite), finite), U32(max_unsigned(bits)));
}

F32 decode_srgb(U32 code) {
  const F32 whole = to_f32(I32(code));
  F32 sum = srgb_curve::decoding[0];
  for (const float term : std::span(srgb_curve::decoding).subspan(1)) sum = fma(sum, 255.0F - whole, term);
  return select(I32(code) > I32(srgb_curve::last_straight_code), sum, whole * (1 / (255 * srgb_curve::slope)));
}

U32 encode_srgb(F32 value) {
  const F32 clamped = clamp(value, 0.0F, 1.0F);
  const F32 root = sqrt(sqrt(clamped));
  F32 sum = srgb_curve::encoding[0];
  for (const float term : std::span(srgb_curve::encoding).subspan(1)) sum = sum * root + term;
  return U32(
      round_to_i32(select(clamped <= srgb_curve::last_straight_value, clamped * (255 * srgb_curve::slope), sum)));
}

U32 encode_shared_exponent(const Components& color) {
  std::array<F32, 3> clamped;
  for (unsigned c = 0; c < 3; ++c) clamped[c] = clamp(as<F32>(color[c]), 0.0F, 65408.0F);
  const I32 largest = as<I32>(max(clamped[0], max(clamped[1], clamped[2]))) + (1 << 14);
  const I32 exponent = max((largest >> 23) - 111, I32(0));
  I32 word = exponent << 27;
  for (unsigned c = 0; c < 3; ++c) word |= ((to_i32(clamped[c] * power_of_two(25 - exponent)) + 1) >> 1) << (9 * c);
  return U32(word);
}

bool is_signed(Channel channel) { return channel.type == ChannelType::snorm || channel.type == ChannelType::sint; }

}  // namespace

U32 extract_channel(Channel channel, const TexelWords& words) {
  const U32 word = words[channel.shift / 32];
  const int shift = channel.shift % 32;
  const int above = 32 - shift - channel.bits;
  if (is_signed(channel)) return U32((I32(word) << above) >> (above + shift));
  if (above == 0) return word >> shift;
  if (channel.bits == 8 && shift != 0 && shift % 8 == 0) return shuffle_bytes(word, {shift / 8, -1, -1, -1});
  return (word >> shift) & max_unsigned(channel.bits);
}

U32 decode_channel(Channel channel, U32 bits) {
  switch (channel.type) {
    case ChannelType::unorm: return as<U32>(decode_unorm(bits, channel.bits));
    case ChannelType::snorm:
      return as<U32>(max(to_f32(I32(bits)) * (1 / static_cast<float>(max_unsigned(channel.bits - 1))), F32(-1.0F)));
    case ChannelType::sfloat: return channel.bits == 16 ? as<U32>(from_half(bits)) : bits;
    case ChannelType::ufloat: return as<U32>(from_half(bits << (15 - channel.bits)));
    default: return bits;
  }
}

U32 encode_channel(Channel channel, U32 value) {
  const uint32_t mask = max_unsigned(channel.bits);
  switch (channel.type) {
    case ChannelType::unorm: return encode_unorm(as<F32>(value), channel.bits);
    case ChannelType::snorm: return encode_snorm(as<F32>(value), channel.bits) & mask;
    case ChannelType::uint: return channel.bits == 32 ? value : min(value, U32(mask));
    case ChannelType::sint:
      return channel.bits == 32 ? value : U32(clamp(I32(value), I32(~(mask >> 1)), I32(mask >> 1))) & mask;
    case ChannelType::sfloat: return channel.bits == 16 ? to_half(as<F32>(value)) : value;
    case ChannelType::ufloat: return encode_ufloat(as<F32>(value), channel.bits);
    default: return 0;
  }
}

Components decode_channels(const format::Description& layout, const TexelWords& words) {
  Components channels;
  for (unsigned index = 0; index < layout.channel_count; ++index) {
    if (layout.source_of(index) < 0) continue;
    const U32 bits = extract_channel(layout.channels[index], words);
    if (layout.encoding == format::Encoding::shared_exponent) {
      channels[index] = as<U32>(to_f32(I32(bits)) * power_of_two(I32(words[0] >> 27) - 24));
    } else {
      channels[index] =
          has_curve(layout, index) ? as<U32>(decode_srgb(bits)) : decode_channel(layout.channels[index], bits);
    }
  }
  return channels;
}

Components apply_swizzle(const format::Swizzles& swizzle, const Components& channels, bool integer) {
  const U32 one = integer ? U32(1) : as<U32>(F32(1.0F));
  const std::array<U32, 6> sources{channels[0], channels[1], channels[2], channels[3], 0, one};
  Components result;
  for (unsigned c = 0; c < 4; ++c) result[c] = sources[static_cast<unsigned>(swizzle[c])];
  return result;
}

Components decode_texel(const format::Description& layout, const TexelWords& words) {
  return apply_swizzle(layout.swizzle, decode_channels(layout, words), layout.is_integer());
}

TexelWords encode_texel(const format::Description& layout, const Components& color) {
  if (layout.encoding == format::Encoding::shared_exponent) return {encode_shared_exponent(color)};
  TexelWords words;
  for (unsigned index = 0; index < layout.channel_count; ++index) {
    const int component = layout.source_of(index);
    if (component < 0) continue;
    const Channel channel = layout.channels[index];
    const U32 value = color[component];
    const U32 bits = has_curve(layout, index) ? encode_srgb(as<F32>(value)) : encode_channel(channel, value);
    words[channel.shift / 32] |= bits << (channel.shift % 32);
  }
  return words;
}

std::array<uint32_t, 4> written_bits(const format::Description& layout, unsigned color_mask) {
  std::array<uint32_t, 4> written{};
  std::array<uint32_t, 4> whole{};
  bool keeps_some = false;
  for (unsigned index = 0; index < layout.channel_count; ++index) {
    const Channel channel = layout.channels[index];
    const uint32_t bits = max_unsigned(channel.bits) << (channel.shift % 32);
    const int component = layout.source_of(index);
    whole[channel.shift / 32] |= bits;
    if (component < 0) continue;
    if (color_mask >> component & 1) {
      written[channel.shift / 32] |= bits;
    } else {
      keeps_some = true;
    }
  }
  return keeps_some ? written : whole;
}

}  // namespace lp::driver
