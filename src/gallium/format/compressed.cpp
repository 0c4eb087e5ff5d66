#include "gallium/format/compressed.h"

#include <algorithm>
#include <cstring>

#include "gallium/format/blocks.h"
#include "gallium/format/wide_blocks.h"
#include "util/bits.h"

namespace lp::format {
namespace {

/// A block of 8 bytes uses the first.
using Halves = std::array<uint64_t, 2>;

Planes decode_block(const Description& layout, const Halves& block) {
  const bool is_signed = layout.type() == ChannelType::snorm;
  Planes texels{};
  switch (layout.encoding) {
    case Encoding::dxt1: decode_s3tc_color(block[0], LowMode::black, texels); break;
    case Encoding::dxt1_alpha: decode_s3tc_color(block[0], LowMode::transparent, texels); break;
    case Encoding::dxt3:
    case Encoding::dxt5:
      decode_s3tc_color(block[1], LowMode::four_colors, texels);
      texels[3] = layout.encoding == Encoding::dxt3 ? decode_nibbles(block[0]) : decode_ramp(block[0], false);
      break;
    case Encoding::etc2: decode_etc2_color(block[0], false, texels); break;
    case Encoding::etc2_punchthrough: decode_etc2_color(block[0], true, texels); break;
    case Encoding::etc2_alpha:
      decode_etc2_color(block[1], false, texels);
      texels[3] = decode_etc2_alpha(block[0]);
      break;
    default:
      for (unsigned c = 0; c < layout.channel_count; ++c)
        texels[c] = (layout.encoding == Encoding::rgtc ? decode_ramp : decode_eac)(block[c], is_signed);
  }
  return texels;
}

Halves encode_block(const Description& layout, const Planes& texels) {
  switch (layout.encoding) {
    case Encoding::dxt1: return {encode_s3tc_color(texels, LowMode::black)};
    case Encoding::dxt1_alpha: return {encode_s3tc_color(texels, LowMode::transparent)};
    case Encoding::dxt3: return {encode_nibbles(texels[3]), encode_s3tc_color(texels, LowMode::four_colors)};
    case Encoding::dxt5: return {encode_ramp(texels[3]), encode_s3tc_color(texels, LowMode::four_colors)};
    default: return {encode_ramp(texels[0]), layout.channel_count > 1 ? encode_ramp(texels[1]) : 0};
  }
}

/// Writes the first `width` x `height` texels of a block, as `channels` channels of type Unit.
template <typename Unit>
void scatter(const Planes& texels, unsigned channels, Rows<uint8_t> corner, unsigned width, unsigned height) {
  for (unsigned y = 0; y < height; ++y) {
    for (unsigned x = 0; x < width; ++x) {
      uint8_t* texel = corner.data + y * corner.stride + x * channels * sizeof(Unit);
      for (unsigned c = 0; c < channels; ++c)
        std::memcpy(texel + c * sizeof(Unit), &texels[c][4 * y + x], sizeof(Unit));
    }
  }
}

/// Reads a block of 8-bit texels. Past `width` and `height`, the edge repeats.
Planes collect(const Description& layout, Rows<const uint8_t> corner, unsigned width, unsigned height) {
  const bool is_signed = layout.type() == ChannelType::snorm;
  Planes texels{};
  for (unsigned i = 0; i < 16; ++i) {
    const uint8_t* texel =
        corner.data + std::min(i / 4, height - 1) * corner.stride + std::min(i % 4, width - 1) * layout.bytes;
    for (unsigned c = 0; c < layout.bytes; ++c) texels[c][i] = is_signed ? static_cast<int8_t>(texel[c]) : texel[c];
  }
  return texels;
}

bool is_wide(Encoding encoding) {
  return encoding == Encoding::astc || (encoding >= Encoding::bptc && encoding <= Encoding::fxt1);
}

/// The texels of a wide block, in its decoded format.
struct WideTexels {
  uint8_t* data(const Description& layout) { return layout.is_float() ? as_bytes(halves) : as_bytes(bytes); }

  std::array<Rgba8, 12 * 12> bytes;
  std::array<RgbxHalf, 16> halves;

