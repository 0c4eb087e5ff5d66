#include <array>
#include <climits>
#include <cstdint>

#include "images.h"

namespace lp::test {
namespace {

using Framebuffers = CompatTest;
using Clears = CompatTest;
using Reads = CompatTest;
using EsFramebuffers = EsTest;

GLenum status() { return glCheckFramebufferStatus(GL_FRAMEBUFFER); }

TEST_F(Framebuffers, SayWhyTheyAreIncomplete) {
  make_framebuffer();
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION);
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT16, 4);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 4, 4);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);
  const GLuint depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 4, 4);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
  glDeleteRenderbuffers(1, &depth);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);
}

TEST_F(Framebuffers, FollowATextureThatIsRedefined) {
  const GLuint texture = make_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  make_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  clear_to(red);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  clear_to(green);
  EXPECT_TRUE(area_is(0, 0, 8, 8, green));
  EXPECT_EQ(get_integer(GL_ALPHA_BITS), 0);
}

TEST_F(Framebuffers, RoundSampleCountsUp) {
  make_framebuffer();
  for (const auto [asked, given] : {std::array{1, 2}, {3, 4}, {8, 8}, {9, 16}}) {
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4, asked);
    EXPECT_EQ(get_integer(GL_SAMPLES), given);
  }
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, 17, GL_RGBA8, 4, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(get_integer(GL_SAMPLES), 16);
}

TEST_F(Framebuffers, RefuseBuffersThatTheyCannotHave) {
  glDrawBuffer(GL_COLOR_ATTACHMENT0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  make_framebuffer();
  glReadBuffer(GL_BACK);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  constexpr std::array<GLenum, 2> twice{GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT1};
  glDrawBuffers(2, twice.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(get_integer(GL_DRAW_BUFFER0), GL_COLOR_ATTACHMENT0);
}

TEST_F(Clears, ObeyTheScissorAndTheMasks) {
  clear_to(black);
  glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
  clear_area(4, 4, 8, 8, white);
  EXPECT_TRUE(area_is(4, 4, 8, 8, green));
  EXPECT_TRUE(pixel_is(3, 4, black));

  glClearDepth(0.25);
  glClearStencil(0xff);
  glStencilMask(0x0f);
  glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  EXPECT_NEAR(read_depth(1, 1), 0.25, 1e-6);
  EXPECT_EQ(read_stencil(1, 1), 0x0f);
}

TEST_F(Clears, ReachOneDrawBufferWithIntegers) {
  make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
  attach_renderbuffer(GL_COLOR_ATTACHMENT3, GL_RGBA32I, 4);
  constexpr std::array<GLenum, 2> buffers{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT3};
  glDrawBuffers(2, buffers.data());
  using Integers = std::array<GLint, 4>;
  constexpr Integers value{-1, INT_MAX, INT_MIN, 7};
  glClearBufferiv(GL_COLOR, 1, value.data());
  EXPECT_TRUE(pixel_is(0, 0, clear));
  glReadBuffer(GL_COLOR_ATTACHMENT3);
  EXPECT_EQ(read_value<Integers>(1, 1, GL_RGBA_INTEGER, GL_INT), value);
}

TEST_F(Clears, EncodeSrgbOnlyWhenAsked) {
  make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 4);
  clear_to({0.2F, 0, 0, 1});
  EXPECT_EQ(read_pixel(0, 0)[0], 51);
  glEnable(GL_FRAMEBUFFER_SRGB);
  clear_to({0.2F, 0, 0, 1});
  EXPECT_EQ(read_pixel(0, 0)[0], 124);
}

TEST_F(Reads, LeavePaddingAndPixelsOutsideTheFramebufferAlone) {
  clear_to(red);
  std::array<uint8_t, 16> bytes;
  bytes.fill(9);
  glReadPixels(-1, 0, 2, 2, GL_RGB, GL_UNSIGNED_BYTE, bytes.data());
  EXPECT_EQ(bytes, (std::array<uint8_t, 16>{9, 9, 9, 255, 0, 0, 9, 9, 9, 9, 9, 255, 0, 0, 9, 9}));
  glReadPixels(INT_MAX, INT_MIN, 2, 2, GL_RGB, GL_UNSIGNED_BYTE, bytes.data());
  EXPECT_EQ(bytes[0], 9);
}

TEST(OverlappingRows, AreReadFromTheBottomUp) {
  const GlContext context({.width = 128, .height = 2});
  clear_to(red);
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 1, 128, 1);
  clear_to(green);
  glPixelStorei(GL_PACK_ROW_LENGTH, 32);
  std::vector<Pixel> expected(32, {255, 0, 0, 255});
  expected.resize(32 + 128, {0, 255, 0, 255});
  std::vector<Pixel> pixels(expected.size());
  glReadPixels(0, 0, 128, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  EXPECT_EQ(pixels, expected);
}

TEST_F(Reads, SumLuminance) {
  clear_to({0.2F, 0.2F, 0.4F, 1});
  EXPECT_EQ(read_value<uint8_t>(0, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE), 204);
}

TEST_F(Reads, JoinDepthAndStencilFromTwoImages) {
  make_framebuffer();
  attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 4);
  attach_renderbuffer(GL_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0x5a);
  EXPECT_EQ(read_value<uint32_t>(0, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8), 0xffffff5a);
}

