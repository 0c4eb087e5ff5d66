#include "gallium/format/compressed.h"

#include <algorithm>
#include <cstring>

#include "gallium/format/blocks.h"
#include "util/bits.h"

namespace lp::format {
namespace {

/// The texels of one block, row by row, in the format that it decodes to.
class BlockTexels {
 public:
  explicit BlockTexels(const Description& compressed)
      : layout_(describe(compressed.decoded)),
        width_(compressed.block_width),
        height_(compressed.block_height),
        bytes_(layout_.is_float() ? reinterpret_cast<uint8_t*>(halves()) : reinterpret_cast<uint8_t*>(colors())) {}
  BlockTexels(const BlockTexels&) = delete;
  BlockTexels& operator=(const BlockTexels&) = delete;

  Rgba8* colors() { return colors_.data(); }
  RgbxHalf* halves() { return halves_.data(); }

  /// Of a 4x4 block of bytes.
  Plane channel(unsigned index) const {
    const bool is_signed = layout_.type() == ChannelType::snorm;
    Plane values;
    for (size_t i = 0; i < values.size(); ++i) {
      const uint8_t byte = bytes_[i * layout_.bytes + index];
      values[i] = is_signed ? static_cast<int8_t>(byte) : byte;
    }
    return values;
  }

  /// Of a 4x4 block whose channels are of type Unit.
  template <typename Unit>
  void set_channel(unsigned index, const Plane& values) {
    const size_t stride = layout_.bytes;
    uint8_t* const first = bytes_ + index * sizeof(Unit);
#pragma GCC unroll 16
    for (size_t i = 0; i < values.size(); ++i) std::memcpy(first + i * stride, &values[i], sizeof(Unit));
  }

  /// Past `columns` and `rows`, the edge repeats.
  void load(Rows<const uint8_t> corner, unsigned columns, unsigned rows) {
    const size_t bytes = layout_.bytes;
    uint8_t* texel = bytes_;
    for (unsigned y = 0; y < height_; ++y) {
      const uint8_t* row = corner.data + std::min(y, rows - 1) * corner.stride;
      for (unsigned x = 0; x < width_; ++x, texel += bytes)
        std::memcpy(texel, row + std::min(x, columns - 1) * bytes, bytes);
    }
  }

  /// Leaves out what lies past `columns` and `rows`.
  void store(Rows<uint8_t> corner, unsigned columns, unsigned rows) const {
    const size_t stride = size_t{width_} * layout_.bytes;
    const auto copy_rows = [&, from = bytes_, count = std::min(rows, height_)](size_t size) {
      for (unsigned y = 0; y < count; ++y) std::memcpy(corner.data + y * corner.stride, from + y * stride, size);
    };
    // The usual size is a constant, so that its copies are single instructions.
    const size_t size = size_t{std::min(columns, width_)} * layout_.bytes;
    size == 4 * sizeof(Rgba8) ? copy_rows(4 * sizeof(Rgba8)) : copy_rows(size);
  }

