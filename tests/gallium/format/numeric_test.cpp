#include "gallium/format/numeric.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace lp::format {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST(Numeric, EveryHalfSurvivesARoundTrip) {
  for (uint32_t half = 0; half < 0x10000; ++half) {
    const bool is_nan = (half & 0x7FFF) > 0x7C00;
    ASSERT_EQ(std::isnan(half_to_float(half)), is_nan);
    ASSERT_EQ(float_to_half(half_to_float(half)), is_nan ? half | 0x200 : half);
  }
}

TEST(Numeric, HalvesRoundToEvenAndOverflowToInfinity) {
  EXPECT_EQ(half_to_float(0x3C00), 1);
  EXPECT_EQ(half_to_float(1), 0x1p-24F);
  EXPECT_EQ(float_to_half(1 + 0x1p-11F), 0x3C00);
  EXPECT_EQ(float_to_half(1 + 0x3p-11F), 0x3C02);
  EXPECT_EQ(float_to_half(65519), 0x7BFF);
  EXPECT_EQ(float_to_half(-65520), 0xFC00);
}

TEST(Numeric, UnsignedFloatsClampButKeepInfinityAndNan) {
  EXPECT_EQ(float_to_ufloat(-1, 11), 0U);
  EXPECT_EQ(ufloat_to_float(float_to_ufloat(1e9F, 11), 11), 65024);
  EXPECT_EQ(ufloat_to_float(float_to_ufloat(1e9F, 10), 10), 64512);
  EXPECT_EQ(ufloat_to_float(float_to_ufloat(infinity, 10), 10), infinity);
  EXPECT_TRUE(std::isnan(ufloat_to_float(float_to_ufloat(not_a_number, 11), 11)));
  for (uint32_t value = 0; value <= 31 << 6; ++value) ASSERT_EQ(float_to_ufloat(ufloat_to_float(value, 11), 11), value);
}

TEST(Numeric, TheLargestComponentSetsTheSharedExponent) {
  using Color = std::array<float, 3>;
  EXPECT_EQ(rgb9e5_to_float(float_to_rgb9e5({1, 0.5F, 0x1p-10F})), (Color{1, 0.5F, 0}));
  EXPECT_EQ(rgb9e5_to_float(float_to_rgb9e5({511.75F, 3, -1})), (Color{512, 4, 0}));
  EXPECT_EQ(rgb9e5_to_float(float_to_rgb9e5({infinity, not_a_number, 0})), (Color{65408, 0, 0}));
  EXPECT_EQ(float_to_rgb9e5({0x1p-24F, 0, 0}), 1U);
}

TEST(Numeric, NormalizedIntegersSurviveARoundTrip) {
  for (const unsigned bits : {1, 2, 3, 4, 5, 6, 8, 10, 16, 24}) {
    ASSERT_EQ(unorm_to_float(max_unsigned(bits), bits), 1);
    for (uint32_t value = 0; value <= max_unsigned(bits); value += bits < 24 ? 1 : 101)
      ASSERT_EQ(float_to_unorm(unorm_to_float(value, bits), bits), value);
  }
  for (int32_t value = -32767; value <= 32767; ++value) ASSERT_EQ(float_to_snorm(snorm_to_float(value, 16), 16), value);
  EXPECT_EQ(snorm_to_float(-128, 8), -1);
  EXPECT_EQ(float_to_unorm(2, 32), 0xFFFFFFFF);
  EXPECT_EQ(float_to_snorm(1, 32), 0x7FFFFFFF);
  EXPECT_EQ(float_to_unorm(not_a_number, 8), 0U);
  EXPECT_EQ(float_to_snorm(not_a_number, 8), 0);
}

TEST(Numeric, SrgbFollowsTheExactCurve) {
  const auto exact = [](double code) {
    return static_cast<float>(code <= 10.31 ? code / 255 / 12.92 : std::pow((code / 255 + 0.055) / 1.055, 2.4));
  };
  EXPECT_EQ(srgb8_to_linear(255), 1);
  for (int code = 0; code < 256; ++code) {
    ASSERT_GT(srgb8_to_linear(code), exact(code - 0.01));
    ASSERT_LT(srgb8_to_linear(code), exact(code + 0.01));
    ASSERT_EQ(linear_to_srgb8(exact(code - 0.49)), code);
    ASSERT_EQ(linear_to_srgb8(exact(code + 0.49)), code);
  }
}

}  // namespace
}  // namespace lp::format
