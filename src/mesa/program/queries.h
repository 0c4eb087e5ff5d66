#pragma once

#include "mesa/api/values.h"
#include "mesa/program/objects.h"

/// The parameters and logs of shaders and programs. A null object has already raised its error.
namespace lp::gl {

void get_shader(Context& ctx, const ShaderObject* shader, GLenum pname, Results& out);
void get_program(Context& ctx, const ProgramObject* program, GLenum pname, Results& out);
/// Of either kind, as ARB_shader_objects has it.
void get_object_parameter(Context& ctx, GLuint name, GLenum pname, Results& out);
void get_info_log(Context& ctx, const ShaderOrProgram* object, GLsizei capacity, GLsizei* length, GLchar* out);

}  // namespace lp::gl
