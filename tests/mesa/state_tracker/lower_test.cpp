#include "support/gl_test.h"

namespace lp::test {
namespace {

class Lowering : public CoreTest {
 protected:
  /// `declarations` define `bool check(int x)`, which must hold for the x of every pixel. `zero` is not a constant.
  static testing::AssertionResult holds(const std::string& declarations, const std::string& vertex = "void more() {}") {
    const std::string header = "#version 460\n#extension GL_ARB_gpu_shader_int64 : require\nuniform int zero;\n";
    use_program(header + vertex + "\nin vec4 position; void main() { gl_Position = position; more(); }",
                header + "out vec4 color;\n" + declarations +
                    "\nvoid main() { color = check(int(gl_FragCoord.x)) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }");
    clear_to(black);
    draw_rect();
    return all_pixels_are(green);
  }

  static void bind_storage(GLuint binding, const std::vector<int>& words) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, GLsizeiptr(4 * words.size()), words.data(), GL_DYNAMIC_COPY);
  }

  /// Runs one work group, and returns what `words` has become in storage buffer 0.
  static std::vector<int> computed(std::vector<int> words, const std::string& source) {
    bind_storage(0, words);
    glUseProgram(link_program({{GL_COMPUTE_SHADER, "#version 460\n" + source}}));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, GLsizeiptr(4 * words.size()), words.data());
    return words;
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

TEST_F(Lowering, SwizzlesAndIndexesDoublesAcrossRegisters) {
  EXPECT_TRUE(holds(R"(
    uniform dmat2x3 m = dmat2x3(1, 2, 3, 4, 5, 6);
    const dvec3 table[2] = dvec3[](dvec3(1, 2, 3), dvec3(4, 5, 6));
    bool check(int x) {
      double big = 1099511627776.0lf + x;
      dvec4 v = dvec4(big, m[x % 2]);
      v.wx = v.xw;
      v[x % 3] += 0.5;
      dvec4 wanted = dvec4(table[x % 2].zxy, big) + dvec4(equal(ivec4(x % 3), ivec4(0, 1, 2, 3))) / 2;
      return v == wanted && v[3 + zero] - 1099511627776.0lf == x && m * dvec2(x, 1) == m[0] * x + m[1] &&
             dvec3(0, 0, x) * m == dvec2(3 * x, 6 * x) && cross(m[0], m[1]) == dvec3(-3, 6, -3);
    })"));
}

TEST_F(Lowering, ConvertsToAndFrom64BitIntegers) {
  EXPECT_TRUE(holds(R"(
    bool check(int x) {
      int64_t wide = int64_t(-x) << 33;
      return float(wide) == -8589934592.0 * x && int64_t(float(wide)) == wide && int(wide >> 33) == -x &&
             uint64_t(uint(-1 - x)) == 4294967295ul - x && bool(wide) == (x != 0) &&
             unpackInt2x32(wide) == ivec2(0, -2 * x);
    })"));
}

TEST_F(Lowering, IndexesVaryingsThatStraddleRegisters) {
  const std::string block = "Block { flat float pad; flat dvec3 wide[2]; flat vec3 narrow[2][3]; };";
  EXPECT_TRUE(holds("in " + block + R"(
    bool check(int x) {
      return wide[x % 2] == dvec3(1, 2, 3) + x % 2 && narrow[x % 2][x % 3] == vec3(x % 2, x % 3, pad);
    })",
                    "out " + block + R"(
    void more() {
      pad = 7.0;
      for (int i = zero; i < 6; ++i) { wide[i % 2] = dvec3(1, 2, 3) + i % 2; narrow[i / 3][i % 3] = vec3(i / 3, i % 3, 7); }
    })"));
}

TEST_F(Lowering, DoesNotFusePreciseArithmetic) {
  EXPECT_TRUE(holds(R"(
    bool check(int x) {
      float a = 1.0 + float(zero + 1) / 4096.0;
      float square = a * a;
      precise float rounded = a * a - square;
      return rounded == 0.0 && fma(a, a, -square) == 1.0 / 16777216.0;
    })"));
}

TEST_F(Lowering, ChoosesAmongStorageBlocksAndMeasuresOpenArrays) {
  bind_storage(0, {5, 10, 11});
  bind_storage(1, {6, 20, 21, 22});
  EXPECT_TRUE(holds(R"(
    layout(std430, binding = 0) buffer Block { int head; int tail[]; } blocks[2];
    bool check(int x) {
      bool right = true;
      for (int i = zero; i < 2; ++i) {
        right = right && blocks[i].head == 5 + i && blocks[i].tail.length() == 2 + i &&
                blocks[i].tail[x] == (x < 2 + i ? 10 + 10 * i + x : 0);
      }
      return right;
    })"));
}

TEST_F(Lowering, HelpersDoNotWaitForAtomicsThatTheyCannotDo) {
  bind_storage(0, {1});
  use_program("#version 460\nin vec4 position; void main() { gl_Position = position; }", R"(#version 460
    layout(std430) coherent buffer Block { int count; };
    out vec4 color;
    void main() {
      int seen;
      do { seen = count; } while (atomicCompSwap(count, seen, seen + 1) != seen);
      color = vec4(dFdx(gl_FragCoord.x));
    })");
  draw_rect(-1, -1, -1 + 6.0F / size, -1 + 6.0F / size);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  int count = 0;
  glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof count, &count);
  EXPECT_EQ(count, 1 + 3 * 3);
}

TEST_F(Lowering, StoresOnlyWhatEachInvocationNames) {
  const int one = 0x3f800000;
  EXPECT_EQ(computed(std::vector(11, 9), R"(
    layout(local_size_x = 2) in;
    layout(std430, row_major) buffer Block { ivec4 v; mat2 m; bvec2 flags; int count; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      v[2 * i] = int(i);
      if (i == 1) m[i] = vec2(1, 0);
      flags[i] = i == 1;
      atomicAdd(v.w, 2);
      atomicMin(count, -int(i));
    })"),
            (std::vector{0, 9, 1, 13, 9, one, 9, 0, 0, 1, -1}));
}

TEST_F(Lowering, PassesSharedMemoryByValueAndAcrossBarriers) {
  EXPECT_EQ(computed(std::vector(2, 0), R"(
    layout(local_size_x = 8, local_size_y = 5) in;
    layout(std430) buffer Block { int total; int kept; };
    shared struct { bool is_odd; double number; } cells[40];
    double clear(double number) { cells[0].number = 0; return number; }
    void main() {
      uint i = gl_GlobalInvocationID.y * 8 + gl_GlobalInvocationID.x;
      cells[i].is_odd = i % 2 == 1;
      cells[i].number = i + 1;
      barrier();
      if (cells[39 - i].is_odd) atomicAdd(total, int(cells[39 - i].number));
      barrier();
      if (i == 39) kept = int(clear(cells[0].number));
    })"),
            (std::vector{420, 1}));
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
