// Modules that Khronos's tools make from GLSL and assembly of our own.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/gl_test.h"
#include "support/temporary_folder.h"

namespace lp::test {
namespace {

using Spirv = CoreTest;
using Words = std::vector<GLuint>;

/// `command` turns the file `in` into the file `out`.
std::string convert(const std::string& command, const std::string& input) {
  const TemporaryFolder folder;
  std::ofstream(folder.path() + "/in", std::ios::binary) << input;
  // NOLINTNEXTLINE(cert-env33-c,concurrency-mt-unsafe): the command is the test's own.
  if (std::system(("cd '" + folder.path() + "' && " + command).c_str()) != 0)
    throw std::runtime_error(command + " failed");
  std::ifstream out(folder.path() + "/out", std::ios::binary);
  return {std::istreambuf_iterator<char>(out), {}};
}

std::string translate(const std::string& stage, const std::string& glsl) {
  return convert("glslangValidator --quiet -G -S " + stage + " -o out in", "#version 460\n" + glsl);
}
std::string optimize(const std::string& module) { return convert("spirv-opt -O in -o out", module); }
std::string assemble(const std::string& text) {
  return convert("spirv-as --target-env opengl4.5 in -o out && spirv-val --target-env opengl4.5 out", text);
}

GLuint specialize(GLenum stage, const std::string& module, const Words& ids = {}, const Words& values = {}) {
  const GLuint shader = glCreateShader(stage);
  glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.data(), static_cast<GLsizei>(module.size()));
  glSpecializeShader(shader, "main", static_cast<GLuint>(ids.size()), ids.data(), values.data());
  return shader;
}

GLint shader_value(GLuint shader, GLenum name) {
  GLint value = 0;
  glGetShaderiv(shader, name, &value);
  return value;
}

GLuint link(const Words& shaders) {
  const GLuint program = glCreateProgram();
  for (const GLuint shader : shaders) {
    std::string log(1000, 0);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    EXPECT_TRUE(shader_value(shader, GL_COMPILE_STATUS)) << log.c_str();
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  return program;
}

/// One work group, on 64 words that start as their indices.
Words dispatch(GLuint shader) {
  Words words(64);
  for (size_t i = 0; i < words.size(); ++i) words[i] = static_cast<GLuint>(i);
  const auto bytes = static_cast<GLsizeiptr>(4 * words.size());
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, bytes, words.data(), GL_DYNAMIC_COPY);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glUseProgram(link({shader}));
  glDispatchCompute(1, 1, 1);
  glGetNamedBufferSubData(buffer, 0, bytes, words.data());
  return words;
}

const std::string head = R"(
    layout(local_size_x = 64) in;
    layout(std430, binding = 0) buffer Words { uint words[]; };
)";

const std::string control_flow = head + R"(
    uint steps(uint n, inout uint total) {
      for (uint i = 0u; i < n && total < 500u; ++i) {
        switch ((n + i) % 7u) {
          case 0u: continue;
          default: total += 3u;
          case 2u: total *= 2u; if (total % 5u == 0u) break;
          case 3u: case 4u: total += i; break;
          case 5u:
            do { if (++total % 11u == 0u) return i; } while (total % 4u != 0u);
            if (i > 20u) continue;
        }
        total ^= 1u;
      }
      return 99u;
    }
    void main() {
      uint n = words[gl_LocalInvocationIndex], total = n, a = 1u, b = n;
      for (uint i = 0u; i < n; ++i) { uint t = a; a = b; b = t; if (a * i == 36u) break; }
      uint count = steps(n, total);
      words[n] = count + 100u * total + 100000u * a;
    })";

const std::string arithmetic = head + R"(
    struct S { ivec2 v; mat2x3 m; double d[2]; };
    shared uint sum;
    void main() {
      uint n = words[gl_LocalInvocationIndex], high, low;
      int i = int(n) - 30, exponent;
      if (n == 0u) sum = 0u;
      barrier();
      atomicAdd(sum, n);
      barrier();
      S s = S(ivec2(i / 4, i >> 1), mat2x3(n), double[](sqrt(double(n * n)), 0.5lf));
      s.m[n % 2u][n % 3u] += 2.0;
      vec3 v = transpose(transpose(s.m)) * vec2(1, 2);
      umulExtended(n, 0xF0000001u, high, low);
      float whole, part = modf(frexp(float(n), exponent) * 4.0, whole);
      words[n] = uint(min(s.v.x, s.v.y) + findMSB(i) + bitfieldExtract(i, 2, 3) + exponent + words.length()) +
                 uint(dot(v.zyx, vec3(1, 2, 3)) + whole + 8.0 * part + mod(float(i), 7.0)) + high + low + sum +
                 unpackDouble2x32(s.d[n % 2u]).y + floatBitsToUint(float(i)) + (n > 9u && !(v.x >= 20.0) ? 7u : 1u) +
                 packHalf2x16(v.xy) + uint(anyInvocation(n == 5u));
    })";

