#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "mesa/context/context.h"
#include "mesa/legacy/assembly/resources.h"
#include "mesa/program/executable.h"

/// ARB_vertex_program and ARB_fragment_program.
namespace lp::gl {

struct AssemblyProgram : Object {
  AssemblyProgram(GLuint name, GLenum target) : Object(name), target(target) {}

  pipe::Vec4 local(size_t index) const { return index < locals.size() ? locals[index] : pipe::Vec4{}; }

  const GLenum target;
  std::string text;
  assembly::Resources used;
  std::shared_ptr<const ExecutableStage> stage;  ///< Null until a text has been accepted.
  std::vector<pipe::Vec4> locals;                ///< Up to the last one that has been named.
};

/// What each of the two targets has.
struct AssemblyTarget {
  explicit AssemblyTarget(GLenum target) : unnamed(std::make_shared<AssemblyProgram>(0, target)), bound(unnamed) {}

  bool enabled = false;
  const std::shared_ptr<AssemblyProgram> unnamed;
  std::shared_ptr<AssemblyProgram> bound;  ///< Never null.
  std::array<pipe::Vec4, assembly::max_env_parameters> env{};
};

struct AssemblyState {
  AssemblyTarget vertex{GL_VERTEX_PROGRAM_ARB};
  AssemblyTarget fragment{GL_FRAGMENT_PROGRAM_ARB};
  bool two_sided = false;  ///< GL_VERTEX_PROGRAM_TWO_SIDE, which GLSL follows too.
  GLint error_position = -1;
  std::string error_string;
};

}  // namespace lp::gl
