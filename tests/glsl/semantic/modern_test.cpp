// What GLSL 4.00 to 4.60 and GLSL ES 3.10 and 3.20 add.

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "glsl/compiling.h"
#include "glsl/print.h"

namespace lp::glsl::test {
namespace {

std::shared_ptr<const Shader> compiled(Stage stage, std::string_view source) {
  const CompileResult result = compile_text(stage, fmt::format("#version 460\n{}", source));
  if (!result.shader) throw std::runtime_error(result.log());
  return result.shader;
}

const Variable& global(const Shader& shader, std::string_view name) {
  return **std::ranges::find(shader.globals, name, &Variable::name);
}

std::vector<int32_t> of_members(const Variable& instance, int32_t Qualifiers::*number) {
  std::vector<int32_t> numbers;
  for (const Field& field : instance.block->fields) numbers.push_back(field.qualifiers.*number);
  return numbers;
}

TEST(Modern, FeaturesAppearWithTheirVersionOrExtension) {
  struct Feature {
    Stage stage;
    std::string_view before, first, extension, source;
  };
  const Feature features[] = {
      {Stage::vertex, "330", "400", "ARB_gpu_shader_fp64", "dmat2x3 m = dmat2x3(1.0lf);"},
      {Stage::vertex, "330", "400", "ARB_gpu_shader5", "uint u = 1; precise float x;"},
      {Stage::vertex, "330", "400", "ARB_shader_subroutine", "subroutine void T(); subroutine uniform T t;"},
      {Stage::vertex, "400", "410", "ARB_separate_shader_objects", "layout(location = 1) out vec4 v;"},
      {Stage::vertex, "410", "420", "ARB_shading_language_420pack", "vec2 v[] = {{1, 2}, vec2(3),};"},
      {Stage::vertex, "410", "420", "ARB_shader_atomic_counters", "layout(binding = 0) uniform atomic_uint c;"},
      {Stage::vertex, "420", "430", "ARB_arrays_of_arrays", "float a[2][3];"},
      {Stage::vertex, "420", "430", "ARB_shader_storage_buffer_object", "buffer B { int a[]; };"},
      {Stage::vertex, "430", "440", "ARB_enhanced_layouts", "layout(location = 1 + 1, component = 1) in float x;"},
      {Stage::fragment, "440", "450", "ARB_derivative_control", "float x = dFdxFine(gl_FragCoord.x);"},
      {Stage::compute, "420", "430", "ARB_compute_shader", "shared int x;"},
      {Stage::geometry, "310 es", "320 es", "OES_geometry_shader", "layout(lines) in; out B { vec4 v; };"},
      {Stage::tess_control, "310 es", "320 es", "EXT_tessellation_shader", "patch out vec4 v;"},
      {Stage::vertex, "310 es", "320 es", "OES_texture_buffer", "uniform highp samplerBuffer s;"},
  };
  for (const auto& [stage, before, first, extension, source] : features) {
    EXPECT_FALSE(accepts(stage, fmt::format("#version {}\n{}", before, source))) << source;
    EXPECT_TRUE(accepts(stage, fmt::format("#version {}\n{}", first, source)));
    EXPECT_TRUE(accepts(stage, fmt::format("#version {}\n#extension GL_{} : require\n{}", before, extension, source)));
  }
}

TEST(Modern, ArraysOfArraysTakeTheirSizesOutermostFirst) {
  const auto shader =
      compiled(Stage::vertex, "float[3] a[2]; int b[][] = {{1, 2, 3}, {4, 5, 6}}; const int n = b[1].length();");
  EXPECT_EQ(global(*shader, "a").type, array_type(array_type(float_type(), 3), 2));
  EXPECT_EQ(global(*shader, "b").type->name, "int[2][3]");
  EXPECT_EQ(
      last_constant("#version 430\nconst int[2][2] a = int[][](int[](1, 2), int[](3, 4)); const int x = a[1][0];"),
      Numbers{3});
}

TEST(Modern, CountersOfOneDeclarationFollowEachOther) {
  const auto shader = compiled(Stage::vertex, "layout(binding = 1, offset = 8) uniform atomic_uint a[2], packed;");
  EXPECT_EQ(global(*shader, "packed").qualifiers.offset, 16);
}

TEST(Modern, BinariesAreSparedTheRulesThatCameAfterThem) {
  for (const std::string_view source : {
           "#version 300 es\nvoid main() { int[]; }",
           "#version 300 es\nlayout(row_major) uniform mat4 m;",
           "#version 300 es\n#define JOIN(a, b) a##b",
           "#version 460\nstruct S { precise float x; };",
           "#version 320 es\nlayout(location = 1) out B { vec4 a; layout(location = 0) mat2 b; };",
           "#version 460\nlayout(rgba8i) uniform iimage2D i; void main() { imageAtomicAdd(i, ivec2(0), 1); }",
       }) {
    EXPECT_FALSE(accepts(Stage::vertex, source)) << source;
    EXPECT_TRUE(accepts(Stage::vertex, source, {.from_binary = true}));
  }
}

TEST(Modern, TheBestConversionWins) {
  const auto shader = compiled(Stage::vertex, R"(
      int f(float x) { return 1; }  uint f(double x) { return 2u; }
      int g(uint a, uint b) { return 1; }  uint g(float a, float b) { return 2u; }
      void main() { int a = f(1), b = g(1u, 1); })");
  EXPECT_TRUE(shader->main());
  expect_mistakes(Stage::vertex, "#version 460",
                  {{"void f(uint x); void f(float x); void g() { @f(1); }", "matches several"}});
}

TEST(Modern, MembersOfBlocksArePlaced) {
  const auto shader = compiled(Stage::vertex, R"(
      layout(std430) buffer B { float a; layout(offset = 32) vec3 b; float c; layout(align = 64) float d; } b;
      layout(location = 2, xfb_buffer = 1, xfb_offset = 8) out O { float a; dvec3 b; layout(location = 9) mat2 c; int d; } o;
      layout(binding = 1, offset = 8) uniform atomic_uint;
      layout(binding = 1) uniform atomic_uint first[2], second;)");
  EXPECT_EQ(of_members(global(*shader, "b"), &Qualifiers::offset), (std::vector{-1, 32, -1, 64}));
  EXPECT_EQ(of_members(global(*shader, "o"), &Qualifiers::location), (std::vector{2, 3, 9, 11}));
  EXPECT_EQ(of_members(global(*shader, "o"), &Qualifiers::xfb_offset), (std::vector{8, 16, 40, 56}));
  EXPECT_EQ(global(*shader, "second").qualifiers.offset, 16);
}

TEST(Modern, PreciseReachesWhatFlowsIntoIt) {
  const std::string text = print(*compiled(Stage::vertex, R"(
      in float a; precise out float exact; out float loose;
      float half_of(float x) { return x / 2.0; }
      void main() { float t = a * a; exact = half_of(t) + a; loose = a - 1.0; })"));
  for (const char* marked : {"precise multiply", "precise divide", "precise add", "= subtract"})
    EXPECT_NE(text.find(marked), std::string::npos) << marked << "\n" << text;
}

TEST(Modern, Layouts) {
  expect_mistakes(Stage::vertex, "#version 460",
                  {
                      {"layout(location = 0, component = 2) out vec3 @v;", "cannot start at component 2"},
                      {"layout(component = 1) out float @v;", "needs a location"},
                      {"layout(xfb_offset = 4) out double @v;", "multiple of 8"},
                      {"out B { layout(location = 1) float a; float @b; };", "all members must have one"},
                      {"layout(std140) uniform B { float a; layout(offset = 4) vec2 @b; };", "multiple of 8"},
                      {"layout(std140) uniform B { vec4 a; layout(offset = 8) float @b; };", "at least 16"},
                      {"uniform B { layout(offset = 0) float @a; };", "`std140` or `std430`"},
                      {"layout(@std430) uniform B { float a; };", "cannot have `layout(std430)`"},
                      {"layout(binding = 191) uniform sampler2D @s[2];", "binding 192 is too high"},
                      {"uniform atomic_uint @c;", "needs a binding"},
                      {"@uniform image2D i;", "needs a format"},
                      {"@layout(r32i) uniform image2D i;", "does not fit"},
                      {"float @a[2][];", "only the first size"},
                  });
}

TEST(Modern, Memory) {
  expect_mistakes(Stage::compute,
                  "#version 460\nbuffer B { readonly int r; writeonly int w; int all[]; }; int own;"
                  "layout(r32i) readonly uniform iimage2D image;",
                  {
                      {"void f() { @r = 1; }", "`readonly`"},
                      {"void f() { w = all.length(); own = @w; }", "`writeonly`"},
                      {"void f() { @w += 1; }", "`writeonly`"},
                      {"void f() { @atomicAdd(own, 1); }", "buffer variable"},
                      {"void f() { @imageStore(image, ivec2(0), ivec4(0)); }", "`readonly`"},
                      {"void g(iimage2D i) {} void f() { @g(image); }", "lacks a memory qualifier"},
                      {"shared int @s = 1;", "cannot have an initializer"},
                      {"uvec3 size = @gl_WorkGroupSize;", "after the local size"},
                      {"@layout(local_size_x = 64, local_size_y = 64) in;", "cannot be more than 1024"},
                      {"buffer C { vec4 a[1 << 24], b[1 << 24]; }; void f() { a = @b; }", "cannot be read as a whole"},
                  });
}

TEST(Modern, Tessellation) {
  expect_mistakes(Stage::tess_control, "#version 460\nlayout(vertices = 3) out; out vec4 v[];",
                  {
                      {"void main() { @v[0] = vec4(0); }", "`gl_InvocationID`"},
                      {"out vec4 @w[4];", "does not fit the patch"},
                      {"out vec4 @w;", "must be an array"},
                      {"void main() { if (gl_InvocationID == 0) @barrier(); }", "outside all control flow"},
                      {"@patch in vec4 p[];", "cannot be `patch`"},
                  });
}

TEST(Modern, Subroutines) {
  expect_mistakes(Stage::fragment, "#version 460\nsubroutine float T(float x); subroutine uniform T t, all[2];",
                  {
                      {"void f() { @t(true); }", "no function matches"},
                      {"void f() { @all(1.0); }", "needs an index"},
                      {"uint u = @t;", "can only be called"},
                      {"subroutine(@T) int f(float x) { return 1; }", "does not take and return"},
                      {"subroutine uniform @U u;", "not a subroutine type"},
                  });
}

TEST(Modern, Es) {
  expect_mistakes(Stage::fragment, "#version 320 es\nprecision highp float; precision highp image2D; uniform int n;",
                  {
                      {"@layout(rgba8) uniform image2D i;", "`readonly` or `writeonly`"},
                      {"layout(r32f) uniform image2D i[2]; void f() { imageSize(i[@n]); }", "array of images"},
                      {"in float @a[2][2];", "within another"},
                      {"in vec2 v; void f() { @interpolateAtCentroid(v.x); }", "swizzle"},
                      {"uint u; void f() { u @= n; }", "must be `uint`"},
                  });
}

}  // namespace
}  // namespace lp::glsl::test
