#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "gallium/lanepipe/rig.h"
#include "gallium/lanepipe/screen.h"

namespace lp::driver {
namespace {

using pipe::Format;

class ShadowMap : public Rig, public testing::Test {
 protected:
  static constexpr int side = 1024;

  /// Some frames that each draw a map and look at a different part of it, and then a row of the map itself.
  Pixels draw_frames() {
    generator.seed(4);
    const Format format = Format::z32_float_s8x24_uint;
    const pipe::Surface map{screen().create_texture({.format = format, .width = side, .height = side}), format};
    Pixels results;
    for (int frame = 0; frame < 3; ++frame) {
      draw_map(map);
      const Pixels picture = look_at(map, 0.3F * static_cast<float>(frame));
      results.insert(results.end(), picture.begin(), picture.end());
    }
    context->clear_depth_stencil(map, {100, 0, 200, side}, 0.125F, 0, 0);
    results.resize(results.size() + side / 4);
    auto* row = reinterpret_cast<std::byte*>(&results[results.size() - side / 4]);
    context->read(map, {0, 700, side, 701}, {Format::z32_float, row, 0});
    return results;
  }

  void draw_map(const pipe::Surface& map) {
    context->clear_depth_stencil(map, pipe::everywhere, 1.0F, 0, 0);
    const pipe::Framebuffer picture = std::exchange(framebuffer, {.width = side, .height = side, .depth = map});
    const pipe::Viewport small =
        std::exchange(viewport, {{side / 2.0F, side / 2.0F, 0.5F}, {side / 2.0F, side / 2.0F, 0.5F}});
    tests = {.depth_test = true, .depth_write = true};
    std::vector<Vertex> vertices(12);
    for (Vertex& vertex : vertices) vertex = at(random(0, width), random(0, height), random(0, 1));
    draw(vertices);
    framebuffer = picture;
    viewport = small;
    tests = {};
  }

  Pixels look_at(const pipe::Surface& map, float from) {
    set_shader(R"(SHADER fragment
      DCL IN[0] color 0 color
      DCL OUT[0] color 0
      DCL SAMP[0] tex_2d real
      TEX OUT[0], SAMP[0], IN[0])");
    context->set_sampler(pipe::Stage::fragment, 0, {.texture = map.texture, .format = map.format},
                         {.min_filter = pipe::Filter::linear, .mag_filter = pipe::Filter::linear});
    draw(std::array{at(0, 0, 0, {from, 0}), at(width, 0, 0, {from + 0.5F, 0}), at(0, height, 0, {from, 0.6F})});
    return read();
  }
};

TEST_F(ShadowMap, DrawingTilesOnDemandChangesNoPixel) {
  const Pixels on_demand = draw_frames();
  EXPECT_GT(std::ranges::count_if(on_demand, [](const pipe::Vec4& color) { return color[0] > 0 && color[0] < 1; }),
            5000);
  options().debug.set(Debug::no_backlog);
  EXPECT_TRUE(draw_frames() == on_demand);
}

}  // namespace
}  // namespace lp::driver
