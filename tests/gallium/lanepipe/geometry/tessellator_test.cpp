#include "gallium/lanepipe/geometry/tessellator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <random>
#include <set>
#include <vector>

namespace lp::driver {
namespace {

using Domain = tgsi::TessDomain;
using Spacing = tgsi::TessSpacing;
using Point = std::array<double, 2>;
using Triangle = std::array<Point, 3>;

std::unique_ptr<Mesh> mesh_of(const TessellationMode& mode, const pipe::TessellationLevels& levels) {
  auto mesh = std::make_unique<Mesh>();
  const Division division = Division::of(mode, levels).value_or(Division{});
  tessellate(division, *mesh);
  EXPECT_EQ(mesh->primitive_count, division.primitive_count());
  return mesh;
}

Point point(const Mesh& mesh, unsigned vertex) { return {mesh.u[vertex], mesh.v[vertex]}; }

Triangle triangle(const Mesh& mesh, unsigned index) {
  return {point(mesh, mesh.corners[0][index]), point(mesh, mesh.corners[1][index]),
          point(mesh, mesh.corners[2][index])};
}

/// Exact, as coordinates have 24 bits.
double twice_area(const Triangle& t) {
  return (t[1][0] - t[0][0]) * (t[2][1] - t[0][1]) - (t[2][0] - t[0][0]) * (t[1][1] - t[0][1]);
}

/// The position along the edge that an outer level divides, if the point lies on it.
std::optional<double> on_edge(Domain domain, unsigned edge, const Point& p) {
  const double across = edge < 2 ? p[edge] : domain == Domain::triangles ? 1 - p[0] - p[1] : 1 - p[edge - 2];
  return across == 0 ? std::optional(p[1 - edge % 2]) : std::nullopt;
}

std::set<double> edge_points(Domain domain, const Mesh& mesh, unsigned edge) {
  std::set<double> points;
  for (unsigned vertex = 0; vertex < mesh.vertex_count; ++vertex) {
    if (const auto position = on_edge(domain, edge, point(mesh, vertex))) points.insert(*position);
  }
  return points;
}

unsigned edge_count(Domain domain) { return domain == Domain::quads ? 4 : 3; }

/// Calls `check` with many modes and levels: small, whole, barely over whole, and too large.
template <typename Check>
void for_many_patches(const Check& check) {
  std::mt19937 random(1);
  const auto level = [&] {
    const float any = std::uniform_real_distribution(0.1F, random() % 8 == 0 ? 70.0F : 6.0F)(random);
    const std::array choices{any, std::ceil(any), std::nextafter(std::ceil(any), 99.0F), 1.0F};
    return choices[random() % choices.size()];
  };
  for (const Domain domain : {Domain::triangles, Domain::quads}) {
    for (const Spacing spacing : {Spacing::equal, Spacing::fractional_even, Spacing::fractional_odd}) {
      check(TessellationMode{domain, spacing}, pipe::TessellationLevels{});
      check(TessellationMode{domain, spacing}, pipe::TessellationLevels{{64, 64, 64, 64}, {64, 64}});
      for (int round = 0; round < 100; ++round) {
        check(TessellationMode{domain, spacing},
              pipe::TessellationLevels{{level(), level(), level(), level()}, {level(), level()}});
      }
    }
  }
}

TEST(Tessellator, TrianglesCoverTheDomainOnceAndMeetEdgeToEdge) {
  for_many_patches([](const TessellationMode& mode, const pipe::TessellationLevels& levels) {
    const auto mesh = mesh_of(mode, levels);
    double area = 0;
    std::set<std::pair<unsigned, unsigned>> edges;
    for (unsigned index = 0; index < mesh->primitive_count; ++index) {
      ASSERT_GT(twice_area(triangle(*mesh, index)), 0);
      area += twice_area(triangle(*mesh, index));
      for (unsigned corner = 0; corner < 3; ++corner) {
        ASSERT_TRUE(edges.insert({mesh->corners[corner][index], mesh->corners[(corner + 1) % 3][index]}).second);
      }
    }
    EXPECT_EQ(area, mode.domain == Domain::quads ? 2 : 1);
    size_t border = 0;
    for (unsigned edge = 0; edge < edge_count(mode.domain); ++edge)
      border += edge_points(mode.domain, *mesh, edge).size() - 1;
    EXPECT_EQ(std::ranges::count_if(edges,
                                    [&](auto edge) {
                                      return !edges.contains({edge.second, edge.first});
                                    }),
              border);
  });
}

TEST(Tessellator, AnOuterEdgeIsSymmetricAndDependsOnItsLevelAlone) {
  for_many_patches([](const TessellationMode& mode, const pipe::TessellationLevels& levels) {
    const auto mesh = mesh_of(mode, levels);
    for (unsigned edge = 0; edge < edge_count(mode.domain); ++edge) {
      const std::set<double> points = edge_points(mode.domain, *mesh, edge);
      const auto line = mesh_of({Domain::isolines, mode.spacing}, {{1, levels.outer[edge]}});
      EXPECT_EQ(points, edge_points(Domain::quads, *line, 1));
      for (const double position : points) ASSERT_TRUE(points.contains(1 - position));
    }
  });
}

TEST(Tessellator, InnerTrianglesDependOnNeitherOuterLevelsNorWinding) {
  const auto inner_triangles = [](const TessellationMode& mode, const pipe::TessellationLevels& levels) {
    const auto mesh = mesh_of(mode, levels);
    std::set<Triangle> found;
    for (unsigned index = 0; index < mesh->primitive_count; ++index) {
      Triangle corners = triangle(*mesh, index);
      EXPECT_EQ(twice_area(corners) < 0, mode.clockwise);
      bool touches = false;
      for (unsigned pair = 0; pair < 3 * edge_count(mode.domain); ++pair)
        touches |= on_edge(mode.domain, pair / 3, corners[pair % 3]).has_value();
      std::ranges::sort(corners);
      if (!touches) found.insert(corners);
    }
    return found;
  };
  for_many_patches([&](const TessellationMode& mode, pipe::TessellationLevels levels) {
    levels.outer[0] += 1;
    EXPECT_EQ(inner_triangles(mode, levels),
              inner_triangles({mode.domain, mode.spacing, true}, {{3, 9, 2, 5}, levels.inner}));
  });
}

TEST(Tessellator, PointModeGivesEachVertexOnce) {
  for_many_patches([](const TessellationMode& mode, const pipe::TessellationLevels& levels) {
    const auto mesh = mesh_of({mode.domain, mode.spacing, false, true}, levels);
    std::set<Point> points;
    for (unsigned index = 0; index < mesh->primitive_count; ++index)
      points.insert(point(*mesh, mesh->corners[0][index]));
    EXPECT_EQ(points.size(), mesh->primitive_count);
    EXPECT_EQ(points.size(), mesh_of(mode, levels)->vertex_count);
  });
}

TEST(Tessellator, FractionalSpacingHasTwoShortSegments) {
  const auto points = [](Spacing spacing, float level) {
    return edge_points(Domain::quads, *mesh_of({Domain::isolines, spacing}, {{1, level}}), 1);
  };
  EXPECT_EQ(points(Spacing::equal, 3.2F), (std::set<double>{0, 0.25, 0.5, 0.75, 1}));
  EXPECT_EQ(points(Spacing::fractional_even, 1), (std::set<double>{0, 0.5, 1}));
  EXPECT_EQ(points(Spacing::fractional_odd, 2), (std::set<double>{0, 0.25, 0.75, 1}));
  EXPECT_EQ(points(Spacing::fractional_odd, 4), (std::set<double>{0, 0.25, 0.375, 0.625, 0.75, 1}));
  EXPECT_EQ(points(Spacing::fractional_odd, 1000).size(), 64U);
}

TEST(Tessellator, IsolinesAreEquallySpacedAndLeaveOutTheLast) {
  const auto mesh = mesh_of({Domain::isolines, Spacing::fractional_odd}, {{3.5F, 3}});
  EXPECT_EQ(mesh->primitive_count, 12U);
  EXPECT_EQ(edge_points(Domain::quads, *mesh, 0), (std::set<double>{0, 0.25, 0.5, 0.75}));
}

TEST(Tessellator, OnlyTheOuterLevelsThatMatterDiscardAPatch) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_FALSE(Division::of({Domain::quads}, {{1, 1, 1, 0}}));
  EXPECT_FALSE(Division::of({Domain::triangles}, {{1, 1, nan, 1}}));
  EXPECT_FALSE(Division::of({Domain::isolines}, {{1, -1, 1, 1}}));
  EXPECT_EQ(Division::of({Domain::triangles}, {{1, 1, 1, 0}, {nan, -1}}), Division{});
}

}  // namespace
}  // namespace lp::driver
