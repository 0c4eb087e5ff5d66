#pragma once

// Conversions of single numbers (GL 4.6, sections 2.3.4, 2.3.5, 8.24 and 17.3.7).

#include <array>
#include <cstdint>

namespace lp::format {

/// Like std::clamp, but NaN gives `low`.
constexpr float within(float value, float low, float high) { return value > low ? (value < high ? value : high) : low; }

float half_to_float(uint16_t half);
/// Rounds to nearest even.
uint16_t float_to_half(float value);

/// `bits` is 10 or 11.
float ufloat_to_float(uint32_t value, unsigned bits);
uint32_t float_to_ufloat(float value, unsigned bits);

std::array<float, 3> rgb9e5_to_float(uint32_t texel);
uint32_t float_to_rgb9e5(std::array<float, 3> color);

constexpr uint32_t max_unsigned(unsigned bits) { return static_cast<uint32_t>((uint64_t{1} << bits) - 1); }

/// Up to 16 bits, this multiplies by the reciprocal. Wider values are divided, so that 24-bit depth survives.
float unorm_to_float(uint32_t value, unsigned bits);
/// Clamps, and rounds to nearest even. NaN gives zero.
uint32_t float_to_unorm(float value, unsigned bits);

float snorm_to_float(int32_t value, unsigned bits);
int32_t float_to_snorm(float value, unsigned bits);

/// The sRGB curve as polynomials, which vector code evaluates without gathers. Coefficients go from the highest power
/// down. Both directions are within a hundredth of an 8-bit step of the exact curve.
namespace srgb_curve {

constexpr float slope = 12.92F;  ///< Of the straight part near black.
constexpr unsigned last_straight_code = 10;
constexpr float last_straight_value = 0.0031308F;
/// In (255 - code), with fused multiply-adds.
constexpr std::array<float, 7> decoding{
    -2.7777165e-16F, 1.53698141e-13F, -4.55681519e-11F, -7.00215388e-09F, 2.29778846e-05F, -0.00891695758F, 1.0F};
/// In the fourth root of the value, with separate multiplies and adds. It gives the code before rounding.
constexpr std::array<float, 5> encoding{20.7396432F, -85.5570075F, 286.290194F, 50.0111981F, -16.4753492F};

}  // namespace srgb_curve

float srgb8_to_linear(uint8_t value);
uint8_t linear_to_srgb8(float value);

}  // namespace lp::format
