#include "glsl/compiling.h"

namespace lp::glsl::test {
namespace {

TEST(Constants, FoldOperators) {
  EXPECT_EQ(constant("ivec4", "ivec4(7 / 2, -7 >> 1, 7 % 4, ~5 & 0xF)"), (Numbers{3, -4, 3, 10}));
  EXPECT_EQ(constant("uvec2", "uvec2(0u - 1u, 0x80000000u >> 31)"), (Numbers{4294967295.0, 1}));
  EXPECT_EQ(constant("vec2", "1 + vec2(1, 2) * 0.5"), (Numbers{1.5, 2}));
  EXPECT_EQ(constant("bvec4", "bvec4(1 < 2.5, vec2(1) != vec2(1), true ^^ true, true && !false)"),
            (Numbers{1, 0, 0, 1}));
  EXPECT_EQ(constant("float", "false ? 1 : 2.5"), Numbers{2.5});
}

TEST(Constants, MultiplyMatrices) {
  EXPECT_EQ(constant("vec2", "mat2(1, 2, 3, 4) * vec2(1, 10)"), (Numbers{31, 42}));
  EXPECT_EQ(constant("vec2", "vec2(1, 10) * mat2(1, 2, 3, 4)"), (Numbers{21, 43}));
  EXPECT_EQ(constant("mat2", "mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 1, 0, 1, 0)"), (Numbers{6, 8, 3, 4}));
}

TEST(Constants, Construct) {
  EXPECT_EQ(constant("vec4", "vec4(true, ivec2(2, 3), vec3(4, 5, 6))"), (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(constant("ivec3", "ivec3(mat2(1.9, -2.9, 3, 4))"), (Numbers{1, -2, 3}));
  EXPECT_EQ(constant("mat2x3", "mat2x3(2)"), (Numbers{2, 0, 0, 0, 2, 0}));
  EXPECT_EQ(constant("mat3", "mat3(mat4x2(1, 2, 3, 4, 5, 6, 7, 8))"), (Numbers{1, 2, 0, 3, 4, 0, 5, 6, 1}));
  EXPECT_EQ(constant("mat2", "mat2(1, vec2(2, 3), 4)"), (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(constant("float[]", "float[](1, 2.5)"), (Numbers{1, 2.5}));
}

TEST(Constants, SelectParts) {
  EXPECT_EQ(constant("vec3", "vec4(1, 2, 3, 4).wzy.ggb"), (Numbers{3, 3, 2}));
  EXPECT_EQ(last_constant("#version 120\nstruct S { int a; vec2 b[2]; };\n"
                          "const S s = S(1, vec2[](vec2(2, 3), vec2(4, 5)));\n"
                          "const vec2 value = vec2(s.b[s.a][1], s.b.length());"),
            (Numbers{5, 2}));
}

TEST(Constants, AreOnlyWhatTheLanguageSays) {
  expect_mistakes(Stage::fragment, "#version 130\nuniform int u; int g; int f() { return 1; }",
                  {
                      {"const int @c = u;", "constant expression"},
                      {"const int @c = f();", "constant expression"},
                      {"const int @c = (g = 1);", "constant expression"},
                      {"const int @c = true ? 1 : u;", "constant expression"},
                      {"const bool @c = false && u > 0;", "constant expression"},
                      {"const float @c = noise1(1.0);", "constant expression"},
                      {"void h(const int n) { float a[@n]; }", "constant expression"},
                  });
  expect_mistakes(Stage::vertex, "", {{"const float c = @abs(1.0);", "needs GLSL 1.20"}});
  expect_mistakes(Stage::vertex, "#version 300 es", {{"const int @c = (1, 2);", "constant expression"}});
}

}  // namespace
}  // namespace lp::glsl::test
