// OpenGL ES 1.1, and the other extensions of fixed function.

#include <array>
#include <cmath>
#include <string_view>

#include "support/gl_test.h"

namespace lp::test {
namespace {

constexpr GLfixed one = 1 << 16;
constexpr GLenum crop_rect = 0x8B9D;
constexpr GLenum point_size_array = 0x8B9C;

/// For commands that the system's libGL does not export.
template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(eglGetProcAddress(name))(arguments...);
}

struct Es1 : GlTest {
  Es1() : GlTest({Profile::es, 11}) {}
};
using FixedExtensions = CompatTest;

void make_texture(const std::array<Color, 2>& colors) {
  std::array<GLubyte, 8> texels;
  for (size_t index = 0; index < texels.size(); ++index)
    texels[index] = static_cast<GLubyte>(255 * colors[index / 4][index % 4]);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glEnable(GL_TEXTURE_2D);
}

TEST_F(Es1, DrawsFromFixedPoint) {
  EXPECT_TRUE(std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION))).starts_with("OpenGL ES-CM 1.1"));
  const GLfixed corners[] = {0, 0, one, 0, 0, one, one, one};
  clear_to(black);
  call("glOrthox", 0, 4 * one, 0, 4 * one, -one, one);
  call("glTranslatex", 2 * one, one, 0);
  call("glColor4x", 0, one, one / 2, one);
  glVertexPointer(2, GL_FIXED, 0, corners);
  glEnableClientState(GL_VERTEX_ARRAY);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  EXPECT_TRUE(area_is(16, 8, 8, 8, {0, 1, 0.5F, 1}));
  EXPECT_TRUE(area_is(0, 0, 16, size, black));
  glDrawArrays(GL_QUADS, 0, 4);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

TEST_F(Es1, ClipsToEveryPlaneThatItReports) {
  const GLenum last = GL_CLIP_PLANE0 + get_integer(GL_MAX_CLIP_PLANES) - 1;
  const GLfloat right_half[] = {1, 0, 0, 0};
  const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
  clear_to(black);
  call("glClipPlanef", last, right_half);
  glEnable(last);
  glVertexPointer(2, GL_FLOAT, 0, corners);
  glEnableClientState(GL_VERTEX_ARRAY);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  EXPECT_TRUE(area_is(0, 0, 16, size, black));
  EXPECT_TRUE(area_is(16, 0, 16, size, white));
}

TEST_F(Es1, RefusesWhatOnlyOpenGlHas) {
  static Color values{};
  void (*const calls[])() = {
      [] { glBlendFunc(GL_CONSTANT_COLOR, GL_ONE); },
      [] { glBlendFunc(GL_SRC1_ALPHA, GL_ONE); },
      [] { glLightModelf(GL_LIGHT_MODEL_LOCAL_VIEWER, 1); },
      [] { glMaterialfv(GL_FRONT, GL_AMBIENT, values.data()); },
      [] { glMaterialfv(GL_FRONT_AND_BACK, GL_COLOR_INDEXES, values.data()); },
      [] { glGetMaterialfv(GL_FRONT, GL_COLOR_INDEXES, values.data()); },
      [] { glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB, GL_ONE); },
      [] { glGetTexEnvfv(GL_TEXTURE_ENV, GL_SOURCE3_RGB_NV, values.data()); },
      [] { glGetFloatv(GL_ALPHA_SCALE, values.data()); },
  };
  for (size_t index = 0; index < std::size(calls); ++index) {
    calls[index]();
    EXPECT_GL_ERROR(GL_INVALID_ENUM) << index;
  }
}

TEST_F(Es1, PointsTakeTheirSizesFromAnArray) {
  const GLfloat places[] = {-0.5F, 0, 0.5F, 0};
  const GLfloat sizes[] = {2, 8};
  clear_to(black);
  glVertexPointer(2, GL_FLOAT, 0, places);
  call("glPointSizePointerOES", GL_FLOAT, 0, sizes);
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(point_size_array);
  glDrawArrays(GL_POINTS, 0, 2);
  EXPECT_TRUE(area_is(20, 12, 8, 8, white));
  EXPECT_TRUE(pixel_is(8, 16, white));
  EXPECT_TRUE(pixel_is(10, 16, black));
}

TEST_F(Es1, DrawsTheCroppedPartOfATexture) {
  make_texture({red, green});
  const GLint mirrored[] = {2, 0, -2, 1};
  glTexParameteriv(GL_TEXTURE_2D, crop_rect, mirrored);
  call("glDrawTexiOES", 0, 0, 0, size, size);
  EXPECT_TRUE(area_is(0, 0, 16, size, green));
  EXPECT_TRUE(area_is(16, 0, 16, size, red));
}

TEST_F(Es1, MatricesCanBeReadAsIntegers) {
  glScalef(-1234.567F, 0.001F, 1);
  std::array<GLfixed, 16> mantissas{};
  std::array<GLint, 16> exponents{};
  call("glQueryMatrixxOES", mantissas.data(), exponents.data());
  EXPECT_EQ(std::ldexp(mantissas[0], exponents[0] - 16), -1234.567F);
  EXPECT_EQ(std::ldexp(mantissas[5], exponents[5] - 16), 0.001F);
}

TEST_F(FixedExtensions, NamingAMatrixOrUnitLeavesTheSelectorsAlone) {
  glNewList(1, GL_COMPILE);
  call("glMatrixTranslatefEXT", GL_TEXTURE2, 3.0F, 0.0F, 0.0F);
  call("glMultiTexEnviEXT", GL_TEXTURE2, GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
  glEndList();
  glCallList(1);
  EXPECT_EQ(get_integer(GL_MATRIX_MODE), GL_MODELVIEW);
  EXPECT_EQ(get_floats<16>(GL_TEXTURE_MATRIX)[12], 0);
  glActiveTexture(GL_TEXTURE2);
  EXPECT_EQ(get_floats<16>(GL_TEXTURE_MATRIX)[12], 3);
  GLint mode = 0;
  glGetTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
  EXPECT_EQ(mode, GL_ADD);
}

TEST_F(FixedExtensions, DrawsOfSeveralModesGoIntoLists) {
  const GLfloat corners[] = {-1, -1, 1, -1, 1, 1, -1, 1};
  const GLenum modes[] = {GL_POINTS, GL_QUADS};
  const GLint firsts[] = {0, 0};
  const GLsizei counts[] = {0, 4};
  clear_to(black);
  glVertexPointer(2, GL_FLOAT, 0, corners);
  glEnableClientState(GL_VERTEX_ARRAY);
  glNewList(1, GL_COMPILE);
  call("glMultiModeDrawArraysIBM", modes, firsts, counts, 2, GLint{sizeof(GLenum)});
  glEndList();
  EXPECT_TRUE(all_pixels_are(black));
  glCallList(1);
  EXPECT_TRUE(all_pixels_are(white));
}

TEST_F(FixedExtensions, CombinersTakeThreeAndFourArguments) {
  make_texture({green, green});
  const Color constant{0.2F, 0.4F, 0.6F, 1};
  glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant.data());
  glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND2_RGB, GL_SRC_COLOR);
  glColor3f(0.5F, 0.2F, 0);
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_MODULATE_ADD_ATI);
  draw_rect();
  EXPECT_TRUE(all_pixels_are({0.5F, 0.6F, 0, 1}));
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE4_NV);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_ADD);
  draw_rect();
  EXPECT_TRUE(all_pixels_are({0.2F, 0.6F, 0.6F, 1}));
}

}  // namespace
}  // namespace lp::test
