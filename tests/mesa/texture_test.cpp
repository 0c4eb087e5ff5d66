#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "images.h"

namespace lp::test {
namespace {

struct Textures : CompatTest {
  Textures() { make_texture(); }

  static std::vector<Pixel> texels(int level, size_t count, GLenum target = GL_TEXTURE_2D) {
    std::vector<Pixel> result(count);
    glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_BYTE, result.data());
    return result;
  }
  static void define(int level, int length, const Pixel& color) {
    const std::vector<Pixel> pixels(size_t{1} * length * length, color);
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, length, length, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  }
  static void show_level(int level) {
    use_program("#version 130\nin vec4 position; void main() { gl_Position = position; }",
                "#version 130\nuniform sampler2D image; void main() { gl_FragColor = textureLod(image, vec2(0.5), " +
                    std::to_string(level) + ".0); }");
    draw_rect();
  }
};
using EsTextures = EsTest;

TEST_F(Textures, GiveBackWhatTheyCanHoldExactly) {
  struct Case {
    GLenum internal, format, type;
    size_t bytes;
  };
  std::minstd_rand random(1);
  for (const Case& row : {Case{GL_RGB8, GL_BGR, GL_UNSIGNED_BYTE, 3},
                          {GL_RGBA8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8, 4},
                          {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, 2},
                          {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV, 4},
                          {GL_RGB32I, GL_RGB_INTEGER, GL_INT, 12},
                          {GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA, GL_UNSIGNED_SHORT, 4},
                          {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4}}) {
    for (const GLint swap : {GL_FALSE, GL_TRUE}) {
      glPixelStorei(GL_UNPACK_SWAP_BYTES, swap);
      glPixelStorei(GL_PACK_SWAP_BYTES, swap);
      std::vector<uint8_t> given(row.bytes * 20 * 7);
      for (uint8_t& byte : given) byte = random() >> 8;
      glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(row.internal), 20, 7, 0, row.format, row.type, given.data());
      std::vector<uint8_t> back(given.size());
      glGetTexImage(GL_TEXTURE_2D, 0, row.format, row.type, back.data());
      EXPECT_EQ(back, given) << std::hex << row.internal;
    }
  }
}

TEST_F(Textures, UnpackPartOfALargerImage) {
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 2);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  EXPECT_EQ(texels(0, 2), (std::vector{green_pixel, white_pixel}));
}

TEST_F(Textures, AreCompleteOnceTheirLevelsHaveComeInAnyOrder) {
  define(2, 1, blue_pixel);
  define(0, 4, red_pixel);
  show_level(0);
  EXPECT_TRUE(all_pixels_are(black));
  define(1, 2, green_pixel);
  show_level(1);
  EXPECT_TRUE(all_pixels_are(green));
  show_level(2);
  EXPECT_TRUE(all_pixels_are(blue));
}

TEST_F(Textures, KeepWhatIsDrawnToALevelThatSamplingMoves) {
  define(1, 1, red_pixel);
  define(0, 2, red_pixel);
  make_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, get_integer(GL_TEXTURE_BINDING_2D), 1);
  clear_to(green);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  show_level(1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Textures, AverageMipmaps) {
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  show_level(1);
  EXPECT_TRUE(all_pixels_are({0.5F, 0.5F, 0.5F, 1}));

  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_NEAR(texels(1, 1)[0][0], 188, 1);
}

TEST_F(Textures, AverageTheSlicesOfAVolume) {
  make_texture(GL_TEXTURE_3D);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 1, 1, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  glGenerateMipmap(GL_TEXTURE_3D);
  const std::vector<Pixel> slices = texels(1, 2, GL_TEXTURE_3D);
  EXPECT_EQ(slices[0][2], 0);
  EXPECT_EQ(slices[1][2], 255);
  EXPECT_NEAR(slices[1][0], 127.5, 1);
}

TEST_F(Textures, KeepCompressedBlocksAsTheyCame) {
  using Block = std::array<uint16_t, 4>;
  constexpr Block all_green{0x07e0, 0x001f, 0, 0};
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, 8, all_green.data());
  EXPECT_EQ(texels(0, 16), std::vector(16, green_pixel));
  Block back{};
  glGetCompressedTexImage(GL_TEXTURE_2D, 0, back.data());
  EXPECT_EQ(back, all_green);
}

TEST_F(Textures, GiveBackPartsOfSeveralFacesIfThereIsRoom) {
  const GLuint cube = make_texture(GL_TEXTURE_CUBE_MAP);
  glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 2, 2);
  glTexSubImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  std::vector back(2, red_pixel);
  glGetTextureSubImage(cube, 0, 0, 1, 4, 1, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, 7, back.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(back[0], red_pixel);
  glGetTextureSubImage(cube, 0, 0, 1, 4, 1, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, 8, back.data());
  EXPECT_EQ(back, (std::vector{Pixel{}, blue_pixel}));
}

TEST_F(Textures, ShowTheirStencilToShaders) {
  constexpr uint32_t texel = 0x12345678;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 1, 1, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &texel);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
  use_program(
      "#version 130\nin vec4 position; void main() { gl_Position = position; }",
      "#version 130\nuniform usampler2D s; void main() { gl_FragColor = vec4(texture(s, vec2(0)).r) / 255.0; }");
  draw_rect();
  EXPECT_EQ(read_pixel(0, 0)[0], 0x78);
}

TEST_F(Textures, AreCopiedFromTheFramebuffer) {
  clear_to(red);
  clear_area(1, 0, 1, 1, green);
  glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, 2, 1, 0);
  EXPECT_EQ(texels(0, 2), (std::vector{red_pixel, green_pixel}));
}

TEST_F(Textures, StayAsTheyWereAfterAWrongCall) {
  define(0, 1, green_pixel);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1 << 20, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8UI, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, red_pixel.data());
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_EQ(texels(0, 1)[0], green_pixel);
}

TEST_F(Textures, TakeTheStateOfASamplerObject) {
  define(0, 2, green_pixel);
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glBindSampler(0, sampler);
  show_level(0);
  EXPECT_TRUE(all_pixels_are(green));
  glDeleteSamplers(1, &sampler);
  show_level(0);
  EXPECT_TRUE(all_pixels_are(black));
}

TEST_F(EsTextures, TakeOnlyTheListedPixels) {
  make_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_GL_ERROR(GL_NO_ERROR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace lp::test
