#pragma once

// Conversions of single numbers (GL 4.6, sections 2.3.4, 2.3.5, 8.24 and 17.3.7).

#include <array>
#include <cstdint>

namespace lp::format {

float half_to_float(uint16_t half);
/// Rounds to nearest even.
uint16_t float_to_half(float value);

/// `bits` is 10 or 11.
float ufloat_to_float(uint32_t value, unsigned bits);
uint32_t float_to_ufloat(float value, unsigned bits);

std::array<float, 3> rgb9e5_to_float(uint32_t texel);
uint32_t float_to_rgb9e5(std::array<float, 3> color);

float unorm_to_float(uint32_t value, unsigned bits);
/// Clamps, and rounds to nearest even. NaN gives zero.
uint32_t float_to_unorm(float value, unsigned bits);

float snorm_to_float(int32_t value, unsigned bits);
int32_t float_to_snorm(float value, unsigned bits);

float srgb8_to_linear(uint8_t value);
uint8_t linear_to_srgb8(float value);

}  // namespace lp::format
