#include <cmath>
#include <random>

#include "support/gl_test.h"

namespace lp::test {
namespace {

void fill() { glRectf(-1, -1, 1, 1); }

/// Lighting is done at the vertices, so this lights pixel (16, 16) as the given position.
void draw_dot(float z = 0) {
  glPointSize(4);
  glBegin(GL_POINTS);
  glVertex3f(0, 0, z);
  glEnd();
}

void use_texture(unsigned unit, GLint format, const Color& color) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, 1, 1, 0, GL_RGBA, GL_FLOAT, color.data());
  glEnable(GL_TEXTURE_2D);
}

using Matrices = CompatTest;

TEST_F(Matrices, ComposeOnTheRight) {
  glTranslatef(1, 2, 3);
  glRotatef(90, 0, 0, 5);
  glScalef(2, 3, 4);
  const std::array<float, 16> expected{0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1};
  const auto found = get_floats<16>(GL_MODELVIEW_MATRIX);
  for (size_t i = 0; i < 16; ++i) EXPECT_NEAR(found[i], expected[i], 1e-6) << i;
  EXPECT_EQ(get_floats<16>(GL_TRANSPOSE_MODELVIEW_MATRIX)[7], 2);
}

TEST_F(Matrices, ProjectionsAreWorkedOutInFloats) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> distance(0.01F, 100);
  for (int round = 0; round < 20; ++round) {
    const float near = distance(random);
    const float far = near + distance(random);
    glLoadIdentity();
    glFrustum(-1, 1, -1, 1, near, far);
    EXPECT_EQ(get_floats<16>(GL_MODELVIEW_MATRIX)[10], -(far + near) / (far - near));
  }
}

TEST_F(Matrices, StacksHaveEnds) {
  glMatrixMode(GL_TEXTURE);
  glPopMatrix();
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW);
  const GLint depth = get_integer(GL_MAX_TEXTURE_STACK_DEPTH);
  for (GLint i = 1; i < depth; ++i) glPushMatrix();
  EXPECT_GL_ERROR(GL_NO_ERROR);
  glPushMatrix();
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW);
  EXPECT_EQ(get_integer(GL_TEXTURE_STACK_DEPTH), depth);
  glActiveTexture(GL_TEXTURE1);
  EXPECT_EQ(get_integer(GL_TEXTURE_STACK_DEPTH), 1);
  glActiveTexture(GL_TEXTURE0 + get_integer(GL_MAX_TEXTURE_COORDS));
  glLoadIdentity();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Matrices, AFlatVolumeChangesNothing) {
  glFrustum(-1, 1, -1, 1, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glOrtho(1, 1, -1, 1, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_EQ(get_floats<16>(GL_MODELVIEW_MATRIX)[0], 1);
}

TEST_F(Matrices, PlanesAreKeptInEyeCoordinates) {
  glTranslatef(0.5F, 0, 0);
  const double right_half[] = {1, 0, 0, 0};
  glClipPlane(GL_CLIP_PLANE2, right_half);
  glEnable(GL_CLIP_PLANE2);
  glLoadIdentity();
  clear_to(black);
  fill();
  EXPECT_TRUE(area_is(0, 0, 24, size, black));
  EXPECT_TRUE(area_is(24, 0, 8, size, white));
}

TEST_F(Matrices, ShadersGiveTheSameDepthAsFixedFunction) {
  const std::string fragment = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }";
  std::mt19937 random(1);
  std::uniform_real_distribution<float> angle(-30, 30);
  glEnable(GL_DEPTH_TEST);
  glMatrixMode(GL_PROJECTION);
  glFrustum(-0.31, 0.29, -0.3, 0.33, 0.7, 19);
  glMatrixMode(GL_MODELVIEW);
  for (const std::string position : {"ftransform()", "gl_ModelViewProjectionMatrix * gl_Vertex"}) {
    const GLuint program = use_program("void main() { gl_Position = " + position + "; }", fragment);
    for (int round = 0; round < 8; ++round) {
      glLoadIdentity();
      glTranslatef(0.1F, 0.2F, -3.3F);
      glRotatef(angle(random), 1, angle(random) / 30, 0.3F);
      clear_to(black);
      for (const GLuint used : {0U, program}) {
        glUseProgram(used);
        glDepthFunc(used == 0 ? GL_LESS : GL_EQUAL);
        glRectf(-5.1F, -5.3F, 5.7F, 5.9F);
      }
      ASSERT_TRUE(all_pixels_are(green)) << position;
    }
  }
}

TEST_F(Matrices, ShadersFollowChangesOfState) {
  use_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_ModelViewMatrixInverse[3]; }",
              "void main() { gl_FragColor = gl_Color + gl_BackLightProduct[1].diffuse * vec4(1, 1, 1, 0); }");
  glTranslatef(-1, 0, 0);
  fill();
  EXPECT_TRUE(all_pixels_are(red));
  glLoadIdentity();
  glLightfv(GL_LIGHT1, GL_DIFFUSE, white.data());
  glMaterialfv(GL_BACK, GL_DIFFUSE, blue.data());
  fill();
  EXPECT_TRUE(all_pixels_are(blue));
}

