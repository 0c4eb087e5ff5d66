#pragma once

#include <array>
#include <cstdint>

/// How a sampler learns the depths of a tile that has not been drawn.
namespace lp::driver {

/// A triangle, set up for one tile. It has the numbers that the raster routine would use, and so gives the same bits.
/// Places are packed as x | y << 16.
struct alignas(64) Facet {
  uint32_t origin;  ///< In the image. Every other place counts from here.
  uint32_t first_pixel;
  uint32_t last_pixel;
  /// Pixel (x, y) of that box is inside an edge if `a * x + b * y > threshold`.
  std::array<int32_t, 3> a;
  std::array<int32_t, 3> b;
  std::array<int32_t, 3> threshold;
  std::array<float, 3> depth;  ///< The steps along x and y, and the value at the origin.
};

/// What a tile would hold: at each texel, the winner among `clear` and the facets that cover it.
struct Sketch {
  const Facet* facets = nullptr;
  uint32_t facet_count = 0;
  uint32_t clear = 0;  ///< The first word of a texel.
  uint32_t flip = 0;   ///< The word that wins is the least after an exclusive or with this.
};

}  // namespace lp::driver
