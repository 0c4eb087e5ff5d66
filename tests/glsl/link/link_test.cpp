#include <gtest/gtest.h>

#include <algorithm>

#include "glsl/link/shaders.h"
#include "glsl/link/validate.h"

namespace lp::test {
namespace {

using namespace glsl;

std::unique_ptr<Program> linked(const std::vector<Source>& sources, Bindings bindings = {}) {
  Build result = build(sources, std::move(bindings));
  if (!result.program) throw std::runtime_error(result.log);
  EXPECT_EQ(validate(*result.program), "");
  return std::move(result.program);
}

testing::AssertionResult fails_with(std::string_view words, const std::vector<Source>& sources,
                                    Bindings bindings = {}) {
  const Build result = build(sources, std::move(bindings));
  if (!result.program && result.log.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the log is '" << result.log << "'";
}

template <typename T>
const T& named(const std::vector<T>& list, std::string_view name) {
  return list.at(static_cast<size_t>(std::ranges::find(list, name, &T::name) - list.begin()));
}

const Variable* global(const Program& program, Stage stage, std::string_view name) {
  const std::vector<Variable*>& globals = program.stage(stage)->shader.globals;
  const auto found = std::ranges::find(globals, name, &Variable::name);
  return found == globals.end() ? nullptr : *found;
}

TEST(Link, JoinsTheShadersOfAStageAndKeepsWhatMainReaches) {
  const auto program =
      linked({vs("uniform float scale[]; vec4 place(); void main() { gl_Position = place() * scale[1]; }"),
              vs("uniform float scale[], idle; float unused() { return idle; }"
                 "vec4 place() { return vec4(scale[4]); }")});
  EXPECT_EQ(program->stage(Stage::vertex)->shader.functions.size(), 2U);
  ASSERT_EQ(program->uniforms.size(), 1U);
  EXPECT_EQ(program->uniforms[0].array_size, 5U);
}

TEST(Link, ExplainsFaultsOfFunctions) {
  EXPECT_TRUE(fails_with("has no 'main'", {vs("void f() {}")}));
  EXPECT_TRUE(fails_with("'f(int)' is called", {vs("void f(int i); void main() { f(1); }")}));
  EXPECT_TRUE(fails_with("'main()' is defined in two", {vs("void main() {}"), vs("void main() {}")}));
  EXPECT_TRUE(fails_with("is recursive",
                         {vs("void g(); void f() { g(); } void main() {}"), vs("void f(); void g() { f(); }")}));
}

TEST(Link, ExplainsDeclarationsThatDisagree) {
  const std::string main = " void main() {}";
  EXPECT_TRUE(fails_with("both 'float' and 'int'", {vs("uniform float u;" + main), fs("uniform int u;" + main)}));
  EXPECT_TRUE(fails_with("different initialisers", {vs("uniform int u = 1;" + main), fs("uniform int u = 2;" + main)}));
  EXPECT_TRUE(fails_with("block 'B' differ", {vs("uniform B { int a; };" + main), fs("uniform B { int b; };" + main)}));
  EXPECT_TRUE(fails_with("has type 'vec3'", {vs("out vec2 v;" + main), fs("in vec3 v;" + main)}));
  EXPECT_TRUE(fails_with("interpolated", {vs("flat out vec2 v;" + main), fs("in vec2 v;" + main)}));
  EXPECT_TRUE(fails_with("not an output", {vs(main), fs("in vec4 v; out vec4 c; void main() { c = v; }")}));
  EXPECT_TRUE(fails_with("linked together", {vs("#version 100\n" + main), fs("#version 300 es\n" + main)}));
}

TEST(Link, ColorsThatAreUsedAgreeInInterpolation) {
  const Source fragment = fs("flat in vec4 gl_Color; void main() { gl_FragColor = gl_Color; }");
  linked({vs("flat out vec4 gl_FrontColor; void main() { gl_FrontColor = gl_Color; }"), fragment});
  EXPECT_TRUE(fails_with("like 'gl_BackColor'", {vs("void main() { gl_BackColor = gl_Color; }"), fragment}));
}

TEST(Link, PlacesAttributesByShaderThenBindingThenRoom) {
  const Source shader =
      vs("layout(location = 2) in vec4 a; in vec4 b, c, idle; in mat3 m;"
         "void main() { gl_Position = a + b + c + m[0].x; }");
  const auto program = linked({shader}, {.attributes = {{"a", 7}, {"b", 4}}, .reserved_attributes = 1});
  EXPECT_EQ(program->inputs.size(), 4U);
  EXPECT_EQ(named(program->inputs, "a").location, 2);
  EXPECT_EQ(named(program->inputs, "b").location, 4);
  EXPECT_EQ(named(program->inputs, "c").location, 1);
  EXPECT_EQ(named(program->inputs, "m").location, 5);
  EXPECT_TRUE(fails_with("does not fit", {shader}, {.attributes = {{"m", 14}}}));
}

TEST(Link, OnlyGlslEs300RefusesAliasedAttributes) {
  const std::string text = "in vec4 a, idle; void main() { gl_Position = a; }";
  const Bindings aliased{.attributes = {{"a", 1}, {"idle", 1}}};
  linked({vs(text)}, aliased);
  EXPECT_TRUE(fails_with("overlaps", {vs("#version 300 es\n" + text)}, aliased));
}

TEST(Link, PacksVaryingsByComponent) {
  const auto program =
      linked({vs("out vec3 a; out float b, idle; flat out int c; void main() { a.x = b = idle = c = 1; }"),
              fs("in vec3 a; in float b, idle; flat in int c; out vec4 o; void main() { o = vec4(a, b + c); }")});
  const auto slot = [&](std::string_view name) { return global(*program, Stage::fragment, name)->slot; };
  EXPECT_EQ(slot("a"), slot("b"));
  EXPECT_NE(slot("a"), slot("c"));
  EXPECT_EQ(global(*program, Stage::vertex, "idle")->mode, Mode::global);
}

TEST(Link, CountsVaryingsByComponent) {
  const auto shaders = [](const std::string& size) {
    return std::vector{vs("out float v[" + size + "]; void main() { v[0] = 1; }"),
                       fs("in float v[" + size + "]; out float c; void main() { c = v[0]; }")};
  };
  linked(shaders("128"));
  EXPECT_TRUE(fails_with("129 components", shaders("129")));
}

TEST(Link, PartialProgramsKeepTheirOpenVaryings) {
  const auto first = linked({vs("out vec2 v; void main() { v = vec2(1); }")}, {.partial = true});
  const auto last = linked({fs("in vec2 v; out vec2 c; void main() { c = v; }")}, {.partial = true});
  EXPECT_EQ(global(*first, Stage::vertex, "v")->slot, 0);
  EXPECT_EQ(global(*last, Stage::fragment, "v")->slot, 0);
}

TEST(Link, GivesEachElementOfEachLeafALocation) {
  const Source shader =
      vs("struct S { float f[2]; vec4 v; }; uniform S s[2]; uniform bool b = true;"
         "void main() { gl_Position = b ? s[1].v : vec4(0); }");
  const auto program = linked({shader});
  EXPECT_EQ(named(program->uniforms, "s[1].v").location, 5);
  EXPECT_EQ(program->initial_storage[named(program->uniforms, "b").slot][0], ~0U);
  EXPECT_EQ(named(linked({shader}, {.uniforms = {{"b", 10}}})->uniforms, "s[0].f").location, 11);
  EXPECT_TRUE(fails_with("overlaps", {shader}, {.uniforms = {{"s[0].f", 0}, {"b", 1}}}));
}

TEST(Link, ArraysAreActiveUpToTheLastElementThatAnyStageUses) {
  const auto program =
      linked({vs("uniform vec4 a[9], b[9]; void main() { gl_Position = a[2] + b[gl_VertexID]; }"),
              fs("uniform vec4 a[9]; void main() { gl_FragColor = a[4] + gl_LightSource[1].diffuse; }")});
  EXPECT_EQ(named(program->uniforms, "a").array_size, 5U);
  EXPECT_EQ(named(program->uniforms, "b").array_size, 9U);
  EXPECT_EQ(named(program->uniforms, "b").location, 9);
  EXPECT_TRUE(program->uniforms.back().name.starts_with("gl_LightSource[1]"));
}

TEST(Link, LaysBlocksOutByStd140) {
  const auto program =
      linked({vs("struct S { vec2 p; bool q; };"
                 "layout(std140) uniform B { float a; vec3 b; float c; layout(row_major) mat2x3 d;"
                 "  float e[2]; S s[2]; } blocks[2];"
                 "void main() { gl_Position.x = blocks[1].a; }")});
  EXPECT_EQ(named(program->uniforms, "B.b").offset, 16);
  EXPECT_EQ(named(program->uniforms, "B.c").offset, 28);
  EXPECT_EQ(named(program->uniforms, "B.d").matrix_stride, 16);
  EXPECT_EQ(named(program->uniforms, "B.e").offset, 80);
  EXPECT_EQ(named(program->uniforms, "B.e").array_stride, 16);
  EXPECT_EQ(named(program->uniforms, "B.s[1].q").offset, 136);
  EXPECT_EQ(named(program->blocks, "B[1]").size, 144U);
}

TEST(Link, ABlockOfGlsl110MayDefineAStructure) {
  const auto program =
      linked({vs("#version 110\n#extension GL_ARB_uniform_buffer_object : require\n"
                 "uniform B { struct { vec4 v; } s[2]; }; void main() { gl_Position = s[1].v; }")});
  EXPECT_EQ(named(program->uniforms, "s[1].v").offset, 16);
}

TEST(Link, RefusesWhatIsPastALimit) {
  EXPECT_TRUE(
      fails_with("components of uniforms", {vs("uniform vec4 u[4097]; void main() { gl_Position = u[4096]; }")}));
  EXPECT_TRUE(
      fails_with("33 samplers", {vs("uniform sampler1D s[33]; void main() { gl_Position = texture(s[0], 0.); }")}));
  EXPECT_TRUE(fails_with("larger than", {vs("uniform B { float u[4097]; }; void main() { gl_Position.x = u[0]; }")}));
}

TEST(Link, ResolvesFeedbackNames) {
  const Source shader = vs("out vec3 v[3]; out B { float m; } b; void main() { v[1].x = b.m = 1; }");
  const auto program = linked({shader}, {.feedback_varyings = {"v[2]", "B.m", "gl_Position"}});
  EXPECT_EQ(program->feedback_buffers[0].stride, 32U);
  EXPECT_EQ(program->feedback[2].offset, 16U);
  EXPECT_TRUE(fails_with("twice", {shader}, {.feedback_varyings = {"v", "v[0]"}}));
  EXPECT_TRUE(fails_with("not an output", {shader}, {.feedback_varyings = {"v[3]"}}));
}

TEST(Link, FeedbackNamesOneElementOfAnArrayOfBlocks) {
  const Source shader = vs("out B { float m[3]; } b[2]; void main() { b[1].m[2] = 1; }");
  EXPECT_EQ(linked({shader}, {.feedback_varyings = {"B[1].m[2]"}})->feedback_runs[0].first_word, 5U);
  for (const char* name : {"B.m", "B.m[1]", "B[].m", "b[0].m"}) {
    EXPECT_TRUE(fails_with("not an output", {shader}, {.feedback_varyings = {name}})) << name;
  }
}

TEST(Link, SizesGeometryInputsByThePrimitive) {
  const Source vertex = vs("out float v; void main() { v = 1; }");
  const Source body = gs("in float v[]; void main() { gl_Position.x = v[2]; EmitVertex(); }");
  const std::string output = "layout(points, max_vertices = 1) out;";
  const auto program = linked({vertex, body, gs("layout(lines_adjacency) in;" + output)});
  EXPECT_EQ(global(*program, Stage::geometry, "v")->type->length, 4U);
  EXPECT_TRUE(fails_with("has 2 vertices", {vertex, body, gs("layout(lines) in;" + output)}));
  EXPECT_TRUE(fails_with("input primitive", {vertex, body, gs(output)}));
}

}  // namespace
}  // namespace lp::test
