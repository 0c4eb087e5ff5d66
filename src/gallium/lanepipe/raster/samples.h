#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace lp::driver {

/// From the centre of the pixel, in 32nds of it.
struct SampleOffset {
  int8_t x = 0;
  int8_t y = 0;
};
constexpr unsigned sample_offset_bits = 5;
constexpr float sample_offset_unit = 1.0F / (1 << sample_offset_bits);

/// The patterns that Vulkan and Direct3D call standard, for 1, 2, 4, 8 and 16 samples in turn. Two samples of the
/// last lie on the pixel's edge there, where a neighbour's triangle can cover them; here they are one unit inside.
inline constexpr std::array<SampleOffset, 31> sample_offsets{{
    // clang-format off
    {0, 0},
    {8, 8}, {-8, -8},
    {-4, -12}, {12, -4}, {-12, 4}, {4, 12},
    {2, -6}, {-2, 6}, {10, 2}, {-6, -10}, {-10, 10}, {-14, -2}, {6, 14}, {14, -14},
    {2, 2}, {-2, -6}, {-6, 4}, {8, -2}, {-10, -4}, {4, 10}, {10, 6}, {6, -10},
    {-4, 12}, {0, -14}, {-8, -12}, {-12, 8}, {-15, 0}, {14, -8}, {12, 14}, {-14, -15},
    // clang-format on
}};

inline std::span<const SampleOffset> sample_pattern(unsigned samples) {
  return std::span(sample_offsets).subspan(samples - 1, samples);
}

}  // namespace lp::driver
