#include "images.h"

namespace lp::test {
namespace {

constexpr GLenum texture_external = 0x8D65;
constexpr GLenum texture_binding_external = 0x8D67;

EGLImage make_image(const GlContext& context, EGLenum target, uintptr_t name, std::vector<EGLAttrib> attributes = {}) {
  attributes.push_back(EGL_NONE);
  return eglCreateImage(display(), context.handle(), target, reinterpret_cast<void*>(name), attributes.data());
}

void import(const char* command, GLenum target, EGLImage image) {
  reinterpret_cast<void (*)(GLenum, void*)>(eglGetProcAddress(command))(target, image);
}

GLuint import_texture(EGLImage image, GLenum target = GL_TEXTURE_2D) {
  const GLuint texture = make_texture(target);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  import("glEGLImageTargetTexture2DOES", target, image);
  return texture;
}

void fill(GLenum target, int level, int side, const Pixel& color) {
  const std::vector<Pixel> pixels(static_cast<size_t>(side) * side, color);
  glTexImage2D(target, level, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
}

/// Draws the middle of the bound texture, in an ES context.
testing::AssertionResult samples_as(const Color& color, const std::string& sampler = "sampler2D") {
  use_program("attribute vec4 position; void main() { gl_Position = position; }",
              "#extension GL_OES_EGL_image_external : require\nuniform " + sampler +
                  " image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }");
  draw_rect();
  return all_pixels_are(color);
}

using EglImages = EsTest;

TEST_F(EglImages, CarryDrawingBetweenContextsThatShareNothing) {
  const GlContext producer({Profile::core});
  make_framebuffer();
  const GLuint renderbuffer = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 8);
  clear_to(red);
  context.make_current();
  EGLImage image = make_image(producer, EGL_GL_RENDERBUFFER, renderbuffer);
  import_texture(image, texture_external);
  EXPECT_TRUE(eglDestroyImage(display(), image));
  EXPECT_TRUE(samples_as(red, "samplerExternalOES"));

  producer.make_current();
  clear_to(green);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 8, 8);
  clear_to(blue);
  context.make_current();
  EXPECT_TRUE(samples_as(green, "samplerExternalOES"));
}

TEST_F(EglImages, ExternalTexturesServeEssl3) {
  const GLuint source = make_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  const GLuint external = import_texture(make_image(context, EGL_GL_TEXTURE_2D, source), texture_external);
  EXPECT_EQ(get_integer(texture_binding_external), GLint(external));
  use_program("#version 300 es\nin vec4 position; void main() { gl_Position = position; }",
              "#version 300 es\n#extension GL_OES_EGL_image_external_essl3 : require\n"
              "uniform samplerExternalOES image; out lowp vec4 color;"
              "void main() { color = texelFetch(image, textureSize(image, 0) - ivec2(1, 2), 0); }");
  draw_rect();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(EglImages, NameOneLevelOfOneFace) {
  const GLuint cube = make_texture(GL_TEXTURE_CUBE_MAP);
  for (const int level : {2, 1, 0}) {
    for (int face = 0; face < 6; ++face) {
      fill(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, 4 >> level, level == 1 && face == 3 ? green_pixel : red_pixel);
    }
  }
  EGLImage image = make_image(context, EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, cube, {EGL_GL_TEXTURE_LEVEL, 1});
  import_texture(image);
  EXPECT_TRUE(samples_as(green));

  make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 1);
  import("glEGLImageTargetRenderbufferStorageOES", GL_RENDERBUFFER, image);
  clear_to(blue);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, cube, 1);
  EXPECT_TRUE(area_is(0, 0, 2, 2, blue));
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X, cube, 1);
  EXPECT_TRUE(area_is(0, 0, 2, 2, red));
}

TEST_F(EglImages, NameOneSliceOfAVolume) {
  const GLuint volume = make_texture(GL_TEXTURE_3D);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 1, 1, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, four_colors.data());
  import_texture(make_image(context, EGL_GL_TEXTURE_3D, volume, {EGL_GL_TEXTURE_ZOFFSET, 2}));
  EXPECT_TRUE(samples_as(blue));
  EXPECT_FALSE(make_image(context, EGL_GL_TEXTURE_3D, volume, {EGL_GL_TEXTURE_ZOFFSET, 4}));
  EXPECT_EQ(eglGetError(), EGL_BAD_PARAMETER);
}

TEST_F(EglImages, ASiblingThatIsSpecifiedAgainGoesItsOwnWay) {
  const GLuint source = make_texture();
  fill(GL_TEXTURE_2D, 0, 2, green_pixel);
  EGLImage image = make_image(context, EGL_GL_TEXTURE_2D, source);
  fill(GL_TEXTURE_2D, 0, 2, red_pixel);
  const GLuint staying = import_texture(image);
  import_texture(image);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_TRUE(samples_as(green));
  const std::vector<Pixel> pixels(4, blue_pixel);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  EXPECT_TRUE(samples_as(blue));
  glBindTexture(GL_TEXTURE_2D, staying);
  EXPECT_TRUE(samples_as(green));
}

TEST_F(EglImages, UnfitSourcesAreRefused) {
  const auto error_of = [&](EGLenum target, GLuint name, std::vector<EGLAttrib> attributes = {}) {
    make_image(context, target, name, std::move(attributes));
    return eglGetError();
  };
  const GLuint texture = make_texture();
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_BAD_PARAMETER);
  fill(GL_TEXTURE_2D, 0, 4, red_pixel);
  fill(GL_TEXTURE_2D, 1, 2, red_pixel);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_BAD_PARAMETER);
  fill(GL_TEXTURE_2D, 2, 1, red_pixel);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, 0), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_3D, texture), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture, {EGL_WIDTH, 1}), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture, {EGL_GL_TEXTURE_LEVEL, 3}), EGL_BAD_MATCH);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_SUCCESS);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_BAD_ACCESS);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture, {EGL_GL_TEXTURE_LEVEL, 1}), EGL_SUCCESS);
  make_framebuffer();
  EXPECT_EQ(error_of(EGL_GL_RENDERBUFFER, attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4, 4)),
            EGL_BAD_PARAMETER);
}

TEST_F(EglImages, UnfitTargetsAreRefused) {
  const GLuint source = make_texture();
  fill(GL_TEXTURE_2D, 0, 1, red_pixel);
  EGLImage image = make_image(context, EGL_GL_TEXTURE_2D, source);
  import_texture(image, GL_TEXTURE_3D);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  make_texture();
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
  import("glEGLImageTargetTexture2DOES", GL_TEXTURE_2D, image);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);

  eglDestroyImage(display(), image);
  const GLuint external = import_texture(image, texture_external);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_TRUE(samples_as(black, "samplerExternalOES"));
  fill(texture_external, 0, 1, red_pixel);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  make_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture_external, external, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace lp::test
