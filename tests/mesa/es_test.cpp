// The rules in which ES differs from desktop GL.
#include "images.h"

namespace lp::test {
namespace {

using Es = EsTest;

constexpr GLenum half_float_oes = 0x8D61;

void define(GLenum internal, GLenum format, GLenum type, int size = 2, int level = 0) {
  glTexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(internal), size, size, 0, format, type, nullptr);
}

void attach_new_texture(int level = 0) {
  make_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_texture(), level);
}

bool is_complete() { return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE; }

TEST_F(Es, DoesNotTakeABitForTheEnumerantWithItsValue) {
  static_assert(GL_LIGHT0 == GL_COLOR_BUFFER_BIT);
  glEnable(GL_LIGHT0);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

TEST_F(Es, ReportsColoursUnclamped) {
  glClearColor(2, -1, 0, 1);
  EXPECT_EQ(get_floats<4>(GL_COLOR_CLEAR_VALUE), (Color{2, -1, 0, 1}));
}

TEST_F(Es, UnsizedFormatsTakeFewerTypesThanSizedOnes) {
  struct Request {
    GLenum sized, format, type;
  };
  make_texture();
  for (const auto [sized, format, type] : {Request{GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
                                           {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV},
                                           {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
                                           {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
                                           {GL_R8_SNORM, GL_RED, GL_BYTE},
                                           {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}}) {
    define(sized, format, type);
    EXPECT_GL_ERROR(GL_NO_ERROR) << sized;
    define(format, format, type);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION) << sized;
  }
}

TEST_F(Es, RendersToUnsizedFloatsOnlyIfTheyAreHalves) {
  attach_new_texture();
  define(GL_RGBA, GL_RGBA, GL_FLOAT);
  EXPECT_FALSE(is_complete());
  define(GL_RGBA32F, GL_RGBA, GL_FLOAT);
  EXPECT_TRUE(is_complete());
  define(GL_RGB, GL_RGB, half_float_oes);
  clear_to({2, -1, 0.5, 0});
  EXPECT_EQ(read_value<Color>(0, 0, GL_RGBA, GL_FLOAT), (Color{2, -1, 0.5, 1}));
}

TEST_F(Es, RendersToTenBitsOnlyInASizedFormat) {
  attach_new_texture();
  define(GL_RGBA, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV);
  EXPECT_FALSE(is_complete());
  define(GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV);
  EXPECT_TRUE(is_complete());
}

TEST_F(Es, ReadsSignedFractionsAsUnsignedBytesToo) {
  attach_new_texture();
  define(GL_RGBA8_SNORM, GL_RGBA, GL_BYTE);
  clear_to({1, -1, 0, 1});
  EXPECT_EQ(read_pixel(0, 0), red_pixel);
}

TEST_F(Es, AttachesAFaceOfACubeAsALayer) {
  GLint face = 0;
  glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE,
                                        &face);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  make_framebuffer();
  const GLuint cube = make_texture(GL_TEXTURE_CUBE_MAP);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP, cube, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, cube, 0, 3);
  glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE, &face);
  EXPECT_EQ(face, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y);
}

TEST_F(Es, RendersBelowTheBaseLevelOnlyInACompleteChain) {
  attach_new_texture(1);
  define(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 4, 0);
  define(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 2, 1);
  EXPECT_FALSE(is_complete());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
  EXPECT_TRUE(is_complete());
}

TEST_F(Es, MipmapsNeedASuitableFormatEvenWithNoTexels) {
  make_texture();
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  define(GL_RGB8_SNORM, GL_RGB, GL_BYTE, 0);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  define(GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, 0);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_GL_ERROR(GL_NO_ERROR);
}

TEST_F(Es, ImmutableTexturesReportTheLevelsThatWereSet) {
  make_texture();
  glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 2, 2);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 5);
  GLint level = 0;
  glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &level);
  EXPECT_EQ(level, 5);
}

}  // namespace
}  // namespace lp::test
