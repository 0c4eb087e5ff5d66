#include "gallium/format/pack.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "gallium/format/conversion.h"

namespace lp::format {
namespace {

using Bytes = std::vector<uint8_t>;

std::vector<Format> plain_formats() {
  std::vector<Format> formats;
  for (unsigned index = 1; index < static_cast<unsigned>(Format::count); ++index)
    if (!describe(static_cast<Format>(index)).is_compressed()) formats.push_back(static_cast<Format>(index));
  return formats;
}

Bytes convert(Format to, Format from, const Bytes& source, Bytes destination = {}) {
  const size_t count = source.size() / describe(from).bytes;
  destination.resize(count * describe(to).bytes);
  convert_row(to, destination.data(), from, source.data(), count);
  return destination;
}

TEST(Pack, EveryFormatKeepsWhatItCanHold) {
  for (const Format format : plain_formats()) {
    const Description& layout = describe(format);
    for (const FloatColor& color : {FloatColor{1, 0, 1, 0}, FloatColor{0, 1, 1, 1}}) {
      Bytes texel(layout.bytes);
      FloatColor read;
      pack_float(layout, texel.data(), {&color, 1});
      unpack_float(layout, texel.data(), {&read, 1});
      for (unsigned c = 0; c < 4; ++c) {
        const Swizzle source = layout.swizzle[c];
        const float constant = source == Swizzle::one;
        EXPECT_EQ(read[c], source <= Swizzle::w ? color[layout.source_of(static_cast<unsigned>(source))] : constant)
            << name(format);
      }
    }
  }
}

TEST(Pack, ChannelsLieLowestFirst) {
  EXPECT_EQ(convert(Format::b5g6r5_unorm, Format::r8g8b8_unorm, {255, 0, 8}), (Bytes{0x01, 0xF8}));
  EXPECT_EQ(convert(Format::b8g8r8a8_unorm, Format::l8a8_unorm, {7, 9}), (Bytes{7, 7, 7, 9}));
  EXPECT_EQ(convert(Format::r8g8b8a8_srgb, Format::r8g8b8_unorm, {1, 2, 3}), (Bytes{1, 2, 3, 255}));
}

TEST(Pack, IntegersClampToTheirChannel) {
  EXPECT_EQ(convert(Format::r8_uint, Format::r16_sint, {0xFF, 0xFF, 0x00, 0x01}), (Bytes{0, 255}));
  EXPECT_EQ(convert(Format::r8_sint, Format::r16_uint, {0xFF, 0xFF}), (Bytes{127}));
  EXPECT_EQ(convert(Format::r8_sint, Format::r16_sint, {0x00, 0x80}), (Bytes{0x80}));
}

TEST(Pack, DepthAndStencilKeepEachOther) {
  EXPECT_EQ(convert(Format::z24_unorm_s8_uint, Format::z16_unorm, {255, 255}, {1, 2, 3, 4}), (Bytes{255, 255, 255, 4}));
  EXPECT_EQ(convert(Format::z24_unorm_s8_uint, Format::s8_uint, {9}, {1, 2, 3, 4}), (Bytes{1, 2, 3, 9}));
  EXPECT_EQ(convert(Format::s8_uint_z24_unorm, Format::z24_unorm_s8_uint, {1, 2, 3, 4}), (Bytes{4, 1, 2, 3}));
  EXPECT_EQ(convert(Format::z32_unorm, Format::z24x8_unorm, {0x11, 0x11, 0x11, 0}), (Bytes{0x11, 0x11, 0x11, 0x11}));
}

TEST(Pack, ThreeChannelsOfWholeBytesHaveAPaddedFormat) {
  EXPECT_EQ(padded(Format::b8g8r8_unorm), Format::b8g8r8x8_unorm);
  EXPECT_EQ(padded(Format::r32g32b32_float), Format::r32g32b32x32_float);
  EXPECT_EQ(padded(Format::r5g6b5_unorm), Format::r5g6b5_unorm);
  EXPECT_EQ(padded(Format::dxt1_rgb), Format::dxt1_rgb);
}

TEST(Pack, FastPathsGiveTheGeneralBytesAndStayInTheirRow) {
  std::mt19937 random(1);
  for (const Format from : plain_formats()) {
    for (const Format to : plain_formats()) {
      if (to == from) continue;
      const size_t count = 1 + random() % 9;
      Bytes source(count * describe(from).bytes);
      // Without bit 6, no float is NaN.
      for (uint8_t& byte : source) byte = random() & 0xBF;
      Bytes quick(count * describe(to).bytes + 4, 0xA5);
      Bytes general = quick;
      convert_row(to, quick.data(), from, source.data(), count);
      convert_row(describe(to), general.data(), describe(from), source.data(), count);
      ASSERT_EQ(quick, general) << name(from) << " to " << name(to);
      ASSERT_EQ(general.end()[-4], 0xA5);
    }
  }
}

}  // namespace
}  // namespace lp::format
