#include "glsl/builtins/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "glsl/compiling.h"

namespace lp::glsl::test {
namespace {

void expect_near(const Numbers& actual, const Numbers& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) EXPECT_NEAR(actual[i], expected[i], 1e-5) << "component " << i;
}

/// The arguments are parameters, but for those that may have to be constants or special variables.
std::string shader_that_calls(std::string_view name, const BuiltinOverload& overload) {
  std::string globals;
  std::string parameters;
  std::string arguments;
  for (size_t i = 0; i < overload.parameters.size(); ++i) {
    const auto [type, mode, in_place] = overload.parameters[i];
    std::string argument = fmt::format("p{}", i);
    if (in_place) {
      const char* form = name.starts_with("atomic") ? "buffer B {{ {} p0; }};" : "in {} p0;";
      globals = fmt::format(fmt::runtime(form), type->name);
    } else if (type->is_array()) {
      argument = "ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))";
    } else if (type->base == BaseType::int32 && mode == Mode::parameter_in && (i > 1 || name.starts_with('E'))) {
      argument = fmt::format("{}(1)", type->name);
    } else {
      parameters += fmt::format("{}{} p{}", parameters.empty() ? "" : ", ", type->name, i);
    }
    arguments += (i ? ", " : "") + argument;
  }
  // Passing the result on keeps it in the IR.
  const bool is_void = name.starts_with('E') || name.ends_with("Extended") || name == "imageStore" ||
                       name.find("arrier") != std::string_view::npos;
  return fmt::format("{} void g() {{}} void f({}) {{ {}({}){}; }}", globals, parameters, name, arguments,
                     is_void ? "" : fmt::format(" == {}({}) ? g() : g()", name, arguments));
}

bool compiles_somewhere(const std::string& function) {
  constexpr std::string_view es_precisions =
      "precision highp float; precision lowp sampler3D; precision lowp sampler2DShadow;";
  for (const std::string_view version : {"460 compatibility", "100", "300 es"}) {
    const std::string source =
        fmt::format("#version {}\n#extension all : warn\n{}\n{}", version, es_precisions, function);
    for (const Stage stage : {Stage::fragment, Stage::vertex, Stage::geometry, Stage::compute}) {
      if (accepts(stage, source)) return true;
    }
  }
  return false;
}

TEST(BuiltinFunctions, EveryOverloadExpandsToValidIr) {
  std::set<std::string_view> names;
  for_each_builtin_function([&](std::string_view name) { names.insert(name); });
  for (const std::string_view name : names) {
    EXPECT_FALSE(builtin_overloads(name).empty()) << name;
    for (const BuiltinOverload& overload : builtin_overloads(name)) {
      const std::string function = shader_that_calls(name, overload);
      EXPECT_TRUE(compiles_somewhere(function)) << function;
    }
  }
}

TEST(BuiltinFunctions, AgreeWithTheMathsLibrary) {
  const std::pair<std::string_view, double (*)(double)> functions[] = {
      {"tan", std::tan},   {"asin", std::asin}, {"acos", std::acos},   {"atan", std::atan},   {"sinh", std::sinh},
      {"cosh", std::cosh}, {"tanh", std::tanh}, {"asinh", std::asinh}, {"atanh", std::atanh}, {"exp", std::exp}};
  for (const auto& [name, reference] : functions) {
    SCOPED_TRACE(name);
    expect_near(constant("vec3", fmt::format("{}(vec3(-0.75, 0, 0.5))", name)),
                {reference(-0.75), reference(0), reference(0.5)});
  }
  expect_near(constant("vec4", "vec4(log(5.0), acosh(2.0), tanh(1000.0), acos(1.0000001))"),
              {std::log(5), std::acosh(2), 1, 0});
}

TEST(BuiltinFunctions, Integers) {
  EXPECT_EQ(constant("ivec4", "findMSB(ivec4(0, -1, -256, 256))"), (Numbers{-1, -1, 7, 8}));
  EXPECT_EQ(constant("ivec3", "findLSB(uvec3(0, 12, 1u << 31))"), (Numbers{-1, 2, 31}));
  EXPECT_EQ(constant("ivec2", "bitCount(ivec2(-1, 5))"), (Numbers{32, 2}));
  EXPECT_EQ(constant("uint", "bitfieldReverse(6u)"), (Numbers{0x60000000}));
  EXPECT_EQ(
      constant("ivec3", "ivec3(bitfieldExtract(0xF0, 4, 4), bitfieldExtract(-1, 32, 0), bitfieldExtract(-7, 0, 32))"),
      (Numbers{-1, 0, -7}));
  EXPECT_EQ(
      constant("uvec3",
               "uvec3(bitfieldInsert(0xFFu, 0u, 2, 4), bitfieldInsert(1u, 9u, 0, 32), bitfieldInsert(1u, 9u, 0, 0))"),
      (Numbers{0xC3, 9, 1}));
  EXPECT_EQ(constant("ivec2", "mid3(ivec2(1, 9), ivec2(5), ivec2(3, 7))"), (Numbers{3, 7}));
}

TEST(BuiltinFunctions, SixtyFourBits) {
  EXPECT_EQ(constant("uvec2", "unpackUint2x32(0xFFFFFFFFFFFFFFFFul / 3ul + (1ul << 40))"),
            (Numbers{0x55555555, 0x55555655}));
  EXPECT_EQ(constant("ivec2", "unpackInt2x32(-9007199254740993l >> 1l)"), (Numbers{-1, -1048577}));
  EXPECT_EQ(constant("bvec2", "bvec2(9007199254740993l == 9007199254740992l, -1l < 1ul)"), (Numbers{0, 0}));
  EXPECT_EQ(constant("double", "packDouble2x32(uvec2(1, 0x3FF00000)) - 1"), (Numbers{0x1p-52}));
  EXPECT_EQ(constant("dvec2", "dvec2(0.1lf, 0.1)"), (Numbers{0.1, 0.1F}));
  EXPECT_EQ(constant("dvec2", "ldexp(dvec2(1, 4.9e-324lf), ivec2(-1074, 2097))"), (Numbers{0x1p-1074, 0x1p1023}));
  EXPECT_EQ(constant("vec3", "ldexp(vec3(3, 1, 1), ivec3(4, -1000, 127))"), (Numbers{48, 0, 0x1p127}));
}

TEST(BuiltinFunctions, Common) {
  EXPECT_EQ(constant("vec2", "mod(vec2(-1, 7), 3.0)"), (Numbers{2, 1}));
  EXPECT_EQ(constant("vec3", "step(1.0, vec3(0, 1, 2))"), (Numbers{0, 1, 1}));
  EXPECT_EQ(constant("vec3", "smoothstep(2.0, 6.0, vec3(0, 3, 9))"), (Numbers{0, 0.15625, 1}));
  EXPECT_EQ(constant("vec2", "mix(vec2(1), vec2(2), bvec2(true, false))"), (Numbers{2, 1}));
  EXPECT_EQ(constant("ivec2", "clamp(ivec2(-5, 5), -1, 2)"), (Numbers{-1, 2}));
  EXPECT_EQ(constant("bvec3", "bvec3(isnan(0.0 / 0.0), isinf(-1.0 / 0.0), isinf(0.0 / 0.0))"), (Numbers{1, 1, 0}));
}

TEST(BuiltinFunctions, Geometry) {
  expect_near(constant("vec3", "vec3(normalize(vec2(3, 4)), distance(vec2(1), vec2(4, 5)))"), {0.6, 0.8, 5});
  expect_near(constant("vec2", "reflect(vec2(1, -1), vec2(0, 1))"), {1, 1});
  expect_near(constant("vec2", "refract(vec2(0.8, -0.6), vec2(0, 1), 0.75)"), {0.6, -0.8});
  expect_near(constant("vec2", "refract(vec2(0.8, -0.6), vec2(0, 1), 2.0)"), {0, 0});
}

TEST(BuiltinFunctions, Matrices) {
  EXPECT_EQ(constant("mat2x3", "outerProduct(vec3(1, 2, 3), vec2(1, 10))"), (Numbers{1, 2, 3, 10, 20, 30}));
  EXPECT_EQ(constant("mat3x2", "transpose(mat2x3(1, 2, 3, 4, 5, 6))"), (Numbers{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(constant("float", "determinant(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4))"), Numbers{18});
  for (const std::string_view type : {"mat2", "mat3", "mat4"}) {
    const std::string matrix = fmt::format("{}(mat4(2, 1, 0, 3, -1, 4, 2, 0, 5, 0, 1, 1, 0, 2, -3, 6))", type);
    expect_near(constant(type, fmt::format("inverse({0}) * {0}", matrix)), constant(type, fmt::format("{}(1)", type)));
  }
}

TEST(BuiltinFunctions, Packing) {
  EXPECT_EQ(constant("uvec4",
                     "uvec4(packUnorm4x8(vec4(0, 1, 2, 0.2)), packSnorm4x8(vec4(-1, 1, 0, -2)),"
                     "packSnorm2x16(vec2(-1, 0.25)), packHalf2x16(vec2(1, -2)))"),
            (Numbers{0x33FFFF00, 0x81007F81, 0x20008001, 0xC0003C00}));
  expect_near(constant("vec4", "unpackSnorm4x8(0x80007F81u)"), {-1, 1, 0, -1});
  expect_near(constant("vec4", "vec4(unpackUnorm2x16(0xFFFF3333u), unpackHalf2x16(0xC0003C00u))"), {0.2, 1, 1, -2});
}

/// noise2 at `count` points, `step` apart along a line.
std::vector<Numbers> noise_along_line(unsigned dimensions, unsigned count, double step) {
  std::string body;
  for (unsigned i = 0; i < count; ++i) {
    body += fmt::format("noise2((vec4(1, 0.71, -0.53, 0.29) * {:.6f}).{});", (i - count / 2.0) * step,
                        std::string_view("xyzw", dimensions));
  }
  const CompileResult result = compile_text(Stage::vertex, "#version 120\nvoid main() {" + body + "}");
  std::vector<Numbers> samples;
  for (const Statement& statement : result.shader->main()->body)
    samples.push_back(numbers_of(statement.to<Assign>().value->to<Constant>()));
  EXPECT_EQ(samples.size(), count);
  return samples;
}

TEST(Noise, HasTheSpecifiedRangeAndMean) {
  for (unsigned dimensions = 1; dimensions <= 4; ++dimensions) {
    constexpr unsigned count = 1000;
    double least = 0, most = 0, sum = 0, products = 0;
    for (const Numbers& sample : noise_along_line(dimensions, count, 0.937)) {
      least = std::min(least, sample[0]);
      most = std::max(most, sample[0]);
      sum += sample[0];
      products += sample[0] * sample[1];
    }
    EXPECT_TRUE(least > -1 && least < -0.6 && most > 0.6 && most < 1) << dimensions << ": " << least << " to " << most;
    EXPECT_NEAR(sum / count, 0, 0.05);
    EXPECT_NEAR(products / count, 0, 0.025) << "the components are related";
  }
}

TEST(Noise, HasAContinuousSlope) {
  for (unsigned dimensions = 1; dimensions <= 4; ++dimensions) {
    constexpr double step = 0.01;
    const std::vector<Numbers> samples = noise_along_line(dimensions, 400, step);
    for (size_t i = 2; i < samples.size(); ++i) {
      ASSERT_LT(std::abs(samples[i][0] - 2 * samples[i - 1][0] + samples[i - 2][0]) / (step * step), 50) << dimensions;
    }
  }
}

}  // namespace
}  // namespace lp::glsl::test
