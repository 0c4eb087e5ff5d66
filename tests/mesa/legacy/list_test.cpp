#include <array>
#include <random>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

struct Lists : CompatTest {
  Lists() { clear_to(black); }

  template <typename Commands>
  static GLuint compile(const Commands& commands, GLenum mode = GL_COMPILE) {
    const GLuint list = glGenLists(1);
    glNewList(list, mode);
    commands();
    glEndList();
    return list;
  }

  static void square_vertices() {
    for (const auto& [x, y] : {std::array{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) glVertex2i(x, y);
  }
};

/// Primitives of every mode, with colours and state changes in odd places. Vertices repeat, as in real meshes.
void draw_at_random(unsigned seed) {
  std::minstd_rand random(seed);
  const auto step = [&] { return static_cast<float>(random() % 5) / 4; };
  const auto sometimes_color = [&] {
    if (random() % 3 != 0) return;
    const std::array color{step(), step(), step()};
    glColor3fv(color.data());
  };
  for (int primitive = 0; primitive < 8; ++primitive) {
    if (random() % 6 == 0) glTranslatef(0.05F, 0, 0);
    sometimes_color();
    glBegin(random() % (GL_POLYGON + 1));
    for (auto left = random() % 9; left > 0; --left) {
      sometimes_color();
      const std::array position{1.7F * step() - 0.9F, 1.7F * step() - 0.9F};
      glVertex2fv(position.data());
    }
    sometimes_color();
    glEnd();
  }
}

TEST_F(Lists, DrawWhatImmediateModeDraws) {
  for (unsigned seed = 1; seed <= 64; ++seed) {
    glShadeModel(seed & 1 ? GL_FLAT : GL_SMOOTH);
    glPolygonMode(GL_FRONT_AND_BACK, (seed & 6) == 6 ? GL_LINE : GL_FILL);
    glProvokingVertex((seed & 24) == 24 ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    const GLuint list = compile([&] { draw_at_random(seed); });
    const auto outcome = [&](bool from_list) {
      clear_to(black);
      glLoadIdentity();
      glColor3f(0.3F, 0.6F, 0.9F);
      from_list ? glCallList(list) : draw_at_random(seed);
      return std::pair(read_pixels(0, 0, size, size), get_floats<4>(GL_CURRENT_COLOR));
    };
    EXPECT_TRUE(outcome(true) == outcome(false)) << "seed " << seed;
  }
}

void draw_ribbon() {
  glBegin(GL_QUAD_STRIP);
  for (int i = 0; i < 10; ++i) glVertex3i(i / 2, i % 2, i % 3);
  glEnd();
}

/// Several sections long, and it leaves the view and comes back.
void draw_floor() {
  for (int row = -6; row < 6; ++row) {
    glBegin(GL_QUAD_STRIP);
    for (int i = 0; i < 102; ++i) {
      glColor3ub(5 * i, 20 * row, 0);
      glVertex2i(i / 2 - 25, row + i % 2);
    }
    glEnd();
  }
}

TEST_F(Lists, AreLeftOutOnlyWhereNothingWouldShow) {
  const std::array shapes{draw_ribbon, draw_floor};
  const std::array lists{compile(shapes[0]), compile(shapes[1])};
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> offset(-7, 7);
  for (int round = 0; round < 200; ++round) {
    const std::array at{offset(random), offset(random), offset(random)};
    glLoadIdentity();
    glFrustum(-1, 1, -1, 1, 1, 20);
    glTranslatef(at[0], at[1], at[2] - 4);
    glRotatef(offset(random) * 30, 1, 2, 3);
    clear_to(black);
    shapes[round % 2]();
    const auto expected = read_pixels(0, 0, size, size);
    clear_to(black);
    glCallList(lists[round % 2]);
    EXPECT_TRUE(read_pixels(0, 0, size, size) == expected) << "round " << round;
  }
}

TEST_F(Lists, GeneratePrimitivesEvenOutOfView) {
  glTranslatef(50, 0, 0);
  glBeginQuery(GL_PRIMITIVES_GENERATED, 1);
  glCallList(compile(draw_ribbon));
  glEndQuery(GL_PRIMITIVES_GENERATED);
  GLuint count = 0;
  glGetQueryObjectuiv(1, GL_QUERY_RESULT, &count);
  EXPECT_EQ(count, 8U);
}

TEST_F(Lists, ChangeNothingWhileTheyAreOnlyCompiled) {
  const auto commands = [] {
    glColor4fv(green.data());
    glRectf(-1, -1, 1, 1);
  };
  compile(commands);
  EXPECT_EQ(get_floats<4>(GL_CURRENT_COLOR), white);
  EXPECT_TRUE(all_pixels_are(black));
  compile(commands, GL_COMPILE_AND_EXECUTE);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Lists, MayHoldPartOfAPrimitive) {
  const GLuint begin = compile([] { glBegin(GL_QUADS); });
  const GLuint vertices = compile(square_vertices);
  glColor4fv(green.data());
  glCallList(begin);
  glCallList(vertices);
  glEnd();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Lists, KeepCopiesOfArraysAndPixels) {
  std::array<GLshort, 8> corners{-1, -1, 1, -1, 1, 1, -1, 1};
  std::array<Pixel, 2> texels{{{255, 0, 0, 255}, {0, 255, 0, 255}}};
  glVertexPointer(2, GL_SHORT, 0, corners.data());
  glEnableClientState(GL_VERTEX_ARRAY);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
  const GLuint list = compile([&] {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glEnable(GL_TEXTURE_2D);
    glDrawArrays(GL_QUADS, 0, 4);
  });
  corners = {};
  texels = {};
  glCallList(list);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Lists, KeepClearsAndUniformsByAnyOfTheirNames) {
  const GLuint program = use_program("#version 400\nuniform double u; void main() { gl_Position = vec4(u); }",
                                     "#version 400\nvoid main() {}");
  const GLint location = glGetUniformLocation(program, "u");
  glBindTexture(GL_TEXTURE_2D, 1);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, 1, 1);
  clear_to(black);
  const GLuint list = compile([&] {
    Color color = green;
    glClearTexImage(1, 0, GL_RGBA, GL_FLOAT, color.data());
    glClearNamedFramebufferfv(0, GL_COLOR, 0, color.data());
    reinterpret_cast<PFNGLPROGRAMUNIFORM1DEXTPROC>(eglGetProcAddress("glProgramUniform1dEXT"))(program, location, 1);
    color = red;
  });
  for (const bool has_run : {false, true}) {
    if (has_run) glCallList(list);
    Color texel{};
    double uniform = -1;
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texel.data());
    glGetUniformdv(program, location, &uniform);
    EXPECT_EQ(texel, has_run ? green : clear);
    EXPECT_EQ(uniform, has_run ? 1 : 0);
    EXPECT_TRUE(all_pixels_are(has_run ? green : black));
  }
}

TEST_F(Lists, KeepTheBindingsOfBlocks) {
  const GLuint program = use_program("#version 430\nvoid main() { gl_Position = vec4(0); }",
                                     "#version 430\nbuffer B { float f; }; void main() { f = 1; }");
  const GLuint list = compile([&] { glShaderStorageBlockBinding(program, 0, 3); });
  for (const bool has_run : {false, true}) {
    if (has_run) glCallList(list);
    const GLenum property = GL_BUFFER_BINDING;
    GLint binding = -1;
    glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, 0, 1, &property, 1, nullptr, &binding);
    EXPECT_EQ(binding, has_run ? 3 : 0);
  }
}

