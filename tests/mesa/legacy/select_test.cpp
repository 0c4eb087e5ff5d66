#include <array>
#include <string>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using Selection = CompatTest;
using Evaluators = CompatTest;

template <typename Commands>
std::vector<float> feed_back(GLenum type, const Commands& commands) {
  std::vector<float> values(256);
  glFeedbackBuffer(static_cast<GLsizei>(values.size()), type, values.data());
  glRenderMode(GL_FEEDBACK);
  commands();
  values.resize(glRenderMode(GL_RENDER));
  return values;
}

TEST_F(Selection, ReportsWhatSurvivesClippingAndDrawsNothing) {
  clear_to(black);
  std::array<GLuint, 8> hits{};
  glSelectBuffer(hits.size(), hits.data());
  glRenderMode(GL_SELECT);
  glPushName(5);
  glRectf(2, 2, 3, 3);
  glLoadName(6);
  glBegin(GL_LINES);
  glVertex3f(0, 0, -3);
  glVertex3f(0, 0, 1);
  glEnd();
  EXPECT_EQ(glRenderMode(GL_RENDER), 1);
  EXPECT_EQ(hits, (std::array<GLuint, 8>{1, 0, UINT32_MAX, 6}));
  EXPECT_TRUE(all_pixels_are(black));
}

TEST_F(Selection, SaysWhenItsBufferIsTooSmall) {
  std::array<GLuint, 3> hits{9, 9, 9};
  glSelectBuffer(2, hits.data());
  glRenderMode(GL_SELECT);
  glRectf(0, 0, 1, 1);
  EXPECT_EQ(glRenderMode(GL_RENDER), -1);
  EXPECT_EQ(hits[2], 9U);
}

TEST_F(Selection, FeedsBackColoursAndTextureCoordinates) {
  const auto values = feed_back(GL_3D_COLOR_TEXTURE, [] {
    glPassThrough(7);
    glColor4fv(green.data());
    glTexCoord2f(3, 4);
    glBegin(GL_POINTS);
    glVertex2f(0, 0.5F);
    glEnd();
  });
  EXPECT_EQ(values,
            (std::vector<float>{GL_PASS_THROUGH_TOKEN, 7, GL_POINT_TOKEN, 16, 24, 0.5F, 0, 1, 0, 1, 3, 4, 0, 1}));
}

TEST_F(Selection, FeedsBackTheColourThatTessellationGives) {
  const std::string version = "#version 400 compatibility\n";
  const std::string evaluation =
      "layout(isolines, point_mode) in;"
      "void main() { gl_Position = vec4(0, 0, 0, 1); gl_TexCoord[0] = vec4(7); gl_FrontColor = vec4(0, 1, 0, 1); }";
  glUseProgram(
      link_program({{GL_VERTEX_SHADER, version + "void main() {}"},
                    {GL_TESS_EVALUATION_SHADER, version + evaluation},
                    {GL_FRAGMENT_SHADER, version + "void main() { gl_FragColor = gl_Color + gl_TexCoord[0]; }"}}));
  auto values = feed_back(GL_3D_COLOR_TEXTURE, [] { glDrawArrays(GL_PATCHES, 0, 3); });
  values.resize(12);
  EXPECT_EQ(values, (std::vector<float>{GL_POINT_TOKEN, 16, 16, 0.5F, 0, 1, 0, 1, 7, 7, 7, 7}));
}

TEST_F(Evaluators, FollowACurveAndLeaveTheColourAlone) {
  const std::array<float, 9> curve{-0.5F, 0, 0, 0, 1, 0, 0.5F, 0, 0};
  glMap1f(GL_MAP1_VERTEX_3, 2, 4, 3, 3, curve.data());
  glMap1f(GL_MAP1_COLOR_4, 0, 1, 4, 1, green.data());
  glEnable(GL_MAP1_VERTEX_3);
  glEnable(GL_MAP1_COLOR_4);
  glMapGrid1f(2, 2, 4);
  EXPECT_EQ(feed_back(GL_3D_COLOR, [] { glEvalMesh1(GL_POINT, 1, 1); }),
            (std::vector<float>{GL_POINT_TOKEN, 16, 24, 0.5F, 0, 1, 0, 1}));
  EXPECT_EQ(get_floats<4>(GL_CURRENT_COLOR), white);
}

TEST_F(Evaluators, WorkOutNormals) {
  const std::array<float, 12> patch{-1, -1, 0, -1, 1, 0, 1, -1, 0, 1, 1, 0};
  glMap2f(GL_MAP2_VERTEX_3, 0, 1, 6, 2, 0, 1, 3, 2, patch.data());
  glEnable(GL_MAP2_VERTEX_3);
  glEnable(GL_AUTO_NORMAL);
  glNormal3f(1, 0, 0);
  use_program("varying vec3 n; void main() { gl_Position = gl_Vertex; n = gl_Normal; }",
              "varying vec3 n; void main() { gl_FragColor = vec4(n, 1); }");
  glMapGrid2f(3, 0, 1, 2, 0, 1);
  glEvalMesh2(GL_FILL, 0, 3, 0, 2);
  EXPECT_TRUE(all_pixels_are(blue));
}

}  // namespace
}  // namespace lp::test
