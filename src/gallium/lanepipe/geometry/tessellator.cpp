#include "gallium/lanepipe/geometry/tessellator.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace lp::driver {
namespace {

using Domain = tgsi::TessDomain;
using Spacing = tgsi::TessSpacing;

/// Positions are integers, so that they mirror exactly.
constexpr int32_t one = 1 << 23;

unsigned outer_count(Domain domain) { return domain == Domain::quads ? 4 : domain == Domain::triangles ? 3 : 2; }
unsigned inner_count(Domain domain) { return outer_count(domain) - 2; }

float clamped(float level, Spacing spacing) {
  constexpr float most = pipe::max_tessellation_level;
  const float low = spacing == Spacing::fractional_even ? 2 : 1;
  const float high = spacing == Spacing::fractional_odd ? most - 1 : most;
  const float within = level > low ? std::min(level, high) : low;  // NaN is low.
  return spacing == Spacing::equal ? std::ceil(within) : within;
}

int segment_count(float level, Spacing spacing) {
  const auto whole = static_cast<int>(std::ceil(level));
  return spacing == Spacing::equal ? whole : spacing == Spacing::fractional_odd ? whole | 1 : whole + whole % 2;
}

/// The points that divide an edge. Its two short segments are next to the middle, where they can grow from nothing
/// without any point jumping.
struct Edge {
  Edge(float level, Spacing spacing) : segments(segment_count(level, spacing)) {
    constexpr int32_t shortest = 4;  // Keeps points apart, even on the inner rings of a triangle.
    const double step = one / double{level};
    const int half = segments / 2;
    for (int index = 0; index < half; ++index) points[index] = static_cast<int32_t>(std::lrint(index * step));
    points[half] = segments % 2 == 0 ? one / 2 : static_cast<int32_t>(std::lrint((one - step) / 2));
    if (half > 1) points[half - 1] = std::min(points[half - 1], points[half] - shortest);
    if (half == 1) points[half] = std::max(points[half], shortest);
    for (int index = half + 1; index <= segments; ++index) points[index] = one - points[segments - index];
  }

  /// All but so many at each end.
  std::span<const int32_t> without(int ends) const { return std::span(points).subspan(ends, segments + 1 - 2 * ends); }

  int segments;
  std::array<int32_t, pipe::max_tessellation_level + 1> points;
};

/// Vertices in a line, going counter-clockwise round the patch.
struct Side {
  int vertex(size_t index) const { return index + 1 == along.size() ? last : first + static_cast<int>(index) * step; }

  std::span<const int32_t> along;  ///< Where each lies, seen from the patch's edge.
  int first;
  int step;
  int last;
};

class Tessellator {
 public:
  Tessellator(const Division& division, Mesh& mesh) : mode_(division.mode), levels_(division.levels), mesh_(mesh) {}

  void run() {
    mode_.domain == Domain::isolines ? isolines() : mode_.domain == Domain::quads ? quad() : triangle();
    if (mode_.points) std::iota(mesh_.corners[0].begin(), mesh_.corners[0].begin() + vertices_, uint16_t{0});
    mesh_.vertex_count = vertices_;
    mesh_.primitive_count = mode_.points ? vertices_ : primitives_;
  }

 private:
  Edge edge(float level) const { return {level, mode_.spacing}; }

  void add_vertex(int32_t u, int32_t v) {
    mesh_.u[vertices_] = static_cast<float>(u) / one;
    mesh_.v[vertices_++] = static_cast<float>(v) / one;
  }

  void add_primitive(int a, int b, int c) {
    mesh_.corners[0][primitives_] = static_cast<uint16_t>(a);
    mesh_.corners[1][primitives_] = static_cast<uint16_t>(b);
    mesh_.corners[2][primitives_++] = static_cast<uint16_t>(c);
  }
  /// From counter-clockwise vertices.
  void add_triangle(int a, int b, int c) { mode_.clockwise ? add_primitive(a, c, b) : add_primitive(a, b, c); }

  /// Fills the band between two sides, always taking the segment whose middle comes first. Ties break towards the
  /// nearer corner, so that the band is symmetric.
  void stitch(const Side& outer, const Side& inner) {
    const auto middle = [](const Side& side, size_t index) {
      return index + 1 < side.along.size() ? side.along[index] + side.along[index + 1] : 4 * one;
    };
    for (size_t out = 0, in = 0; out + in + 2 < outer.along.size() + inner.along.size();) {
      const int32_t outer_middle = middle(outer, out);
      const int32_t inner_middle = middle(inner, in);
      if (outer_middle < inner_middle || (outer_middle == inner_middle && outer_middle >= one)) {
        add_triangle(outer.vertex(out), outer.vertex(out + 1), inner.vertex(in));
        ++out;
      } else {
        add_triangle(outer.vertex(out), inner.vertex(in + 1), inner.vertex(in));
        ++in;
      }
    }
  }

  /// Adds a closed ring of vertices. `place` adds the one at a position along a side.
  template <size_t count, typename Place>
  std::array<Side, count> add_ring(const std::array<std::span<const int32_t>, count>& positions, const Place& place) {
    std::array<Side, count> sides{};
    const int start = vertices_;
    for (size_t side = 0; side < count; ++side) {
      const int first = vertices_;
      for (const int32_t position : positions[side].first(positions[side].size() - 1)) place(side, position);
      sides[side] = {positions[side], first, 1, side + 1 == count ? start : vertices_};
    }
    return sides;
  }

