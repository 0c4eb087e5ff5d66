#include <gtest/gtest.h>

#include <bit>
#include <thread>

#include "gallium/lanepipe/rig.h"
#include "gallium/lanepipe/screen.h"

namespace lp::driver {
namespace {

using pipe::Format;

class Ordering : public Rig, public testing::Test {
 protected:
  /// Makes draws add their colour to the texel of `source` that lies opposite their pixel.
  void sample(const pipe::Surface& source) {
    set_shader(R"(SHADER fragment
      DCL IN[0] color 0 color
      DCL OUT[0] color 0
      DCL SAMP[0] rect real
      DCL IMM[0] 256.0 128.0 0.0 0.0
      DCL TEMP[0]
      ADD TEMP[0], IMM[0], -SV[frag_coord]
      TEX TEMP[0], SAMP[0], TEMP[0]
      ADD OUT[0], TEMP[0], IN[0])");
    context->set_sampler(pipe::Stage::fragment, 0, {.texture = source.texture, .format = source.format},
                         {.wrap = {pipe::Wrap::clamp_to_edge, pipe::Wrap::clamp_to_edge}});
  }
  void write(const pipe::Surface& surface, const pipe::Rect& area, float value) {
    const std::vector<float> row(area.width(), value);
    context->write(surface, area, {Format::r32_float, reinterpret_cast<const std::byte*>(row.data()), 0});
  }
};

TEST_F(Ordering, ASamplerSeesClearsAndDraws) {
  const pipe::Surface first = framebuffer.colors[0];
  clear({2});
  draw_rect({0, 0, 10, 10}, 0, {5});
  set_targets(Format::r32_float);
  sample(first);
  draw_rect(whole, 0, {1});
  context->clear_color(first, whole, {}, 0xf);
  EXPECT_EQ(total(), 3 * width * height + 3 * 100);
  EXPECT_EQ(pixel(width - 1, height - 1)[0], 6);
}

TEST_F(Ordering, UploadsComeBetweenTheDrawsAroundThem) {
  const pipe::Surface source = make_surface(Format::r32_float);
  sample(source);
  add_colors();
  for (const float value : {1.0F, 10.0F, 100.0F}) {
    write(source, whole, value);
    draw_rect(whole, 0, {});
  }
  EXPECT_EQ(total(), 111 * width * height);
}

TEST_F(Ordering, CopiesMayOverlap) {
  const pipe::Surface& surface = framebuffer.colors[0];
  draw_rect({0, 0, 70, 70});
  context->copy(surface, 30, 30, surface, {0, 0, 90, 90}, pipe::Aspects::all);
  draw_rect({0, 0, 10, 10}, 0, {});
  EXPECT_EQ(total(), 2 * 70 * 70 - 40 * 40 - 100);
}

TEST_F(Ordering, AResolveGivesWhatReadingTheSamplesDoes) {
  set_targets(Format::r8g8b8a8_unorm, 4);
  clear({0.5F});
  draw(std::array{at(3, 1), at(120, 17), at(33, 60)});
  const pipe::Surface resolved = make_surface(Format::r8g8b8a8_unorm);
  context->copy(resolved, 0, 0, framebuffer.colors[0], whole, pipe::Aspects::all);
  EXPECT_TRUE(read(resolved) == read());
}

TEST_F(Ordering, ClearingDepthKeepsTheStencilThatWasDrawn) {
  tests = {.stencil_test = true};
  tests.stencil[0] = {.pass = pipe::StencilOp::replace, .reference = 1};
  draw_rect({0, 0, 10, 10}, 0, {});
  context->clear_depth_stencil(framebuffer.depth, whole, 0.5F, 0, 0);
  tests.stencil[0] = {.compare = pipe::Compare::equal, .reference = 1};
  draw_rect(whole);
  EXPECT_EQ(total(), 100);
}

TEST_F(Ordering, ABufferMayChangeAsSoonAsItHasBeenDrawn) {
  constexpr uint32_t count = 3000;
  add_colors();
  draw_rect({});
  const auto buffer = screen().create_buffer(count * sizeof(Vertex));
  context->set_vertex_array(0, {.stride = sizeof(Vertex), .buffer = buffer});
  context->set_vertex_array(1, {.stride = sizeof(Vertex), .buffer = buffer, .offset = offsetof(Vertex, color)});
  const pipe::DrawRange range{0, count};
  for (const float x : {5.5F, 100.5F, 200.5F}) {
    const std::vector<Vertex> points(count, at(x, 5.5F));
    context->write(*buffer, 0, std::as_bytes(std::span(points)));
    context->draw({.topology = pipe::Topology::points, .ranges = {&range, 1}});
  }
  for (const int x : {5, 100, 200}) EXPECT_EQ(pixel(x, 5)[0], count);
}

TEST_F(Ordering, AnotherContextWaitsForFlushedWork) {
  add_colors();
  for (int layer = 0; layer < 20; ++layer) draw_rect(whole);
  context->flush();
  float last = 0;
  std::thread([&] {
    const pipe::Rect corner{width - 1, height - 1, width, height};
    screen().create_context()->read(framebuffer.colors[0], corner,
                                    {Format::r32_float, reinterpret_cast<std::byte*>(&last), 0});
  }).join();
  EXPECT_EQ(last, 20);
}

}  // namespace
}  // namespace lp::driver
