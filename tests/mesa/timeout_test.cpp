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

const std::string storage_header =
    "#version 460\nuniform float zero; coherent buffer Words { uint word; float result; };";

void bind_words() {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glBufferData(GL_SHADER_STORAGE_BUFFER, 8, nullptr, GL_DYNAMIC_DRAW);
}

void dispatch(const std::string& body, GLuint groups) {
  bind_words();
  glUseProgram(
      link_program({{GL_COMPUTE_SHADER, storage_header + "layout(local_size_x = 40) in; void main() {" + body + "}"}}));
  glDispatchCompute(groups, groups, groups);
}

void draw_patches(const std::string& control, const std::string& evaluation, GLsizei count) {
  glUseProgram(link_program(
      {{GL_VERTEX_SHADER, plain_vertex},
       {GL_TESS_CONTROL_SHADER, storage_header + "layout(vertices = 20) out; void main() {" + control +
                                    "gl_TessLevelOuter = float[](x, x, x, x); gl_TessLevelInner = float[](x, x); }"},
       {GL_TESS_EVALUATION_SHADER,
        storage_header + "layout(quads) in; void main() {" + evaluation + "gl_Position = vec4(x); }"},
       {GL_FRAGMENT_SHADER, plain_fragment}}));
  glDrawArrays(GL_PATCHES, 0, count);
}

TEST_F(Timeout, EndsAComputeShaderWhoseBarrierOnlySomeReach) {
  dispatch("while (zero == 0.0) { if (gl_LocalInvocationIndex < 20u) barrier(); atomicAdd(word, 1u); }", 4);
  expect_reset();
}

TEST_F(Timeout, EndsADispatchOfTooManyGroups) {
  dispatch("result = zero;", 65535);
  expect_reset();
}

TEST_F(Timeout, EndsAControlShader) {
  draw_patches("barrier();" + endless, "float x = zero;", 3000);
  expect_reset();
}

TEST_F(Timeout, EndsAnEvaluationShader) {
  draw_patches("float x = 64.0;", endless, 3000);
  expect_reset();
}

TEST_F(Timeout, EndsADrawOfTooManyPatches) {
  draw_patches("float x = 64.0;", "float x = zero;", INT_MAX);
  expect_reset();
}

TEST_F(Timeout, EndsAWaitForALockThatNobodyReleases) {
  bind_words();
  use_program(plain_vertex, storage_header + "void main() { while (atomicExchange(word, 1u) != 0u) {} }");
  draw_rect();
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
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