struct Lighting : CompatTest {
  Lighting() {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, black.data());
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, white.data());
  }
  static testing::AssertionResult dot_is(float grey) { return pixel_is(16, 16, {grey, grey, grey, 1}); }
};

TEST_F(Lighting, DiffuseFollowsTheNormal) {
  glNormal3f(0.8F, 0, 0.6F);
  draw_dot();
  EXPECT_TRUE(dot_is(0.6F));
  glScalef(2, 2, 2);
  draw_dot();
  EXPECT_TRUE(dot_is(0.3F));
  glEnable(GL_RESCALE_NORMAL);
  draw_dot();
  EXPECT_TRUE(dot_is(0.6F));
  glEnable(GL_NORMALIZE);
  glNormal3f(3, 0, 4);
  draw_dot();
  EXPECT_TRUE(dot_is(0.8F));
}

TEST_F(Lighting, PointLightsFadeAndSpotsEnd) {
  glLightfv(GL_LIGHT0, GL_POSITION, Color{0, 6, 8, 2}.data());
  glLightf(GL_LIGHT0, GL_LINEAR_ATTENUATION, 0.1F);
  glLightf(GL_LIGHT0, GL_QUADRATIC_ATTENUATION, 0.02F);
  draw_dot();
  EXPECT_TRUE(dot_is(0.8F / 2));
  glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 2);
  glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 38);
  draw_dot();
  EXPECT_TRUE(dot_is(0.8F / 2 * 0.8F * 0.8F));
  glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 36);
  draw_dot();
  EXPECT_TRUE(dot_is(0));
}

TEST_F(Lighting, SeparateSpecularComesAfterTextures) {
  glMaterialfv(GL_FRONT, GL_SPECULAR, white.data());
  glMaterialf(GL_FRONT, GL_SHININESS, 3);
  glNormal3f(0.6F, 0, 0.8F);
  use_texture(0, GL_RGBA8, black);
  draw_dot();
  EXPECT_TRUE(dot_is(0));
  glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR);
  draw_dot();
  EXPECT_TRUE(dot_is(0.512F));
}

TEST_F(Lighting, BackFacesHaveTheirOwnMaterial) {
  glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
  glMaterialfv(GL_BACK, GL_DIFFUSE, green.data());
  glNormal3f(0, 0, -1);
  glRectf(1, -1, -1, 1);
  EXPECT_TRUE(all_pixels_are(green));
  fill();
  EXPECT_TRUE(all_pixels_are(black));
}

TEST_F(Lighting, TheMaterialKeepsTheLastColourThatItTracked) {
  glEnable(GL_COLOR_MATERIAL);
  glColor4fv(red.data());
  glRectf(-1, -1, 0, 1);
  glColor4fv(green.data());
  glRectf(0, -1, 1, 1);
  glDisable(GL_COLOR_MATERIAL);
  EXPECT_TRUE(pixel_is(8, 8, red));
  EXPECT_TRUE(pixel_is(24, 8, green));
  glColor4fv(blue.data());
  fill();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Lighting, MaterialsChangeBetweenVertices) {
  glBegin(GL_QUADS);
  for (const float left : {-1.0F, 0.0F}) {
    glMaterialfv(GL_FRONT, GL_DIFFUSE, left < 0 ? red.data() : blue.data());
    glVertex2f(left, -1);
    glVertex2f(left + 1, -1);
    glVertex2f(left + 1, 1);
    glVertex2f(left, 1);
  }
  glEnd();
  EXPECT_TRUE(pixel_is(8, 8, red));
  EXPECT_TRUE(pixel_is(24, 8, blue));
  fill();
  EXPECT_TRUE(all_pixels_are(blue));
}

TEST_F(Lighting, WrongParametersChangeNothing) {
  glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 91);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glLightf(GL_LIGHT0, GL_DIFFUSE, 0);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  glLightfv(GL_LIGHT0 + get_integer(GL_MAX_LIGHTS), GL_DIFFUSE, black.data());
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  glMaterialf(GL_FRONT, GL_SHININESS, 129);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  draw_dot();
  EXPECT_TRUE(dot_is(1));
}

