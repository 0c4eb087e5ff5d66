#pragma once

#include "glsl/type.h"
#include "mesa/api/values.h"
#include "mesa/context/context.h"
#include "mesa/context/robustness.h"

/// The values of the uniforms in the default block.
namespace lp::gl {

/// What each element of a glUniform call holds.
struct UniformShape {
  glsl::BaseType base;
  uint8_t rows;
  uint8_t columns = 1;
};

void set_uniform(Context& ctx, GLint location, GLsizei count, UniformShape shape, const void* values);
void set_uniform_matrix(Context& ctx, GLint location, GLsizei count, UniformShape shape, bool transpose,
                        const GLfloat* values);
void get_uniform(Context& ctx, GLuint program, GLint location, Results& out, Capacity capacity = {});

constexpr glsl::BaseType base_type_of(const GLfloat*) { return glsl::BaseType::float32; }
constexpr glsl::BaseType base_type_of(const GLint*) { return glsl::BaseType::int32; }
constexpr glsl::BaseType base_type_of(const GLuint*) { return glsl::BaseType::uint32; }

}  // namespace lp::gl
