#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "gallium/lanepipe/rig.h"
#include "gallium/lanepipe/screen.h"

namespace lp::driver {
namespace {

using pipe::QueryKind;
using pipe::Topology;
using pipe::Vec4;

class Stages : public Rig, public testing::Test {
 protected:
  /// Records the colour of each vertex of a stream, in the target of the same number.
  void record(uint8_t stream, size_t vertices) {
    const size_t size = vertices * sizeof(Vec4);
    output.entries.push_back({.semantic = tgsi::Semantic::color, .count = 4, .target = stream});
    output.targets[stream] = {screen().create_buffer(size), sizeof(Vec4), stream, 0, size};
    context->set_stream_output(&output);
  }
  std::vector<Vec4> recorded(unsigned stream = 0) {
    const pipe::StreamTarget& target = output.targets[stream];
    std::vector<Vec4> colors(target.position / sizeof(Vec4));
    std::memcpy(colors.data(), context->map(*target.buffer, pipe::Access::read), target.position);
    return colors;
  }

  std::shared_ptr<pipe::Query> begin(QueryKind kind, unsigned stream = 0) {
    auto query = context->create_query(kind, stream);
    context->begin_query(query);
    return query;
  }
  std::optional<uint64_t> end(const std::shared_ptr<pipe::Query>& query) {
    context->end_query(query);
    return context->query_result(*query, true);
  }

  /// Spreads a patch over the rectangle between its first two vertices, in the colour of the first.
  void set_rectangle_evaluation(const std::string& extra = "") {
    patch_vertices = 2;
    set_shader(R"(SHADER tess_eval
      PROPERTY domain quads
      PROPERTY spacing fractional_odd
      DCL IN[0] position 0
      DCL IN[1] color 0
      DCL OUT[0] position 0
      DCL OUT[1] color 0
      DCL TEMP[0]
      )" + extra +
               R"(
      ADD TEMP[0], IN[0][1], -IN[0][0]
      MAD OUT[0], TEMP[0], SV[tess_coord], IN[0][0]
      MOV OUT[1], IN[1][0])");
  }

  /// Makes the first word of a buffer the counter of a stage.
  std::shared_ptr<pipe::Buffer> set_counter(pipe::Stage stage) {
    auto buffer = screen().create_buffer(4);
    context->set_storage_buffer(stage, 0, buffer, 0, 4);
    return buffer;
  }
  uint32_t read_counter(pipe::Buffer& buffer) {
    uint32_t count = 0;
    std::memcpy(&count, context->map(buffer, pipe::Access::read), sizeof count);
    return count;
  }
  static constexpr const char* count_invocation = R"(
      DCL BUF[0]
      DCL IMM[0] 0u 1u 0u 0u
      ATOMADD TEMP[0].x, BUF[0], IMM[0].xxxx, _, IMM[0].yyyy)";

  pipe::StreamOutput output;
};

TEST_F(Stages, TessellatedPatchesCoverEachPixelOnce) {
  set_rectangle_evaluation();
  add_colors();
  std::vector<Vertex> patches;
  for (float y = 0; y < height; y += 8) {
    for (float x = 0; x < width; x += 8) patches.insert(patches.end(), {at(x, y), at(x + 8, y + 8)});
  }
  for (const float level : {1.0F, 2.5F, 7.25F}) {
    clear();
    context->set_tessellation_levels({{level, level, level, level}, {level, 2 * level - 1}});
    draw(patches, Topology::patches);
    EXPECT_EQ(read(), Pixels(size_t{width} * height, Vec4{1, 1, 1, 1})) << level;
  }
}

