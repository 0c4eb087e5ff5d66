// What an image owes: the draws of a backlog, and clears.

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "gallium/lanepipe/rig.h"
#include "gallium/lanepipe/screen.h"

namespace lp::driver {
namespace {

using pipe::Compare;
using pipe::Format;

class ShadowMap : public Rig, public testing::TestWithParam<Format> {
 protected:
  static constexpr int side = 1024;

  /// Some frames that each draw a map and look at a different part of it, and then a row of the map itself.
  Pixels draw_frames() {
    generator.seed(4);
    const pipe::Surface map{screen().create_texture({.format = GetParam(), .width = side, .height = side}), GetParam()};
    Pixels results;
    float from = 0;
    for (const Compare compare : {Compare::less, Compare::greater_equal, Compare::less_equal, Compare::not_equal}) {
      draw_map(map, compare);
      const Pixels picture = look_at(map, from += 0.15F);
      results.insert(results.end(), picture.begin(), picture.end());
    }
    context->clear_depth_stencil(map, {100, 0, 200, side}, 0.125F, 0, 0);
    results.resize(results.size() + side / 4);
    auto* row = reinterpret_cast<std::byte*>(&results[results.size() - side / 4]);
    context->read(map, {0, 700, side, 701}, {Format::z32_float, row, 0});
    return results;
  }

  /// Tiles get no triangle, a few, or more than a sketch holds.
  void draw_map(const pipe::Surface& map, Compare compare) {
    context->clear_depth_stencil(map, pipe::everywhere, compare == Compare::greater_equal ? 0.0F : 1.0F, 0, 0);
    const pipe::Framebuffer picture = std::exchange(framebuffer, {.width = side, .height = side, .depth = map});
    const pipe::Viewport small = std::exchange(
        viewport, {{side / 2.0F, side / 2.0F, 0.5F}, {side / 2.0F, side / 2.0F, 0.5F}, {3, 70, side - 9, side}});
    tests = {.depth_test = true, .depth_write = true, .depth_compare = compare};
    std::vector<Vertex> vertices(12);
    for (Vertex& vertex : vertices) vertex = at(random(0, width), random(0, height), random(0, 1));
    draw(vertices);
    const pipe::Rasterizer plain = rasterizer;
    rasterizer.offset.fill(true);
    rasterizer.offset_factor = rasterizer.offset_units = 3;
    vertices.resize(300);
    for (Vertex& vertex : vertices) vertex = at(random(100, 140), random(20, 40), random(0, 1));
    draw(vertices);
    rasterizer = plain;
    framebuffer = picture;
    viewport = small;
    tests = {};
  }

  /// One triangle skims the map, and the other dwells on a few tiles until they are drawn.
  Pixels look_at(const pipe::Surface& map, float from) {
    set_shader(R"(SHADER fragment
      DCL IN[0] color 0 color
      DCL OUT[0] color 0
      DCL SAMP[0] tex_2d real
      TEX OUT[0], SAMP[0], IN[0])");
    context->set_sampler(pipe::Stage::fragment, 0, {.texture = map.texture, .format = map.format},
                         {.min_filter = pipe::Filter::linear, .mag_filter = pipe::Filter::linear});
    draw(std::array{at(0, 0, 0, {from, 0}), at(width, 0, 0, {from + 0.9F, 0}), at(0, height, 0, {from, 1}),
                    at(width, height, 0, {from, 0.5F}), at(0, height, 0, {from + 0.05F, 0.5F}),
                    at(width, 0, 0, {from, 0.52F})});
    return read();
  }
};

TEST_P(ShadowMap, SketchingAndDrawingOnDemandChangeNoPixel) {
  const Pixels on_demand = draw_frames();
  EXPECT_GT(std::ranges::count_if(on_demand, [](const pipe::Vec4& color) { return color[0] > 0 && color[0] < 1; }),
            5000);
  options().debug.set(Debug::no_backlog);
  EXPECT_TRUE(draw_frames() == on_demand);
}

INSTANTIATE_TEST_SUITE_P(Formats, ShadowMap,
                         testing::Values(Format::z16_unorm, Format::z24_unorm_s8_uint, Format::z32_unorm,
                                         Format::z32_float_s8x24_uint));

class ClearFlags : public Rig, public testing::TestWithParam<Format> {
 protected:
  /// Clears and draws to depth and stencil, together and apart, and reads all back after some of the steps.
  std::vector<uint32_t> random_steps() {
    generator.seed(7);
    framebuffer.depth = framebuffer.stencil = make_surface(GetParam());
    const auto one_in = [&](unsigned count) { return generator() % count == 0; };
    const auto some_rect = [&] {
      const auto x = static_cast<int32_t>(generator() % width);
      return pipe::Rect{x, 0, std::min(x + 70, width), one_in(2) ? height : 30};
    };
    std::vector<uint32_t> results;
    for (int step = 0; step < 200; ++step) {
      if (one_in(2)) {
        const std::optional<float> depth = one_in(2) ? std::nullopt : std::optional(one_in(3) ? 0.0F : 1.0F);
        context->clear_depth_stencil(framebuffer.depth, one_in(4) ? some_rect() : whole, depth, one_in(3) ? 0x35 : 0,
                                     std::array<uint8_t, 4>{0, 0x0f, 0xff, 0xff}[generator() % 4]);
      } else {
        tests = {.depth_test = one_in(2), .depth_write = true, .stencil_test = one_in(2)};
        for (pipe::StencilFace& face : tests.stencil) face.pass = pipe::StencilOp::increment;
        draw_rect(some_rect(), random(0, 1));
      }
      if (!one_in(4)) continue;
      const size_t start = results.size();
      results.resize(start + size_t{2} * width * height);
      context->read(
          framebuffer.depth, whole,
          {Format::z32_float_s8x24_uint, reinterpret_cast<std::byte*>(&results[start]), ptrdiff_t{8} * width});
    }
    return results;
  }
};

TEST_P(ClearFlags, DepthAndStencilAreClearedApart) {
  const std::vector<uint32_t> flagged = random_steps();
  EXPECT_GT(std::ranges::count(flagged, 0x36U), 1000);
  options().debug.set(Debug::no_fast_clear);
  EXPECT_TRUE(random_steps() == flagged);
}

INSTANTIATE_TEST_SUITE_P(Formats, ClearFlags, testing::Values(Format::z24_unorm_s8_uint, Format::z32_float_s8x24_uint));

}  // namespace
}  // namespace lp::driver
