#include "support/gl_test.h"

namespace lp::test {
namespace {

class Lowering : public CoreTest {
 protected:
  /// `declarations` define `bool check(int x)`, which must hold for the x of every pixel. `zero` is not a constant.
  static testing::AssertionResult holds(const std::string& declarations) {
    use_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                "#version 330\nuniform int zero; out vec4 color;\n" + declarations +
                    "\nvoid main() { color = check(int(gl_FragCoord.x)) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }");
    clear_to(black);
    draw_rect();
    return all_pixels_are(green);
  }
};

TEST_F(Lowering, ReturnsFromNestedLoops) {
  EXPECT_TRUE(holds(R"(
    int steps = 0;
    int root(int x) {
      for (int i = 0; i < 8; ++i) {
        for (int j = zero; j < 4; ++j) {
          if (4 * i + j == x) return i;
          ++steps;
        }
      }
      return -1;
    }
    bool check(int x) { return root(x) == x / 4 && steps == x; })"));
}

TEST_F(Lowering, ReturnsEarlyFromEitherSideAndFromLongChains) {
  std::string chain;
  for (int i = 0; i < 1000; ++i) chain += "if (x == " + std::to_string(1000 - i) + ") return x;\n";
  EXPECT_TRUE(holds("int same(int x) {" + chain + R"(return 0; }
    int steps = 0;
    int kind(int x) {
      if (x < 2) return 0;
      ++steps;
      if (x < 20) { if (x == 5) return 1; ++steps; } else return 2;
      ++steps;
      if (x == 7) return 3;
      return 4;
    }
    bool check(int x) {
      ivec2 wanted = x < 2 ? ivec2(0, 0) : x == 5 ? ivec2(1, 1) : x >= 20 ? ivec2(2, 1) : ivec2(x == 7 ? 3 : 4, 3);
      return same(x) == x && kind(x) == wanted.x && steps == wanted.y;
    })"));
}

TEST_F(Lowering, ReadsZerosWhereABlockIsLargerThanItsBuffer) {
  const std::array<int, 8> words{7, 0, 0, 0, 8, 0, 0, 0};
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
  glBufferData(GL_UNIFORM_BUFFER, sizeof words, words.data(), GL_STATIC_DRAW);
  EXPECT_TRUE(holds(R"(
    layout(std140) uniform Block { ivec4 vectors[20]; };
    bool check(int x) { return vectors[x].xy == ivec2(x < 2 ? 7 + x : 0, 0) && vectors[19].x == 0; })"));
}

TEST_F(Lowering, ContinuesThroughTheStepAndOutOfASwitch) {
  EXPECT_TRUE(holds(R"(
    bool check(int x) {
      int sum = 0;
      for (int i = 0; i < x; ++i) {
        if (i == 1) continue;
        switch (i) { case 2: continue; case 3: sum += 100; default: break; }
        sum += 1;
      }
      return sum == x - int(x > 1) - int(x > 2) + (x > 3 ? 100 : 0);
    })"));
}

TEST_F(Lowering, PassesArgumentsByValue) {
  EXPECT_TRUE(holds(R"(
    int global;
    int both(int a, int b, out int c) { global = -1; b += 1; c = b; return a; }
    bool check(int x) {
      global = x;
      int c;
      return both(global, x, c) == x && c == x + 1;
    })"));
}

TEST_F(Lowering, AssignsValuesThatReadTheirTarget) {
  EXPECT_TRUE(holds(R"(
    bool check(int x) {
      mat2 m = mat2(x, 1, 2, 3);
      m = mat2(m[1], m[0]);
      vec3 v = vec3(1, 2, 3);
      v[x % 3] = -v[(x + 1) % 3];
      return m == mat2(2, 3, x, 1) && v[x % 3] == -float((x + 1) % 3 + 1);
    })"));
}

TEST_F(Lowering, IndexesNestedAggregatesAndTables) {
  EXPECT_TRUE(holds(R"(
    struct S { float pad; ivec2 pairs[5]; };
    int table[4] = int[](3, 1, 4, 1);
    bool check(int x) {
      S s[8];
      s[x % 8].pairs[x % 5] = ivec2(x, table[x % 4]);
      S copy = s[x % 8];
      return copy.pairs[x % 5] == ivec2(x, x % 2 == 1 ? 1 : 3 + x % 4 / 2) && copy.pairs[(x + 1) % 5] == ivec2(0);
    })"));
}

using CompatLowering = CompatTest;

TEST_F(CompatLowering, ScalarShadowLookupsIgnoreTheDepthMode) {
  const float depth = 0.5;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
  use_program("#version 130\nin vec4 position; void main() { gl_Position = position; }",
              "#version 130\nuniform sampler2DShadow map;"
              "void main() { gl_FragColor = vec4(texture(map, vec3(0.75)), texture(map, vec3(0.25)), 0, 1); }");
  draw_rect();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Lowering, RefusesAShaderThatInliningWouldBlowUp) {
  std::string text = "#version 330\nvoid f0() { gl_Position += 1.0; }\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string call = "f" + std::to_string(i - 1) + "();";
    text += "void f" + std::to_string(i) + "() {" + call + call + "}\n";
  }
  const GLuint program = glCreateProgram();
  glAttachShader(program, compile_shader({GL_VERTEX_SHADER, text + "void main() { f40(); }"}));
  glLinkProgram(program);
  std::array<char, 256> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  EXPECT_NE(std::string(log.data()).find("with its calls inlined"), std::string::npos) << log.data();
}

}  // namespace
}  // namespace lp::test