TEST_F(Stages, ControlInvocationsMeetAtBarriers) {
  // Each invocation takes its neighbour's output. Every third patch is discarded.
  set_shader(R"(SHADER tess_control
    PROPERTY patch_vertices 3
    DCL IN[0] color 0
    DCL OUT[0] generic 0
    DCL OUT[1] generic 1
    DCL OUT[2] tess_outer 0
    DCL OUT[3] patch 0
    DCL IMM[0] 1u 3u 0u 0u
    DCL TEMP[1]
    MOV TEMP[0].x, SV[invocation_id].xxxx
    IADD TEMP[0].y, TEMP[0].xxxx, IMM[0].xxxx
    UMOD TEMP[0].z, TEMP[0].yyyy, IMM[0].yyyy
    MOV OUT[0][0+TEMP[0].x], IN[0][0+TEMP[0].y]
    BARRIER
    MOV OUT[1][0+TEMP[0].x], OUT[0][0+TEMP[0].z]
    UMOD TEMP[1].x, SV[primitive_id].xxxx, IMM[0].yyyy
    U2F TEMP[1].y, TEMP[1].xxxx
    MIN OUT[2], TEMP[1].yyyy, IN[0][0].wwww
    MOV OUT[3], OUT[0][0+TEMP[1].x])");
  set_shader(R"(SHADER tess_eval
    PROPERTY domain isolines
    PROPERTY point_mode yes
    DCL IN[0] generic 1
    DCL IN[1] patch 0
    DCL OUT[0] color 0
    DCL TEMP[0]
    F2U TEMP[0].x, SV[tess_coord].xxxx
    MOV OUT[0].x, IN[0][1+TEMP[0].x].xxxx
    MOV OUT[0].y, IN[1].xxxx
    U2F OUT[0].z, SV[primitive_id].xxxx
    U2F OUT[0].w, SV[patch_vertices].xxxx)");
  std::vector<Vertex> vertices;
  std::vector<Vec4> expected;
  for (unsigned patch = 0; patch < 700; ++patch) {
    const auto first = static_cast<float>(4 * patch);
    for (const float corner : {0.0F, 1.0F, 2.0F, 3.0F}) vertices.push_back({.color = {first + corner, 0, 0, 1}});
    const float chosen = first + static_cast<float>(patch % 3 + 1);
    if (patch % 3 != 0)
      expected.insert(expected.end(), {{first + 3, chosen, first / 4, 3}, {first + 1, chosen, first / 4, 3}});
  }
  record(0, 2000);
  const auto patches = begin(QueryKind::control_patches);
  const auto evaluations = begin(QueryKind::evaluation_invocations);
  draw(vertices, Topology::patches);
  EXPECT_EQ(recorded(), expected);
  EXPECT_EQ(end(patches), 700U);
  EXPECT_EQ(end(evaluations), expected.size());
}

TEST_F(Stages, PatchesThatAreCutIntoBatchesKeepTheirOrder) {
  set_rectangle_evaluation();
  set_shader(R"(SHADER geometry
    PROPERTY max_vertices 100
    PROPERTY invocations 2
    DCL IN[0] position 0
    DCL IN[1] color 0
    DCL OUT[0] position 0
    DCL OUT[1] color 0
    MOV OUT[1], IN[1][0]
    U2F OUT[1].y, SV[invocation_id].xxxx
    U2F OUT[1].z, SV[primitive_id].xxxx
    MOV OUT[0], IN[0][0]
    EMIT
    MOV OUT[0], IN[0][1]
    EMIT
    MOV OUT[0], IN[0][2]
    EMIT)");
  rasterizer.flat_shade = true;
  context->set_tessellation_levels({{63, 63, 63, 63}, {63, 63}});
  draw(std::array{at(0, 0), at(width, height), at(0, 0), at(width, height), at(0, 0), at(width, height)},
       Topology::patches);
  EXPECT_EQ(read(), Pixels(size_t{width} * height, Vec4{1, 1, 2, 1}));
}

TEST_F(Stages, StreamsFillAndOverflowApart) {
  set_shader(R"(SHADER geometry
    PROPERTY input_primitive points
    PROPERTY output_primitive points
    PROPERTY max_vertices 3
    PROPERTY invocations 3
    DCL OUT[0] color 0
    DCL IMM[0] 2u 3u 0u 0u
    U2F OUT[0].x, SV[primitive_id].xxxx
    U2F OUT[0].y, SV[invocation_id].xxxx
    EMIT IMM[0].xxxx
    IF SV[invocation_id]
      EMIT
    ENDIF
    EMIT IMM[0].yyyy)");
  record(0, 3);
  record(2, 100);
  const std::array queries{begin(QueryKind::primitives_generated),    begin(QueryKind::primitives_written),
                           begin(QueryKind::primitives_dropped),      begin(QueryKind::primitives_dropped, 2),
                           begin(QueryKind::primitives_generated, 3), begin(QueryKind::primitives_written, 3),
                           begin(QueryKind::geometry_invocations),    begin(QueryKind::geometry_primitives)};
  draw(std::vector<Vertex>(7), Topology::points);
  EXPECT_EQ(recorded(0), (std::vector<Vec4>{{0, 1, 0, 0}, {0, 2, 0, 0}, {1, 1, 0, 0}}));
  std::vector<Vec4> all;
  for (unsigned index = 0; index < 21; ++index) {
    const unsigned primitive = index / 3;
    all.push_back({static_cast<float>(primitive), static_cast<float>(index % 3), 0, 0});
  }
  EXPECT_EQ(recorded(2), all);
  const std::array<uint64_t, 8> expected{14, 3, 11, 0, 21, 0, 21, 56};
  for (size_t index = 0; index < queries.size(); ++index) EXPECT_EQ(end(queries[index]), expected[index]) << index;
}

