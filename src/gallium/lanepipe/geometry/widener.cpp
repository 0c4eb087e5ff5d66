#include "gallium/lanepipe/geometry/widener.h"

#include <algorithm>
#include <cmath>

namespace lp::driver {
namespace {

/// The position along `axis`, moved to the pixel's centre if the point is inside that pixel's diamond. A line draws a
/// pixel when it leaves the diamond, so it draws the centres from its start's such position up to before its end's.
double diamond_position(const std::array<double, 2>& point, size_t axis) {
  const std::array centre{std::floor(point[0]) + 0.5, std::floor(point[1]) + 0.5};
  return std::abs(point[0] - centre[0]) + std::abs(point[1] - centre[1]) < 0.5 ? centre[axis] : point[axis];
}

int32_t in_guard_band(int64_t coordinate) {
  return static_cast<int32_t>(std::clamp<int64_t>(coordinate, lowest_coordinate, highest_coordinate));
}

}  // namespace

Widener::Widener(const DrawState& draw, Vertices& vertices, Primitives& triangles)
    : state_(*draw.primitive),
      rasterizer_(state_.rasterizer),
      linkage_(*draw.code->linkage),
      ordered_(draw.ordered),
      has_sprite_coordinates_(linkage_.varyings.point_coord != no_row ||
                              (rasterizer_.point_sprite && rasterizer_.sprite_texcoords != 0)),
      vertices_(vertices),
      triangles_(triangles) {}

Widener::Pair Widener::position(uint32_t vertex) {
  const Place& place = vertices_.place(vertex);
  return {static_cast<double>(place.x) / subpixels, static_cast<double>(place.y) / subpixels};
}

void Widener::put(uint32_t vertex, const Pair& position, float z, float inverse_w) {
  const auto snap = [](double pixels) { return in_guard_band(std::lrint(pixels * subpixels)); };
  vertices_.place(vertex) = {snap(position[0]), snap(position[1]), z, inverse_w};
}

/// The four vertices go as in a strip.
void Widener::add_quad(uint32_t first, uint32_t id) {
  triangles_.add(std::array{first, first + 1, first + 2}, id);
  triangles_.add(std::array{first + 2, first + 1, first + 3}, id);
}

void Widener::set_sprite_coordinates(uint32_t vertex, float s, float t) {
  if (linkage_.varyings.point_coord != no_row) {
    varying(vertex, linkage_.varyings.point_coord) = s;
    varying(vertex, linkage_.varyings.point_coord + 1) = t;
  }
  const pipe::Vec4 texcoord{s, t, 0, 1};
  for (const unsigned set : SetBits(rasterizer_.point_sprite ? rasterizer_.sprite_texcoords : 0)) {
    for (size_t component = 0; component < 4; ++component) {
      if (const Row row = linkage_.texcoords[set][component]; row != no_row) varying(vertex, row) = texcoord[component];
    }
  }
}

/// The rows hold the radius and half length less one, so that their default of zero means full coverage.
void Widener::set_coverage(uint32_t vertex, const std::array<double, coverage_rows>& values) {
  if (linkage_.varyings.coverage == no_row) return;
  for (unsigned row = 0; row < coverage_rows; ++row) {
    const bool is_limit = row == coverage_radius || row == coverage_half_length;
    varying(vertex, linkage_.varyings.coverage + row) = static_cast<float>(values[row] - (is_limit ? 1 : 0));
  }
}

void Widener::point(uint32_t vertex, const Parent& parent) {
  const float asked =
      linkage_.point_size == no_row ? rasterizer_.point_size : vertices_.at(vertex, linkage_.point_size);
  const bool smooth = rasterizer_.point_smooth && !rasterizer_.point_sprite && !state_.multisample;
  float size =
      std::min({pipe::max_point_size, rasterizer_.point_size_max, std::max(rasterizer_.point_size_min, asked)});
  if (!smooth) size = std::max(1.0F, size);
  Place centre = vertices_.place(vertex);
  centre.z += parent.depth_offset;
  auto reach = static_cast<int32_t>(std::lrint((smooth ? size + 1 : size) * (subpixels / 2.0F)));
  if (!smooth && !rasterizer_.point_sprite && !state_.multisample) {
    // A square of whole pixels, about the nearest centre or corner of one.
    const int32_t pixels = (2 * reach + subpixels / 2) / subpixels;
    const int32_t half = pixels % 2 * (subpixels / 2);
    const auto snapped = [&](int32_t coordinate) { return ((coordinate + subpixels / 2 - half) & -subpixels) + half; };
    centre = {snapped(centre.x), snapped(centre.y), centre.z, centre.inverse_w};
    reach = pixels * (subpixels / 2);
  }

  const uint32_t first = vertices_.add_four();
  for (unsigned row = 0; row < linkage_.varyings.count; ++row) {
    const bool flat = linkage_.rows[Linkage::first_varying + row].interpolation == tgsi::Interpolation::flat;
    std::fill_n(&varying(first, row), 4, float{varying(flat ? parent.provoking : vertex, row)});
  }
  for (uint32_t corner = 0; corner < 4; ++corner) {
    const bool right = corner % 2 != 0;
    const bool top = corner / 2 != 0;
    vertices_.place(first + corner) = {in_guard_band(centre.x + (right ? reach : -reach)),
                                       in_guard_band(centre.y + (top ? reach : -reach)), centre.z, centre.inverse_w};
    if (has_sprite_coordinates_)
      set_sprite_coordinates(first + corner, right ? 1 : 0, top != rasterizer_.sprite_upper_left ? 1 : 0);
    const double radius = static_cast<double>(reach) / subpixels;
    if (smooth) set_coverage(first + corner, {right ? radius : -radius, top ? radius : -radius, radius, 0, 1});
  }
  add_quad(first, parent.id);
}

void Widener::restart_stipple() {
  if (ordered_) ordered_->stipple_position = 0;
}

void Widener::line(uint32_t from, uint32_t to, const Parent& parent) {
  const Pair start = position(from);
  const Pair end = position(to);
  if (start == end) return;
  const Line line{from, to, start, {end[0] - start[0], end[1] - start[1]}, parent};
  rasterizer_.line_smooth || state_.multisample ? rectangular_line(line) : aliased_line(line);
}

/// A parallelogram that spans whole columns of pixels (or rows, for a steep line), as thick as the line is wide.
void Widener::aliased_line(const Line& line) {
  const size_t major = std::abs(line.extent[0]) >= std::abs(line.extent[1]) ? 0 : 1;
  const double direction = line.extent[major] > 0 ? 1 : -1;
  const auto boundary = [&](uint32_t vertex) {
    return std::ceil(direction * diamond_position(position(vertex), major) - 0.5);
  };
  const double first = boundary(line.from);
  Pair half_width{};
  half_width[1 - major] = std::clamp<double>(std::floor(rasterizer_.line_width + 0.5), 1, pipe::max_line_width) / 2;
  const auto share = [&](double columns) {
    return (direction * (first + columns) - line.start[major]) / line.extent[major];
  };
  for_each_dash(boundary(line.to) - first, [&](double on, double off) {
    add_segment(line, {share(on), share(off)}, half_width);
  });
}

void Widener::rectangular_line(const Line& line) {
  const double length = std::sqrt(line.extent[0] * line.extent[0] + line.extent[1] * line.extent[1]);
  const double fringe = state_.multisample ? 0 : 0.5;
  const double radius = std::min(rasterizer_.line_width, pipe::max_line_width) / 2 + fringe;
  const Pair half_width{-line.extent[1] / length * radius, line.extent[0] / length * radius};
  for_each_dash(length, [&](double on, double off) {
    const uint32_t first = add_segment(line, {(on - fringe) / length, (off + fringe) / length}, half_width);
    const double half_length = (off - on) / 2 + fringe;
    for (uint32_t corner = 0; corner < 4; ++corner) {
      set_coverage(first + corner, {corner % 2 == 0 ? -radius : radius, 0, radius,
                                    corner < 2 ? -half_length : half_length, half_length});
    }
  });
}

/// Adds the quad between two shares of the way along a line, which may lie a little beyond its ends.
uint32_t Widener::add_segment(const Line& line, const Pair& shares, const Pair& half_width) {
  const uint32_t first = vertices_.add(4);
  const Place from = vertices_.place(line.from);
  const Place to = vertices_.place(line.to);
  for (uint32_t end = 0; end < 2; ++end) {
    const uint32_t vertex = first + 2 * end;
    const Pair middle{line.start[0] + shares[end] * line.extent[0], line.start[1] + shares[end] * line.extent[1]};
    // Values go on past the ends, to keep their gradients: by a pixel or so of a long line, but never wildly.
    const auto mix = [](float a, float b, float share) { return a + share * (b - a); };
    auto share = static_cast<float>(std::clamp(shares[end], -1.0, 2.0));
    if (mix(from.inverse_w, to.inverse_w, share) < std::min(from.inverse_w, to.inverse_w) / 2) {
      share = std::clamp(share, 0.0F, 1.0F);
    }
    const float inverse_w = mix(from.inverse_w, to.inverse_w, share);
    const float z = mix(from.z, to.z, share) + line.parent.depth_offset;
    put(vertex, {middle[0] - half_width[0], middle[1] - half_width[1]}, z, inverse_w);
    put(vertex + 1, {middle[0] + half_width[0], middle[1] + half_width[1]}, z, inverse_w);

    const float perspective_share = share * to.inverse_w / inverse_w;
    for (unsigned row = 0; row < linkage_.varyings.count; ++row) {
      const tgsi::Interpolation interpolation = linkage_.rows[Linkage::first_varying + row].interpolation;
      varying(vertex, row) = varying(vertex + 1, row) =
          interpolation == tgsi::Interpolation::flat
              ? varying(line.parent.provoking, row)
              : mix(varying(line.from, row), varying(line.to, row),
                    interpolation == tgsi::Interpolation::linear ? share : perspective_share);
    }
  }
  add_quad(first, line.parent.id);
  return first;
}

/// Calls `draw` with the start and end of each stretch of [0, length) that the stipple pattern leaves on.
void Widener::for_each_dash(double length, FunctionRef<void(double, double)> draw) {
  if (length <= 0) return;
  if (!rasterizer_.line_stipple) return draw(0, length);
  const double factor = rasterizer_.line_stipple_factor;
  const double origin =
      std::exchange(ordered_->stipple_position, std::fmod(ordered_->stipple_position + length, 16 * factor));
  const auto is_on = [&](unsigned bit) { return (rasterizer_.line_stipple_pattern >> bit % 16 & 1) != 0; };
  const auto start_of = [&](unsigned bit) { return bit * factor - origin; };
  for (auto bit = static_cast<unsigned>(origin / factor); start_of(bit) < length; ++bit) {
    if (!is_on(bit)) continue;
    const double on = std::max(start_of(bit), 0.0);
    while (is_on(bit) && start_of(bit) < length) ++bit;
    draw(on, std::min(start_of(bit), length));
  }
}

}  // namespace lp::driver
