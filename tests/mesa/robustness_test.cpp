// Bounded queries, huge shaders and draws, small stacks, fork and exit.

#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <functional>
#include <string>

#include "support/gl_test.h"
#include "support/small_stack.h"

namespace lp::test {
namespace {

using Robustness = CompatTest;

const std::string vertex_shader = "#version 150\nin vec4 position; void main() { gl_Position = position; }";

/// The body leaves a number in `x`, and the pixel is green if it is `expected`.
std::string checking_shader(const std::string& functions, const std::string& body, int expected) {
  return "#version 150\nuniform float zero; out vec4 color;\n" + functions +
         "void main() { float x = zero * gl_FragCoord.x;\n" + body + "color = x == float(" + std::to_string(expected) +
         ") ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }";
}

/// Each # in the pattern becomes the number of the copy, from 1, and each @ the number before.
std::string repeated(const std::string& pattern, int count) {
  std::string text;
  for (int copy = 1; copy <= count; ++copy) {
    for (const char letter : pattern) {
      text += letter == '#' ? std::to_string(copy) : letter == '@' ? std::to_string(copy - 1) : std::string(1, letter);
    }
  }
  return text;
}

void expect_green(const std::string& fragment_shader) {
  use_program(vertex_shader, fragment_shader);
  clear_to(black);
  draw_rect();
  EXPECT_TRUE(all_pixels_are(green));
}

template <typename Function>
Function function_named(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

TEST_F(Robustness, ReadnPixelsCountsPaddingButNotAfterTheLastRow) {
  clear_to(green);
  std::array<uint8_t, 7> bytes{};
  glReadnPixels(0, 0, 1, 2, GL_RGB, GL_UNSIGNED_BYTE, 6, bytes.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(bytes, (std::array<uint8_t, 7>{}));
  glReadnPixels(0, 0, 1, 2, GL_RGB, GL_UNSIGNED_BYTE, 7, bytes.data());
  EXPECT_EQ(bytes, (std::array<uint8_t, 7>{0, 255, 0, 0, 0, 255, 0}));
}

TEST_F(Robustness, BoundedQueriesNeedRoomForTheWholeResult) {
  const GLuint program = use_program(vertex_shader, checking_shader("", "", 0));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 4, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
  std::array<float, 32> out{};
  const auto expect_size = [](GLsizei bytes, const char* name, auto query) {
    SCOPED_TRACE(name);
    query(name, bytes - 1);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION);
    query(name, bytes);
    EXPECT_GL_ERROR(GL_NO_ERROR);
  };
  expect_size(4, "glGetnUniformfv", [&](const char* name, GLsizei room) {
    function_named<PFNGLGETNUNIFORMFVPROC>(name)(program, 0, room, out.data());
  });
  expect_size(16, "glGetnTexImageARB", [&](const char* name, GLsizei room) {
    function_named<PFNGLGETNTEXIMAGEARBPROC>(name)(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, room, out.data());
  });
  expect_size(8, "glGetnCompressedTexImageARB", [&](const char* name, GLsizei room) {
    function_named<PFNGLGETNCOMPRESSEDTEXIMAGEARBPROC>(name)(GL_TEXTURE_2D, 0, room, out.data());
  });
  expect_size(12, "glGetnMapfvARB", [&](const char* name, GLsizei room) {
    function_named<PFNGLGETNMAPFVARBPROC>(name)(GL_MAP1_VERTEX_3, GL_COEFF, room, out.data());
  });
  expect_size(4, "glGetnPixelMapfvARB", [&](const char* name, GLsizei room) {
    function_named<PFNGLGETNPIXELMAPFVARBPROC>(name)(GL_PIXEL_MAP_R_TO_R, room, out.data());
  });
  expect_size(128, "glGetnPolygonStippleARB", [&](const char* name, GLsizei room) {
    function_named<PFNGLGETNPOLYGONSTIPPLEARBPROC>(name)(room, reinterpret_cast<GLubyte*>(out.data()));
  });
}

TEST_F(Robustness, AViewportFarAwayDrawsNothing) {
  clear_to(green);
  for (const int place : {INT_MIN, INT_MIN + 1, -100'000, 100'000, INT_MAX - 100, INT_MAX}) {
    for (const int extent : {0, 1, 32768}) {
      glViewport(place, 0, extent, size);
      glRectf(-1e9F, -1e9F, 1e9F, 1e9F);
      glViewport(place, place, extent, extent);
      glRectf(-1, -1, 1, 1);
    }
  }
  EXPECT_TRUE(area_is(0, 0, size, size, green));
}

TEST(SmallStack, HoldsTheDeepestNesting) {
  on_small_stack([] {
    const GlContext context;
    const std::string first = "float f0(float x) { return x + 1.0; }";
    expect_green(checking_shader(
        first + repeated("float f#(float x) { for (float y = x * zero; y < 1.0; ++y) x = f@(x); return x; }", 250),
        "x = f250(x);", 1));
    expect_green(checking_shader(first + repeated("float f#(float x) {" + repeated("if (x >= zero) { ++x;", 50) +
                                                      "x = f@(x);" + repeated("}", 50) + "return x; }",
                                                  9),
                                 "x = f9(x);", 451));
  });
}

TEST(SmallStack, HoldsTheDeepestExpressionInTheDeepestCallsThatStayOnIt) {
  on_small_stack([] {
    const GlContext context;
    const std::string deep = repeated("(1.0 + ", 240) + "x" + repeated(")", 240);
    expect_green(checking_shader(
        "float f0(float x) { return " + deep + "; }" + repeated("float f#(float x) { return f@(x); }", 60),
        "x = f60(x);", 240));
  });
}

TEST(SmallStack, HoldsLongShaders) {
  on_small_stack([] {
    const GlContext context;
    expect_green(checking_shader("", "x = x" + repeated(" + (1.0 + zero)", 5000) + ";", 5000));
    expect_green(checking_shader(
        "", "while (x < 1.0) { if (x < 2.0) {" + repeated("if (x > #.0) break; ++x;", 1000) + "} }", 1000));
  });
}

TEST_F(Robustness, VariablesMayBecomePerLaneOneAfterAnother) {
  const std::string body = "float v0 = zero" + repeated(", v# = zero", 2000) + ";" +
                           "for (int i = int(zero); i < 3; ++i) {" + repeated("v@ = v# + 1.0;", 2000) +
                           "v2000 = x; } x = v0;";
  expect_green(checking_shader("", body, 3));
}

TEST_F(Robustness, AShaderThatCannotBeCompiledIsRefusedAtEachDraw) {
  const std::string functions = "vec4 f0(vec4 v) { return pow(pow(pow(pow(v, v.yzwx), v), v), v); }" +
                                repeated("vec4 f#(vec4 v) { return f@(f@(v)); }", 13);
  use_program(vertex_shader, checking_shader(functions, "x = f13(gl_FragCoord).x;", 0));
  for (int draw = 0; draw < 50; ++draw) {
    draw_rect();
    EXPECT_GL_ERROR(GL_OUT_OF_MEMORY);
  }
  expect_green(checking_shader("", "", 0));
}

TEST_F(Robustness, AGeometryShaderMayEmitTheMostForEveryPrimitive) {
  const int most = get_integer(GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS) / 4;
  // It tries for more than it declares, and its lanes take turns, which spreads its vertices furthest.
  const std::string geometry =
      "#version 150\nlayout(points) in; layout(points, max_vertices = " + std::to_string(most) +
      R"() out;
    void main() {
      for (int i = 0; i < 5000; ++i) {
        gl_Position = vec4(float(i) / 5001.0, 0.1, 0, 1);
        if (((i ^ gl_PrimitiveIDIn) & 15) == 0) EmitVertex();
      }
    })";
  glUseProgram(link_program({{GL_VERTEX_SHADER, "#version 150\nvoid main() { gl_Position = vec4(0); }"},
                             {GL_GEOMETRY_SHADER, geometry},
                             {GL_FRAGMENT_SHADER, checking_shader("", "", 0)}}));
  GLuint samples = 0;
  glBeginQuery(GL_SAMPLES_PASSED, 1);
  glDrawArrays(GL_POINTS, 0, 300);
  glEndQuery(GL_SAMPLES_PASSED);
  glGetQueryObjectuiv(1, GL_QUERY_RESULT, &samples);
  EXPECT_EQ(samples, 300U * most);
}

/// Leaves the workers plenty to do, which ends in green.
void start_work() {
  use_program(vertex_shader, checking_shader("", "while (x < 200.0) ++x;", 200));
  clear_to(black);
  draw_rect();
  glFlush();
}

bool is_child = false;

/// A child has lost its parent's threads, so what they hold would count as leaked.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return is_child; }

int status_of_child(const std::function<void()>& child) {
  std::fflush(nullptr);
  const pid_t id = fork();
  if (id == 0) {
    is_child = true;
    alarm(120);
    child();
  }
  int status = -1;
  waitpid(id, &status, 0);
  return status;
}

TEST(Process, BothSidesOfAForkFinishTheWorkUnderWay) {
  const GlContext context({.width = 512, .height = 512});
  start_work();
  EXPECT_EQ(status_of_child([] { _exit(all_pixels_are(green) ? 0 : 1); }), 0);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST(Process, MayExitWithWorkUnderWay) {
  const GlContext context({.width = 512, .height = 512});
  EXPECT_EQ(status_of_child([] {
              start_work();
              std::exit(0);
            }),
            0);
}

}  // namespace
}  // namespace lp::test
