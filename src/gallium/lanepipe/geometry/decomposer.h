#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gallium/lanepipe/geometry/binner.h"
#include "gallium/lanepipe/geometry/clipper.h"
#include "gallium/lanepipe/geometry/widener.h"

namespace lp::driver {

/// Triangles that need no more clipping, with their provoking vertices first.
struct PlainTriangles {
  struct Group {
    TriangleKind kind;
    uint32_t first = 0;
  };

  Primitives triangles;
  std::vector<Group> groups;
};

/// The way for whatever cannot go straight to the binner: points, lines, outlines, layers, viewports and what needs
/// clipping. With a primitive sink, it all goes there instead.
class Decomposer {
 public:
  Decomposer(const DrawState& draw, Vertices& vertices, PlainTriangles& out);

  void decompose(const Primitives& primitives);

 private:
  uint32_t pass_uncut(const Primitives& triangles, uint32_t index);
  void triangle(const std::array<uint32_t, 3>& corners, uint8_t flags);
  void fill(const Polygon& polygon);
  void outline(const Polygon& polygon, pipe::Fill mode);
  void line(uint32_t from, uint32_t to);
  void point(uint32_t vertex);

  void choose_destination();
  void choose_kind(TriangleKind::Origin origin);
  uint32_t with_flat_rows(uint32_t vertex);
  double signed_area(const Polygon& polygon);
  float depth_offset(const Polygon& polygon);
  void send_to_sink(std::span<const Polygon::Corner> corners);

  const DrawState& draw_;
  const PrimitiveState& state_;
  const pipe::Rasterizer& rasterizer_;
  const Linkage& linkage_;
  pipe::PrimitiveSink* const sink_;
  const bool all_filled_;
  const uint32_t cull_planes_;
  Vertices& vertices_;
  PlainTriangles& out_;
  Clipper clipper_;
  Widener widener_;

  // Of the primitive at hand
  Parent parent_;
  TriangleKind kind_;
  bool back_facing_ = false;
  bool restarts_stipple_ = false;
};

/// Whether every polygon that is not culled is filled.
bool fills_all(const pipe::Rasterizer& rasterizer);

}  // namespace lp::driver
