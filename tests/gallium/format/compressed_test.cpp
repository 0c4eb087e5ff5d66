#include "gallium/format/compressed.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "gallium/format/pack.h"

namespace lp::format {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes texel_at(Format format, const Bytes& block, unsigned x, unsigned y) {
  const size_t bytes = describe(describe(format).decoded).bytes;
  const unsigned width = describe(format).block_width;
  const unsigned height = describe(format).block_height;
  Bytes texels(bytes * width * height);
  decompress(format, {texels.data(), width * bytes}, {block.data(), block.size()}, width, height);
  const uint8_t* texel = &texels[(width * y + x) * bytes];
  return {texel, texel + bytes};
}

TEST(Compressed, SizesRoundUpToBlocks) {
  EXPECT_EQ(image_bytes(Format::dxt1_rgb, 5, 1), 16U);
  EXPECT_EQ(image_bytes(Format::r8g8b8_unorm, 5, 2), 30U);
}

TEST(Compressed, TheOrderOfEndpointsChoosesTheDxt1Palette) {
  const Bytes descending{0x00, 0xF8, 0x1F, 0x00, 0xE4, 0, 0, 0};
  const Bytes ascending{0x1F, 0x00, 0x00, 0xF8, 0xE4, 0, 0, 0};
  EXPECT_EQ(texel_at(Format::dxt1_rgba, descending, 2, 0), (Bytes{170, 0, 85, 255}));
  EXPECT_EQ(texel_at(Format::dxt1_rgba, ascending, 2, 0), (Bytes{128, 0, 128, 255}));
  EXPECT_EQ(texel_at(Format::dxt1_rgba, ascending, 3, 0), (Bytes{0, 0, 0, 0}));
}

TEST(Compressed, RgtcHasSignedAndUnsignedRamps) {
  EXPECT_EQ(texel_at(Format::rgtc1_unorm, {70, 0, 2, 0, 0, 0, 0, 0}, 0, 0), Bytes{60});
  EXPECT_EQ(texel_at(Format::rgtc1_unorm, {0, 70, 7, 0, 0, 0, 0, 0}, 0, 0), Bytes{255});
  EXPECT_EQ(texel_at(Format::rgtc1_snorm, {0x80, 70, 6, 0, 0, 0, 0, 0}, 0, 0), Bytes{0x81});
}

TEST(Compressed, Etc2DecodesEachMode) {
  const Bytes individual{0x18, 0x28, 0x38, 0x04, 0, 0, 0, 0};
  EXPECT_EQ(texel_at(Format::etc2_rgb8a1, {0x10, 0, 0, 0, 0, 1, 0, 0}, 0, 0), (Bytes{0, 0, 0, 0}));
  EXPECT_EQ(texel_at(Format::etc2_rgb8, individual, 1, 3), (Bytes{19, 36, 53, 255}));
  EXPECT_EQ(texel_at(Format::etc2_rgb8, individual, 2, 0), (Bytes{141, 141, 141, 255}));
  const Bytes differential{0x87, 0x80, 0x81, 0x03, 0, 0, 0, 0};
  EXPECT_EQ(texel_at(Format::etc2_rgb8, differential, 0, 2), (Bytes{125, 134, 142, 255}));
  const Bytes t_mode{0x04, 0x23, 0x45, 0x62, 0, 0, 0, 2};
  EXPECT_EQ(texel_at(Format::etc2_rgb8, t_mode, 0, 0), (Bytes{0, 34, 51, 255}));
  EXPECT_EQ(texel_at(Format::etc2_rgb8, t_mode, 0, 1), (Bytes{71, 88, 105, 255}));
  const Bytes h_mode{0x40, 0x04, 0x08, 0x02, 0, 0, 0, 0};
  EXPECT_EQ(texel_at(Format::etc2_rgb8, h_mode, 0, 0), (Bytes{142, 6, 6, 255}));
  const Bytes planar{0x00, 0x00, 0x04, 0x7F, 0, 0, 0, 0x3F};
  EXPECT_EQ(texel_at(Format::etc2_rgb8, planar, 2, 1), (Bytes{128, 0, 64, 255}));
}

TEST(Compressed, EacWidensElevenBits) {
  const Bytes block{103, 0x2D, 0x60, 0, 0, 0, 0, 0};
  EXPECT_EQ(texel_at(Format::eac_r11_unorm, block, 0, 0), (Bytes{0x8A, 0x53}));
  EXPECT_EQ(texel_at(Format::eac_r11_snorm, {0x80, 0xF0, 0x60, 0, 0, 0, 0, 0}, 0, 0), (Bytes{0x01, 0x80}));
}

/// The bytes in the order in which they are written.
Bytes block_of(uint64_t first, uint64_t second) {
  Bytes block;
  for (const uint64_t word : {first, second}) {
    for (int shift = 56; shift >= 0; shift -= 8) block.push_back(word >> shift);
  }
  return block;
}

TEST(Compressed, AstcGivesTheTexelsOfArmsDecoder) {
  EXPECT_EQ(texel_at(Format::astc_4x4_srgb, block_of(0x1d8fa94d13abbe48, 0xa1ae6b96681c34f9), 0, 0),
            (Bytes{0x87, 0xa5, 0xc0, 0xd8}));
  EXPECT_EQ(texel_at(Format::astc_6x5_srgb, block_of(0x12d35a54ceba30ce, 0xa5aee2bb26d52966), 0, 0),
            (Bytes{0xfe, 0x65, 0x65, 0x84}));
  EXPECT_EQ(texel_at(Format::astc_10x8_srgb, block_of(0xbd6b9f4b41690c02, 0x918ca8cdd10bb258), 1, 0),
            (Bytes{0x98, 0x88, 0x30, 0x4b}));
  EXPECT_EQ(texel_at(Format::astc_12x12_srgb, block_of(0x52aa0573194234da, 0x3cd851de77860366), 0, 0),
            (Bytes{0x3d, 0x4c, 0x3d, 0x24}));
}

TEST(Compressed, AstcHasBlocksOfOneColourAndShowsIllegalOnes) {
  EXPECT_EQ(texel_at(Format::astc_5x4, block_of(0xfcfdffffffffffff, 0x0001000200030004), 4, 3), (Bytes{1, 2, 3, 4}));
  EXPECT_EQ(texel_at(Format::astc_5x4, Bytes(16), 4, 3), (Bytes{255, 0, 255, 255}));
}

TEST(Compressed, AnyBytesDecodeWithinTheImage) {
  std::minstd_rand random(1);
  for (unsigned index = 0; index < static_cast<unsigned>(Format::count); ++index) {
    const auto format = static_cast<Format>(index);
    if (!describe(format).is_compressed()) continue;
    constexpr unsigned length = 131;
    Bytes blocks(image_bytes(format, length, length));
    for (uint8_t& byte : blocks) byte = random() >> 8;
    const size_t stride = size_t{length} * describe(describe(format).decoded).bytes + 1;
    Bytes texels(stride * (length + 1), 0xA5);
    decompress(format, {texels.data(), stride}, {blocks.data(), image_bytes(format, length, 1)}, length, length);
    for (unsigned y = 1; y <= length; ++y) ASSERT_EQ(texels[y * stride - 1], 0xA5) << name(format);
    EXPECT_EQ(static_cast<size_t>(std::count(texels.end() - stride, texels.end(), 0xA5)), stride) << name(format);
  }
}

TEST(Compressed, EncodersKeepAGradientOfAnySize) {
  constexpr unsigned width = 7;
  constexpr unsigned height = 5;
  for (unsigned index = 0; index < static_cast<unsigned>(Format::count); ++index) {
    const auto format = static_cast<Format>(index);
    if (!can_compress(format)) continue;
    // Half floats are interpolated by their bits, and FXT1 has one line for colour and alpha together.
    const bool is_plain_line = describe(format).is_float() || describe(format).encoding == Encoding::fxt1;
    std::vector<FloatColor> colors;
    for (unsigned i = 0; i < width * height; ++i) {
      const float ramp = static_cast<float>(i % width) / 16;
      colors.push_back(is_plain_line ? FloatColor{0.5F + ramp / 3, 0.9F - ramp / 3, 0.25F, 0.5F}
                                     : FloatColor{ramp, 0.9F - ramp, 0.25F, i % 2 ? 1.0F : 0.0F});
    }
    const Description& plain = describe(to_linear(describe(format).decoded));
    const size_t stride = size_t{width} * plain.bytes;
    Bytes original(stride * height);
    Bytes decoded(stride * height);
    Bytes blocks(image_bytes(format, width, height));
    pack_float(plain, original.data(), colors);
    compress(format, {blocks.data(), blocks.size() / 2}, {original.data(), stride}, width, height);
    decompress(format, {decoded.data(), stride}, {blocks.data(), blocks.size() / 2}, width, height);

    std::vector<FloatColor> before(colors.size());
    std::vector<FloatColor> after(colors.size());
    unpack_float(plain, original.data(), before);
    unpack_float(plain, decoded.data(), after);
    for (size_t i = 0; i < colors.size(); ++i) {
      if (describe(format).encoding == Encoding::dxt1_alpha && before[i][3] == 0) before[i] = {};
      for (unsigned c = 0; c < 4; ++c) ASSERT_NEAR(after[i][c], before[i][c], 0.04) << name(format);
    }
  }
}

}  // namespace
}  // namespace lp::format
