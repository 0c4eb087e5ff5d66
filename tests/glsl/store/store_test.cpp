#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <set>

#include "gallium/tgsi/validate.h"
#include "glsl/link/shaders.h"
#include "glsl/print.h"
#include "glsl/store/binary.h"
#include "glsl/store/reflect.h"
#include "glsl/store/serialize.h"
#include "glsl/visit.h"
#include "mesa/state_tracker/lower/stored.h"
#include "support/temporary_folder.h"
#include "util/disk_cache.h"

namespace lp::test {
namespace {

using namespace glsl;

/// Has every kind of node and of resource.
Build rich_program() {
  Build result = build({vs(R"(
    in vec4 position; in mat2 turn; out Data { vec2 uv; flat int id; } data;
    layout(std140) uniform Scene { layout(row_major) mat4 view; bool on[2]; } scene[2];
    uniform Loose { float gain; };
    uniform vec2 shift = vec2(0.5, -1);
    const float table[17] = float[](1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17);
    float start = shift.x;
    float twice(inout float x) { x *= 2; return x; }
    void main() {
      float sum = start + gain;
      for (int i = 0; i < gl_VertexID; ++i) { if (scene[1].on[i]) continue; sum += twice(sum) + table[i] - table[i + 1]; }
      data.uv = turn * shift; data.id = gl_InstanceID; gl_ClipDistance[1] = gl_LightSource[1].spotCutoff;
      gl_Position = scene[0].view * position.wzyx * sum;
    })"),
                        v460(Stage::tess_control, R"(
    layout(vertices = 3) out; in Data { vec2 uv; flat int id; } data[]; layout(location = 2) patch out dvec3 wide;
    layout(std430) buffer Log { uint count; vec2 entries[]; }; layout(binding = 1) uniform atomic_uint hits[2];
    subroutine float Shape(float x); subroutine uniform Shape shape;
    subroutine(Shape) float half_of(float x) { return x / 2; } subroutine(Shape) float same(float x) { return x; }
    void main() {
      entries[atomicAdd(count, atomicCounter(hits[1]))] = data[gl_InvocationID].uv;
      gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; barrier();
      wide = dvec3(entries.length()); gl_TessLevelOuter[1] = shape(3.0);
    })"),
                        v460(Stage::tess_evaluation, R"(
    layout(triangles) in; layout(location = 2) patch in dvec3 wide; out Data { vec2 uv; flat int id; } data;
    layout(r32i, binding = 2) uniform iimage2D picture;
    void main() { data.uv = vec2(wide.zx) + gl_TessCoord.xy; data.id = imageLoad(picture, ivec2(0)).x; })"),
                        gs(R"(
    layout(triangles) in; layout(line_strip, max_vertices = 2) out;
    in Data { vec2 uv; flat int id; } data[]; centroid out vec2 uv;
    void main() { uv = data[data[0].id].uv; gl_Position = gl_in[2].gl_Position; EmitVertex(); EndPrimitive(); })"),
                        fs(R"(
    struct Layer { sampler2D image; float weight; };
    uniform Layer layers[2]; uniform isamplerBuffer words; centroid in vec2 uv; out vec4 color;
    vec4 look(Layer layer) { return textureProj(layer.image, vec3(uv, 2), 1.0) * layer.weight; }
    void main() { if (dFdx(uv.x) < 0) discard; color = look(layers[1]) + texelFetch(words, 3); })")},
                       {.attributes = {{"turn", 5}}, .feedback_varyings = {"uv", "gl_Position"}});
  if (!result.program) throw std::runtime_error(result.log);
  return result;
}

std::string printed(const Program& program) {
  std::string text;
  for (const auto& stage : program.stages) text += stage ? print(stage->shader) : "";
  return text;
}

std::string resealed(std::string binary) {
  ByteWriter out;
  out.raw(std::string_view(binary).substr(0, binary.size() - 8));
  out.seal();
  return out.take();
}

TEST(Serialize, TheSampleHasEveryKindOfNode) {
  std::set<ExprKind> expressions;
  std::set<StatementKind> statements;
  std::set<JumpKind> jumps;
  const Build sample = rich_program();
  for (const auto& stage : sample.program->stages) {
    for (const Function* function : stage ? stage->shader.functions : std::vector<Function*>()) {
      for_each_expr(function->body, [&](Expr*& expr) { expressions.insert(expr->kind); });
      for_each_statement(function->body, [&](Statement& statement) {
        statements.insert(statement.kind);
        if (const auto* jump = statement.as<Jump>()) jumps.insert(jump->jump);
      });
    }
  }
  EXPECT_EQ(expressions.size(), enumerator_count<ExprKind>());
  EXPECT_EQ(statements.size(), enumerator_count<StatementKind>());
  EXPECT_EQ(jumps.size(), enumerator_count<JumpKind>());
}

TEST(Serialize, GivesBackAnEqualProgram) {
  const Build original = rich_program();
  const std::string bytes = serialize(*original.program);
  std::string error;
  const std::unique_ptr<Program> copy = deserialize(bytes, error);
  ASSERT_TRUE(copy) << error;
  EXPECT_EQ(printed(*copy), printed(*original.program));
  EXPECT_EQ(copy->initial_storage, original.program->initial_storage);
  EXPECT_EQ(serialize(*copy), bytes);
  EXPECT_EQ(serialize(*rich_program().program), bytes);
  for (const Stage stage :
       {Stage::vertex, Stage::tess_control, Stage::tess_evaluation, Stage::geometry, Stage::fragment}) {
    EXPECT_TRUE(gl::lower_to_tgsi(*copy->stage(stage), {}, error) ==
                gl::lower_to_tgsi(*original.program->stage(stage), {}, error));
  }
}

TEST(Serialize, RefusesEveryTruncation) {
  const std::string bytes = serialize(*rich_program().program);
  for (size_t size = 0; size < bytes.size(); size += 3) {
    std::string error;
    EXPECT_FALSE(deserialize(bytes.substr(0, size), error)) << size;
  }
}

TEST(Serialize, WhateverIsAcceptedLowersToValidTgsi) {
  const std::string bytes = serialize(*rich_program().program);
  std::mt19937 random(static_cast<unsigned>(GTEST_FLAG_GET(random_seed)));
  constexpr int trials = 4000;
  int accepted = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string damaged = bytes;
    for (int changes = 1 + trial % 2; changes > 0; --changes) {
      char& byte = damaged[random() % damaged.size()];
      byte = static_cast<char>(random() % 2 ? byte ^ 1 << random() % 8 : random() % 12);
    }
    std::string error;
    const std::unique_ptr<Program> program = deserialize(damaged, error);
    if (!program) continue;
    ++accepted;
    for (const auto& stage : program->stages) {
      const auto lowered = stage ? gl::lower_to_tgsi(*stage, {}, error) : std::nullopt;
      ASSERT_EQ(lowered ? tgsi::validate(*lowered) : "", "") << trial;
    }
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, trials);
}

TEST(Serialize, RefusesWhatOnlyFragmentsCanDoInOtherStages) {
  const Build sample = build({vs("in vec4 x; void main() { gl_Position = sin(x); }")}, {.partial = true});
  const Shader& shader = sample.program->stage(Stage::vertex)->shader;
  const auto fault = [&] {
    std::string error;
    deserialize(serialize(*sample.program), error);
    return error;
  };
  auto& operation = shader.main()->body.first->to<Assign>().value->to<Operation>();
  for (const Op op : {Op::ddx, Op::ddy, Op::ddx_fine, Op::ddy_fine, Op::ddx_coarse, Op::ddy_coarse}) {
    operation.op = op;
    EXPECT_EQ(fault(), "a derivative is in the wrong stage");
  }
  operation.op = Op::cos;
  EXPECT_EQ(fault(), "");
  for (Variable* global : shader.globals) global->qualifiers.fetches = global->mode == Mode::shader_out;
  EXPECT_EQ(fault(), "only a colour can be fetched");
}

TEST(Serialize, RefusesPlacesThatAreOutOfRange) {
  const auto fault = [](void (*damage)(Program&)) {
    const Build sample = rich_program();
    damage(*sample.program);
    std::string error;
    deserialize(serialize(*sample.program), error);
    return error;
  };
  EXPECT_EQ(fault([](Program& p) { p.initial_storage[p.stage(Stage::fragment)->samplers[0]][0] = 192; }),
            "a sampler has no texture unit");
  EXPECT_EQ(fault([](Program& p) { p.uniforms[1].slot = p.uniforms[0].slot; }), "uniforms overlap");
  EXPECT_EQ(fault([](Program& p) { p.stage(Stage::vertex)->slot_count = 1000; }),
            "a stage's constants leave the storage");
  EXPECT_EQ(fault([](Program& p) { p.stage(Stage::vertex)->blocks.pop_back(); }), "a block has no buffer");
  EXPECT_EQ(fault([](Program& p) { p.blocks[0].binding = 120; }), "a block has a wrong binding or members");
  EXPECT_EQ(fault([](Program& p) { p.feedback_runs[1].offset += 4; }), "a recorded varying leaves its vertex");
}

TEST(Binary, SaysWhyItIsRefused) {
  const Build sample = rich_program();
  std::string binary = write_binary(sample.recipe, *sample.program);
  EXPECT_TRUE(read_binary(binary).program);
  EXPECT_TRUE(read_binary("other").log.ends_with("not one of lanepipe's\n"));
  ++binary[8];
  EXPECT_TRUE(read_binary(binary).log.ends_with("checksum is wrong\n"));
  EXPECT_TRUE(read_binary(resealed(binary)).log.ends_with("later release\n"));
}

TEST(Binary, OfAnotherCompilerIsRebuiltWithItsLocations) {
  const Build sample = rich_program();
  ASSERT_EQ(locate_uniforms(*sample.program, {{"shift", 40}}), "");
  const std::string binary = write_binary(sample.recipe, *sample.program);
  std::string foreign = binary;
  ++foreign[9];
  foreign.resize(foreign.size() - 100);  // Its IR means nothing here.
  const Build rebuilt = read_binary(resealed(foreign));
  ASSERT_TRUE(rebuilt.program) << rebuilt.log;
  EXPECT_EQ(write_binary(rebuilt.recipe, *rebuilt.program), binary);
}

TEST(Binary, WhoseIrDoesNotLoadIsRebuilt) {
  const Build sample = rich_program();
  const std::string binary = write_binary(sample.recipe, *sample.program);
  const Build rebuilt = read_binary(resealed(binary.substr(0, binary.size() - 100)));
  ASSERT_TRUE(rebuilt.program) << rebuilt.log;
  EXPECT_EQ(write_binary(rebuilt.recipe, *rebuilt.program), binary);
}

TEST(Lowered, IsReadBackEqual) {
  const Build sample = rich_program();
  for (const auto& stage : sample.program->stages) {
    if (!stage) continue;
    for (const bool edge_flags : {false, true}) {
      std::string error;
      const tgsi::Shader lowered = gl::lower_to_tgsi(*stage, {edge_flags}, error).value_or(tgsi::Shader{});
      EXPECT_TRUE(gl::deserialize_lowered(gl::serialize_lowered(lowered), *stage, {edge_flags}) == lowered);
    }
  }
}

TEST(Lowered, IsRefusedIfItIsCutOrLeavesItsStage) {
  const Build sample = rich_program();
  const LinkedStage& stage = *sample.program->stage(Stage::fragment);
  std::string error;
  const tgsi::Shader lowered = gl::lower_to_tgsi(stage, {}, error).value_or(tgsi::Shader{});
  const std::string bytes = gl::serialize_lowered(lowered);
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(gl::deserialize_lowered(bytes.substr(0, size), stage, {})) << size;
  }
  const auto loads = [&](void (*change)(tgsi::Shader&)) {
    tgsi::Shader changed = lowered;
    change(changed);
    return gl::deserialize_lowered(gl::serialize_lowered(changed), stage, {}).has_value();
  };
  EXPECT_TRUE(loads([](tgsi::Shader&) {}));
  EXPECT_FALSE(loads([](tgsi::Shader& s) { s.inputs.at(0).index = 200; }));
  EXPECT_FALSE(loads([](tgsi::Shader& s) { s.outputs.push_back(s.outputs.at(0)); }));
  EXPECT_FALSE(loads([](tgsi::Shader& s) { s.samplers.resize(9); }));
  EXPECT_FALSE(loads([](tgsi::Shader& s) { s.temp_count = 0; }));
  EXPECT_FALSE(loads([](tgsi::Shader& s) { s.constant_count = 1U << 30; }));
}

TEST(Binary, KeepsMacrosLimitsAndExtensions) {
  Source source =
      fs("#if defined GL_EXT_texture_array\n#error\n#endif\n"
         "uniform vec4 u[N * gl_MaxLights]; out vec4 c; void main() { c = u[u.length() - 1]; }");
  source.support.defines = {"N 3"};
  source.support.limits.max_lights = 2;
  source.support.extensions.set(Extension::EXT_texture_array, false);
  const Build sample = build({source});
  std::string foreign = write_binary(sample.recipe, *sample.program);
  ++foreign[9];
  const Build rebuilt = read_binary(resealed(foreign));
  ASSERT_TRUE(rebuilt.program) << rebuilt.log;
  EXPECT_EQ(rebuilt.program->uniforms.at(0).array_size, 6U);
}

struct Cache : testing::Test {
  TemporaryFolder folder;
  DiskCache cache{folder.path()};
  const Source shader = large_shader(20);
};

TEST_F(Cache, AHitGivesTheSameProgramAndWritesNothing) {
  const std::string expected = serialize(*build({shader}).program);
  EXPECT_EQ(serialize(*build({shader}, {}, &cache).program), expected);
  ASSERT_EQ(folder.files().size(), 2U);
  // A store would put a new file in the place of the old one.
  const TemporaryFolder links;
  for (const auto& file : folder.files()) create_hard_link(file, links.path() / file.filename());
  EXPECT_EQ(serialize(*build({shader}, {}, &cache).program), expected);
  for (const auto& file : folder.files()) EXPECT_EQ(hard_link_count(file), 2U);
}

TEST_F(Cache, AHitCompilesNothing) {
  build({shader}, {}, &cache);
  const auto unit = std::make_shared<const Unit>(std::make_shared<Source>(shader), &cache);
  EXPECT_TRUE(glsl::build({&unit, 1}, {}, {}, &cache).program);
  EXPECT_TRUE(unit->is_compiled());
  EXPECT_FALSE(unit->has_result());
}

TEST_F(Cache, KeepsLoweredStagesByTheirProgram) {
  const auto lower = [&](const Source& source) {
    const Build linked = build({source}, {.partial = true}, &cache);
    const LinkedStage& stage = *linked.program->stage(Stage::fragment);
    std::string error;
    EXPECT_TRUE(gl::lower_with_cache(cache, linked.cached_ir, stage, {}, error) == gl::lower_to_tgsi(stage, {}, error));
  };
  lower(shader);
  ASSERT_EQ(folder.files().size(), 3U);
  const TemporaryFolder links;
  for (const auto& file : folder.files()) create_hard_link(file, links.path() / file.filename());
  lower(shader);
  for (const auto& file : folder.files()) EXPECT_EQ(hard_link_count(file), 2U);
  lower(large_shader(21));
}

TEST_F(Cache, IsKeyedByBindingsAndSettings) {
  build({shader}, {}, &cache);
  EXPECT_EQ(build({shader}, {.outputs = {{"color", {3}}}}, &cache).program->outputs.at(0).location, 3);
  Source renamed = shader;
  renamed.support.defines = {"color tint"};
  EXPECT_EQ(build({renamed}, {}, &cache).program->outputs.at(0).name, "tint");
}

TEST_F(Cache, DamageCostsOnlyTime) {
  const std::string expected = serialize(*build({shader}, {}, &cache).program);
  for (const auto& file : folder.files()) {
    std::ofstream(file) << "something else";
    EXPECT_EQ(serialize(*build({shader}, {}, &cache).program), expected);
  }
}

TEST_F(Cache, LeavesOutSmallShadersAndFailures) {
  build({large_shader(1)}, {}, &cache);
  Source wrong = shader;
  wrong.strings.emplace_back("}");
  EXPECT_THROW(build({wrong}, {}, &cache), std::runtime_error);
  EXPECT_TRUE(folder.files().empty());
}

}  // namespace
}  // namespace lp::test
