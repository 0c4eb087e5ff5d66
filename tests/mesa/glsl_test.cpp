// What the GLSL front end makes of effects and control flow, seen by running it.

#include "images.h"

namespace lp::test {
namespace {

class Glsl : public CoreTest {
 protected:
  /// Whether `condition` holds after `body`. `zero` is a value that the compiler does not know.
  static testing::AssertionResult holds(const std::string& body, const std::string& condition) {
    use_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                "#version 330\nuniform int zero; out vec4 color; int g = zero;\n"
                "int bump() { return ++g; }\n"
                "int pair(int a, int b) { return 10 * a + b; }\n"
                "void set(out int a, int value) { g = 9; a = value; }\n"
                "void main() { int i = zero, a[3] = int[](0, 0, 0);\n" +
                    body + "\ncolor = " + condition + " ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }");
    draw_rect();
    return all_pixels_are(green) << body;
  }
};

TEST_F(Glsl, ALongElseIfChainStopsAtItsFirstMatch) {
  std::string chain;
  for (int arm = 1; arm <= 300; ++arm) chain += "if (bump() >= goal) i += " + std::to_string(arm) + "; else ";
  for (const int goal : {1, 15, 16, 300, 301}) {
    EXPECT_TRUE(holds("int goal = zero + " + std::to_string(goal) + ";" + chain + "{ i += bump(); }",
                      "i == goal && g == goal"));
  }
}

TEST_F(Glsl, ExportsTheLowBitsOfAStencilReference) {
  use_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
              "#version 330\n#extension GL_ARB_shader_stencil_export : require\nout vec4 color;"
              "void main() { color = vec4(1); gl_FragStencilRefARB = 0x300 + int(gl_FragCoord.x); }");
  glClearStencil(5);
  glClear(GL_STENCIL_BUFFER_BIT);
  glEnable(GL_STENCIL_TEST);
  glStencilFunc(GL_GREATER, 0, ~0U);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  draw_rect();
  EXPECT_EQ(read_stencil(2, 0), 5);
  EXPECT_EQ(read_stencil(9, 0), 9);
}

TEST_F(Glsl, EvaluatesFromLeftToRight) {
  EXPECT_TRUE(holds("int r = g + 10 * bump() + 100 * g;", "r == 110"));
  EXPECT_TRUE(holds("int r = pair(i, ++i);", "r == 1"));
  EXPECT_TRUE(holds("ivec3 r = ivec3(i, i++, i);", "r == ivec3(0, 0, 1)"));
  EXPECT_TRUE(holds("a[i] = ++i;", "a == int[](1, 0, 0)"));
  EXPECT_TRUE(holds("a[i++] += 5;", "a == int[](5, 0, 0) && i == 1"));
}

TEST_F(Glsl, SelectsAnOutArgumentBeforeTheCall) { EXPECT_TRUE(holds("set(a[g], 4);", "a == int[](4, 0, 0)")); }

TEST_F(Glsl, SkipsOperands) {
  EXPECT_TRUE(holds("bool r = (i > 0 && bump() > 0) || (i == 0 || bump() > 0);", "r && g == 0"));
  EXPECT_TRUE(holds("int r = i == 0 ? bump() : i++;", "r == 1 && g == 1 && i == 0"));
}

TEST_F(Glsl, WritesThroughSwizzles) {
  EXPECT_TRUE(holds("ivec4 v = ivec4(1, 2, 3, 4) + i; v.wx = v.xw; v.zy[i] = 7;", "v == ivec4(4, 2, 7, 1)"));
}

TEST_F(Glsl, SwitchFallsThroughBreaksAndContinues) {
  EXPECT_TRUE(holds(R"(
    int trace = 0;
    for (; i < 5; ++i) {
      switch (i) {
        case 0: trace = trace * 10 + 1;
        default: if (i == 4) break; trace = trace * 10 + 2; break;
        case 1: switch (zero) { case 0: if (i == 1) continue; else break; }
        case 2: case 3: if (i == 3) continue; trace = trace * 10 + 3;
      }
      trace = trace * 10 + 9;
    })",
                    "trace == 129399"));
}

TEST_F(Glsl, ContinueRunsTheStepAndTheTest) {
  EXPECT_TRUE(holds("do { if (i < 9) continue; g = 100; } while (++i < 3); while (bool more = bump() < 2) i += 10;",
                    "i == 13 && g == 2"));
}

}  // namespace
}  // namespace lp::test