 private:
  static uint8_t* as_bytes(auto& texels) { return reinterpret_cast<uint8_t*>(texels.data()); }
};

void decode_wide(const Description& layout, const uint8_t* stored, Rows<uint8_t> corner, unsigned width,
                 unsigned height) {
  Bits128 block;
  std::memcpy(&block, stored, sizeof block);
  WideTexels texels;
  switch (layout.encoding) {
    case Encoding::astc:
      decode_astc(block, layout.block_width, layout.block_height, layout.srgb, texels.bytes.data());
      break;
    case Encoding::bptc: decode_bptc(block, texels.bytes.data()); break;
    case Encoding::fxt1: decode_fxt1(block, texels.bytes.data()); break;
    default: decode_bptc_float(block, layout.encoding == Encoding::bptc_float, texels.halves.data());
  }
  const size_t bytes = describe(layout.decoded).bytes;
  const uint8_t* row = texels.data(layout);
  for (unsigned y = 0; y < height; ++y, row += layout.block_width * bytes) {
    std::memcpy(corner.data + y * corner.stride, row, width * bytes);
  }
}

/// Past `width` and `height`, the edge repeats.
Bits128 encode_wide(const Description& layout, Rows<const uint8_t> corner, unsigned width, unsigned height) {
  WideTexels texels;
  const size_t bytes = describe(layout.decoded).bytes;
  uint8_t* texel = texels.data(layout);
  for (unsigned y = 0; y < layout.block_height; ++y) {
    for (unsigned x = 0; x < layout.block_width; ++x, texel += bytes) {
      std::memcpy(texel, corner.data + std::min(y, height - 1) * corner.stride + std::min(x, width - 1) * bytes, bytes);
    }
  }
  switch (layout.encoding) {
    case Encoding::bptc: return encode_bptc(texels.bytes.data());
    case Encoding::fxt1: return encode_fxt1(texels.bytes.data(), layout.has_alpha());
    default: return encode_bptc_float(texels.halves.data(), layout.encoding == Encoding::bptc_float);
  }
}

}  // namespace

size_t image_bytes(Format format, unsigned width, unsigned height) {
  const Description& layout = describe(format);
  return divide_up(size_t{width}, layout.block_width) * divide_up(size_t{height}, layout.block_height) * layout.bytes;
}

void decompress(Format format, Rows<void> texels, Rows<const void> blocks, unsigned width, unsigned height) {
  const Description& layout = describe(format);
  const size_t texel_bytes = describe(layout.decoded).bytes;
  const auto write = layout.channels[0].bits == 8 ? scatter<uint8_t> : scatter<uint16_t>;
  for (unsigned y = 0; y < height; y += layout.block_height) {
    const auto* stored = static_cast<const uint8_t*>(blocks.data) + y / layout.block_height * blocks.stride;
    auto* row = static_cast<uint8_t*>(texels.data) + y * texels.stride;
    const unsigned rows = std::min<unsigned>(height - y, layout.block_height);
    for (unsigned x = 0; x < width; x += layout.block_width, stored += layout.bytes) {
      const Rows<uint8_t> corner{row + x * texel_bytes, texels.stride};
      const unsigned columns = std::min<unsigned>(width - x, layout.block_width);
      if (is_wide(layout.encoding)) {
        decode_wide(layout, stored, corner, columns, rows);
      } else {
        Halves block{};
        std::memcpy(block.data(), stored, layout.bytes);
        write(decode_block(layout, block), layout.channel_count, corner, columns, rows);
      }
    }
  }
}

bool can_compress(Format format) {
  const Encoding encoding = describe(format).encoding;
  return encoding >= Encoding::dxt1 && encoding <= Encoding::fxt1;
}

void compress(Format format, Rows<void> blocks, Rows<const void> texels, unsigned width, unsigned height) {
  const Description& layout = describe(format);
  const Description& plain = describe(layout.decoded);
  for (unsigned y = 0; y < height; y += layout.block_height) {
    auto* stored = static_cast<uint8_t*>(blocks.data) + y / layout.block_height * blocks.stride;
    const auto* row = static_cast<const uint8_t*>(texels.data) + y * texels.stride;
    for (unsigned x = 0; x < width; x += layout.block_width, stored += layout.bytes) {
      const Rows<const uint8_t> corner{row + size_t{x} * plain.bytes, texels.stride};
      if (is_wide(layout.encoding)) {
        const Bits128 block = encode_wide(layout, corner, width - x, height - y);
        std::memcpy(stored, &block, sizeof block);
      } else {
        std::memcpy(stored, encode_block(layout, collect(plain, corner, width - x, height - y)).data(), layout.bytes);
      }
    }
  }
}

}  // namespace lp::format