TEST_F(Reads, RefuseAPackBufferThatIsTooSmall) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  glBufferData(GL_PIXEL_PACK_BUFFER, 15, nullptr, GL_STREAM_READ);
  glReadPixels(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

/// Reads from an image of 8x8 with a red left half and a green right half, and draws to the black surface.
struct Blits : CompatTest {
  void make_source(int samples) {
    clear_to(black);
    make_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 8, samples);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 8, samples);
    clear_to(red);
    clear_area(4, 0, 4, 8, green);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5F, 3);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  }
  static void blit(std::array<int, 4> from, std::array<int, 4> to, GLbitfield mask = GL_COLOR_BUFFER_BIT,
                   GLenum filter = GL_NEAREST) {
    glBlitFramebuffer(from[0], from[1], from[2], from[3], to[0], to[1], to[2], to[3], mask, filter);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  }
};

TEST_F(Blits, ScaleAndMirror) {
  make_source(0);
  blit({0, 0, 8, 8}, {size, 0, 0, size});
  EXPECT_TRUE(area_is(0, 0, size / 2, size, green));
  EXPECT_TRUE(area_is(size / 2, 0, size / 2, size, red));
}

TEST_F(Blits, Filter) {
  make_source(0);
  blit({3, 0, 5, 2}, {0, 0, 1, 1}, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  EXPECT_TRUE(pixel_is(0, 0, {0.5F, 0.5F, 0, 1}));
}

TEST_F(Blits, SkipPixelsThatComeFromOutside) {
  make_source(0);
  blit({4, 0, 12, 8}, {0, 0, 16, 16});
  EXPECT_TRUE(area_is(0, 0, 8, 16, green));
  EXPECT_TRUE(area_is(8, 0, 8, 16, black));
}

TEST_F(Blits, TakeTheWholeRangeOfCoordinates) {
  make_source(0);
  blit({INT_MIN, INT_MIN, INT_MAX, INT_MAX}, {INT_MIN, INT_MIN, INT_MAX, INT_MAX});
  EXPECT_TRUE(area_is(4, 0, 4, 8, green));
  EXPECT_TRUE(pixel_is(8, 0, black));
}

TEST_F(Blits, ResolveWhileMirroring) {
  make_source(4);
  blit({0, 0, 8, 8}, {8, 0, 0, 8});
  EXPECT_TRUE(area_is(0, 0, 4, 8, green));
}

TEST_F(Blits, AverageTheSamplesOfEveryFormatInLinearSpace) {
  glEnable(GL_FRAMEBUFFER_SRGB);
  glEnable(GL_SAMPLE_MASK);
  glSampleMaski(0, 0b0100);
  for (const GLenum format : {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_R11F_G11F_B10F}) {
    make_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, size, 4);
    clear_to(black);
    glRectf(-1, -1, 1, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    blit({0, 0, size, size}, {0, 0, size, size});
    EXPECT_TRUE(all_pixels_are({0.25F, 0.25F, 0.25F, 1})) << std::hex << format;
  }
}

TEST_F(Blits, RefuseToScaleSamples) {
  make_source(4);
  blit({0, 0, 8, 8}, {0, 0, 16, 16});
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Blits, ScaleDepthAndStencil) {
  make_source(0);
  blit({0, 0, 8, 8}, {0, 0, 16, 16}, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  EXPECT_NEAR(read_depth(15, 15), 0.5, 1e-6);
  EXPECT_EQ(read_stencil(15, 15), 3);
  EXPECT_EQ(read_stencil(16, 15), 0);
}

TEST_F(EsFramebuffers, AreReadInThePreferredFormatButNotInAnother) {
  make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB565, 4);
  clear_to(green);
  const GLint type = get_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE);
  EXPECT_EQ(read_value<uint16_t>(0, 0, get_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT), type), 0x07e0);
  read_value<Color>(0, 0, GL_RGBA, GL_FLOAT);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace lp::test
