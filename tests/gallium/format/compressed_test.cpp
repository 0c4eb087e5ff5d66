#include "gallium/format/compressed.h"

#include <gtest/gtest.h>

#include <vector>

#include "gallium/format/pack.h"

namespace lp::format {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes texel_at(Format format, const Bytes& block, unsigned x, unsigned y) {
  const size_t bytes = describe(describe(format).decoded).bytes;
  Bytes texels(16 * bytes);
  decompress(format, {texels.data(), 4 * bytes}, {block.data(), block.size()}, 4, 4);
  const uint8_t* texel = &texels[(4 * y + x) * bytes];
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

TEST(Compressed, EncodersKeepAGradientOfAnySize) {
  constexpr unsigned width = 7;
  constexpr unsigned height = 5;
  std::vector<FloatColor> colors;
  for (unsigned i = 0; i < width * height; ++i) {
    const float ramp = static_cast<float>(i % width) / 16;
    colors.push_back({ramp, 0.9F - ramp, 0.25F, i % 2 ? 1.0F : 0.0F});
  }
  for (unsigned index = 0; index < static_cast<unsigned>(Format::count); ++index) {
    const auto format = static_cast<Format>(index);
    if (!can_compress(format)) continue;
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
