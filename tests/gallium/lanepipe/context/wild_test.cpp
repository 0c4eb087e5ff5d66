// Draws whose numbers make no sense. Run under a sanitizer, these also show that every access is in bounds.

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "gallium/lanepipe/rig.h"
#include "gallium/lanepipe/schedule/watchdog.h"
#include "gallium/lanepipe/screen.h"

namespace lp::driver {
namespace {

using pipe::Topology;

class Wild : public Rig, public testing::Test {
 protected:
  static constexpr pipe::Rect box{30, 20, 200, 100};

  Wild() { generator.seed(GTEST_FLAG_GET(random_seed) + 1); }
  ~Wild() override { Watchdog::limit = 0; }

  bool one_in(unsigned count) { return generator() % count == 0; }
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[generator() % choices.size()];
  }

  /// Now and then not in [low, high] at all.
  float number(float low, float high) {
    using Limits = std::numeric_limits<float>;
    if (!one_in(5)) return random(low, high);
    return one_of({0.0F, Limits::denorm_min(), 1e-30F, 1e5F, 1e30F, Limits::max(), Limits::infinity(),
                   Limits::quiet_NaN()}) *
           one_of({-1.0F, 1.0F});
  }

  void choose_state() {
    viewport.scissor = box;
    for (size_t axis = 0; axis < 2; ++axis) {
      viewport.scale[axis] = one_of({0.0F, 0.5F, 100.0F, 100.0F, -100.0F, 16384.0F});
      viewport.translate[axis] = one_of({64.0F, 64.0F, 64.0F, 64.0F, 16384.0F, -16000.0F, 5e4F, 0x1p31F, -0x1p31F});
    }
    for (bool* flag :
         {&rasterizer.depth_clamp, &rasterizer.line_smooth, &rasterizer.point_smooth, &rasterizer.line_stipple,
          &rasterizer.provoke_first, &rasterizer.offset[0], &rasterizer.offset[1], &tests.depth_test})
      *flag = one_in(3);
    rasterizer.line_stipple_pattern = static_cast<uint16_t>(generator());
    rasterizer.fill_back = one_of({pipe::Fill::solid, pipe::Fill::solid, pipe::Fill::line, pipe::Fill::point});
    rasterizer.point_size = std::abs(number(0, 20));
    rasterizer.line_width = std::abs(number(0, 20));
    rasterizer.offset_factor = number(-2, 2);
    rasterizer.clip_enable = one_in(3) ? static_cast<uint8_t>(generator()) : 0;
    std::array<pipe::Vec4, pipe::max_clip_planes> planes{};
    for (pipe::Vec4& plane : planes) plane = {number(-1, 1), number(-1, 1), 0, 2};
    context->set_clip_planes(planes);
  }

  Topology topology() {
    return static_cast<Topology>(generator() % (static_cast<unsigned>(Topology::triangle_strip_adjacency) + 1));
  }

  std::vector<Vertex> vertices() {
    std::vector<Vertex> made(generator() % 40 + 1);
    for (Vertex& vertex : made) vertex.position = {number(-2, 2), number(-2, 2), number(-1, 1), number(0, 2)};
    return made;
  }

  void expect_only_the_box_changed() {
    const Pixels pixels = read();
    int inside = 0;
    int outside = 0;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (pixels[y * width + x] != pipe::Vec4{})
          ++((pipe::Rect{x, y, x + 1, y + 1} & box).empty() ? outside : inside);
      }
    }
    EXPECT_GT(inside, 0);
    EXPECT_EQ(outside, 0);
    EXPECT_EQ(context->take_fault(), pipe::Fault::none);
  }
};

TEST_F(Wild, CoordinatesStayInTheScissorBox) {
  for (const uint8_t samples : {1, 4}) {
    set_targets(pipe::Format::r8g8b8a8_unorm, samples);
    for (int round = 0; round < 400; ++round) {
      choose_state();
      draw(vertices(), topology());
    }
    expect_only_the_box_changed();
  }
}

TEST_F(Wild, IndicesAndOffsetsStayInTheirBuffers) {
  const auto buffer_of = [&](auto elements) {
    const std::shared_ptr<pipe::Buffer> buffer = screen().create_buffer(elements.size_bytes());
    context->write(*buffer, 0, std::as_bytes(elements));
    return buffer;
  };
  const auto word = [&](uint32_t usual) {
    return one_in(4) ? one_of({0x7fffffffU, 0x80000000U, 0xffffffffU, 0xffffU, 0x10000000U})
                     : static_cast<uint32_t>(generator() % usual);
  };
  viewport.scissor = box;
  draw_rect({40, 40, 50, 50});
  for (int round = 0; round < 500; ++round) {
    const std::vector<Vertex> corners = vertices();
    std::vector<uint32_t> indices(generator() % 200 + 1);
    std::ranges::generate(indices, [&] { return word(50); });
    const auto elements = buffer_of(std::span(indices));
    const auto attributes = buffer_of(std::span(corners));
    for (const unsigned slot : {0, 1}) {
      context->set_vertex_array(slot, {.stride = one_of({0U, 1U, 32U, 32U, 2048U}),
                                       .divisor = slot * word(3),
                                       .buffer = attributes,
                                       .offset = word(64)});
    }
    const pipe::DrawRange range{word(8), word(200), static_cast<int32_t>(word(4))};
    context->draw({.topology = topology(),
                   .index_bytes = one_of<uint8_t>({1, 2, 4, 4}),
                   .index_buffer = elements.get(),
                   .index_offset = word(16),
                   .restart = one_in(2),
                   .restart_index = word(50),
                   .instance_count = 2,
                   .base_instance = word(4),
                   .ranges = {&range, 1}});
  }
  expect_only_the_box_changed();
}

/// Enough is shaded for the woven routine to take over.
TEST_F(Wild, ATimeLimitThatIsNotReachedChangesNoPixel) {
  const auto picture = [&](uint64_t limit) {
    context->flush()->wait();
    Watchdog::limit = limit;
    set_shader(R"(SHADER fragment
      DCL OUT[0] color 0
      DCL IMM[0] 50.0 0.0 0.0 0.0
      DCL TEMP[0]
      DCL TEMP[1]
      MOV TEMP[0], SV[frag_coord]
      LOOP
        FSLT TEMP[1].x, TEMP[0].xxxx, IMM[0].yyyy
        IF TEMP[1].xxxx
          BRK
        ENDIF
        ADD TEMP[0], TEMP[0], -IMM[0]
      ENDLOOP
      MOV OUT[0], TEMP[0])");
    add_colors();
    clear();
    for (int layer = 0; layer < 20; ++layer) draw_rect(whole);
    return read();
  };
  const Pixels unwatched = picture(0);
  EXPECT_EQ(unwatched[60][0], 20 * (60.5F - 100));
  EXPECT_TRUE(picture(uint64_t{1} << 50) == unwatched);
}

}  // namespace
}  // namespace lp::driver