TEST_F(Spirv, ComputesWhatItsGlslDoes) {
  for (const std::string& glsl : {control_flow, arithmetic}) {
    const Words expected = dispatch(compile_shader({GL_COMPUTE_SHADER, "#version 460\n" + glsl}));
    ASSERT_NE(expected[40], 40U);
    const std::string module = translate("comp", glsl);
    EXPECT_EQ(dispatch(specialize(GL_COMPUTE_SHADER, module)), expected);
    EXPECT_EQ(dispatch(specialize(GL_COMPUTE_SHADER, optimize(module))), expected);
  }
}

TEST_F(Spirv, ConstantsAreSpecialisedInEitherByteOrder) {
  std::string module = translate("comp", R"(
      layout(local_size_x_id = 1) in;
      layout(std430, binding = 0) buffer Words { uint words[]; };
      layout(constant_id = 2) const int count = 2;
      layout(constant_id = 3) const bool doubles = false;
      layout(constant_id = 4) const float kept = 1000.0;
      void main() {
        uint list[count * 3 + 1];
        words[gl_LocalInvocationIndex] = uint(list.length() * (doubles ? 2 : 1)) + uint(kept);
      })");
  for (int order = 0; order < 2; ++order) {
    const Words words = dispatch(specialize(GL_COMPUTE_SHADER, module, {1, 2, 3}, {2, 5, 1}));
    EXPECT_EQ(Words(words.begin(), words.begin() + 3), (Words{1032, 1032, 2}));
    for (auto word = module.begin(); word != module.end(); word += 4) std::reverse(word, word + 4);
  }
  specialize(GL_COMPUTE_SHADER, module, {9}, {0});
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  specialize(GL_VERTEX_SHADER, module);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  const Words twins{glCreateShader(GL_COMPUTE_SHADER), glCreateShader(GL_COMPUTE_SHADER)};
  glShaderBinary(2, twins.data(), GL_SHADER_BINARY_FORMAT_SPIR_V, module.data(), static_cast<GLsizei>(module.size()));
  EXPECT_TRUE(shader_value(twins[1], GL_SPIR_V_BINARY));
}

