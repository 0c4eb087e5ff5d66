#include "draw.h"

#include <array>
#include <numeric>
#include <unordered_set>

#include "context.h"
#include "gallium/tgsi/text.h"
#include "glsl/store/binary.h"

namespace lp::fuzz {
namespace {

constexpr GLint units = 16;
constexpr GLuint bindings = 4;
constexpr GLbitfield stage_bits[] = {GL_VERTEX_SHADER_BIT,   GL_TESS_CONTROL_SHADER_BIT, GL_TESS_EVALUATION_SHADER_BIT,
                                     GL_GEOMETRY_SHADER_BIT, GL_FRAGMENT_SHADER_BIT,     GL_COMPUTE_SHADER_BIT};

GLuint new_texture(GLenum target) {
  GLuint texture = 0;
  call("glCreateTextures", target, 1, &texture);
  // One of these fits the target, and the others are refused.
  call("glTextureStorage1D", texture, 2, GL_RGBA8, 6);
  call("glTextureStorage2D", texture, target == GL_TEXTURE_RECTANGLE ? 1 : 2, GL_RGBA8, 6, 6);
  call("glTextureStorage3D", texture, 2, GL_RGBA8, 6, 6, 6);
  return texture;
}

GLuint new_program(GLenum stage, const char* text) { return call<GLuint>("glCreateShaderProgramv", stage, 1, &text); }

/// A context with something in the first few of each kind of binding.
struct Stand {
  Stand() {
    for (const GLenum target : {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP,
                                GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY}) {
      const GLuint texture = new_texture(target);
      for (GLint unit = 0; unit < units; ++unit) call("glBindTextureUnit", unit, texture);
    }
    const GLuint image = new_texture(GL_TEXTURE_2D);
    std::array<GLint, 64> numbers{};
    std::iota(numbers.begin(), numbers.end(), -2);
    for (GLuint index = 0; index < bindings; ++index) {
      call("glBindImageTexture", index, image, 0, GL_FALSE, 0, GL_READ_WRITE, index % 2 ? GL_RGBA8 : GL_R32UI);
      for (const GLenum target : {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER}) {
        call("glBindBufferBase", target, index, 1);
      }
    }
    call("glBufferData", GL_UNIFORM_BUFFER, sizeof numbers, numbers.data(), GL_DYNAMIC_DRAW);
    call("glGenProgramPipelines", 1, &pipeline);
  }

  CurrentContext context;
  GLuint pipeline = 0;
  GLuint vertex = new_program(GL_VERTEX_SHADER, R"(#version 460
    out gl_PerVertex { vec4 gl_Position; };
    void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID & 2, 0, 4); })");
  GLuint evaluation = new_program(GL_TESS_EVALUATION_SHADER, R"(#version 460
    layout(triangles) in; out gl_PerVertex { vec4 gl_Position; };
    void main() { gl_Position = vec4(gl_TessCoord, 4); })");
};

/// One serves until an endless shader loses its context.
const Stand& stand() {
  static const Stand* current = nullptr;
  const auto is_lost = [] {
    call("glGetError");
    call("glFlush");
    return call<GLenum>("glGetError") == GL_CONTEXT_LOST;
  };
  if (!current || is_lost()) {
    delete current;
    current = new Stand;
  }
  return *current;
}

}  // namespace

bool is_worth_drawing(const tgsi::Shader& shader) {
  static std::unordered_set<size_t> seen;
  return shader.instructions.size() < 2000 && seen.insert(std::hash<std::string>()(tgsi::print(shader))).second;
}

void draw_with_binary(std::string_view binary, unsigned stages) {
  const Stand& on = stand();
  const auto program = call<GLuint>("glCreateProgram");
  call("glProgramBinary", program, glsl::binary_format, binary.data(), static_cast<GLsizei>(binary.size()));
  // Samplers of different types must not share a unit.
  for (GLint location = 0; location < units; ++location) call("glProgramUniform1i", program, location, location);

  GLbitfield own = 0;
  for (const unsigned stage : SetBits(stages)) own |= stage_bits[stage];
  call("glBindProgramPipeline", on.pipeline);
  call("glUseProgramStages", on.pipeline, GL_VERTEX_SHADER_BIT, on.vertex);
  if (own & GL_TESS_CONTROL_SHADER_BIT) {
    call("glUseProgramStages", on.pipeline, GL_TESS_EVALUATION_SHADER_BIT, on.evaluation);
  }
  call("glUseProgramStages", on.pipeline, own, program);

  if (own & GL_COMPUTE_SHADER_BIT) call("glDispatchCompute", 2, 1, 1);
  call("glGetError");
  for (const GLenum mode :
       {GL_TRIANGLES, GL_PATCHES, GL_POINTS, GL_LINES, GL_LINES_ADJACENCY, GL_TRIANGLES_ADJACENCY}) {
    call("glDrawArrays", mode, 0, 6);
    if (call<GLenum>("glGetError") == GL_NO_ERROR) break;
  }
  call("glFinish");
  call("glUseProgramStages", on.pipeline, GL_ALL_SHADER_BITS, 0);
  call("glDeleteProgram", program);
}

void draw_with_assembly(std::string_view text, tgsi::Stage stage) {
  stand();
  const GLenum target = stage == tgsi::Stage::vertex ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
  call("glProgramStringARB", target, GL_PROGRAM_FORMAT_ASCII_ARB, static_cast<GLsizei>(text.size()), text.data());
  call("glEnable", target);
  call("glRectf", 0.0F, 0.0F, 0.2F, 0.2F);
  call("glFinish");
  call("glDisable", target);
}

}  // namespace lp::fuzz
