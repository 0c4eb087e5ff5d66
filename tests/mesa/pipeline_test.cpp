// Separable programs, and what else OpenGL 4 added to program objects.

#include <array>
#include <string>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using Pipelines = CoreTest;
using Programs4 = CoreTest;
using EsPipelines = EsTest;

const std::string vertex =
    "#version 460\nlayout(location = 0) in vec4 position; void main() { gl_Position = position; }";

std::string fragment(const std::string& declarations, const std::string& color) {
  return "#version 460\n" + declarations + "\nout vec4 color; void main() { color = " + color + "; }";
}

GLuint separable(GLenum stage, const std::string& text) {
  const char* string = text.c_str();
  const GLuint program = glCreateShaderProgramv(stage, 1, &string);
  std::array<char, 500> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  EXPECT_STREQ(log.data(), "");
  return program;
}

GLuint bind_pipeline(GLuint vertex_program, GLuint fragment_program) {
  GLuint pipeline = 0;
  glGenProgramPipelines(1, &pipeline);
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex_program);
  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment_program);
  glBindProgramPipeline(pipeline);
  return pipeline;
}

bool is_valid(GLuint pipeline) {
  GLint status = 0;
  glValidateProgramPipeline(pipeline);
  glGetProgramPipelineiv(pipeline, GL_VALIDATE_STATUS, &status);
  return status == GL_TRUE;
}

testing::AssertionResult draws(const Color& color) {
  draw_rect();
  return all_pixels_are(color);
}

GLint property(GLuint program, GLenum interface, const char* name, GLenum which) {
  GLint value = -2;
  glGetProgramResourceiv(program, interface, glGetProgramResourceIndex(program, interface, name), 1, &which, 1, nullptr,
                         &value);
  return value;
}

TEST_F(Pipelines, JoinProgramsByNameAndLocation) {
  const GLuint first = separable(GL_VERTEX_SHADER, R"(#version 460
    layout(location = 0) in vec4 position; uniform float level; out float r, g; layout(location = 9) out float b;
    void main() { gl_Position = position; r = 0; g = level; b = 1 - level; })");
  const GLuint second = separable(
      GL_FRAGMENT_SHADER, fragment("in float g, r; layout(location = 9) in float other;", "vec4(r, g, other, 1)"));
  const GLuint pipeline = bind_pipeline(first, second);
  EXPECT_TRUE(draws(blue));
  glUniform1f(0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glActiveShaderProgram(pipeline, first);
  glUniform1f(0, 1);
  EXPECT_TRUE(draws(green));
  glProgramUniform1f(first, 0, 0);
  glDeleteProgram(first);
  EXPECT_TRUE(draws(blue));
}

TEST_F(Pipelines, GiveWayToTheCurrentProgram) {
  bind_pipeline(separable(GL_VERTEX_SHADER, vertex), separable(GL_FRAGMENT_SHADER, fragment("", "vec4(0, 1, 0, 1)")));
  use_program(vertex, fragment("", "vec4(1)"));
  EXPECT_TRUE(draws(white));
  glUseProgram(0);
  EXPECT_TRUE(draws(green));
}

TEST_F(Pipelines, RefusePartOfAProgram) {
  const GLuint both = link_program({{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment("", "vec4(1)")}});
  const GLuint pipeline = bind_pipeline(both, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glProgramParameteri(both, GL_PROGRAM_SEPARABLE, GL_TRUE);
  glLinkProgram(both);
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, both);
  EXPECT_FALSE(is_valid(pipeline));
  draw_rect();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, both);
  EXPECT_TRUE(is_valid(pipeline));
  EXPECT_TRUE(draws(white));
}

TEST_F(EsPipelines, MustMatchExactly) {
  const GLuint first = separable(GL_VERTEX_SHADER, "#version 310 es\nout highp float v; void main() {}");
  const auto reader = [](const std::string& precision) {
    return separable(GL_FRAGMENT_SHADER, "#version 310 es\nin " + precision + " float v; void main() {}");
  };
  EXPECT_TRUE(is_valid(bind_pipeline(first, reader("highp"))));
  EXPECT_FALSE(is_valid(bind_pipeline(first, reader("mediump"))));
}

TEST_F(EsPipelines, MatchTheMembersOfBlocksInOrder) {
  const GLuint first = separable(GL_VERTEX_SHADER, "#version 320 es\nout B { float a, b; } v; void main() {}");
  const auto reader = [](const std::string& members) {
    return separable(GL_FRAGMENT_SHADER, "#version 320 es\nin B { highp float " + members + "; }; void main() {}");
  };
  EXPECT_TRUE(is_valid(bind_pipeline(first, reader("a, b"))));
  EXPECT_FALSE(is_valid(bind_pipeline(first, reader("b, a"))));
}

TEST_F(EsPipelines, LinkOnlyStagesThatAgreeInQualifiers) {
  const auto links = [](const std::string& first, const std::string& second) {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
      const std::string text = "#version 320 es\n" + (stage == GL_VERTEX_SHADER ? first : second) + "void main() {}";
      const char* string = text.c_str();
      const GLuint shader = glCreateShader(stage);
      glShaderSource(shader, 1, &string, nullptr);
      glCompileShader(shader);
      glAttachShader(program, shader);
    }
    GLint status = 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &status);
    return status == GL_TRUE;
  };
  const std::string uniform = "struct S { float f; }; uniform S s;";
  EXPECT_TRUE(links(uniform, "precision highp float;" + uniform));
  EXPECT_TRUE(links(uniform, "struct S { highp float f; }; uniform S s;"));
  EXPECT_FALSE(links(uniform, "precision mediump float;" + uniform));
  const std::string output = "layout(location = 1) out B { float f; } b;";
  EXPECT_TRUE(links(output, "layout(location = 1) in B { highp float f; } b;"));
  EXPECT_FALSE(links(output, "layout(location = 2) in B { highp float f; } b;"));
}

