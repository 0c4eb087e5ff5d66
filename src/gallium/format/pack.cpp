#include "gallium/format/pack.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "gallium/format/field.h"
#include "gallium/format/numeric.h"

namespace lp::format {
namespace {

int32_t sign_extend(uint32_t value, unsigned bits) { return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits); }

uint32_t clamp_to_channel(Channel channel, int64_t value) {
  if (channel.type != ChannelType::sint) return std::clamp<int64_t>(value, 0, max_unsigned(channel.bits));
  const int64_t largest = max_unsigned(channel.bits - 1);
  return std::clamp(value, -largest - 1, largest);
}

float decode(Channel channel, uint32_t value) {
  switch (channel.type) {
    case ChannelType::unorm: return unorm_to_float(value, channel.bits);
    case ChannelType::snorm: return snorm_to_float(sign_extend(value, channel.bits), channel.bits);
    case ChannelType::sint: return static_cast<float>(sign_extend(value, channel.bits));
    case ChannelType::sfloat: return channel.bits == 16 ? half_to_float(value) : std::bit_cast<float>(value);
    case ChannelType::ufloat: return ufloat_to_float(value, channel.bits);
    default: return static_cast<float>(value);
  }
}

uint32_t encode(Channel channel, float value) {
  switch (channel.type) {
    case ChannelType::unorm: return float_to_unorm(value, channel.bits);
    case ChannelType::snorm: return float_to_snorm(value, channel.bits);
    case ChannelType::sfloat: return channel.bits == 16 ? float_to_half(value) : std::bit_cast<uint32_t>(value);
    case ChannelType::ufloat: return float_to_ufloat(value, channel.bits);
    default: return std::isnan(value) ? 0 : clamp_to_channel(channel, std::llrint(std::clamp(value, -1e10F, 1e10F)));
  }
}

/// Fills every component with `decode(component, its channel, the channel's bits)`, or with its constant.
template <typename Color, typename Decode>
void unpack(const Description& layout, const void* source, std::span<Color> colors, Decode decode) {
  for (unsigned component = 0; component < 4; ++component) {
    const Channel channel = layout.component(component);
    if (channel.bits == 0) {
      for (Color& color : colors) color[component] = layout.swizzle[component] == Swizzle::one;
      continue;
    }
    const Field field(layout, channel);
    for (size_t i = 0; i < colors.size(); ++i) colors[i][component] = decode(component, channel, field.read(source, i));
  }
}

/// Fills every channel with `encode(its component, channel, the component's value)`.
template <typename Color, typename Encode>
void pack(const Description& layout, void* destination, std::span<const Color> colors, Encode encode) {
  if (colors.empty()) return;
  std::memset(destination, 0, colors.size() * layout.bytes);
  for (unsigned index = 0; index < layout.channel_count; ++index) {
    const int component = layout.source_of(index);
    if (component < 0) continue;
    const Channel channel = layout.channels[index];
    const Field field(layout, channel);
    for (size_t i = 0; i < colors.size(); ++i)
      field.write(destination, i, encode(component, channel, colors[i][component]));
  }
}

constexpr Channel whole_word{ChannelType::uint, 32, 0};

}  // namespace

void unpack_float(const Description& layout, const void* source, std::span<FloatColor> colors) {
  if (layout.encoding == Encoding::shared_exponent) {
    const Field word(layout, whole_word);
    for (size_t i = 0; i < colors.size(); ++i) {
      const auto [red, green, blue] = rgb9e5_to_float(word.read(source, i));
      colors[i] = {red, green, blue, 1};
    }
    return;
  }
  unpack(layout, source, colors, [&](unsigned component, Channel channel, uint32_t value) {
    return layout.srgb && component < 3 ? srgb8_to_linear(value) : decode(channel, value);
  });
}

void pack_float(const Description& layout, void* destination, std::span<const FloatColor> colors) {
  if (layout.encoding == Encoding::shared_exponent) {
    const Field word(layout, whole_word);
    for (size_t i = 0; i < colors.size(); ++i)
      word.write(destination, i, float_to_rgb9e5({colors[i][0], colors[i][1], colors[i][2]}));
    return;
  }
  pack(layout, destination, colors, [&](int component, Channel channel, float value) {
    return layout.srgb && component < 3 ? linear_to_srgb8(value) : encode(channel, value);
  });
}

void unpack_integer(const Description& layout, const void* source, std::span<IntegerColor> colors) {
  unpack(layout, source, colors, [](unsigned, Channel channel, uint32_t value) -> uint32_t {
    return channel.type == ChannelType::sint ? sign_extend(value, channel.bits) : value;
  });
}

void pack_integer(const Description& layout, void* destination, std::span<const IntegerColor> colors, bool is_signed) {
  pack(layout, destination, colors, [&](int, Channel channel, uint32_t value) {
    return clamp_to_channel(channel, is_signed ? int64_t{static_cast<int32_t>(value)} : int64_t{value});
  });
}

void pack_color(const Description& layout, void* destination, const IntegerColor& bits) {
  if (layout.is_integer()) return pack_integer(layout, destination, {&bits, 1}, layout.type() == ChannelType::sint);
  const auto floats = std::bit_cast<FloatColor>(bits);
  pack_float(layout, destination, {&floats, 1});
}

void unpack_depth(const Description& layout, const void* source, std::span<float> depths) {
  const Channel channel = layout.depth();
  const Field field(layout, channel);
  for (size_t i = 0; i < depths.size(); ++i) depths[i] = decode(channel, field.read(source, i));
}

void pack_depth(const Description& layout, void* destination, std::span<const float> depths) {
  if (!layout.has_stencil() && !depths.empty()) std::memset(destination, 0, depths.size() * layout.bytes);
  const Channel channel = layout.depth();
  const Field field(layout, channel);
  for (size_t i = 0; i < depths.size(); ++i) field.write(destination, i, encode(channel, depths[i]));
}

void unpack_stencil(const Description& layout, const void* source, std::span<uint8_t> stencils) {
  const Field field(layout, layout.stencil());
  for (size_t i = 0; i < stencils.size(); ++i) stencils[i] = field.read(source, i);
}

void pack_stencil(const Description& layout, void* destination, std::span<const uint8_t> stencils) {
  const Field field(layout, layout.stencil());
  for (size_t i = 0; i < stencils.size(); ++i) field.write(destination, i, stencils[i]);
}

}  // namespace lp::format
