#include "gallium/format/numeric.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lp::format {
namespace {

constexpr uint32_t sign_bit = 0x80000000;
constexpr uint32_t infinity_bits = 0x7F800000;

float power_of_two(int exponent) { return std::bit_cast<float>((exponent + 127) << 23); }

/// Rounds the bits of a finite positive float to a 5-bit exponent and a shorter mantissa. The result may overflow.
uint32_t narrow(uint32_t magnitude, unsigned mantissa_bits) {
  const unsigned dropped = 23 - mantissa_bits;
  const auto value = std::bit_cast<float>(magnitude);
  if (value < power_of_two(-14)) return std::lrint(value * power_of_two(static_cast<int>(14 + mantissa_bits)));
  const uint32_t rebiased = magnitude - ((127 - 15) << 23);
  return (rebiased + max_unsigned(dropped - 1) + (rebiased >> dropped & 1)) >> dropped;
}

constexpr auto srgb_decoding_table = [] {
  std::array<float, 256> table{};
  for (unsigned code = 0; code < table.size(); ++code) {
    float sum = 0;
    // A double holds the product exactly, so this is a fused multiply-add.
    for (const float term : srgb_curve::decoding) sum = static_cast<float>(double{sum} * (255 - code) + term);
    const bool straight = code <= srgb_curve::last_straight_code;
    table[code] = straight ? static_cast<float>(code) * (1 / (255 * srgb_curve::slope)) : sum;
  }
  return table;
}();

}  // namespace

float half_to_float(uint16_t half) {
  const uint32_t exponent = half >> 10 & 31;
  const uint32_t mantissa = half & 1023;
  uint32_t magnitude = (exponent + 127 - 15) << 23 | mantissa << 13;
  if (exponent == 0) magnitude = std::bit_cast<uint32_t>(static_cast<float>(mantissa) * power_of_two(-24));
  if (exponent == 31) magnitude = infinity_bits | mantissa << 13 | (mantissa ? 1 << 22 : 0);
  return std::bit_cast<float>(magnitude | (half & 0x8000U) << 16);
}

uint16_t float_to_half(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & ~sign_bit;
  const uint32_t sign = (bits & sign_bit) >> 16;
  if (magnitude > infinity_bits) return sign | 0x7E00 | (magnitude >> 13 & 1023);
  return sign | std::min(narrow(magnitude, 10), 0x7C00U);
}

float ufloat_to_float(uint32_t value, unsigned bits) { return half_to_float(value << (15 - bits)); }

uint32_t float_to_ufloat(float value, unsigned bits) {
  const unsigned mantissa_bits = bits - 5;
  const uint32_t infinity = 31U << mantissa_bits;
  if (std::isnan(value)) return max_unsigned(bits);
  if (value <= 0) return 0;
  if (std::isinf(value)) return infinity;
  return std::min(narrow(std::bit_cast<uint32_t>(value), mantissa_bits), infinity - 1);
}

std::array<float, 3> rgb9e5_to_float(uint32_t texel) {
  const float scale = power_of_two(static_cast<int>(texel >> 27) - 24);
  const auto component = [&](unsigned shift) { return static_cast<float>(texel >> shift & 511) * scale; };
  return {component(0), component(9), component(18)};
}

uint32_t float_to_rgb9e5(std::array<float, 3> color) {
  for (float& component : color) component = within(component, 0, 65408);
  // Adding half of the last place that is kept carries into the exponent exactly when the mantissa would overflow.
  const uint32_t largest = std::bit_cast<uint32_t>(std::max({color[0], color[1], color[2]})) + (1 << 14);
  const int exponent = std::max(static_cast<int>(largest >> 23) - 111, 0);
  const float twice_scale = power_of_two(25 - exponent);
  const auto mantissa = [&](unsigned index) { return (static_cast<uint32_t>(color[index] * twice_scale) + 1) / 2; };
  return mantissa(0) | mantissa(1) << 9 | mantissa(2) << 18 | static_cast<uint32_t>(exponent) << 27;
}

float unorm_to_float(uint32_t value, unsigned bits) {
  const auto largest = static_cast<float>(max_unsigned(bits));
  return bits <= 16 ? static_cast<float>(value) * (1 / largest) : static_cast<float>(value) / largest;
}

uint32_t float_to_unorm(float value, unsigned bits) {
  const float clamped = within(value, 0, 1);
  const auto rounded = std::llrint(clamped * static_cast<float>(max_unsigned(bits)));
  // For 32 bits, the factor has been rounded up by one.
  return static_cast<uint32_t>(rounded - (bits == 32 && clamped > 0.5F));
}

float snorm_to_float(int32_t value, unsigned bits) {
  return std::max(static_cast<float>(value) * (1 / static_cast<float>(max_unsigned(bits - 1))), -1.0F);
}

int32_t float_to_snorm(float value, unsigned bits) {
  if (std::isnan(value)) return 0;
  const long long largest = max_unsigned(bits - 1);
  const auto rounded = std::llrint(within(value, -1, 1) * static_cast<float>(largest));
  return static_cast<int32_t>(std::clamp(rounded, -largest, largest));
}

float srgb8_to_linear(uint8_t value) { return srgb_decoding_table[value]; }

uint8_t linear_to_srgb8(float value) {
  const float clamped = within(value, 0, 1);
  if (clamped <= srgb_curve::last_straight_value) return std::lrint(clamped * (255 * srgb_curve::slope));
  const float root = std::sqrt(std::sqrt(clamped));
  float sum = 0;
  for (const float term : srgb_curve::encoding) sum = sum * root + term;
  return std::lrint(sum);
}

}  // namespace lp::format