 private:
  const Description& layout_;
  const unsigned width_;
  const unsigned height_;
  std::array<Rgba8, size_t{12} * 12> colors_{};
  std::array<RgbxHalf, 16> halves_{};
  uint8_t* const bytes_;
};

constexpr unsigned alpha = 3;

/// A block of 8 bytes lies in the low half.
void decode_block(const Description& layout, Bits128 block, BlockTexels& texels) {
  const std::array half{static_cast<uint64_t>(block), static_cast<uint64_t>(block >> 64)};
  const bool is_signed = layout.type() == ChannelType::snorm;
  switch (layout.encoding) {
    case Encoding::dxt1: return decode_s3tc_color(half[0], LowMode::black, texels.colors());
    case Encoding::dxt1_alpha: return decode_s3tc_color(half[0], LowMode::transparent, texels.colors());
    case Encoding::dxt3:
      decode_s3tc_color(half[1], LowMode::four_colors, texels.colors());
      return texels.set_channel<uint8_t>(alpha, decode_nibbles(half[0]));
    case Encoding::dxt5:
      decode_s3tc_color(half[1], LowMode::four_colors, texels.colors());
      return texels.set_channel<uint8_t>(alpha, decode_ramp(half[0], false));
    case Encoding::rgtc:
      for (unsigned c = 0; c < layout.channel_count; ++c)
        texels.set_channel<uint8_t>(c, decode_ramp(half[c], is_signed));
      return;
    case Encoding::bptc: return decode_bptc(block, texels.colors());
    case Encoding::bptc_float: return decode_bptc_float(block, true, texels.halves());
    case Encoding::bptc_ufloat: return decode_bptc_float(block, false, texels.halves());
    case Encoding::fxt1: return decode_fxt1(block, texels.colors());
    case Encoding::etc2: return decode_etc2_color(half[0], false, texels.colors());
    case Encoding::etc2_punchthrough: return decode_etc2_color(half[0], true, texels.colors());
    case Encoding::etc2_alpha:
      decode_etc2_color(half[1], false, texels.colors());
      return texels.set_channel<uint8_t>(alpha, decode_etc2_alpha(half[0]));
    case Encoding::eac:
      for (unsigned c = 0; c < layout.channel_count; ++c)
        texels.set_channel<uint16_t>(c, decode_eac(half[c], is_signed));
      return;
    case Encoding::astc:
      return decode_astc(block, layout.block_width, layout.block_height, layout.srgb, texels.colors());
    case Encoding::plain:
    case Encoding::shared_exponent: return;
  }
}

Bits128 encode_block(const Description& layout, BlockTexels& texels) {
  const auto join = [](uint64_t low, uint64_t high) { return Bits128{high} << 64 | low; };
  const auto s3tc_color = [&](LowMode mode) { return encode_s3tc_color(texels.colors(), mode); };
  switch (layout.encoding) {
    case Encoding::dxt1: return s3tc_color(LowMode::black);
    case Encoding::dxt1_alpha: return s3tc_color(LowMode::transparent);
    case Encoding::dxt3: return join(encode_nibbles(texels.channel(alpha)), s3tc_color(LowMode::four_colors));
    case Encoding::dxt5: return join(encode_ramp(texels.channel(alpha)), s3tc_color(LowMode::four_colors));
    case Encoding::rgtc:
      return join(encode_ramp(texels.channel(0)), layout.channel_count > 1 ? encode_ramp(texels.channel(1)) : 0);
    case Encoding::bptc: return encode_bptc(texels.colors());
    case Encoding::bptc_float: return encode_bptc_float(texels.halves(), true);
    case Encoding::bptc_ufloat: return encode_bptc_float(texels.halves(), false);
    case Encoding::fxt1: return encode_fxt1(texels.colors(), layout.has_alpha());
    default: return 0;
  }
}

Bits128 load_block(const uint8_t* stored, size_t bytes) {
  uint64_t low = 0;
  uint64_t high = 0;
  std::memcpy(&low, stored, sizeof low);
  if (bytes > sizeof low) std::memcpy(&high, stored + sizeof low, sizeof high);
  return Bits128{high} << 64 | low;
}

}  // namespace

size_t image_bytes(Format format, unsigned width, unsigned height) {
  const Description& layout = describe(format);
  return divide_up(size_t{width}, layout.block_width) * divide_up(size_t{height}, layout.block_height) * layout.bytes;
}

void decompress(Format format, Rows<void> texels, Rows<const void> blocks, unsigned width, unsigned height) {
  const Description& layout = describe(format);
  const size_t texel_bytes = describe(layout.decoded).bytes;
  BlockTexels decoded(layout);
  for (unsigned y = 0; y < height; y += layout.block_height) {
    const auto* stored = static_cast<const uint8_t*>(blocks.data) + y / layout.block_height * blocks.stride;
    auto* row = static_cast<uint8_t*>(texels.data) + y * texels.stride;
    for (unsigned x = 0; x < width; x += layout.block_width, stored += layout.bytes) {
      decode_block(layout, load_block(stored, layout.bytes), decoded);
      decoded.store({row + x * texel_bytes, texels.stride}, width - x, height - y);
    }
  }
}

bool can_compress(Format format) {
  switch (describe(format).encoding) {
    case Encoding::dxt1:
    case Encoding::dxt1_alpha:
    case Encoding::dxt3:
    case Encoding::dxt5:
    case Encoding::rgtc:
    case Encoding::bptc:
    case Encoding::bptc_float:
    case Encoding::bptc_ufloat:
    case Encoding::fxt1: return true;
    default: return false;
  }
}

void compress(Format format, Rows<void> blocks, Rows<const void> texels, unsigned width, unsigned height) {
  const Description& layout = describe(format);
  const size_t texel_bytes = describe(layout.decoded).bytes;
  BlockTexels plain(layout);
  for (unsigned y = 0; y < height; y += layout.block_height) {
    auto* stored = static_cast<uint8_t*>(blocks.data) + y / layout.block_height * blocks.stride;
    const auto* row = static_cast<const uint8_t*>(texels.data) + y * texels.stride;
    for (unsigned x = 0; x < width; x += layout.block_width, stored += layout.bytes) {
      plain.load({row + x * texel_bytes, texels.stride}, width - x, height - y);
      const Bits128 block = encode_block(layout, plain);
      std::memcpy(stored, &block, layout.bytes);
    }
  }
}

}  // namespace lp::format
