#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lp::format {

enum class Format : uint16_t {
  none,
#define LP_FORMAT(name, ...) name,
#define LP_COMPRESSED_FORMAT LP_FORMAT
#include "gallium/format/formats.def"
#undef LP_COMPRESSED_FORMAT
#undef LP_FORMAT
  count
};

enum class ChannelType : uint8_t {
  padding,  ///< Ignored when read, and written as zero.
  unorm,
  snorm,
  uint,
  sint,
  sfloat,  ///< 16 or 32 bits.
  ufloat,  ///< 10 or 11 bits, with no sign; or a mantissa under a shared exponent.
};

/// A bit field of a little-endian texel. It never straddles two 32-bit words.
struct Channel {
  ChannelType type = ChannelType::padding;
  uint8_t bits = 0;
  uint8_t shift = 0;

  bool operator==(const Channel&) const = default;
};

/// Where a component comes from: a channel, by its position, or a constant.
enum class Swizzle : uint8_t { x, y, z, w, zero, one };
using Swizzles = std::array<Swizzle, 4>;
inline constexpr Swizzles identity_swizzle{Swizzle::x, Swizzle::y, Swizzle::z, Swizzle::w};

enum class Encoding : uint8_t {
  plain,
  shared_exponent,
  // The rest are compressed.
  dxt1,
  dxt1_alpha,
  dxt3,
  dxt5,
  rgtc,
  bptc,
  bptc_float,
  bptc_ufloat,
  fxt1,
  etc2,
  etc2_punchthrough,
  etc2_alpha,
  eac,
  astc,
};

/// How a format lays its texels out. A compressed format has the channels of the format that it decodes to.
struct Description {
  uint8_t bytes = 0;  ///< Of a texel, or of a compressed block.
  uint8_t block_width = 1;
  uint8_t block_height = 1;
  Encoding encoding = Encoding::plain;
  bool srgb = false;
  uint8_t channel_count = 0;          ///< Padding included.
  std::array<Channel, 4> channels{};  ///< Lowest bits first.
  /// The sources of red, green, blue and alpha. Depth, or stencil where there is no depth, reads as red.
  Swizzles swizzle{Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::one};
  int8_t depth_channel = -1;
  int8_t stencil_channel = -1;
  Format decoded = Format::none;  ///< Compressed formats only.

  bool operator==(const Description&) const = default;

  bool is_compressed() const { return encoding > Encoding::shared_exponent; }
  bool has_depth() const { return depth_channel >= 0; }
  bool has_stencil() const { return stencil_channel >= 0; }
  bool is_color() const { return bytes != 0 && !has_depth() && !has_stencil(); }
  bool has_alpha() const { return swizzle[3] <= Swizzle::w; }

  /// The channel behind red (0), green, blue or alpha (3); one of no bits where that is a constant.
  Channel component(unsigned index) const {
    return swizzle[index] <= Swizzle::w ? channels[static_cast<unsigned>(swizzle[index])] : Channel{};
  }
  Channel depth() const { return has_depth() ? channels[depth_channel] : Channel{}; }
  Channel stencil() const { return has_stencil() ? channels[stencil_channel] : Channel{}; }

  /// The type that all components share.
  ChannelType type() const { return component(swizzle[0] <= Swizzle::w ? 0 : 3).type; }
  bool is_integer() const { return type() == ChannelType::uint || type() == ChannelType::sint; }
  bool is_float() const { return type() == ChannelType::sfloat || type() == ChannelType::ufloat; }

  /// The component that is stored in a channel, the first if there are several; -1 for none.
  int source_of(unsigned channel) const;
};

const Description& describe(Format format);
std::string_view name(Format format);

/// The format with exactly this description, or `none`.
Format find(const Description& description);

/// The twin that has the same bytes and no sRGB curve, or `format` itself.
Format to_linear(Format format);
/// The twin that has the same bytes and the sRGB curve, or `format` itself.
Format to_srgb(Format format);
/// The format that reads the stencil of a combined format as red, or `format` itself.
Format to_stencil(Format format);

}  // namespace lp::format
