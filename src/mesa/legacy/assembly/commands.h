#pragma once

#include <memory>
#include <optional>

#include "mesa/api/values.h"
#include "mesa/context/substitution.h"
#include "mesa/legacy/assembly/state.h"

namespace lp::gl {

enum class ParameterSet : uint8_t { env, local };

/// Empty after an error.
std::optional<Substitution<std::shared_ptr<AssemblyProgram>>> select_assembly_program(Context& ctx, GLuint program,
                                                                                      GLenum target,
                                                                                      bool keep_bound = false);
void set_program_string(Context& ctx, GLenum target, GLenum format, GLsizei len, const void* string);
void get_program_string(Context& ctx, GLenum target, GLenum pname, void* string);
/// Sets `count` vectors from `index` on.
void set_program_parameters(Context& ctx, ParameterSet set, GLenum target, GLuint index, GLsizei count,
                            const Params& values);
void get_program_parameter(Context& ctx, ParameterSet set, GLenum target, GLuint index, Results& out);
void get_assembly_program(Context& ctx, GLenum target, GLenum pname, Results& out);

}  // namespace lp::gl
