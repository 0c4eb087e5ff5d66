#include <array>
#include <cstring>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

constexpr const char* vertex_source = R"(#version 330
  layout(location = 0) in vec4 position;
  layout(location = 1) in vec4 tint;
  out vec4 color;
  void main() { gl_Position = position; color = tint; })";
constexpr const char* fragment_source = R"(#version 330
  in vec4 color;
  out vec4 result;
  void main() { result = color; })";
constexpr std::array<float, 8> square{-1, -1, 1, -1, -1, 1, 1, 1};

template <typename T, size_t count>
GLuint make_buffer(GLenum target, const std::array<T, count>& data) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, sizeof data, data.data(), GL_STATIC_DRAW);
  return buffer;
}

/// A green square is ready to be drawn.
struct Draws : CoreTest {
  Draws() : program(use_program(vertex_source, fragment_source)), positions(make_buffer(GL_ARRAY_BUFFER, square)) {
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glVertexAttrib4fv(1, green.data());
    clear_to(black);
  }

  static void draw() { glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); }
  static GLuint count(GLenum target, void (*work)()) {
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    work();
    glEndQuery(target);
    return query;
  }
  static GLuint result_of(GLuint query) {
    GLuint result = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
  }

  GLuint program;
  GLuint positions;
};

TEST_F(Draws, EachSeesTheStateOfItsTime) {
  draw();
  glVertexAttrib4fv(1, red.data());
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 8, size);
  draw();
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glScissor(8, 0, 8, size);
  draw();
  EXPECT_TRUE(area_is(0, 0, 8, size, red));
  EXPECT_TRUE(area_is(8, 0, 8, size, {1, 1, 0, 1}));
  EXPECT_TRUE(area_is(16, 0, 16, size, green));
}

TEST_F(Draws, FollowABufferThatIsGivenNewStorage) {
  draw();
  const std::array<float, 10> left_half{-1, -1, 0, -1, -1, 1, 0, 1};
  glBufferData(GL_ARRAY_BUFFER, sizeof left_half, left_half.data(), GL_STATIC_DRAW);
  glVertexAttrib4fv(1, red.data());
  draw();
  EXPECT_TRUE(area_is(0, 0, 16, size, red));
  EXPECT_TRUE(area_is(16, 0, 16, size, green));
}

TEST_F(Draws, AreErrorsOnlyWhileABufferIsMapped) {
  ASSERT_NE(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY), nullptr);
  draw();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUnmapBuffer(GL_ARRAY_BUFFER);
  draw();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Draws, DoNotTakeTheOffsetOfADeletedBufferForAnAddress) {
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<void*>(8));
  glDeleteBuffers(1, &positions);
  draw();
  EXPECT_TRUE(all_pixels_are(black));
}

TEST_F(Draws, RefuseWrongArguments) {
  glDrawArrays(GL_QUADS, 0, 4);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  glDrawArrays(GL_TRIANGLES, 0, -1);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glDrawElements(GL_TRIANGLES, 3, GL_FLOAT, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  glBindVertexArray(0);
  draw();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_TRUE(all_pixels_are(black));
}

TEST_F(Draws, RestartAtTheChosenIndex) {
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::array<GLubyte, 7>{0, 1, 2, 9, 1, 2, 3});
  glEnable(GL_PRIMITIVE_RESTART);
  glPrimitiveRestartIndex(9);
  const auto strips = [] { glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, nullptr); };
  EXPECT_EQ(result_of(count(GL_PRIMITIVES_GENERATED, strips)), 2U);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Draws, InstancesStepThroughArraysWithADivisor) {
  make_buffer(GL_ARRAY_BUFFER, std::array<GLubyte, 8>{255, 0, 0, 255, 0, 0, 255, 255});
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
  glVertexAttribDivisor(1, 2);
  glEnableVertexAttribArray(1);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
  EXPECT_TRUE(all_pixels_are(red));
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 3);
  EXPECT_TRUE(all_pixels_are(blue));
}

TEST_F(Draws, AnUpperLeftOriginFlipsThePictureAndKeepsTheFacing) {
  glEnable(GL_CULL_FACE);
  glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_TRUE(pixel_is(size - 4, size - 1, green));
  EXPECT_TRUE(pixel_is(size - 4, 0, black));
}

