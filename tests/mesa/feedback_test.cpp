#include <array>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

struct Feedback : CoreTest {
  Feedback() {
    glCreateTransformFeedbacks(1, &object);
    glCreateBuffers(buffers.size(), buffers.data());
    for (GLuint index = 0; index < buffers.size(); ++index) {
      glNamedBufferData(buffers[index], 4096, nullptr, GL_STREAM_READ);
      glTransformFeedbackBufferBase(object, index, buffers[index]);
    }
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
  }

  template <typename T>
  std::vector<T> recorded(unsigned index, size_t count) const {
    std::vector<T> values(count);
    glGetNamedBufferSubData(buffers[index], 0, static_cast<GLsizeiptr>(count * sizeof(T)), values.data());
    return values;
  }

  GLuint object = 0;
  std::array<GLuint, 2> buffers{};
};

TEST_F(Feedback, ANewProgramIsNotTakenForOneDeletedDuringAPause) {
  const ShaderSource vertex{GL_VERTEX_SHADER, "#version 460\nlayout(xfb_offset = 0) out int n; void main() { n = 1; }"};
  const GLuint first = link_program({vertex});
  glUseProgram(first);
  glBeginTransformFeedback(GL_POINTS);
  glPauseTransformFeedback();
  glUseProgram(0);
  glDeleteProgram(first);
  glUseProgram(link_program({vertex}));
  EXPECT_GL_ERROR(GL_NO_ERROR);
  glResumeTransformFeedback();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glEndTransformFeedback();
}

TEST_F(Feedback, EachStreamHasItsOwnBufferAndCount) {
  const ShaderSource vertex{GL_VERTEX_SHADER, "#version 460\nvoid main() {}"};
  glUseProgram(link_program({vertex, {GL_GEOMETRY_SHADER, R"(#version 460
    layout(points, invocations = 2) in;
    layout(points, max_vertices = 2) out;
    layout(stream = 0, xfb_buffer = 0, xfb_offset = 0) out int id;
    layout(stream = 3, xfb_buffer = 1, xfb_offset = 0) out double third;
    void main() {
      id = 10 * gl_PrimitiveIDIn + gl_InvocationID;
      EmitStreamVertex(0);
      third = (gl_PrimitiveIDIn + 1) / 3.0lf;
      if (gl_InvocationID == 1) EmitStreamVertex(3);
    })"}}));
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 2);
  glEndTransformFeedback();
  EXPECT_EQ(recorded<GLint>(0, 4), (std::vector{0, 1, 10, 11}));
  EXPECT_EQ(recorded<double>(1, 2), (std::vector{1 / 3.0, 2 / 3.0}));

  glUseProgram(link_program({vertex}));
  const std::array<GLuint, 4> expected{4, 0, 0, 2};
  for (GLuint stream = 0; stream < expected.size(); ++stream) {
    GLuint query = 0;
    GLuint points = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    glDrawTransformFeedbackStream(GL_POINTS, object, stream);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &points);
    EXPECT_EQ(points, expected[stream]);
  }
}

TEST_F(Feedback, RecordsTessellatedPatchesOfTheDefaultLevels) {
  glUseProgram(
      link_program({{GL_VERTEX_SHADER, "#version 460\nout float start; void main() { start = gl_VertexID * 8; }"},
                    {GL_TESS_EVALUATION_SHADER, R"(#version 460
    layout(isolines) in;
    in float start[];
    layout(xfb_offset = 0) out float along;
    void main() { along = start[gl_PatchVerticesIn - 1] + gl_TessCoord.x * gl_TessLevelOuter[1]; })"}}));
  glPatchParameteri(GL_PATCH_VERTICES, 2);
  glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, std::array<float, 4>{1, 2, 0, 0}.data());
  glBeginTransformFeedback(GL_LINES);
  glDrawArrays(GL_PATCHES, 0, 5);
  glEndTransformFeedback();
  EXPECT_EQ(recorded<float>(0, 9), (std::vector<float>{8, 9, 9, 10, 24, 25, 25, 26, 0}));
}

TEST_F(Feedback, ARangeThatIsSetByNameLeavesTheBindingPointAlone) {
  glTransformFeedbackBufferRange(0, 3, buffers[1], 8, 16);
  glTransformFeedbackBufferRange(0, 3, buffers[0], 2, 16);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glTransformFeedbackBufferBase(object + 1, 3, buffers[0]);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  GLint name = 0;
  GLint64 start = 0;
  glGetTransformFeedbacki_v(0, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 3, &name);
  glGetTransformFeedbacki64_v(0, GL_TRANSFORM_FEEDBACK_BUFFER_START, 3, &start);
  EXPECT_EQ(name, buffers[1]);
  EXPECT_EQ(start, 8);
  EXPECT_EQ(get_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING), 0);
}

}  // namespace
}  // namespace lp::test
