#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace lp::driver {

/// From the centre of the pixel, in sixteenths of it.
struct SampleOffset {
  int8_t x = 0;
  int8_t y = 0;
};
constexpr unsigned sample_offset_bits = 4;
constexpr float sample_offset_unit = 1.0F / (1 << sample_offset_bits);

/// The patterns that Vulkan and Direct3D call standard, for 1, 2, 4, 8 and 16 samples in turn.
inline constexpr std::array<SampleOffset, 31> sample_offsets{{
    // clang-format off
    {0, 0},
    {4, 4}, {-4, -4},
    {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
    {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
    {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
    // clang-format on
}};

inline std::span<const SampleOffset> sample_pattern(unsigned samples) {
  return std::span(sample_offsets).subspan(samples - 1, samples);
}

}  // namespace lp::driver
