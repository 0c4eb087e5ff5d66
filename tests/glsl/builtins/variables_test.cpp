#include <fmt/core.h>

#include "glsl/builtins/availability.h"
#include "glsl/compiling.h"

namespace lp::glsl::test {
namespace {

TEST(Availability, ReadsItsNotation) {
  const Language v120{.version = 120};
  const Language core{.version = 330, .compatibility = false};
  const Language es{.version = 100, .es = true, .compatibility = false};
  const auto holds = [](std::string_view text, Language language, ExtensionSet enabled = {}) {
    return is_available(text, Stage::fragment, language, enabled, true);
  };
  EXPECT_TRUE(holds("120 es300", core));
  EXPECT_FALSE(holds("120 es300", es));
  EXPECT_FALSE(holds("110-150 compat", core));
  EXPECT_FALSE(holds("vs gs: 110", v120));
  EXPECT_FALSE(holds("vs+110 130 lenient", v120));
  EXPECT_FALSE(holds("es100+EXT_frag_depth", es));
  EXPECT_TRUE(holds("es100+EXT_frag_depth", es, {Extension::EXT_frag_depth}));
  EXPECT_FALSE(holds("", core));
  EXPECT_TRUE(holds("uniform_locations", core, {Extension::ARB_explicit_uniform_location}));
  EXPECT_FALSE(holds("uniform_locations", v120, {Extension::ARB_explicit_uniform_location}));
}

TEST(BuiltinVariables, EachExistsSomewhere) {
  const std::string_view names[] = {
#define LP_GLSL_VARIABLE(name, ...) #name,
#define LP_GLSL_STATE(name, ...) #name,
#define LP_GLSL_MATRIX_STATE(name, ...) #name "InverseTranspose",
#define LP_GLSL_STRUCTURE(name, ...) #name,
#define LP_GLSL_CONSTANT(name, ...) #name,
#define LP_GLSL_SUBGROUP_MASK(name, ...) #name,
#define LP_GLSL_LIMIT(field, name, value, availability) sizeof(availability) > 1 ? #name : "true",
#include "glsl/builtins/variables.def"
#include "glsl/limits.def"
  };
  for (const std::string_view name : names) {
    bool found = false;
    for (const std::string_view version : {"460 compatibility", "100", "320 es"}) {
      for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::geometry, Stage::tess_control,
                                Stage::tess_evaluation, Stage::compute}) {
        found = found ||
                accepts(stage, fmt::format("#version {}\n#extension all : warn\nvoid f() {{ {}; }}", version, name));
      }
    }
    EXPECT_TRUE(found) << name;
  }
}

TEST(BuiltinVariables, AreMadeOnlyWhenNamed) {
  const CompileResult result =
      compile_text(Stage::vertex, "void main() { gl_TexCoord[2] = ftransform() * float(gl_MaxLights); }");
  std::vector<std::string_view> names;
  for (const Variable* global : result.shader->globals) names.push_back(global->name);
  EXPECT_EQ(names, (std::vector<std::string_view>{"gl_TexCoord", "gl_ModelViewProjectionMatrix", "gl_Vertex"}));
  EXPECT_EQ(result.shader->globals[0]->max_index, 2);
}

TEST(BuiltinVariables, FollowTheLimitsOfTheContext) {
  const std::string_view source = "uniform float a[gl_MaxDrawBuffers]; void main() { gl_FragData[3] = vec4(a[3]); }";
  EXPECT_TRUE(accepts(Stage::fragment, source, {.limits = {.max_draw_buffers = 4}}));
  EXPECT_FALSE(accepts(Stage::fragment, source, {.limits = {.max_draw_buffers = 3}}));
}

}  // namespace
}  // namespace lp::glsl::test
