#include "glsl/compiling.h"

namespace lp::glsl::test {
namespace {

TEST(Rules, Expressions) {
  expect_mistakes(Stage::fragment,
                  "#version 330\nuniform uint u; uniform sampler2D s[2]; in vec3 v; float a[3]; int i;",
                  {
                      {"void f() { uint low = (u @& i) + 1u; float x = low; }", "`uint` and `int`"},
                      {"void f() { float x = @y * 2.0; x = y + x; }", "`y` is not declared"},
                      {"void f() { v @* mat2(1); }", "`vec3` and `mat2`"},
                      {"void f() { i @= 1.5; }", "must be `int`, not `float`"},
                      {"void f() { @u++; }", "is a uniform"},
                      {"void f() { @v.x = 1.0; }", "is an input"},
                      {"void f() { vec2 w; w.@xx = w; }", "repeats"},
                      {"void f() { @+i = 1; }", "only a variable"},
                      {"void f() { v.@xw; }", "not a swizzle"},
                      {"void f() { v.@xg; }", "not a swizzle"},
                      {"void f() { a[@3]; }", "index 3 is outside"},
                      {"void f() { s[@i]; }", "array of samplers"},
                      {"void f() { s[0] @== s[1]; }", "cannot be assigned, compared"},
                      {"void f() { true @? v : 1.0; }", "cannot choose"},
                      {"void f() { @vec4(v); }", "needs 4 components"},
                      {"void f() { @vec3(v, 1); }", "too many arguments"},
                      {"void f() { float@[2](1.0); }", "cannot be made from 1"},
                      {"void f() { @dot(v, v.xy); }", "`dot(vec3, vec2)`"},
                      {"void f() { modf(1.5, @v.x); }", "is an input"},
                      {"void f() { @textureOffset(s[0], v.xy, ivec2(i)); }", "constant expression"},
                      {"void f() { @textureOffset(s[0], v.xy, ivec2(32)); }", "from -32 to 31"},
                  });
}

TEST(Rules, Statements) {
  expect_mistakes(Stage::vertex, "#version 330\nuniform int n;",
                  {
                      {"void f() { if (@n) {} }", "must be `bool`"},
                      {"void f() { @break; }", "not in a loop"},
                      {"void f() { switch (n) { case 0: @continue; } }", "not in a loop"},
                      {"void f() { @discard; }", "fragment shader"},
                      {"void f() { switch (n) { case 1: @case 1: break; } }", "already has this label"},
                      {"void f() { switch (n) { @case n: break; } }", "constant expression"},
                      {"void f() { switch (n) { @case 1u: break; } }", "must be `int`"},
                      {"void f() { for (int i = 0;;) { int @i; } }", "already declared"},
                      {"void f() { do { int k; } while (@k > 0); }", "not declared"},
                      {"float f() { @return 1; }", "needs GLSL 4.20"},
                      {"float @f() {}", "no `return`"},
                  });
}

TEST(Rules, Declarations) {
  expect_mistakes(Stage::vertex, "#version 150",
                  {
                      {"float a; vec4 @a; void f() { a = vec4(1); a = 1.0; }", "already declared"},
                      {"@Missing m; void f() { m.x = m.y + 1; }", "`Missing` is not declared"},
                      {"float @gl_Mine;", "reserved"},
                      {"const float @c; float a[int(c)];", "needs an initializer"},
                      {"float a[@0];", "positive"},
                      {"float a@[2][2];", "needs GLSL 4.30"},
                      {"float a[]; void f() { a[4] = 1.0; } float @a[4];", "element 4"},
                      {"sampler2D @s;", "must be a uniform"},
                      {"struct S { int a; float @a; };", "two members"},
                      {"void f() { @uniform int u; }", "local variable"},
                      {"out @flat int i;", "must come before"},
                      {"@flat in int i;", "vertex input"},
                      {"out bool @b;", "boolean"},
                      {"void f() { gl_Position.x = 1.0; } invariant @gl_Position;", "before it is used"},
                      {"out float @gl_ClipDistance[9];", "more than 8"},
                      {"int f(); float @f() { return 1.0; }", "declared to return `int`"},
                      {"void f() {} void @f() {}", "already defined"},
                      {"void f(float a, int b); void f(int a, float b); void g() { @f(1, 2); }", "several functions"},
                      {"uniform B { @sampler2D s; };", "cannot hold"},
                      {"uniform B { int a; } b[2]; int f(int i) { return b[@i].a; }", "uniform blocks"},
                      {"layout(@std431) uniform;", "not a layout qualifier"},
                      {"out gl_PerVertex { vec4 gl_Position; }; void f() { @gl_PointSize = 1.0; }", "leaves out"},
                  });
}

TEST(Rules, FragmentShaders) {
  expect_mistakes(Stage::fragment, "#version 330",
                  {
                      {"in int @i;", "`flat`"},
                      {"out mat2 @m;", "fragment output"},
                      {"layout(index = 1) out vec4 @c;", "needs a location"},
                      {"out vec4 c; void f() { c = @gl_FragColor = vec4(1); }", "both `c` and `gl_FragColor`"},
                      {"vec4 p = gl_FragCoord; layout(origin_upper_left) in vec4 @gl_FragCoord;", "before it is used"},
                  });
}

TEST(Rules, GeometryShaders) {
  EXPECT_EQ(compile_text(Stage::geometry,
                         "#version 150\nin vec2 a[]; layout(triangles) in;\n"
                         "const int n = a.length() * gl_in.length();")
                .shader->globals.back()
                ->initializer->values[0]
                .i,
            9);
  expect_mistakes(Stage::geometry, "#version 150",
                  {
                      {"in vec2 @a;", "must be an array"},
                      {"in vec2 a[2]; in vec2 @b[3];", "differ in size"},
                      {"vec4 p = gl_in[2].gl_Position; @layout(lines) in;", "2 vertices"},
                      {"layout(points) out; @layout(line_strip) out;", "another output primitive"},
                      {"@layout(max_vertices = 100000) out;", "more than 1024"},
                  });
}

TEST(Rules, EsIsLenientUnlessStrict) {
  constexpr std::string_view source = "#version 300 es\nuniform sampler2D s; void f() { texture2D(s, vec2(0)); }";
  EXPECT_TRUE(accepts(Stage::fragment, source));
  EXPECT_FALSE(accepts(Stage::fragment, source, {.strict = true}));
  EXPECT_FALSE(accepts(Stage::fragment, "#version 300 es\nout int a; out int b;"));
  EXPECT_TRUE(accepts(Stage::fragment, "#version 300 es\nvoid texture2D() {}"));
}

TEST(Rules, Es) {
  EXPECT_TRUE(accepts(Stage::fragment,
                      "#version 100\nint f(int a) { int a = 1; return a; } int abs(int a) { return a; }\n"
                      "void main() { precision lowp float; float x = abs(1.0); }"));
  expect_mistakes(Stage::fragment, "#version 300 es",
                  {
                      {"@float a; vec2 b;", "no default precision"},
                      {"void f() { precision lowp float; } @float a;", "no default precision"},
                      {"int @sin(int a) { return a; }", "built-in function"},
                      {"lowp float @a = 1;", "GL_EXT_shader_implicit_conversions with GLSL ES 3.10"},
                      {"lowp int f(); highp int @f() { return 1; }", "other qualifiers"},
                  });
}

TEST(Rules, NameTheVersionThatHasAFeature) {
  expect_mistakes(Stage::vertex, "uniform mat4 m; uniform sampler2D s;",
                  {
                      {"void f() { @mat3(m); }", "needs GLSL 1.20, but this shader is GLSL 1.10"},
                      {"void f() { @pow(2, 3); }", "needs GLSL 1.20"},
                      {"void f() { 1 @<< 2; }", "needs GLSL 1.30"},
                      {"void f() { @inverse(m); }", "needs GLSL 1.40"},
                      {"void f() { @gl_InstanceID; }", "GLSL 1.40 or GL_ARB_draw_instanced"},
                      {"void f() { @gl_FragCoord; }", "not available in vertex shaders"},
                      {"void f() { @texture2D(s, m[0].xy, 1.0); }", "only in fragment shaders"},
                  });
}

TEST(Rules, HideAndOverloadByVersion) {
  EXPECT_TRUE(accepts(Stage::vertex, "float f; void f() { float sin = sin(f); f(); }"));
  EXPECT_TRUE(accepts(Stage::vertex, "#version 130\nbool sin(bool b) { return b; } float x = sin(1.0);"));
  expect_mistakes(Stage::vertex, "#version 120",
                  {
                      {"bool sin(bool b) { return b; } float x = @sin(1.0);", "hides"},
                      {"void f() { float sin; @sin(1.0); }", "not a function"},
                  });
}

}  // namespace
}  // namespace lp::glsl::test
