#include <gtest/gtest.h>

#include <cmath>

#include "gallium/lanepipe/rig.h"

namespace lp::driver {
namespace {

using pipe::Topology;

class Geometry : public Rig, public testing::Test {
 protected:
  /// Draws a bumpy mesh that sticks far out of the window, as strips.
  void draw_mesh() {
    constexpr int side = 40;
    generator.seed(3);
    std::vector<Vertex> vertices;
    std::vector<uint16_t> indices;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const auto place = [&](int index, float size) {
          return index == 0          ? -1e6F
                 : index == side - 1 ? 1e6F
                                     : (static_cast<float>(index) + random(-0.2F, 0.2F)) * size / side;
        };
        vertices.push_back(at(place(x, width), place(y, height), 0.5F, {1, random(0, 1), 0, 0}, random(1, 3)));
        if (y != 0)
          indices.insert(indices.end(),
                         {static_cast<uint16_t>(y * side + x), static_cast<uint16_t>((y - 1) * side + x)});
      }
      indices.push_back(0xffff);
    }
    draw(vertices, Topology::triangle_strip, indices);
  }
};

TEST_F(Geometry, AClippedMeshCoversEachPixelOnce) {
  add_colors();
  draw_mesh();
  for (const pipe::Vec4& color : read()) ASSERT_EQ(color[0], 1);
}

TEST_F(Geometry, ReusingVerticesChangesNoPixel) {
  draw_mesh();
  const Pixels reused = read();
  options().debug.set(Debug::no_reuse);
  clear();
  draw_mesh();
  EXPECT_TRUE(read() == reused);
}

TEST_F(Geometry, ClipsAtTheFarPlaneAndAtUserPlanes) {
  const std::array quad{at(0, 0, 0), at(width, 0, 2), at(width, height, 2), at(0, height, 0)};
  draw(quad, Topology::quads);
  EXPECT_EQ(total(), width * height / 2.0);
  clear();
  context->set_clip_planes(std::array<pipe::Vec4, pipe::max_clip_planes>{{{}, {0, 1, 0, 0}}});
  rasterizer.clip_enable = 0b10;
  draw(quad, Topology::quads);
  EXPECT_EQ(total(), width * height / 4.0);
}

TEST_F(Geometry, CullsByWinding) {
  rasterizer.cull_back = true;
  draw_rect({20, 0, 10, 10});
  EXPECT_EQ(total(), 0);
  rasterizer.front_ccw = false;
  draw_rect({20, 0, 10, 10});
  EXPECT_EQ(total(), 100);
}

TEST_F(Geometry, FlatColourComesFromTheProvokingVertexEvenIfItIsClipped) {
  const std::array triangle{at(0, 0, 0, {1}), at(50, 0, 0, {2}), at(0, 100, 3, {3})};
  rasterizer.flat_shade = true;
  draw(triangle);
  EXPECT_EQ(pixel(2, 2)[0], 3);
  rasterizer.provoke_first = true;
  draw(triangle);
  EXPECT_EQ(pixel(2, 2)[0], 1);
}

TEST_F(Geometry, ALineLoopTouchesEachPixelOnce) {
  add_colors();
  draw(std::array{at(10.5F, 10.5F), at(110.5F, 10.5F), at(110.5F, 60.5F), at(10.5F, 60.5F)}, Topology::line_loop);
  EXPECT_EQ(total(), 300);
  EXPECT_EQ(pixel(110, 10)[0], 1);
}

TEST_F(Geometry, ALineKeepsItsSlopeInAViewportBeyondTheGuardBand) {
  viewport = {{16384, 16384, 0.5F}, {-15360, 0, 0.5F}};
  draw(std::array{Vertex{{-0.9375F, -0.1171875F, 0, 1}}, Vertex{{1, 0.00390625F, 0, 1}}}, Topology::lines);
  EXPECT_EQ(pixel(200, 12)[0], 1);
}

TEST_F(Geometry, StipplesLines) {
  rasterizer.line_stipple = true;
  rasterizer.line_stipple_pattern = 0x000f;
  rasterizer.line_stipple_factor = 2;
  draw(std::array{at(0.5F, 3.5F), at(20.5F, 3.5F), at(64.5F, 3.5F)}, Topology::line_strip);
  EXPECT_EQ(total(), 16);
  EXPECT_EQ(pixel(39, 3)[0], 1);
}

TEST_F(Geometry, PointsHaveTheirArea) {
  rasterizer.point_size = 7;
  draw(std::array{at(64.2F, 64.7F)}, Topology::points);
  EXPECT_EQ(total(), 49);
  clear();
  rasterizer.point_smooth = true;
  blend.targets[0] = {true, {.source = pipe::BlendFactor::source_alpha}};
  draw(std::array{at(64.2F, 64.7F)}, Topology::points);
  EXPECT_NEAR(total(), M_PI * 3.5 * 3.5, 1);
}

TEST_F(Geometry, AGeometryShaderMakesStrips) {
  set_shader(R"(SHADER geometry
    PROPERTY input_primitive points
    PROPERTY max_vertices 4
    DCL IN[0] position 0
    DCL OUT[0] position 0
    DCL OUT[1] color 0
    DCL IMM[0] 0.0 0.125 1.0 0.0
    MOV OUT[1], IMM[0].zzzz
    MOV OUT[0], IN[0][0]
    EMIT
    ADD OUT[0], IN[0][0], IMM[0].yxxx
    EMIT
    ADD OUT[0], IN[0][0], IMM[0].xyxx
    EMIT
    ADD OUT[0], IN[0][0], IMM[0].yyxx
    EMIT)");
  const auto query = context->create_query(pipe::QueryKind::primitives_generated);
  context->begin_query(query);
  draw(std::array{at(10, 10), at(100, 50), at(200, 100)}, Topology::points);
  context->end_query(query);
  EXPECT_EQ(total(), 3 * 16 * 8);
  EXPECT_EQ(context->query_result(*query, true), 6U);
}

}  // namespace
}  // namespace lp::driver
