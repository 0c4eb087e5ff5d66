#pragma once

#include "glsl/type.h"
#include "mesa/api/values.h"
#include "mesa/context/context.h"
#include "mesa/context/robustness.h"
#include "mesa/program/state.h"

/// The values of the uniforms in the default block.
namespace lp::gl {

/// What each element of a glUniform call holds.
struct UniformShape {
  glsl::BaseType base;
  uint8_t rows;
  uint8_t columns = 1;
};

/// The active program of the bound pipeline; null after an error.
LinkedProgram* active_pipeline_program(Context& ctx);

/// The program that glUniform sets; null after an error.
inline LinkedProgram* active_program(Context& ctx) {
  return ctx.programs.running ? ctx.programs.running.get() : active_pipeline_program(ctx);
}

void set_uniform(Context& ctx, LinkedProgram& program, GLint location, GLsizei count, UniformShape shape,
                 const void* values);
void set_uniform_matrix(Context& ctx, LinkedProgram& program, GLint location, GLsizei count, UniformShape shape,
                        bool transpose, const void* values);
void get_uniform(Context& ctx, const LinkedProgram& program, GLint location, Results& out, Capacity capacity = {});

constexpr glsl::BaseType base_type_of(const GLfloat*) { return glsl::BaseType::float32; }
constexpr glsl::BaseType base_type_of(const GLdouble*) { return glsl::BaseType::float64; }
constexpr glsl::BaseType base_type_of(const GLint*) { return glsl::BaseType::int32; }
constexpr glsl::BaseType base_type_of(const GLuint*) { return glsl::BaseType::uint32; }
constexpr glsl::BaseType base_type_of(const GLint64*) { return glsl::BaseType::int64; }
constexpr glsl::BaseType base_type_of(const GLuint64*) { return glsl::BaseType::uint64; }

}  // namespace lp::gl
