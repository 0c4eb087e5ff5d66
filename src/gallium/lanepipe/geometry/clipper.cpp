#include "gallium/lanepipe/geometry/clipper.h"

#include <cmath>

#include "gallium/lanepipe/geometry/project.h"

namespace lp::driver {

double Clipper::distance(uint32_t vertex, unsigned plane) {
  const Projection& projection = *projection_;
  if (plane >= plane_user) return vertices_.at(vertex, draw_.code->linkage->first_distance + plane - plane_user);
  const double w = vertices_.at(vertex, 3);
  if (plane == plane_w) return w - smallest_w;
  if (plane == plane_near) return vertices_.at(vertex, 2) - projection.near * w;
  if (plane == plane_far) return w - vertices_.at(vertex, 2);
  const unsigned side = (plane - plane_view) % 4;
  const double sign = side % 2 == 0 ? -1 : 1;
  const double limit = plane >= plane_guard ? projection.guard[side] : sign;
  return sign * (limit * w - vertices_.at(vertex, side / 2));
}

/// Always from the inside out, so that the polygons on both sides of an edge get the same vertex.
uint32_t Clipper::intersect(uint32_t inside, double inside_distance, uint32_t outside, double outside_distance) {
  const std::vector<RowSource>& rows = draw_.code->linkage->rows;
  const uint32_t vertex = vertices_.add(1);
  const auto mix = [&](unsigned row, double share) {
    const double from = vertices_.at(inside, row);
    return vertices_.at(vertex, row) = static_cast<float>(from + share * (vertices_.at(outside, row) - from));
  };
  const double share = inside_distance / (inside_distance - outside_distance);
  const pipe::Vec4 position{mix(0, share), mix(1, share), mix(2, share), mix(3, share)};
  const double share_on_screen = share * vertices_.at(outside, 3) / position[3];
  for (unsigned row = Linkage::first_varying; row < rows.size(); ++row) {
    mix(row, rows[row].interpolation == tgsi::Interpolation::linear ? share_on_screen : share);
  }
  vertices_.place(vertex) = project(*projection_, position);
  return vertex;
}

bool Clipper::clip(Polygon& polygon, uint32_t planes) {
  for (const unsigned plane : SetBits(planes)) {
    const Polygon whole = polygon;
    polygon.count = 0;
    double here = distance(whole.corners[0].vertex, plane);
    for (unsigned index = 0; index < whole.count; ++index) {
      const Polygon::Corner corner = whole.corners[index];
      const uint32_t next = whole.corners[index + 1 == whole.count ? 0 : index + 1].vertex;
      const double there = distance(next, plane);
      if (!std::isfinite(there) || polygon.count + 2 > polygon.corners.size()) return false;
      if (here >= 0) polygon.corners[polygon.count++] = corner;
      // A cut along a user's plane shows in outlines; one along the window's edge would frame the picture.
      if (here >= 0 && there < 0) {
        polygon.corners[polygon.count++] = {intersect(corner.vertex, here, next, there), plane >= plane_user};
      }
      if (here < 0 && there >= 0) {
        polygon.corners[polygon.count++] = {intersect(next, there, corner.vertex, here), corner.outline};
      }
      here = there;
    }
    if (polygon.count < 3) return false;
  }
  return true;
}

bool Clipper::clip(std::array<uint32_t, 2>& line, uint32_t planes) {
  for (const unsigned plane : SetBits(planes)) {
    const double start = distance(line[0], plane);
    const double end = distance(line[1], plane);
    if (!std::isfinite(start) || !std::isfinite(end) || (start < 0 && end < 0)) return false;
    if (start < 0) line[0] = intersect(line[1], end, line[0], start);
    if (end < 0) line[1] = intersect(line[0], start, line[1], end);
  }
  return true;
}

}  // namespace lp::driver
