#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <string>
#include <utility>

#include "gallium/lanepipe/raster/samples.h"
#include "gallium/lanepipe/rig.h"

namespace lp::driver {
namespace {

using pipe::Compare;
using pipe::Format;
using pipe::Vec4;
using Corners = std::array<std::array<int64_t, 2>, 3>;

/// The plain rule, in subpixels: inside every edge, or on a left or lower one.
bool covers(Corners corners, int64_t x, int64_t y) {
  const auto side = [&](size_t edge, int64_t px, int64_t py) {
    const auto &from = corners[edge], &to = corners[(edge + 1) % 3];
    return (from[1] - to[1]) * (px - from[0]) + (to[0] - from[0]) * (py - from[1]);
  };
  if (side(0, corners[2][0], corners[2][1]) < 0) std::swap(corners[1], corners[2]);
  for (size_t edge = 0; edge < 3; ++edge) {
    const int64_t here = side(edge, x, y), right = side(edge, x + 1, y), above = side(edge, x, y + 1);
    if ((here != 0 ? here : right != 0 ? right : above) <= 0) return false;
  }
  return true;
}

class Raster : public Rig, public testing::Test {
 protected:
  void expect_exact_coverage(uint8_t samples, float size, float grid, int count) {
    set_targets(Format::r32_float, samples);
    add_colors();
    std::vector<Vertex> vertices;
    std::vector<float> expected(size_t{width} * height);
    for (int triangle = 0; triangle < count; ++triangle) {
      const std::array centre{random(0, width), random(0, height)};
      Corners corners;
      for (auto& corner : corners) {
        const auto near = [&](float middle) { return std::round((middle + random(-size, size)) / grid) * grid; };
        const float x = near(centre[0]), y = near(centre[1]);
        vertices.push_back(at(x, y));
        corner = {static_cast<int64_t>(x * 256), static_cast<int64_t>(y * 256)};
      }
      for (int index = 0; index < width * height; ++index) {
        const int x = index % width, y = index / width;
        if (std::abs(x - centre[0]) > size + 2 || std::abs(y - centre[1]) > size + 2) continue;
        constexpr int64_t step = 256 >> sample_offset_bits;
        for (const SampleOffset offset : sample_pattern(samples)) {
          if (covers(corners, x * 256 + 128 + offset.x * step, y * 256 + 128 + offset.y * step))
            expected[index] += 1.0F / samples;
        }
      }
    }
    draw(vertices);
    const Pixels pixels = read();
    for (int index = 0; index < width * height; ++index) {
      ASSERT_EQ(pixels[index][0], expected[index]) << index % width << ", " << index / width << " at size " << size;
    }
  }

