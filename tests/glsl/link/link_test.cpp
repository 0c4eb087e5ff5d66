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
  EXPECT_TRUE(fails_with("is recursive", {vs("void f() { f(); } void main() {}")}));
  EXPECT_TRUE(fails_with("is recursive", {vs("void g(); void f() { g(); } void g() { f(); } void main() {}")}));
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
  EXPECT_EQ(global(*first, Stage::vertex, "v")->slot, 32);
  EXPECT_EQ(global(*last, Stage::fragment, "v")->slot, 32);
}

TEST(Link, GivesEachElementOfEachLeafALocation) {
  const Source shader =
      vs("struct S { float f[2]; vec4 v; }; uniform S s[2]; uniform bool b = true;"
         "void main() { gl_Position = b ? s[1].v : vec4(0); }");
  const auto program = linked({shader});
  EXPECT_EQ(named(program->uniforms, "s[1].v").location, 5);
  EXPECT_EQ(program->initial_storage[named(program->uniforms, "b").slot][0], ~0U);
  EXPECT_EQ(named(linked({shader}, {.uniforms = {{"b", 10}}})->uniforms, "s[0].f").location, 0);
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

constexpr Stage vertex = Stage::vertex, fragment = Stage::fragment;

Source compute(const std::string& text) { return v460(Stage::compute, "layout(local_size_x = 2) in; " + text); }

TEST(Link, NeedsTheStagesThatGoTogether) {
  const std::string main = "void main() {}";
  const Source control = v460(Stage::tess_control, "layout(vertices = 3) out;" + main);
  const Source evaluation = v460(Stage::tess_evaluation, "layout(quads) in;" + main);
  EXPECT_TRUE(fails_with("with other stages", {compute(main), v460(vertex, main)}));
  EXPECT_TRUE(fails_with("needs a vertex shader", {control, evaluation}));
  EXPECT_TRUE(fails_with("declares its local size", {v460(Stage::compute, main)}));
  EXPECT_TRUE(fails_with("disagree about their vertices",
                         {control, v460(Stage::tess_control, "layout(vertices = 4) out;")}, {.partial = true}));
  const auto program = linked({control, evaluation}, {.partial = true});
  EXPECT_EQ(program->stage(Stage::tess_evaluation)->shader.layout.winding, Winding::ccw);
}

TEST(Link, LaysStorageBlocksOutByStd430) {
  const auto program = linked({compute(R"(
    struct Item { vec3 at; float weights[2]; };
    layout(std430, binding = 3) buffer B { float few[3]; dvec2 wide; layout(offset = 48) int late; Item items[]; } b[2];
    void main() { b[1].late = b[0].items.length(); })")});
  const std::vector<Uniform>& members = program->buffer_variables;
  EXPECT_EQ(named(members, "B.few").array_stride, 4);
  EXPECT_EQ(named(members, "B.wide").offset, 16);
  EXPECT_EQ(named(members, "B.late").offset, 48);
  const Uniform& weights = named(members, "B.items[0].weights");
  EXPECT_EQ(weights.offset, 76);
  EXPECT_EQ(weights.top_level_size, 0U);
  EXPECT_EQ(weights.top_level_stride, 32U);
  EXPECT_EQ(named(program->storage_blocks, "B[1]").binding, 4U);
  EXPECT_EQ(named(program->storage_blocks, "B[1]").size, 96U);
}

TEST(Link, PutsCountersAfterStorageBlocks) {
  const auto program = linked({compute(R"(
    buffer B { uint total; }; layout(binding = 5, offset = 8) uniform atomic_uint hits[2][3]; shared dvec2 a; shared int b;
    void main() { total = atomicCounterIncrement(hits[1][2]); b = 1; a = dvec2(b); })")});
  EXPECT_EQ(global(*program, Stage::compute, "hits")->slot, 1);
  EXPECT_EQ(named(program->uniforms, "hits[1]").offset, 20);
  EXPECT_EQ(program->counter_buffers.at(0).size, 32U);
  EXPECT_EQ(program->stage(Stage::compute)->shared_size, 20U);
  EXPECT_TRUE(
      fails_with("overlap", {v460(vertex, "layout(binding = 0) uniform atomic_uint a[2]; void main() {}"),
                             v460(fragment, "layout(binding = 0, offset = 4) uniform atomic_uint b; void main() {}")}));
  EXPECT_TRUE(fails_with("shared variables take more", {compute("shared vec4 a[4097]; void main() { a[0].x = 1; }")}));
}

TEST(Link, OtherUniformsFillTheGapsBetweenExplicitLocations) {
  const auto program = linked({v460(vertex, R"(
    layout(location = 0) uniform float idle; layout(location = 2) uniform dmat3 wide = dmat3(1); uniform vec4 pair[2], one;
    void main() { gl_Position = pair[1] + one + float(wide[2].z); })")});
  EXPECT_EQ(named(program->uniforms, "pair").location, 3);
  EXPECT_EQ(named(program->uniforms, "one").location, 1);
  EXPECT_EQ(program->idle_locations, std::vector<uint32_t>{0});
  EXPECT_EQ(program->initial_storage.at(named(program->uniforms, "wide").slot + 5)[1], 0x3ff00000U);
  EXPECT_TRUE(fails_with("overlaps", {v460(vertex, "layout(location = 0) uniform float a[2]; void main() {}"),
                                      v460(fragment, "layout(location = 1) uniform float b; void main() {}")}));
}

TEST(Link, VaryingsMeetByLocationAndComponent) {
  const Source producer = v460(vertex, R"(
    layout(location = 3) out vec2 a; layout(location = 3, component = 2) out float b; out float c;
    void main() { a = vec2(1); b = 2; c = 3; })");
  const auto reader = [](const std::string& input) {
    return v460(fragment, input + "; in float c; out float color; void main() { color = other + c; }");
  };
  const auto program = linked({producer, reader("layout(location = 3, component = 2) in float other")});
  EXPECT_EQ(global(*program, fragment, "other")->component, 2);
  EXPECT_EQ(global(*program, fragment, "c")->slot, 4);
  EXPECT_TRUE(fails_with("not an output", {producer, reader("layout(location = 3, component = 3) in float other")}));
  EXPECT_TRUE(fails_with("overlaps", {producer, v460(vertex, "layout(location = 2) out dvec3 d;")}));
  EXPECT_TRUE(fails_with("kind of number", {producer, v460(vertex, "layout(location = 3, component = 3) out int d;")}));
}

TEST(Link, SeparateProgramsPlaceVaryingsAlike) {
  const auto first = linked({v460(vertex, "out float z; out vec3 a; void main() { z = 1; }")}, {.partial = true});
  const auto second =
      linked({v460(fragment, "in vec3 a; in float z; out float c; void main() { c = z; }")}, {.partial = true});
  const auto third = linked({v460(fragment, "in float z; void main() {}")}, {.partial = true});
  EXPECT_EQ(global(*first, vertex, "z")->slot, global(*second, fragment, "z")->slot);
  EXPECT_TRUE(match_exactly(*first, *second));
  EXPECT_FALSE(match_exactly(*first, *third));
}

TEST(Link, LongAttributesBorrowASecondSlot) {
  const auto program =
      linked({v460(vertex, "layout(location = 0) in dmat2x3 m; void main() { gl_Position.x = float(m[1].z); }")});
  const std::vector<int32_t>& uppers = program->stage(vertex)->upper_attributes;
  EXPECT_EQ(uppers.at(0), 2);
  EXPECT_EQ(uppers.at(1), 3);
  EXPECT_TRUE(fails_with("counts twice", {v460(vertex, "in dvec4 a[9]; void main() { gl_Position = vec4(a[8]); }")}));
}

TEST(Link, RecordsWhatQualifiersSay) {
  const auto program = linked({v460(vertex, R"(
    struct S { float f; double d; };
    layout(xfb_buffer = 1, xfb_offset = 0) out S s; layout(location = 5, xfb_buffer = 1, xfb_offset = 16) out float pair[2];
    layout(xfb_buffer = 2, xfb_offset = 4) out B { int m; } b[2];
    void main() {})")},
                              {.feedback_varyings = {"ignored"}});
  EXPECT_EQ(named(program->feedback, "s.d").offset, 8U);
  EXPECT_EQ(named(program->feedback, "B[1].m").buffer, 3U);
  EXPECT_EQ(program->feedback_buffers.at(1).stride, 24U);
  EXPECT_EQ(program->feedback_runs.at(3).first_word, 24U);
}

TEST(Link, FeedbackSkipsAndKeepsStreamsApart) {
  const std::vector<Source> sources{v460(vertex, "void main() {}"), v460(Stage::geometry, R"(
    layout(points) in; layout(points, max_vertices = 1) out; out float a; layout(stream = 2) out float b; void main() {})")};
  const auto program = linked(sources, {.feedback_varyings = {"gl_SkipComponents3", "a", "gl_NextBuffer", "b"}});
  EXPECT_EQ(named(program->feedback, "a").offset, 12U);
  EXPECT_EQ(program->feedback_buffers.at(1).stream, 2U);
  EXPECT_TRUE(fails_with("another stream", sources, {.feedback_varyings = {"a", "b"}}));
}

TEST(Link, OnlyABinaryMayDisagreeInThePrecisionOfMembers) {
  const std::string rest = " float f; }; uniform S s; void main() {}";
  const std::vector<Source> sources{vs("#version 300 es\nstruct S { highp" + rest),
                                    fs("#version 300 es\nstruct S { lowp" + rest)};
  EXPECT_TRUE(fails_with("precision of a member", sources));
  EXPECT_TRUE(build(sources, {}, nullptr, {.from_binary = true}).program);
}

TEST(Link, BlocksOfGlslEsAgreeInOrderEvenWithoutMatrices) {
  const std::string block = " uniform B { highp float f; }; void main() {}";
  linked({vs("layout(row_major)" + block), fs(block)});
  EXPECT_TRUE(fails_with("qualifiers of 'f'",
                         {vs("#version 300 es\nlayout(row_major)" + block), fs("#version 300 es\n" + block)}));
}

TEST(Link, BlocksOfGlslEsAgreeInTheSizeOfTheirLastArray) {
  const std::vector<Source> sources{vs("#version 310 es\nbuffer B { int i[]; }; void main() {}"),
                                    fs("#version 310 es\nbuffer B { int i[1]; }; void main() {}")};
  EXPECT_TRUE(fails_with("size or qualifiers of 'i'", sources));
  EXPECT_TRUE(build(sources, {}, nullptr, {.from_binary = true}).program);
}

TEST(Link, StrictRefusesWhatOtherDriversLetPass) {
  const auto geometry = [](const std::string& vertices) {
    return std::vector{vs("void main() {}"),
                       gs("layout(points) in; layout(points, max_vertices = " + vertices +
                          ") out; out vec4 v, idle;"
                          "void main() { gl_Position = v = idle = vec4(1); }"),
                       fs("in vec4 v; out vec4 c; void main() { c = v; }")};
  };
  const std::vector access{v460(Stage::vertex, "writeonly buffer B { int i; }; void main() {}"),
                           v460(Stage::fragment, "readonly buffer B { int i; }; void main() {}")};
  const auto strict_log = [](const std::vector<Source>& sources) {
    return build(sources, {}, nullptr, {.strict = true}).log;
  };
  linked(geometry("129"));
  linked(access);
  EXPECT_EQ(strict_log(geometry("128")), "");
  EXPECT_NE(strict_log(geometry("129")).find("1032 components in all"), std::string::npos);
  EXPECT_NE(strict_log(access).find("qualifiers of 'i'"), std::string::npos);
}

TEST(Link, StagesReferOnlyToTheBlocksAndMembersThatTheyUse) {
  const std::string blocks = "uniform A { vec4 v; } a[2][3]; uniform B { vec4 x, y[2]; int i; };";
  const auto program = linked({v460(Stage::vertex, blocks + "void main() { gl_Position = a[1][0].v + x; }"),
                               v460(Stage::fragment, blocks + "out vec4 c; void main() { c = a[i][2].v + y[0]; }")});
  EXPECT_EQ(named(program->blocks, "A[1][0]").stages, StageSet{Stage::vertex});
  EXPECT_EQ(named(program->blocks, "A[0][0]").stages, StageSet{});
  EXPECT_EQ(named(program->blocks, "A[0][2]").stages, StageSet{Stage::fragment});
  EXPECT_EQ(named(program->blocks, "A[1][2]").stages, StageSet{Stage::fragment});
  EXPECT_EQ(named(program->blocks, "B").stages, (StageSet{Stage::vertex, Stage::fragment}));
  EXPECT_EQ(named(program->uniforms, "x").stages, StageSet{Stage::vertex});
  EXPECT_EQ(named(program->uniforms, "y").stages, StageSet{Stage::fragment});
}

TEST(Link, SubroutinesHaveIndicesAndCannotRecurse) {
  const std::string head = "subroutine void T(); subroutine uniform T u; void main() { u(); }";
  const auto program =
      linked({v460(vertex, head + "subroutine(T) void f() {} layout(index = 0) subroutine(T) void g() {}")});
  EXPECT_EQ(named(program->stage(vertex)->subroutines, "f").index, 1U);
  EXPECT_TRUE(fails_with("no function is of", {v460(vertex, head)}));
  EXPECT_TRUE(fails_with("is recursive", {v460(vertex, head + "subroutine(T) void f() { u(); }")}));
}

}  // namespace
}  // namespace lp::test
