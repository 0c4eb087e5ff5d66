#pragma once

#include <array>
#include <cstdint>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"
#include "util/function_ref.h"

namespace lp::driver {

/// What a point or line takes from the primitive that it is, or is part of.
struct Parent {
  uint32_t provoking = 0;
  uint32_t id = 0;
  float depth_offset = 0;
};

/// Turns points and lines into the triangles that cover the same samples (GL 4.6, sections 14.4 and 14.5).
class Widener {
 public:
  Widener(const DrawState& draw, Vertices& vertices, Primitives& triangles);

  void point(uint32_t vertex, const Parent& parent);
  void line(uint32_t from, uint32_t to, const Parent& parent);
  void restart_stipple();

 private:
  using Pair = std::array<double, 2>;
  struct Line {
    uint32_t from;
    uint32_t to;
    Pair start;
    Pair extent;
    const Parent& parent;
  };

  Pair position(uint32_t vertex);
  float& varying(uint32_t vertex, unsigned row) { return vertices_.at(vertex, Linkage::first_varying + row); }
  void put(uint32_t vertex, const Pair& position, float z, float inverse_w);
  void add_quad(uint32_t first, uint32_t id);
  void set_sprite_coordinates(uint32_t vertex, float s, float t);
  void set_coverage(uint32_t vertex, const std::array<double, coverage_rows>& values);

  void aliased_line(const Line& line);
  void rectangular_line(const Line& line);
  uint32_t add_segment(const Line& line, const Pair& shares, const Pair& half_width);
  void for_each_dash(double length, FunctionRef<void(double, double)> draw);

  const PrimitiveState& state_;
  const pipe::Rasterizer& rasterizer_;
  const Linkage& linkage_;
  OrderedEffects* ordered_;
  const bool has_sprite_coordinates_;
  Vertices& vertices_;
  Primitives& triangles_;
};

}  // namespace lp::driver
