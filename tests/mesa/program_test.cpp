#include <fstream>
#include <iterator>

#include "fixtures.h"
#include "support/gl_test.h"

namespace lp::test {
namespace {

const std::string vertex = "#version 330\nin vec4 position; void main() { gl_Position = position; }";

std::string fragment(const std::string& declarations, const std::string& color) {
  return "#version 330\n" + declarations + " out vec4 color; void main() { color = " + color + "; }";
}

GLint parameter(GLuint program, GLenum name) {
  GLint value = -1;
  glGetProgramiv(program, name, &value);
  return value;
}

testing::AssertionResult draws(const Color& color) {
  draw_rect();
  return all_pixels_are(color);
}

using Programs = CoreTest;

TEST_F(Programs, DeletedObjectsLastWhileTheyAreInUse) {
  const GLuint program = use_program(vertex, fragment("", "vec4(0, 1, 0, 1)"));
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  glDeleteProgram(program);
  EXPECT_TRUE(glIsShader(shader));
  EXPECT_EQ(parameter(program, GL_DELETE_STATUS), GL_TRUE);
  EXPECT_TRUE(draws(green));
  glUseProgram(0);
  EXPECT_FALSE(glIsProgram(program));
  EXPECT_FALSE(glIsShader(shader));
}

TEST_F(Programs, AFailedLinkLeavesTheLastOneRunning) {
  const GLuint program = use_program(vertex, fragment("uniform vec4 tint;", "tint"));
  const GLint tint = glGetUniformLocation(program, "tint");
  glAttachShader(program, glCreateShader(GL_FRAGMENT_SHADER));
  glLinkProgram(program);
  EXPECT_EQ(parameter(program, GL_LINK_STATUS), GL_FALSE);
  EXPECT_GT(parameter(program, GL_INFO_LOG_LENGTH), 0);
  glUniform4fv(tint, 1, blue.data());
  EXPECT_TRUE(draws(blue));
  glUseProgram(program);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Programs, EachDrawKeepsItsOwnUniforms) {
  const GLuint first = use_program(vertex, fragment("uniform vec4 tint;", "tint"));
  glUniform4fv(0, 1, red.data());
  draw_rect(-1, -1, 0, 0);
  glUniform4fv(0, 1, green.data());
  draw_rect(0, -1, 1, 0);
  use_program(vertex, fragment("uniform vec4 tint = vec4(0, 0, 1, 1);", "tint"));
  draw_rect(-1, 0, 0, 1);
  glUseProgram(first);
  draw_rect(0, 0, 1, 1);
  EXPECT_TRUE(pixel_is(0, 0, red));
  EXPECT_TRUE(pixel_is(size - 1, 0, green));
  EXPECT_TRUE(pixel_is(0, size - 1, blue));
  EXPECT_TRUE(pixel_is(size - 1, size - 1, green));
}

TEST_F(Programs, AWrongUniformCallChangesNothing) {
  const GLuint program = use_program(
      vertex, fragment("uniform vec4 tint = vec4(1); uniform sampler2D image;", "tint + texture(image, vec2(0))"));
  const GLint tint = glGetUniformLocation(program, "tint");
  const float zeros[8] = {};
  glUniform3f(tint, 0, 0, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUniform4i(tint, 0, 0, 0, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUniform4fv(tint, 2, zeros);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUniform1f(99, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUniform1i(glGetUniformLocation(program, "image"), -1);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glUniform1f(-1, 0);
  EXPECT_TRUE(draws(white));
}

TEST_F(Programs, UniformsConvertTransposeAndStopAtTheEndOfAnArray) {
  const GLuint program = use_program(vertex, fragment("uniform bool b[2]; uniform float after; uniform mat2x3 m;",
                                                      "vec4(b[0], b[1], after + m[1].x, 1)"));
  const float values[] = {5, 1, 3, 4, 5, 6};
  glUniform1fv(glGetUniformLocation(program, "b[1]"), 6, values);
  EXPECT_TRUE(draws(green));
  const GLint matrix = glGetUniformLocation(program, "m");
  glUniformMatrix2x3fv(matrix, 1, GL_TRUE, values);
  std::array<GLint, 6> columns{};
  glGetUniformiv(program, matrix, columns.data());
  EXPECT_EQ(columns, (std::array{5, 3, 5, 1, 4, 6}));
  EXPECT_TRUE(draws({0, 1, 1, 1}));
  for (const char* name : {"b[2]", "b[01]", "b[", "after[0]"})
    EXPECT_EQ(glGetUniformLocation(program, name), -1) << name;
}

TEST_F(Programs, InactiveElementsDoNotAliasOtherUniforms) {
  const GLuint program = use_program(vertex, fragment("uniform vec4 list[4], after;", "list[0] + after"));
  const GLint list = glGetUniformLocation(program, "list");
  for (int i = 0; i < 4; ++i) glUniform4fv(list + i, 1, i == 0 ? green.data() : red.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_TRUE(draws(green));
}

TEST_F(Programs, SamplersOfTwoTypesCannotShareAUnit) {
  const GLuint program = use_program(
      vertex, fragment("uniform sampler2D a; uniform sampler3D b;", "texture(a, vec2(0)) * texture(b, vec3(0))"));
  glValidateProgram(program);
  EXPECT_EQ(parameter(program, GL_VALIDATE_STATUS), GL_FALSE);
  draw_rect();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glUniform1i(glGetUniformLocation(program, "b"), 1);
  EXPECT_TRUE(draws(black));
}

TEST_F(Programs, BlocksFollowTheirBindings) {
  const GLuint program = use_program(vertex, fragment("uniform Block { vec4 tint; };", "tint"));
  const std::array colors{red, green};
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
  glBufferData(GL_UNIFORM_BUFFER, sizeof colors, colors.data(), GL_STATIC_DRAW);
  glBindBufferRange(GL_UNIFORM_BUFFER, 7, buffer, sizeof(Color), sizeof(Color));
  EXPECT_TRUE(draws(red));
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Block"), 7);
  EXPECT_TRUE(draws(green));
}

TEST_F(Programs, AnotherContextsUniformsAreSeenAfterUseProgram) {
  const GLuint program = use_program(vertex, fragment("uniform vec4 tint;", "tint"));
  EXPECT_TRUE(draws(clear));
  {
    const GlContext other({.profile = Profile::core, .share = context.handle()});
    glUseProgram(program);
    glUniform4fv(0, 1, green.data());
  }
  context.make_current();
  glUseProgram(program);
  EXPECT_TRUE(draws(green));
}

struct Binaries : CoreTest {
  static std::string binary_of(GLuint program) {
    std::string bytes(static_cast<size_t>(parameter(program, GL_PROGRAM_BINARY_LENGTH)), '\0');
    GLenum format = 0;
    glGetProgramBinary(program, static_cast<GLsizei>(bytes.size()), nullptr, &format, bytes.data());
    EXPECT_EQ(format, static_cast<GLenum>(get_integer(GL_PROGRAM_BINARY_FORMATS)));
    return bytes;
  }

  static GLuint load(const std::string& bytes) {
    const GLuint program = glCreateProgram();
    const auto format = static_cast<GLenum>(get_integer(GL_PROGRAM_BINARY_FORMATS));
    glProgramBinary(program, format, bytes.data(), static_cast<GLsizei>(bytes.size()));
    return program;
  }
};

TEST_F(Binaries, LoadWithTheirInitialUniforms) {
  const GLuint original = use_program(vertex, fragment("uniform vec4 tint = vec4(0, 1, 0, 1);", "tint"));
  glUniform4fv(0, 1, red.data());
  const std::string bytes = binary_of(original);
  const GLuint copy = load(bytes);
  glUseProgram(copy);
  EXPECT_TRUE(draws(green));
  EXPECT_EQ(binary_of(copy), bytes);
}

TEST_F(Binaries, TheHintWaitsForALink) {
  const GLuint program = use_program(vertex, fragment("", "vec4(1)"));
  const std::string bytes = binary_of(program);
  glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  EXPECT_EQ(parameter(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT), GL_FALSE);
  glProgramBinary(program, static_cast<GLenum>(get_integer(GL_PROGRAM_BINARY_FORMATS)), bytes.data(),
                  static_cast<GLsizei>(bytes.size()));
  EXPECT_EQ(parameter(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT), GL_TRUE);
}

TEST_F(Binaries, WrongOnesFailToLink) {
  const GLuint program = use_program(vertex, fragment("", "vec4(1)"));
  std::string bytes = binary_of(program);
  glGetProgramBinary(program, 10, nullptr, nullptr, bytes.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  ++bytes[bytes.size() / 2];
  EXPECT_EQ(parameter(load(bytes), GL_LINK_STATUS), GL_FALSE);
  EXPECT_EQ(parameter(load(""), GL_LINK_STATUS), GL_FALSE);
  EXPECT_GL_ERROR(GL_NO_ERROR);
  glProgramBinary(program, 1, bytes.data(), 1);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  EXPECT_TRUE(draws(white));
}

TEST_F(Binaries, OfFormatVersion1StillLoad) {
  std::ifstream file(LP_BINARIES_FOLDER "/version1.bin", std::ios::binary);
  ASSERT_TRUE(file.is_open());
  const GLuint program = load({std::istreambuf_iterator<char>(file), {}});
  ASSERT_EQ(parameter(program, GL_LINK_STATUS), GL_TRUE);
  EXPECT_EQ(glGetAttribLocation(program, "weight"), 5);
  EXPECT_EQ(parameter(program, GL_TRANSFORM_FEEDBACK_VARYINGS), 1);
  glUseProgram(program);
  glVertexAttrib1f(5, 0.5);
  EXPECT_TRUE(draws(green));
}

TEST_F(Binaries, OfFormatVersion2StillLoad) {
  std::ifstream file(LP_BINARIES_FOLDER "/version2.bin", std::ios::binary);
  ASSERT_TRUE(file.is_open());
  const GLuint program = load({std::istreambuf_iterator<char>(file), {}});
  ASSERT_EQ(parameter(program, GL_LINK_STATUS), GL_TRUE);
  EXPECT_EQ(glGetUniformLocation(program, "gain"), 7);
  glUseProgram(program);
  glUniform1d(7, 0.5);
  EXPECT_TRUE(draws(green));  // From an included function.
}

TEST_F(Binaries, OfFormatVersion2KeepSpirvAndItsConstants) {
  std::ifstream file(LP_BINARIES_FOLDER "/version2-spirv.bin", std::ios::binary);
  ASSERT_TRUE(file.is_open());
  const GLuint program = load({std::istreambuf_iterator<char>(file), {}});
  ASSERT_EQ(parameter(program, GL_LINK_STATUS), GL_TRUE);
  glUseProgram(program);
  glUniform1f(3, 0.25);
  EXPECT_TRUE(draws(green));  // The uniform times a constant, which was specialised to 4.
}

}  // namespace
}  // namespace lp::test
