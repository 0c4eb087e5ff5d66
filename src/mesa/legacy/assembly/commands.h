#pragma once

#include "mesa/api/values.h"
#include "mesa/legacy/assembly/state.h"

namespace lp::gl {

enum class ParameterSet : uint8_t { env, local };

/// Sets `count` vectors from `index` on.
void set_program_parameters(Context& ctx, ParameterSet set, GLenum target, GLuint index, GLsizei count,
                            const Params& values);
void get_program_parameter(Context& ctx, ParameterSet set, GLenum target, GLuint index, Results& out);
void get_assembly_program(Context& ctx, GLenum target, GLenum pname, Results& out);

}  // namespace lp::gl