  /// Opaque, blended and alpha-tested draws, some of them scissored.
  Pixels draw_jumble(uint8_t samples) {
    generator.seed(2);
    set_targets(Format::r8g8b8a8_unorm, samples);
    for (int call = 0; call < 40; ++call) {
      std::vector<Vertex> vertices;
      for (int index = 0; index < 90; ++index) {
        const float x =
            index % 3 == 0 ? random(0, width) : (vertices.back().position[0] + 1) * width / 2 + random(-40, 40);
        vertices.push_back(at(x, random(0, height), random(0, 1), {random(0, 1), random(0, 1), 1, random(0, 1)}));
      }
      tests = {.depth_test = call % 7 != 0,
               .depth_write = call % 5 != 0,
               .alpha_compare = call % 11 == 3 ? Compare::less : Compare::always,
               .alpha_reference = 0.5F};
      blend.targets[0] = {
          call % 4 == 1,
          {.source = pipe::BlendFactor::source_alpha, .target = pipe::BlendFactor::inverse_source_alpha}};
      viewport.scissor = call % 3 == 0 ? pipe::Rect{13, 7, 201, 99} : whole;
      draw(vertices);
    }
    return read();
  }
};

TEST_F(Raster, CoversExactlyTheSamplesInside) {
  for (const uint8_t samples : {1, 4}) {
    expect_exact_coverage(samples, 3, 0.5F, 300);
    expect_exact_coverage(samples, 30, 1.0F / 256, 60);
    expect_exact_coverage(samples, 300, 0.5F, 6);
    expect_exact_coverage(samples, 12000, 1.0F / 256, 6);
  }
  for (const uint8_t samples : {2, 8, 16}) expect_exact_coverage(samples, 12, 1.0F / 16, 40);
}

TEST_F(Raster, InterpolatesWithPerspective) {
  draw(std::array{at(0, 0, 0.5F, {0, 7, 0, 0}, 1), at(width, 0, 0.5F, {1, 7, 0, 0}, 4),
                  at(0, height, 0.5F, {0, 7, 1, 0}, 2)});
  const Pixels pixels = read();
  for (int step = 0; step < 70; ++step) {
    const double second = (step + 0.5) / width, third = (step + 0.5) / height;
    const double sum = (1 - second - third) + second / 4 + third / 2;
    const Vec4& color = pixels[step * width + step];
    EXPECT_NEAR(color[0], second / 4 / sum, 1e-6);
    EXPECT_EQ(color[1], 7);
    EXPECT_NEAR(color[2], third / 2 / sum, 1e-6);
  }
}

TEST_F(Raster, TheScissorChangesNoPixelInsideIt) {
  const std::array triangle{at(1.3F, 2.9F, 0, {0, 1, 0, 0}, 3), at(250, 9, 1, {1, 0, 0, 0}, 1),
                            at(70, 120, 0, {0, 0, 1, 0}, 7)};
  draw(triangle);
  const Pixels plain = read();
  clear();
  viewport.scissor = {37, 11, 150, 90};
  draw(triangle);
  const Pixels cut = read();
  for (int index = 0; index < width * height; ++index) {
    const bool inside =
        !(viewport.scissor & pipe::Rect{index % width, index / width, index % width + 1, index / width + 1}).empty();
    ASSERT_EQ(cut[index], inside ? plain[index] : Vec4{}) << index;
  }
}

TEST_F(Raster, ShortcutsChangeNoPixel) {
  for (const uint8_t samples : {1, 4}) {
    options().debug = {};
    const Pixels quick = draw_jumble(samples);
    options().debug = {Debug::no_hidden, Debug::no_fast_clear};
    EXPECT_TRUE(draw_jumble(samples) == quick);
  }
}

TEST_F(Raster, AWarmShaderGivesThePixelsOfAColdOne) {
  add_colors();
  std::vector<Vertex> vertices(90);
  for (Vertex& vertex : vertices)
    vertex = at(random(0, width), random(0, height), 0.5F, {random(0, 1), random(0, 1), 1, 1}, random(1, 2));
  draw(vertices);
  const Pixels cold = read();
  std::vector<Vertex> small;
  for (float x = 0; x < 100; x += 0.5F) small.insert(small.end(), {at(x, 0), at(x + 8, 0), at(x, 8)});
  for (int round = 0; round < 200; ++round) draw(small);  // Enough stamps to have the routine woven.
  clear();
  draw(vertices);
  EXPECT_TRUE(read() == cold);
}

TEST_F(Raster, CodeForLargeTrianglesServesOnlyThoseWithItsTraits) {
  const auto triangle = [&](Vec4 color, Vec4 top_color, float top_w) {
    return std::vector{at(0, 0, 0.5F, color), at(2 * width, 0, 0.5F, color), at(0, 2 * height, 0.5F, top_color, top_w)};
  };
  const auto flat = [&](Vec4 color) { return triangle(color, color, 1); };
  const std::array kinds{flat({0.1F, 0, 0.3F, 1}),
                         triangle({1, 1, 1, 1}, {1, 1, 1, 1}, 1.25F),
                         triangle({1, 0, 1, 0}, {1, 1, 1, 1}, 1),
                         flat({1e-40F, 1, 1, 1}),
                         flat({1, -0.0F, INFINITY, 1}),
                         triangle({0, 0, 0, 0}, {1, 1, 1, 1}, 1000)};
  const auto pictures = [&] {
    std::vector<std::array<uint32_t, 4>> bits;
    for (const std::vector<Vertex>& kind : kinds) {
      draw(kind);
      for (const Vec4& pixel : read()) bits.push_back(std::bit_cast<std::array<uint32_t, 4>>(pixel));
    }
    return bits;
  };
  const auto cold = pictures();
  for (const std::vector<Vertex>& kind : kinds) {
    for (int round = 0; round < 20; ++round) {
      draw(kind);
      context->flush();  // Or the next would hide it.
    }
    EXPECT_TRUE(pictures() == cold);
  }
}

TEST_F(Raster, ALookupIsSkippedOnlyWhereAllItsFactorsAreZero) {
  const pipe::Framebuffer picture = framebuffer;
  set_targets(Format::r8g8b8a8_unorm);
  clear({1, 1, 1, 1});
  const pipe::Surface white = std::exchange(framebuffer, picture).colors[0];
  add_colors();
  std::vector<Vertex> vertices(300);
  const auto rarely_one = [&] { return generator() % 8 == 0 ? 1.0F : 0.0F; };
  for (Vertex& vertex : vertices)
    vertex = at(random(0, width), random(0, height), 0.5F, {rarely_one(), rarely_one(), rarely_one(), rarely_one()});
  const auto drawn_with = [&](const std::string& body) {
    set_shader("SHADER fragment\nDCL IN[0] color 0 color\nDCL OUT[0] color 0\nDCL SAMP[0] tex_2d real\nDCL TEMP[0]\n" +
               body);
    context->set_sampler(pipe::Stage::fragment, 0, {.texture = white.texture, .format = white.format}, {});
    clear();
    draw(vertices);
    return read();
  };
  const std::string product = "TEX TEMP[0].xy, SAMP[0], IN[0]\nMUL OUT[0].xy, IN[0].wzyx, TEMP[0]\n";
  EXPECT_TRUE(drawn_with(product) == drawn_with("MOV OUT[0].xy, IN[0].wzyx"));
  EXPECT_TRUE(drawn_with(product + "MOV OUT[0].z, TEMP[0].xxxx") ==
              drawn_with("MOV OUT[0].xy, IN[0].wzyx\nSGE OUT[0].z, IN[0], IN[0]"));
}

TEST_F(Raster, DepthAndStencilShareAWord) {
  tests = {.depth_test = true, .depth_write = true, .stencil_test = true};
  tests.stencil[0] = {.depth_fail = pipe::StencilOp::increment, .pass = pipe::StencilOp::replace, .reference = 5};
  draw_rect({0, 0, 100, 100}, 0.25F, {1, 0, 0, 0});
  draw_rect({50, 0, 150, 100}, 0.75F, {2, 0, 0, 0});
  EXPECT_EQ(total(), 100 * 100 + 2 * 50 * 100);
  clear({}, 1);
  draw_rect({0, 0, 100, 100}, 0.25F);
  draw_rect({50, 0, 150, 100}, 0.75F, {});
  tests = {.stencil_test = true};
  tests.stencil[0] = {.compare = Compare::equal, .reference = 6};
  draw_rect(whole, 0, {3, 0, 0, 0});
  EXPECT_EQ(total(), 50 * 100 + 3 * 50 * 100);
}

TEST_F(Raster, ADiscardedFragmentLeavesNoDepthAndIsNotCounted) {
  const auto query = context->create_query(pipe::QueryKind::samples_passed);
  tests = {.depth_test = true, .depth_write = true, .alpha_compare = Compare::greater, .alpha_reference = 0.5F};
  context->begin_query(query);
  draw_rect({0, 0, 20, 10}, 0.1F, {1, 0, 0, 0});
  draw_rect({0, 0, 10, 10}, 0.2F, {2, 0, 0, 1});
  tests.alpha_compare = Compare::always;
  draw_rect({0, 0, 30, 10}, 0.3F, {3, 0, 0, 1});
  context->end_query(query);
  EXPECT_EQ(context->query_result(*query, true), 300U);
  EXPECT_EQ(total(), 2 * 100 + 3 * 200);
}

TEST_F(Raster, PolygonOffsetSeparatesEqualDepths) {
  tests = {.depth_test = true, .depth_write = true};
  draw_rect(whole, 0.9F, {1, 0, 0, 0});
  draw_rect(whole, 0.9F, {2, 0, 0, 0});
  EXPECT_EQ(pixel(5, 5)[0], 1);
  rasterizer.offset[0] = true;
  rasterizer.offset_units = -1;
  draw_rect(whole, 0.9F, {3, 0, 0, 0});
  EXPECT_EQ(pixel(5, 5)[0], 3);
}

TEST_F(Raster, BlendsAndMasks) {
  using pipe::BlendFactor;
  clear({0.5F, 0.25F, 1, 0.5F});
  blend.constant = {2, 2, 2, 4};
  blend.targets[0] = {true,
                      {pipe::BlendOp::reverse_subtract, BlendFactor::inverse_source_alpha, BlendFactor::constant_alpha},
                      {pipe::BlendOp::min},
                      0b1011};
  draw_rect(whole, 0, {1, 2, 3, 0.25F});
  EXPECT_EQ(pixel(9, 9), (Vec4{1.25F, -0.5F, 1, 0.25F}));
}

TEST_F(Raster, BlendingInBytesFollowsBlendingInFloats) {
  const auto color = [&] { return Vec4{random(0, 1), random(0, 1), random(0, 1), random(0, 1)}; };
  const auto equation = [&] {
    const auto factor = [&] { return static_cast<pipe::BlendFactor>(generator() % 19); };
    return pipe::BlendEquation{static_cast<pipe::BlendOp>(generator() % 5), factor(), factor()};
  };
  for (int round = 0; round < 100; ++round) {
    const Vec4 source = color(), target = color();
    blend = {.targets = {{{true, equation(), equation()}}}, .constant = color()};
    const auto result = [&](Format format) {
      set_targets(format);
      clear(target);
      draw_rect({0, 0, 4, 4}, 0, source);
      return pixel(0, 0);
    };
    const bool has_alpha = round % 2 == 0;
    const Vec4 coarse = result(has_alpha ? Format::r8g8b8a8_unorm : Format::r8g8b8x8_unorm);
    const Vec4 fine = result(has_alpha ? Format::r16g16b16a16_unorm : Format::r16g16b16x16_unorm);
    for (size_t index = 0; index < 4; ++index) ASSERT_NEAR(coarse[index], fine[index], 2.0 / 255) << round;
  }
}

}  // namespace
}  // namespace lp::driver