TEST_F(Programs4, FeedbackVaryingsAreFoundWithoutTheirFirstSubscript) {
  const GLuint program = link_program({{GL_VERTEX_SHADER, "#version 460\nout float v[2]; void main() { v[0] = 1; }"}});
  const char* name = "v[0]";
  glTransformFeedbackVaryings(program, 1, &name, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  EXPECT_EQ(glGetProgramResourceIndex(program, GL_TRANSFORM_FEEDBACK_VARYING, "v"), 0U);
}

TEST_F(Programs4, DoublesAreSetAndReadBack) {
  const GLuint program =
      use_program(vertex, fragment("layout(location = 4) uniform dmat2x3 m[2]; layout(location = 1) uniform int idle;",
                                   "vec4(m[1][1].z == 1.0lf + 1e-12lf, m[1][0].y, m[0][0].x, 1)"));
  const std::array<double, 6> rows{0, 0, 1, 0, 0, 1 + 1e-12};
  glUniformMatrix2x3dv(5, 1, GL_TRUE, rows.data());
  glUniform4f(1, 0, 0, 0, 0);
  EXPECT_TRUE(draws({1, 1, 0, 1}));
  std::array<double, 6> columns{};
  glGetnUniformdv(program, 5, sizeof columns, columns.data());
  EXPECT_EQ(columns, (std::array<double, 6>{0, 1, 0, 0, 0, 1 + 1e-12}));
  glGetnUniformdv(program, 5, sizeof columns - 1, columns.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glGetnUniformdv(program, 5, -1, columns.data());
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

TEST_F(Programs4, SubroutinesAreChosenUntilTheProgramIsUsedAgain) {
  const GLuint program = use_program(vertex, fragment(R"(
    subroutine vec4 Paint(); subroutine void Other(); subroutine uniform Paint paint;
    subroutine(Paint) vec4 blue() { return vec4(0, 0, 1, 1); } subroutine(Paint) vec4 green() { return vec4(0, 1, 0, 1); }
    subroutine(Other) void other() {})",
                                                      "paint()"));
  const auto choose = [&](const char* name) {
    const GLuint index = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, name);
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &index);
  };
  choose("green");
  EXPECT_TRUE(draws(green));
  choose("other");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUseProgram(program);
  EXPECT_TRUE(draws(blue));
}

TEST_F(Programs4, AnswersQueriesAboutItsInterfaces) {
  const GLuint program = use_program(
      vertex, fragment("buffer B { mat2 m; float rest[]; } b; layout(location = 2, index = 0) out vec4 more[2];",
                       "more[1] = vec4(b.rest[3])"));
  EXPECT_EQ(property(program, GL_BUFFER_VARIABLE, "B.rest[0]", GL_ARRAY_SIZE), 0);
  EXPECT_EQ(property(program, GL_BUFFER_VARIABLE, "B.m", GL_TYPE), GL_FLOAT_MAT2);
  EXPECT_EQ(property(program, GL_SHADER_STORAGE_BLOCK, "B", GL_REFERENCED_BY_VERTEX_SHADER), 0);
  glShaderStorageBlockBinding(program, 0, 6);
  EXPECT_EQ(property(program, GL_SHADER_STORAGE_BLOCK, "B", GL_BUFFER_BINDING), 6);
  EXPECT_EQ(glGetProgramResourceLocation(program, GL_PROGRAM_OUTPUT, "more[1]"), 3);
  EXPECT_EQ(glGetProgramResourceIndex(program, GL_PROGRAM_OUTPUT, "more[1]"), GL_INVALID_INDEX);
  EXPECT_EQ(property(program, GL_PROGRAM_INPUT, "position", GL_OFFSET), -2);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Programs4, DoesNotListTheSampleCountAsAnInput) {
  const std::string source = fragment("", "vec4(gl_SampleID, gl_NumSamples, 0, 1)");
  const char* text = source.c_str();
  const GLuint program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &text);
  EXPECT_NE(glGetProgramResourceIndex(program, GL_PROGRAM_INPUT, "gl_SampleID"), GL_INVALID_INDEX);
  EXPECT_EQ(glGetProgramResourceIndex(program, GL_PROGRAM_INPUT, "gl_NumSamples"), GL_INVALID_INDEX);
}

TEST_F(Programs4, KeepsWhatItIncluded) {
  glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "/lib/x/../color.glsl", -1, "const vec4 chosen = vec4(0, 1, 0, 1);");
  EXPECT_TRUE(glIsNamedStringARB(-1, "/lib/color.glsl"));
  const GLuint program = use_program(
      vertex, fragment("#extension GL_ARB_shading_language_include : require\n#include \"/lib/color.glsl\"", "chosen"));
  glDeleteNamedStringARB(-1, "/lib/color.glsl");
  EXPECT_TRUE(draws(green));
  std::vector<char> binary(1 << 16);
  GLsizei length = 0;
  GLenum format = 0;
  glGetProgramBinary(program, static_cast<GLsizei>(binary.size()), &length, &format, binary.data());
  EXPECT_NE(std::string(binary.data(), static_cast<size_t>(length)).find("const vec4 chosen"), std::string::npos);
  glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "relative", -1, "");
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

}  // namespace
}  // namespace lp::test