TEST_F(Draws, ObeyTheResultOfAnOcclusionQuery) {
  const GLuint seen = count(GL_SAMPLES_PASSED, draw);
  const GLuint unseen = count(GL_ANY_SAMPLES_PASSED, [] {});
  EXPECT_EQ(result_of(seen), static_cast<GLuint>(size * size));
  glVertexAttrib4fv(1, red.data());
  for (const GLuint query : {unseen, seen}) {
    glBeginConditionalRender(query, GL_QUERY_NO_WAIT);
    draw();
    glEndConditionalRender();
    EXPECT_TRUE(all_pixels_are(query == seen ? red : green));
  }
}

TEST_F(Draws, AFenceIsSignalledOnceWaitedFor) {
  draw();
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  EXPECT_NE(glClientWaitSync(fence, 0, 1'000'000'000), static_cast<GLenum>(GL_WAIT_FAILED));
  EXPECT_EQ(glClientWaitSync(fence, 0, 0), static_cast<GLenum>(GL_ALREADY_SIGNALED));
  glDeleteSync(fence);
  EXPECT_EQ(glClientWaitSync(fence, 0, 0), static_cast<GLenum>(GL_WAIT_FAILED));
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

TEST_F(Draws, FeedbackSkipsPausedDrawsAndCanBeDrawnAgain) {
  const char* varying = "gl_Position";
  glTransformFeedbackVaryings(program, 1, &varying, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  const GLuint record = make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, std::array<float, 64>{});
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, record);
  glEnable(GL_RASTERIZER_DISCARD);
  glBeginTransformFeedback(GL_TRIANGLES);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  draw();
  glPauseTransformFeedback();
  draw();
  glResumeTransformFeedback();
  glEndTransformFeedback();
  glDisable(GL_RASTERIZER_DISCARD);
  EXPECT_TRUE(all_pixels_are(black));

  glBindBuffer(GL_ARRAY_BUFFER, record);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  EXPECT_EQ(result_of(count(GL_PRIMITIVES_GENERATED, [] { glDrawTransformFeedback(GL_TRIANGLES, 0); })), 2U);
  EXPECT_TRUE(all_pixels_are(green));
}

using Buffers = CoreTest;
using Bytes = std::array<GLubyte, 4>;

Bytes contents(GLenum target) {
  Bytes bytes{};
  glGetBufferSubData(target, 0, bytes.size(), bytes.data());
  return bytes;
}

TEST_F(Buffers, MappedRangesAndCopiesTouchOnlyTheirBytes) {
  make_buffer(GL_COPY_READ_BUFFER, Bytes{1, 2, 3, 4});
  std::memset(glMapBufferRange(GL_COPY_READ_BUFFER, 1, 1, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT), 9, 1);
  glUnmapBuffer(GL_COPY_READ_BUFFER);
  EXPECT_EQ(contents(GL_COPY_READ_BUFFER), (Bytes{1, 9, 3, 4}));
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, 0, 2, 2);
  EXPECT_EQ(contents(GL_COPY_READ_BUFFER), (Bytes{1, 9, 1, 9}));
}

TEST_F(Buffers, RangesThatOverflowOrOverlapAreRefused) {
  make_buffer(GL_ARRAY_BUFFER, Bytes{1, 2, 3, 4});
  glBufferSubData(GL_ARRAY_BUFFER, PTRDIFF_MAX, PTRDIFF_MAX, square.data());
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 1, 2);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_EQ(contents(GL_ARRAY_BUFFER), (Bytes{1, 2, 3, 4}));
}

TEST_F(Buffers, DeletionUnbindsAndFreesTheName) {
  const GLuint buffer = make_buffer(GL_UNIFORM_BUFFER, Bytes{});
  glBindBufferBase(GL_UNIFORM_BUFFER, 3, buffer);
  glDeleteBuffers(1, &buffer);
  GLint bound = -1;
  glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 3, &bound);
  EXPECT_EQ(bound, 0);
  glBindBuffer(GL_UNIFORM_BUFFER, buffer);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace lp::test