TEST_F(Lists, RaiseErrorsWhenTheyRun) {
  const std::array lists{compile([] { glVertexAttrib1f(1000, 0); }), compile([] { glDrawArrays(GL_POINTS, 0, -1); }),
                         compile([] { glLineWidth(-1); })};
  EXPECT_GL_ERROR(GL_NO_ERROR);
  for (const GLuint list : lists) {
    glCallList(list);
    EXPECT_GL_ERROR(GL_INVALID_VALUE);
  }
}

TEST_F(Lists, StopAtTheNestingLimit) {
  glNewList(1, GL_COMPILE);
  glTranslatef(1, 0, 0);
  glCallList(1);
  glEndList();
  glListBase(2);
  const GLbyte offset = -1;
  glCallLists(1, GL_BYTE, &offset);
  EXPECT_EQ(get_floats<16>(GL_MODELVIEW_MATRIX)[12], static_cast<float>(get_integer(GL_MAX_LIST_NESTING)));
}

TEST_F(Lists, AreDeletedByAnyRange) {
  const GLuint first = glGenLists(3);
  glDeleteLists(first + 1, INT32_MAX);
  EXPECT_TRUE(glIsList(first));
  EXPECT_FALSE(glIsList(first + 2));
}

}  // namespace
}  // namespace lp::test
