#pragma once

#include <array>
#include <cstdint>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"

namespace lp::driver {

/// A convex polygon.
struct Polygon {
  struct Corner {
    uint32_t vertex = 0;
    bool outline = false;  ///< Of the edge that leaves it.
  };

  /// Each plane adds one corner, or more where rounding has dented the polygon.
  std::array<Corner, 3 + 2 * plane_count> corners;
  unsigned count = 0;
};

/// Cuts lines and polygons in clip space (GL 4.6, section 13.7). New vertices are added, with their places.
class Clipper {
 public:
  Clipper(const DrawState& draw, Vertices& vertices) : draw_(draw), vertices_(vertices) {}

  void set_projection(const Projection& projection) { projection_ = &projection; }

  /// `planes` has a bit for each Plane to cut with. These return whether anything is left.
  bool clip(Polygon& polygon, uint32_t planes);
  bool clip(std::array<uint32_t, 2>& line, uint32_t planes);

 private:
  double distance(uint32_t vertex, unsigned plane);
  uint32_t intersect(uint32_t inside, double inside_distance, uint32_t outside, double outside_distance);

  const DrawState& draw_;
  Vertices& vertices_;
  const Projection* projection_ = &draw_.primitive->views[0].projection;
};

}  // namespace lp::driver
