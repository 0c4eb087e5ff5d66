#include <array>
#include <cstdint>
#include <vector>

#include "images.h"

namespace lp::test {
namespace {

struct Raster : CompatTest {
  Raster() { clear_to(black); }

  static void draw_four_colors() { glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data()); }
};

TEST_F(Raster, PositionIsTransformedAndClipped) {
  glTranslatef(0.5F, 0, 0);
  glColor4fv(green.data());
  glTexCoord2f(0.25F, 0.5F);
  glRasterPos2f(0, -1);
  EXPECT_EQ(get_floats<4>(GL_CURRENT_RASTER_POSITION), (Color{24, 0, 0.5F, 1}));
  EXPECT_EQ(get_floats<4>(GL_CURRENT_RASTER_COLOR), green);
  EXPECT_EQ(get_floats<4>(GL_CURRENT_RASTER_TEXTURE_COORDS), (Color{0.25F, 0.5F, 0, 1}));
  glRasterPos2f(0.51F, 0);
  EXPECT_FALSE(get_integer(GL_CURRENT_RASTER_POSITION_VALID));
  draw_four_colors();
  EXPECT_TRUE(all_pixels_are(black));
}

TEST_F(Raster, PixelsAreZoomed) {
  glWindowPos2i(4, 10);
  glPixelZoom(2, -3);
  draw_four_colors();
  EXPECT_TRUE(area_is(4, 7, 2, 3, red));
  EXPECT_TRUE(area_is(6, 4, 2, 3, white));
  EXPECT_TRUE(pixel_is(8, 4, black));
}

TEST_F(Raster, PixelsThatAreWrittenDirectlyEqualThoseThatAreDrawn) {
  for (const float y_zoom : {1.0F, -1.0F}) {
    for (const float at : {-1.0F, 1.0F, 1.25F, 1.5F, 1.75F}) {
      const auto picture = [&](bool through_fragments) {
        through_fragments ? glEnable(GL_ALPHA_TEST) : glDisable(GL_ALPHA_TEST);
        clear_to(black);
        glWindowPos2f(at, at + 1);
        glPixelZoom(1, y_zoom);
        draw_four_colors();
        return read_pixels(0, 0, 6, 6);
      };
      EXPECT_EQ(picture(false), picture(true)) << at << ' ' << y_zoom;
    }
  }
}

TEST_F(Raster, PixelsGoThroughTheFragmentShader) {
  glUseProgram(link_program({{GL_FRAGMENT_SHADER, "void main() { gl_FragColor = gl_Color.gbra; }"}}));
  draw_four_colors();
  EXPECT_TRUE(pixel_is(0, 0, blue));
  EXPECT_TRUE(pixel_is(1, 0, red));
}

TEST_F(Raster, PixelsAreScaledAndMapped) {
  constexpr std::array<float, 2> inverse{1, 0};
  glPixelMapfv(GL_PIXEL_MAP_G_TO_G, 2, inverse.data());
  glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
  glPixelTransferf(GL_GREEN_SCALE, 0);
  draw_four_colors();
  glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
  glPixelTransferf(GL_GREEN_SCALE, 1);
  EXPECT_TRUE(area_is(0, 0, 2, 2, {0, 1, 0, 0}));
}

TEST_F(Raster, DepthsAreTestedAndStencilsMasked) {
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5F, 0x10);
  glEnable(GL_DEPTH_TEST);
  constexpr std::array<float, 2> depths{0.25F, 0.75F};
  glDrawPixels(2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
  EXPECT_NEAR(read_depth(0, 0), 0.25, 1e-6);
  EXPECT_NEAR(read_depth(1, 0), 0.5, 1e-6);
  EXPECT_TRUE(pixel_is(0, 0, white));

  glStencilMask(0x0f);
  constexpr uint8_t stencil = 0xe7;
  glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
  EXPECT_EQ(read_stencil(0, 0), 0x17);
  EXPECT_NEAR(read_depth(0, 0), 0.25, 1e-6);
}

TEST_F(Raster, CopiesMayOverlap) {
  draw_four_colors();
  glWindowPos2i(1, 0);
  glCopyPixels(0, 0, 2, 1, GL_COLOR);
  EXPECT_EQ(read_pixels(0, 0, 3, 1), (std::vector{red_pixel, red_pixel, green_pixel}));
}

TEST_F(Raster, BitmapsHaveTheRasterColourAndMoveThePosition) {
  glColor4fv(green.data());
  glWindowPos2i(3, 2);
  glColor4fv(red.data());
  constexpr uint8_t bits = 0xa0;
  glBitmap(3, 1, 1, 0, 5, 0, &bits);
  EXPECT_EQ(read_pixels(2, 2, 3, 1), (std::vector{green_pixel, Pixel{0, 0, 0, 255}, green_pixel}));
  EXPECT_EQ(get_floats<4>(GL_CURRENT_RASTER_POSITION)[0], 8);
}

TEST_F(Raster, TheStippleIsPackedLikeABitmap) {
  std::array<uint8_t, 128> pattern{0x80, 0x03};
  glPolygonStipple(pattern.data());
  glPixelStorei(GL_PACK_LSB_FIRST, GL_TRUE);
  glGetPolygonStipple(pattern.data());
  EXPECT_EQ(pattern, (std::array<uint8_t, 128>{0x01, 0xc0}));
}

TEST_F(Raster, AccumulationNeedsItsBuffer) {
  glAccum(GL_LOAD, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace lp::test