// The loop's header is its own continue target, and the branch in the selection has no merge of its own.
TEST_F(Spirv, ReadsFlowThatGlslCannotSpell) {
  const Words words = dispatch(specialize(GL_COMPUTE_SHADER, assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %index
      OpExecutionMode %main LocalSize 4 1 1
      OpDecorate %index BuiltIn LocalInvocationIndex
      OpDecorate %array ArrayStride 4
      OpMemberDecorate %Block 0 Offset 0
      OpDecorate %Block BufferBlock
      OpDecorate %block Binding 0
      %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0
      %array = OpTypeRuntimeArray %uint  %Block = OpTypeStruct %array
      %pBlock = OpTypePointer Uniform %Block  %pWord = OpTypePointer Uniform %uint  %pIn = OpTypePointer Input %uint
      %block = OpVariable %pBlock Uniform  %index = OpVariable %pIn Input
      %c0 = OpConstant %uint 0  %c1 = OpConstant %uint 1  %c2 = OpConstant %uint 2  %c7 = OpConstant %uint 7
      %c9 = OpConstant %uint 9
      %main = OpFunction %void None %fn
      %entry = OpLabel  %n = OpLoad %uint %index  OpBranch %loop
      %loop = OpLabel
        %a = OpPhi %uint %c7 %entry %b %loop  %b = OpPhi %uint %c9 %entry %a %loop  %i = OpPhi %uint %c0 %entry %next %loop
        %next = OpIAdd %uint %i %c1  %more = OpULessThan %bool %i %n
        OpLoopMerge %done %loop None  OpBranchConditional %more %loop %done
      %done = OpLabel  %high = OpUGreaterThanEqual %bool %n %c2
        OpSelectionMerge %end None  OpBranchConditional %high %upper %end
      %upper = OpLabel  %two = OpIEqual %bool %n %c2  OpBranchConditional %two %end %last
      %last = OpLabel  %sum = OpIAdd %uint %a %b  OpBranch %end
      %end = OpLabel  %result = OpPhi %uint %a %done %i %upper %sum %last
        %word = OpAccessChain %pWord %block %c0 %n  OpStore %word %result  OpReturn
      OpFunctionEnd)")));
  EXPECT_EQ(Words(words.begin(), words.begin() + 4), (Words{7, 9, 2, 16}));
}

TEST_F(Spirv, LookupsCompareByTheirInstructionAndOffsetsVary) {
  const float depths[] = {0.25F, 0.75F};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 2, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  const Words words = dispatch(specialize(GL_COMPUTE_SHADER, assemble(R"(
      OpCapability Shader
      OpCapability ImageGatherExtended
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %index
      OpExecutionMode %main LocalSize 3 1 1
      OpDecorate %index BuiltIn LocalInvocationIndex
      OpDecorate %array ArrayStride 4
      OpMemberDecorate %Block 0 Offset 0
      OpDecorate %Block BufferBlock
      OpDecorate %block Binding 0
      OpDecorate %map Binding 0
      %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
      %uvec2 = OpTypeVector %uint 2  %vec2 = OpTypeVector %float 2
      %Image = OpTypeImage %float 2D 2 0 0 1 Unknown  %Map = OpTypeSampledImage %Image
      %array = OpTypeRuntimeArray %uint  %Block = OpTypeStruct %array  %pMap = OpTypePointer UniformConstant %Map
      %pBlock = OpTypePointer Uniform %Block  %pWord = OpTypePointer Uniform %uint  %pIn = OpTypePointer Input %uint
      %block = OpVariable %pBlock Uniform  %index = OpVariable %pIn Input  %map = OpVariable %pMap UniformConstant
      %c0 = OpConstant %uint 0  %zero = OpConstant %float 0  %half = OpConstant %float 0.5
      %quarter = OpConstant %float 0.25  %point = OpConstantComposite %vec2 %quarter %half
      %main = OpFunction %void None %fn
      %entry = OpLabel  %n = OpLoad %uint %index  %offset = OpCompositeConstruct %uvec2 %n %c0  %m = OpLoad %Map %map
        %lit = OpImageSampleDrefExplicitLod %float %m %point %half Lod|Offset %zero %offset
        %value = OpConvertFToU %uint %lit  %place = OpAccessChain %pWord %block %c0 %n  OpStore %place %value
        OpReturn
      OpFunctionEnd)")));
  EXPECT_EQ(Words(words.begin(), words.begin() + 3), (Words{0, 1, 0}));
}

TEST_F(Spirv, AtomicBoundsTakeTheirSignFromTheInstruction) {
  const Words words = dispatch(specialize(GL_COMPUTE_SHADER, assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %index
      OpExecutionMode %main LocalSize 8 1 1
      OpDecorate %index BuiltIn LocalInvocationIndex
      OpDecorate %array ArrayStride 4
      OpMemberDecorate %Block 0 Offset 0
      OpDecorate %Block BufferBlock
      OpDecorate %block Binding 0
      %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0
      %array = OpTypeRuntimeArray %uint  %Block = OpTypeStruct %array
      %pBlock = OpTypePointer Uniform %Block  %pWord = OpTypePointer Uniform %uint  %pIn = OpTypePointer Input %uint
      %block = OpVariable %pBlock Uniform  %index = OpVariable %pIn Input
      %c0 = OpConstant %uint 0  %c1 = OpConstant %uint 1  %c2 = OpConstant %uint 2
      %main = OpFunction %void None %fn
      %entry = OpLabel  %n = OpLoad %uint %index  %value = OpISub %uint %n %c2
        %low = OpAccessChain %pWord %block %c0 %c1  %a = OpAtomicSMin %uint %low %c1 %c0 %value
        %high = OpAccessChain %pWord %block %c0 %c2  %b = OpAtomicSMax %uint %high %c1 %c0 %value
        OpReturn
      OpFunctionEnd)")));
  EXPECT_EQ(words[1], static_cast<GLuint>(-2));
  EXPECT_EQ(words[2], 5U);
}

const struct {
  GLenum stage;
  const char* suffix;
  const char* glsl;
} pipeline[] = {
    {GL_VERTEX_SHADER, "vert", R"(
        layout(location = 3) out Block { vec2 shade; } block;
        void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); block.shade = vec2(0.25); })"},
    {GL_TESS_CONTROL_SHADER, "tesc", R"(
        layout(vertices = 3) out;
        layout(location = 3) in Block { vec2 shade; } blocks[];
        layout(location = 0) patch out float red;
        void main() {
          gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
          gl_TessLevelOuter = float[](1, 1, 1, 1);
          gl_TessLevelInner[0] = 1;
          red = blocks[1].shade.y;
        })"},
    {GL_TESS_EVALUATION_SHADER, "tese", R"(
        layout(triangles) in;
        layout(location = 0) patch in float red;
        layout(location = 1, component = 2) out float passed;
        void main() {
          gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
          passed = red;
        })"},
    {GL_GEOMETRY_SHADER, "geom", R"(
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 1, component = 2) in float passed[];
        layout(location = 2) flat out float red;
        void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; red = 2 * passed[i]; EmitVertex(); } })"},
    {GL_FRAGMENT_SHADER, "frag", R"(
        layout(location = 2) flat in float red;
        layout(binding = 1) uniform sampler2D image;
        layout(location = 5) uniform float blue = 0.75;
        layout(location = 0) out vec4 color;
        float green(sampler2D s) { return textureProj(s, vec3(1, 1, 2)).g * textureGather(s, vec2(0), 1).x * textureSize(s, 0).x; }
        void main() { if (gl_FragCoord.x < 1) discard; color = vec4(red, green(image), blue, texelFetch(image, ivec2(0), 0).a); })"},
};