  /// The ring whose corners lie on the perpendiculars through the points at `inset` from the patch's corners.
  std::array<Side, 3> add_triangular_ring(const std::array<std::span<const int32_t>, 3>& positions, int32_t inset) {
    const int32_t third = (inset + 1) / 3;
    const std::array<Side, 3> sides = add_ring(positions, [&](size_t side, int32_t position) {
      const std::array weights{position - third, 2 * third, one - position - third};  // Ahead, opposite, behind.
      add_vertex(weights[(4 - side) % 3], weights[(5 - side) % 3]);
    });
    if (positions[0].size() == 1) add_vertex(one / 3 + 1, one / 3 + 1);
    return sides;
  }

  /// The corners go v, w, u. Programs count on the last, where an undivided patch has flat outputs or points overlap.
  void triangle() {
    const std::array outer{edge(levels_.outer[0]), edge(levels_.outer[1]), edge(levels_.outer[2])};
    const Edge inner = edge(levels_.inner[0]);
    std::array ring = add_triangular_ring({outer[0].without(0), outer[1].without(0), outer[2].without(0)}, 0);
    for (int depth = 1; 2 * depth <= inner.segments; ++depth) {
      const std::span positions = inner.without(depth);
      const std::array next = add_triangular_ring({positions, positions, positions}, positions.front());
      for (size_t side = 0; side < 3; ++side) stitch(ring[side], next[side]);
      ring = next;
    }
    if (inner.segments % 2 != 0) add_triangle(ring[0].first, ring[1].first, ring[2].first);
  }

  void quad() {
    const std::array outer{edge(levels_.outer[1]), edge(levels_.outer[2]), edge(levels_.outer[3]),
                           edge(levels_.outer[0])};
    const std::array ring =
        add_ring<4>({outer[0].without(0), outer[1].without(0), outer[2].without(0), outer[3].without(0)},
                    [&](size_t side, int32_t position) {
                      const std::array turned{position, one, one - position, 0};
                      add_vertex(turned[side], turned[(side + 3) % 4]);
                    });
    const Edge across = edge(levels_.inner[0]);
    const Edge up = edge(levels_.inner[1]);
    if (across.segments == 1) return add_cell(0, 1, 2, 3, true);

    const int width = across.segments - 1;
    const int first = add_grid(across.without(1), up.without(1));
    const int last = vertices_ - 1;
    stitch(ring[0], {across.without(1), first, 1, first + width - 1});
    stitch(ring[1], {up.without(1), first + width - 1, width, last});
    stitch(ring[2], {across.without(1), last, -1, last - width + 1});
    stitch(ring[3], {up.without(1), last - width + 1, -width, first});
  }

  /// Returns its first vertex. Diagonals point to the middle of the patch.
  int add_grid(std::span<const int32_t> us, std::span<const int32_t> vs) {
    const int first = vertices_;
    const auto width = static_cast<int>(us.size());
    for (size_t row = 0; row < vs.size(); ++row) {
      for (size_t column = 0; column < us.size(); ++column) {
        const int here = vertices_;
        add_vertex(us[column], vs[row]);
        if (row == 0 || column == 0) continue;
        add_cell(here - width - 1, here - width, here, here - 1, (2 * column <= us.size()) == (2 * row <= vs.size()));
      }
    }
    return first;
  }

  void add_cell(int a, int b, int c, int d, bool joins_a_and_c) {
    add_triangle(a, b, joins_a_and_c ? c : d);
    add_triangle(joins_a_and_c ? a : b, c, d);
  }

  void isolines() {
    const Edge up(levels_.outer[0], Spacing::equal);
    const Edge across = edge(levels_.outer[1]);
    for (int line = 0; line < up.segments; ++line) {
      for (int index = 0; index <= across.segments; ++index) {
        if (index != 0) add_primitive(vertices_ - 1, vertices_, 0);
        add_vertex(across.points[index], up.points[line]);
      }
    }
  }

  const TessellationMode mode_;
  const pipe::TessellationLevels& levels_;
  Mesh& mesh_;
  int vertices_ = 0;
  int primitives_ = 0;
};

}  // namespace

std::optional<Division> Division::of(const TessellationMode& mode, const pipe::TessellationLevels& asked) {
  Division division{mode};
  pipe::TessellationLevels& levels = division.levels;
  for (unsigned index = 0; index < outer_count(mode.domain); ++index) {
    if (!(asked.outer[index] > 0)) return std::nullopt;
    const bool counts_lines = mode.domain == Domain::isolines && index == 0;
    levels.outer[index] = clamped(asked.outer[index], counts_lines ? Spacing::equal : mode.spacing);
  }
  const unsigned inner = inner_count(mode.domain);
  for (unsigned index = 0; index < inner; ++index) levels.inner[index] = clamped(asked.inner[index], mode.spacing);
  if (levels == pipe::TessellationLevels{}) return division;
  // A patch that is divided at all needs vertices inside.
  constexpr float just_over_one = 1 + 0x1p-16F;
  for (unsigned index = 0; index < inner; ++index) {
    if (levels.inner[index] == 1) levels.inner[index] = clamped(just_over_one, mode.spacing);
  }
  return division;
}

uint32_t Division::primitive_count() const {
  const auto segments = [&](float level) { return segment_count(level, mode.spacing); };
  if (mode.domain == Domain::isolines) {
    return static_cast<int>(levels.outer[0]) * (segments(levels.outer[1]) + (mode.points ? 1 : 0));
  }
  int around = 0;
  for (unsigned index = 0; index < outer_count(mode.domain); ++index) around += segments(levels.outer[index]);
  const int cuts = segments(levels.inner[0]) - 1;
  const int inside = mode.domain == Domain::quads ? cuts * (segments(levels.inner[1]) - 1) : (3 * cuts * cuts + 1) / 4;
  return mode.points ? around + inside : around + 2 * inside - 2;  // By Euler's formula.
}

void tessellate(const Division& division, Mesh& mesh) { Tessellator(division, mesh).run(); }

}  // namespace lp::driver
