// A program of its own, since the driver reads LANEPIPE_TIMEOUT_MS once.

#include <climits>
#include <cstdlib>

#include "support/gl_test.h"

namespace lp::test {
namespace {

[[maybe_unused]] const int limit_set = setenv("LANEPIPE_TIMEOUT_MS", "1000", 1);

const std::string header = "#version 150\nuniform float zero;\n";
const std::string endless = "float x = 0.5; while (x >= zero) { while (x >= zero) x = fract(x * 1.7 + 0.1); }";
const std::string plain_vertex = header + "in vec4 position; void main() { gl_Position = position; }";
const std::string plain_fragment = header + "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }";

class Timeout : public testing::Test {
 protected:
  void expect_reset() {
    glFinish();
    EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_GUILTY_CONTEXT_RESET});
    EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_NO_ERROR});
    EXPECT_GL_ERROR(GL_CONTEXT_LOST);
    EXPECT_EQ(glCreateProgram(), 0U);
    EXPECT_GL_ERROR(GL_CONTEXT_LOST);

    const GlContext next;
    use_program(plain_vertex, plain_fragment);
    draw_rect();
    EXPECT_TRUE(all_pixels_are(green));
    EXPECT_GL_ERROR(GL_NO_ERROR);
  }

  GlContext context{{.width = 256, .height = 256, .lose_on_reset = true}};
};

TEST_F(Timeout, EndsAFragmentShader) {
  EXPECT_EQ(get_integer(GL_RESET_NOTIFICATION_STRATEGY), GL_LOSE_CONTEXT_ON_RESET);
  use_program(plain_vertex, header + "out vec4 color; void main() {" + endless + "color = vec4(x); }");
  EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_NO_ERROR});
  for (int draw = 0; draw < 1000; ++draw) draw_rect();
  expect_reset();
}

TEST_F(Timeout, EndsAVertexShader) {
  use_program(header + "void main() {" + endless + "gl_Position = vec4(x); }", plain_fragment);
  glDrawArrays(GL_TRIANGLES, 0, 30'000);
  expect_reset();
}

TEST_F(Timeout, EndsADrawOfTooManyInstances) {
  use_program(header + "void main() { gl_Position = vec4(0, 0, 0, 1); }", plain_fragment);
  glDrawArraysInstanced(GL_POINTS, 0, INT_MAX, INT_MAX);
  expect_reset();
}

TEST_F(Timeout, LeavesNothingToPollFor) {
  const GlContext unasked;
  use_program(plain_vertex, header + "out vec4 color; void main() { for (;;) color = vec4(1); }");
  glBeginQuery(GL_SAMPLES_PASSED, 1);
  draw_rect();
  glEndQuery(GL_SAMPLES_PASSED);
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFinish();
  EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_NO_ERROR});
  GLint status = 0;
  GLuint available = GL_FALSE;
  glGetSynciv(fence, GL_SYNC_STATUS, 1, nullptr, &status);
  glGetQueryObjectuiv(1, GL_QUERY_RESULT_AVAILABLE, &available);
  EXPECT_EQ(status, GL_SIGNALED);
  EXPECT_EQ(available, GLuint{GL_TRUE});
  EXPECT_GL_ERROR(GL_CONTEXT_LOST);
}

}  // namespace
}  // namespace lp::test