TEST_F(Spirv, StagesMeetByLocation) {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, 1, 1);
  glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, green.data());
  glBindTextureUnit(1, texture);
  Words shaders;
  for (const auto& [stage, suffix, glsl] : pipeline) shaders.push_back(specialize(stage, translate(suffix, glsl)));
  glUseProgram(link(shaders));
  clear_to(black);
  glDrawArrays(GL_PATCHES, 0, 3);
  EXPECT_TRUE(area_is(1, 0, size - 1, size, {0.5, 1, 0.75, 1}));
  EXPECT_TRUE(area_is(0, 0, 1, size, black));
}

TEST_F(Spirv, PositionsNeedNoBlock) {
  const std::string geometry = assemble(R"(
      OpCapability Geometry
      OpMemoryModel Logical GLSL450
      OpEntryPoint Geometry %main "main" %in %out
      OpExecutionMode %main Triangles  OpExecutionMode %main Invocations 1
      OpExecutionMode %main OutputTriangleStrip  OpExecutionMode %main OutputVertices 3
      OpDecorate %in BuiltIn Position  OpDecorate %out BuiltIn Position
      %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
      %vec4 = OpTypeVector %float 4  %c3 = OpConstant %uint 3  %array = OpTypeArray %vec4 %c3
      %pIn = OpTypePointer Input %array  %pOut = OpTypePointer Output %vec4
      %in = OpVariable %pIn Input  %out = OpVariable %pOut Output
      %main = OpFunction %void None %fn
      %entry = OpLabel  %all = OpLoad %array %in
        %a = OpCompositeExtract %vec4 %all 0  OpStore %out %a  OpEmitVertex
        %b = OpCompositeExtract %vec4 %all 1  OpStore %out %b  OpEmitVertex
        %c = OpCompositeExtract %vec4 %all 2  OpStore %out %c  OpEmitVertex
        OpReturn
      OpFunctionEnd)");
  const std::string fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(0, 1, 0, 1); }";
  glUseProgram(
      link({specialize(GL_VERTEX_SHADER, translate("vert", pipeline[0].glsl)), specialize(GL_GEOMETRY_SHADER, geometry),
            specialize(GL_FRAGMENT_SHADER, translate("frag", fragment))}));
  clear_to(black);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_TRUE(area_is(0, 0, size, size, green));
}

/// Changes a few words after the header: to a neighbour, to another word of the module, or in one bit.
std::string damaged(std::string module, std::mt19937& random) {
  const auto place = [&] { return module.data() + 4 * (5 + random() % (module.size() / 4 - 5)); };
  for (unsigned changes = 1 + random() % 2; changes > 0; --changes) {
    char* target = place();
    const unsigned kind = random() % 4;
    uint32_t word = 0;
    std::memcpy(&word, kind == 0 ? place() : target, 4);
    word = kind == 1 ? word ^ 1U << random() % 32 : kind == 0 ? word : word + random() % 9 - 4;
    std::memcpy(target, &word, 4);
  }
  return module;
}

TEST_F(Spirv, DamageGivesALogOrAShader) {
  std::vector<std::pair<GLenum, std::string>> modules = {{GL_COMPUTE_SHADER, optimize(translate("comp", control_flow))},
                                                         {GL_COMPUTE_SHADER, translate("comp", arithmetic)}};
  for (const auto& [stage, suffix, glsl] : pipeline) modules.emplace_back(stage, translate(suffix, glsl));
  std::mt19937 random(1);
  int refused = 0;
  int accepted = 0;
  for (const auto& [stage, module] : modules) {
    for (int round = 0; round < 300; ++round) {
      const GLuint shader = specialize(stage, damaged(module, random));
      glGetError();
      if (shader_value(shader, GL_COMPILE_STATUS)) {
        const GLuint program = glCreateProgram();
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
        glAttachShader(program, shader);
        glLinkProgram(program);
        glDeleteProgram(program);
        ++accepted;
      } else {
        EXPECT_GT(shader_value(shader, GL_INFO_LOG_LENGTH), 0);
        ++refused;
      }
      glDeleteShader(shader);
    }
  }
  EXPECT_GT(refused, 500);
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace lp::test
