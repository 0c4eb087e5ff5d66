#include "support/gl_test.h"

namespace lp::test {
namespace {

using Immediate = CompatTest;

/// The corners of a strip of the viewport, which is a quarter of it wide.
void column(int index) {
  const float left = static_cast<float>(index) / 2 - 1;
  glVertex2f(left, -1);
  glVertex2f(left + 0.5F, -1);
  glVertex2f(left + 0.5F, 1);
  glVertex2f(left, 1);
}

void draw_column(GLenum mode, int index) {
  glBegin(mode);
  column(index);
  glEnd();
}

testing::AssertionResult column_is(int index, const Color& color) { return area_is(8 * index, 0, 8, 32, color); }

TEST_F(Immediate, EarlierVerticesKeepTheirAttributes) {
  glColor3f(1, 0, 0);
  draw_column(GL_QUADS, 0);
  draw_column(GL_POLYGON, 1);
  glColor3ub(0, 255, 0);
  draw_column(GL_TRIANGLE_FAN, 2);
  glBegin(GL_QUADS);
  glColor4f(0, 0, 1, 0.5F);
  glNormal3f(1, 0, 0);
  column(3);
  glEnd();
  EXPECT_TRUE(column_is(0, red));
  EXPECT_TRUE(column_is(1, red));
  EXPECT_TRUE(column_is(2, green));
  EXPECT_TRUE(column_is(3, {0, 0, 1, 0.5F}));
  EXPECT_EQ(get_floats<4>(GL_CURRENT_COLOR), (Color{0, 0, 1, 0.5F}));
}

TEST_F(Immediate, AChangeOfStateDrawsWhatWaits) {
  clear_to(black);
  draw_column(GL_QUADS, 0);
  glTranslatef(1, 0, 0);
  draw_column(GL_QUADS, 0);
  EXPECT_TRUE(column_is(0, white));
  EXPECT_TRUE(column_is(1, black));
  EXPECT_TRUE(column_is(2, white));
}

TEST_F(Immediate, LeftoverVerticesDoNotJoinTheNextPrimitive) {
  clear_to(black);
  glBegin(GL_QUADS);
  column(0);
  glVertex2f(0, 0);
  glEnd();
  draw_column(GL_QUADS, 3);
  EXPECT_TRUE(column_is(0, white));
  EXPECT_TRUE(area_is(8, 0, 16, size, black));
  EXPECT_TRUE(column_is(3, white));
}

TEST_F(Immediate, APrimitiveMayBeLongerThanABatch) {
  glBegin(GL_QUADS);
  for (int i = 0; i < 40000; ++i) glVertex2f(0, 0);
  column(0);
  glColor4fv(green.data());
  column(1);
  glEnd();
  EXPECT_TRUE(column_is(0, white));
  EXPECT_TRUE(column_is(1, green));
}

TEST_F(Immediate, PrimitiveIdsStartAgainAtEachBegin) {
  use_program("#version 150 compatibility\nvoid main() { gl_Position = gl_Vertex; }",
              "#version 150 compatibility\nvoid main() { gl_FragColor = vec4(gl_PrimitiveID, 1, 0, 1); }");
  draw_column(GL_QUADS, 0);
  draw_column(GL_QUADS, 1);
  EXPECT_TRUE(column_is(1, green));
}

TEST_F(Immediate, ShadersSeeAMaterialFromTheNextPrimitiveOn) {
  use_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_FrontMaterial.diffuse; }",
              "void main() { gl_FragColor = gl_Color; }");
  glMaterialfv(GL_FRONT, GL_DIFFUSE, red.data());
  glBegin(GL_QUADS);
  glMaterialfv(GL_FRONT, GL_DIFFUSE, green.data());
  column(0);
  glEnd();
  draw_column(GL_QUADS, 1);
  glEnable(GL_COLOR_MATERIAL);
  draw_column(GL_QUADS, 2);
  glColor4fv(blue.data());
  draw_column(GL_QUADS, 3);
  EXPECT_TRUE(column_is(0, red));
  EXPECT_TRUE(column_is(1, green));
  EXPECT_TRUE(column_is(2, white));
  EXPECT_TRUE(column_is(3, blue));
}

TEST_F(Immediate, IntegerAttributesKeepTheirBits) {
  use_program(
      "#version 330 compatibility\nlayout(location = 1) in ivec4 a;\n"
      "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(equal(a, ivec4(-1, 7, 0, 1))); }",
      "void main() { gl_FragColor = gl_Color; }");
  glBegin(GL_QUADS);
  glVertexAttribI1i(1, -1);
  column(0);
  glVertexAttribI3i(1, 0, 7, 5);
  column(1);
  glEnd();
  EXPECT_TRUE(column_is(0, {1, 0, 1, 1}));
  EXPECT_TRUE(column_is(1, green));
}

TEST_F(Immediate, BeginAndEndMustPair) {
  glEnd();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glBegin(GL_COLOR);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  glBegin(GL_QUADS);
  glBegin(GL_POINTS);
  glTranslatef(9, 0, 0);
  column(0);
  glEnd();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_TRUE(column_is(0, white));
}

TEST_F(Immediate, InterleavedArraysFeedDrawsAndElements) {
  struct Vertex {
    Pixel color;
    float x;
    float y;
  };
  const Pixel lime{0, 255, 0, 255};
  const Vertex vertices[] = {{lime, -1, -1}, {lime, 3, -1}, {lime, -1, 3}};
  glEnableClientState(GL_NORMAL_ARRAY);
  glInterleavedArrays(GL_C4UB_V2F, 0, vertices);
  EXPECT_FALSE(glIsEnabled(GL_NORMAL_ARRAY));
  EXPECT_EQ(get_integer(GL_VERTEX_ARRAY_STRIDE), 12);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_TRUE(all_pixels_are(green));
  clear_to(black);
  glBegin(GL_TRIANGLES);
  for (int i = 0; i < 3; ++i) glArrayElement(i);
  glEnd();
  EXPECT_TRUE(all_pixels_are(green));
}

}  // namespace
}  // namespace lp::test