TEST_F(Stages, TheProvokingVertexChoosesTheViewport) {
  set_shader(R"(SHADER vertex
    DCL IN[0] attribute 0
    DCL IN[1] attribute 1
    DCL OUT[0] position 0
    DCL OUT[1] color 0
    DCL OUT[2] viewport_index 0
    MOV OUT[0], IN[0]
    MOV OUT[1], IN[1]
    F2I OUT[2].x, IN[1].yyyy)");
  viewport = {{8, 8, 0.5F}, {8, 8, 0.5F}};
  context->set_viewport(15, {{16, 16, 0.5F}, {200, 100, 0.5F}, {0, 0, 200, height}});
  // Both triangles have the first two vertices, fill their viewports, and need clipping.
  const auto corner = [](float x, float y, float index) { return Vertex{{x, y, 0, 1}, {1, index, 0, 1}}; };
  draw(std::array{corner(-1, -1, 3), corner(9000, -1, 4), corner(-1, 9000, 15), corner(-1, 9000, 16)},
       Topology::triangles, std::array<uint16_t, 6>{0, 1, 2, 0, 1, 3});
  EXPECT_NEAR(total(), 16 * 16 + 16 * 32, 0.01);
  EXPECT_NEAR(pixel(184, 84)[0], 1, 0.01);
}

TEST_F(Stages, ACullDistanceDropsOnlyWholePrimitives) {
  set_shader(R"(SHADER vertex
    PROPERTY cull_distances 2
    DCL IN[0] attribute 0
    DCL IN[1] attribute 1
    DCL OUT[0] position 0
    DCL OUT[1] color 0
    DCL OUT[2] cull_distance 0
    MOV OUT[0], IN[0]
    MOV OUT[1], IN[1]
    MOV OUT[2].xy, IN[1].yzzz)");
  const auto drawn = [&](Topology topology, const std::array<std::array<float, 2>, 3>& distances) {
    std::array vertices{at(0.5F, 0.5F), at(64.5F, 0.5F), at(0.5F, 64.5F)};
    for (size_t index = 0; index < 3; ++index) vertices[index].color = {1, distances[index][0], distances[index][1], 1};
    clear();
    draw(vertices, topology);
    return total();
  };
  for (const Topology topology : {Topology::triangles, Topology::lines}) {
    const double whole_primitive = drawn(topology, {});
    EXPECT_GT(whole_primitive, 0);
    EXPECT_EQ(drawn(topology, {{{-1, 1}, {1, -1}, {-1, -1}}}), whole_primitive);
    EXPECT_EQ(drawn(topology, {{{1, -1}, {1, -1}, {1, -1}}}), 0);
  }
  EXPECT_EQ(drawn(Topology::points, {{{-1, 1}, {0, 0}, {1, -1}}}), 1);
}

TEST_F(Stages, EachRangeHasItsOwnDrawParameters) {
  set_shader(R"(SHADER vertex
    DCL OUT[0] color 0
    I2F OUT[0].x, SV[draw_id].xxxx
    I2F OUT[0].y, SV[base_vertex].xxxx
    I2F OUT[0].z, SV[base_instance].xxxx
    I2F OUT[0].w, SV[vertex_id].xxxx)");
  record(0, 10);
  const std::array<uint8_t, 2> indices{20, 30};
  const std::array<pipe::DrawRange, 3> ranges{{{0, 1, -2}, {0, 0, 0}, {1, 1, 7}}};
  context->draw({.topology = Topology::points,
                 .index_bytes = 1,
                 .index_offset = reinterpret_cast<uintptr_t>(indices.data()),
                 .base_instance = 9,
                 .first_draw_id = 4,
                 .ranges = ranges});
  EXPECT_EQ(recorded(), (std::vector<Vec4>{{4, -2, 9, 18}, {6, 7, 9, 37}}));
}

TEST_F(Stages, OnlyTheVerticesOfADrawHaveEffects) {
  set_shader(std::string("SHADER vertex\nDCL TEMP[0]") + count_invocation);
  const auto counter = set_counter(pipe::Stage::vertex);
  rasterizer.discard = true;
  std::vector<uint16_t> indices(90, 0);
  indices[50] = 20;
  draw(std::vector<Vertex>(21), Topology::triangles, indices);
  EXPECT_EQ(read_counter(*counter), 2U);
}

TEST_F(Stages, PaddingHasNoEffectsInLaterStages) {
  set_shader(std::string("SHADER tess_control\nPROPERTY patch_vertices 5\nDCL OUT[0] tess_outer 0\nDCL TEMP[0]") +
             count_invocation + "\nU2F OUT[0], IMM[0].yyyy");
  set_rectangle_evaluation(count_invocation);
  set_shader(std::string("SHADER geometry\nPROPERTY invocations 3\nDCL TEMP[0]") + count_invocation);
  const std::array counters{set_counter(pipe::Stage::tess_control), set_counter(pipe::Stage::tess_eval),
                            set_counter(pipe::Stage::geometry)};
  constexpr uint32_t patches = 3001;
  draw(std::vector<Vertex>(size_t{2} * patches), Topology::patches);
  EXPECT_EQ(read_counter(*counters[0]), 5 * patches);
  EXPECT_EQ(read_counter(*counters[1]), 4 * patches);
  EXPECT_EQ(read_counter(*counters[2]), 6 * patches);
}

}  // namespace
}  // namespace lp::driver
