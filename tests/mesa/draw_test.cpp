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

TEST_F(Draws, AFanTurnsAboutItsFirstIndexThoughAnotherIsLower) {
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::array<GLubyte, 12>{3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1});
  glDrawElements(GL_TRIANGLE_FAN, 12, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_TRUE(all_pixels_are(green));
}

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

TEST_F(Draws, LeaveTheQueryOfTheirConditionAlone) {
  const GLuint query = count(GL_SAMPLES_PASSED, draw);
  glBeginConditionalRender(query, GL_QUERY_WAIT);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glEndConditionalRender();
  glBeginQuery(GL_SAMPLES_PASSED, query);
  glEndQuery(GL_SAMPLES_PASSED);
}

TEST_F(Draws, FromFeedbackTellAWrongModeFirst) {
  glDrawTransformFeedback(GL_QUADS, 0);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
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

TEST_F(Draws, SeeWritesThroughAPersistentMapping) {
  constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glBufferStorage(GL_ARRAY_BUFFER, sizeof square, nullptr, access);
  void* mapping = glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof square, access);
  std::memset(mapping, 0, sizeof square);
  draw();
  EXPECT_TRUE(all_pixels_are(black));
  std::memcpy(mapping, square.data(), sizeof square);
  draw();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Draws, AttributesFollowTheirBinding) {
  glBindVertexBuffer(7, make_buffer(GL_ARRAY_BUFFER, std::array{red, red, blue}), sizeof(Color), 0);
  glVertexAttribFormat(1, 4, GL_FLOAT, GL_FALSE, sizeof(Color));
  glVertexAttribBinding(1, 7);
  glEnableVertexAttribArray(1);
  draw();
  EXPECT_TRUE(all_pixels_are(blue));
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  glVertexAttribDivisor(1, 1);
  draw();
  EXPECT_TRUE(all_pixels_are(red));
}

TEST_F(Draws, KeepAllFourDoublesOfAnAttribute) {
  use_program(R"(#version 410
    layout(location = 0) in vec4 position;
    layout(location = 1) in dvec4 tint;
    out vec4 color;
    void main() { gl_Position = position; color = vec4(tint - 1e12lf); })",
              fragment_source);
  constexpr double zero = 1e12;
  glVertexAttribL4d(1, zero, zero, zero + 1, zero + 1);
  draw();
  EXPECT_TRUE(all_pixels_are(blue));
  make_buffer(GL_ARRAY_BUFFER, std::array{zero + 1, zero, zero, zero + 1});
  glVertexAttribLPointer(1, 4, GL_DOUBLE, 0, nullptr);
  glVertexAttribDivisor(1, 1);
  glEnableVertexAttribArray(1);
  draw();
  EXPECT_TRUE(all_pixels_are(red));
}

TEST_F(Draws, IndirectOnesStopAtTheCountAndKnowTheirNumber) {
  use_program(R"(#version 460
    layout(location = 0) in vec4 position;
    out vec4 color;
    void main() { gl_Position = position; color = vec4(gl_DrawID, gl_BaseInstance, gl_BaseVertex, 255) / 255; })",
              fragment_source);
  using Command = std::array<GLint, 5>;
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::array<GLubyte, 5>{0, 0, 1, 2, 3});
  make_buffer(GL_DRAW_INDIRECT_BUFFER, std::array{Command{4, 1, 1, 0, 0}, Command{4, 1, 1, 0, 7},
                                                  Command{4, 1, 1, 0, 7}, Command{4, 1, 1, 0, 9}});
  make_buffer(GL_PARAMETER_BUFFER, std::array{0, 3});
  glMultiDrawElementsIndirectCount(GL_TRIANGLE_STRIP, GL_UNSIGNED_BYTE, nullptr, 4, 4, 0);
  EXPECT_EQ(read_pixel(5, 5), (Pixel{2, 7, 0, 255}));
  glMultiDrawElementsIndirect(GL_TRIANGLE_STRIP, GL_UNSIGNED_BYTE, nullptr, 5, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Draws, IndirectOnesMayNameAnyVertices) {
  using Command = std::array<GLuint, 4>;
  make_buffer(GL_DRAW_INDIRECT_BUFFER, std::array{Command{64, 1, UINT32_MAX - 8, UINT32_MAX}, Command{4, 1, 0, 0}});
  glMultiDrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr, 2, 0);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Draws, PatchesAndTessellationNeedEachOther) {
  glDrawArrays(GL_PATCHES, 0, 3);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUseProgram(link_program({{GL_VERTEX_SHADER, vertex_source},
                             {GL_FRAGMENT_SHADER, fragment_source},
                             {GL_TESS_EVALUATION_SHADER, R"(#version 400
    layout(quads) in;
    out vec4 color;
    void main() { gl_Position = vec4(2 * gl_TessCoord.xy - 1, 0, 1); color = vec4(0, 0, gl_PatchVerticesIn == 4, 1); })"}}));
  draw();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glPatchParameteri(GL_PATCH_VERTICES, 4);
  glDrawArrays(GL_PATCHES, 0, 4);
  EXPECT_TRUE(all_pixels_are(blue));
}

TEST_F(Draws, AdvancedBlendingNeedsTheShadersConsent) {
  glBlendEquation(GL_MULTIPLY_KHR);
  draw();
  EXPECT_GL_ERROR(GL_NO_ERROR);
  glEnable(GL_BLEND);
  draw();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Draws, EachStreamHasItsOwnQuery) {
  std::array<GLuint, 2> queries{};
  glGenQueries(2, queries.data());
  for (const GLuint stream : {0, 1}) glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, stream, queries[stream]);
  draw();
  for (const GLuint stream : {0, 1}) glEndQueryIndexed(GL_PRIMITIVES_GENERATED, stream);
  EXPECT_EQ(result_of(queries[0]), 2U);
  EXPECT_EQ(result_of(queries[1]), 0U);
  glBeginQueryIndexed(GL_SAMPLES_PASSED, 1, queries[0]);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

}  // namespace
}  // namespace lp::test