using Texturing = CompatTest;

TEST_F(Texturing, ModesFollowTheBaseFormat) {
  struct Case {
    GLint mode;
    GLint format;
    Color result;
  };
  glColor4f(0.5F, 0.25F, 1, 0.5F);
  glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, Color{0, 1, 0, 1}.data());
  for (const auto& [mode, format, result] : {
           Case{GL_REPLACE, GL_RGB8, {0.2F, 0.4F, 0.6F, 0.5F}},
           Case{GL_REPLACE, GL_ALPHA8, {0.5F, 0.25F, 1, 0.8F}},
           Case{GL_MODULATE, GL_LUMINANCE8_ALPHA8, {0.1F, 0.05F, 0.2F, 0.4F}},
           Case{GL_DECAL, GL_RGBA8, {0.26F, 0.37F, 0.68F, 0.5F}},
           Case{GL_BLEND, GL_INTENSITY8, {0.4F, 0.4F, 0.8F, 0.6F}},
           Case{GL_ADD, GL_RGBA8, {0.7F, 0.65F, 1, 0.4F}},
       }) {
    use_texture(0, format, {0.2F, 0.4F, 0.6F, 0.8F});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, mode);
    fill();
    EXPECT_TRUE(all_pixels_are(result)) << std::hex << mode << " " << format;
  }
}

TEST_F(Texturing, CombinersReadOtherUnits) {
  use_texture(3, GL_RGBA8, {0.2F, 0.4F, 0.6F, 1});
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_REPLACE);
  glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB, GL_PREVIOUS);
  use_texture(0, GL_RGBA8, {0.6F, 0.6F, 0.2F, 1});
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_SUBTRACT);
  glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_TEXTURE3);
  glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
  fill();
  EXPECT_TRUE(all_pixels_are({0.8F, 0.4F, 0, 1}));
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGBA);
  glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_TEXTURE);
  fill();
  EXPECT_TRUE(all_pixels_are({0.88F, 0.88F, 0.88F, 0.88F}));
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_DOT3_RGB);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

TEST_F(Texturing, CoordinatesAreGeneratedAndThenTransformed) {
  glUseProgram(link_program({{GL_FRAGMENT_SHADER, "void main() { gl_FragColor = gl_TexCoord[0]; }"}}));
  glTexCoord4f(0, 0, 0, 1);
  glNormal3f(0.6F, 0, 0.8F);
  glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP);
  glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_NORMAL_MAP);
  glTexGenfv(GL_R, GL_EYE_PLANE, Color{0, 0, -1, 0}.data());
  for (const GLenum coordinate : {GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T, GL_TEXTURE_GEN_R}) glEnable(coordinate);
  glTranslatef(0, 0, -0.25F);
  draw_dot(-0.25F);
  EXPECT_TRUE(pixel_is(16, 16, {0.8F, 0, 0.5F, 1}));
  glMatrixMode(GL_TEXTURE);
  glTranslatef(0, 0.4F, 0);
  draw_dot(-0.25F);
  EXPECT_TRUE(pixel_is(16, 16, {0.8F, 0.4F, 0.5F, 1}));
}

using Fog = CompatTest;

TEST_F(Fog, EachModeBlendsByDistance) {
  glEnable(GL_FOG);
  glFogf(GL_FOG_END, 2);
  glFogf(GL_FOG_DENSITY, 1.5F);
  glTranslatef(0, 0, -0.5F);
  for (const auto& [mode, left] :
       {std::pair{GL_LINEAR, 0.75F}, {GL_EXP, std::exp(-0.75F)}, {GL_EXP2, std::exp(-0.75F * 0.75F)}}) {
    glFogi(GL_FOG_MODE, mode);
    fill();
    EXPECT_TRUE(all_pixels_are({left, left, left, 1})) << std::hex << mode;
  }
  glFogi(GL_FOG_COORD_SRC, GL_FOG_COORD);
  fill();
  EXPECT_TRUE(all_pixels_are(white));
}

using Points = CompatTest;

TEST_F(Points, ShrinkWithDistance) {
  glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, Color{0, 0, 16}.data());
  clear_to(black);
  draw_dot(-0.5F);
  EXPECT_TRUE(area_is(15, 15, 2, 2, white));
  EXPECT_TRUE(pixel_is(17, 16, black));
}

}  // namespace
}  // namespace lp::test
