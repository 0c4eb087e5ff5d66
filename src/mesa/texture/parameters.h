#pragma once

#include "mesa/api/values.h"
#include "mesa/texture/state.h"

/// The commands that set and get the parameters of textures, their levels, and samplers.
namespace lp::gl {

void set_texture_parameter(Context& ctx, GLenum target, GLenum pname, const Params& value);
void get_texture_parameter(Context& ctx, GLenum target, GLenum pname, Results& out);
void get_level_parameter(Context& ctx, GLenum target, GLint level, GLenum pname, Results& out);

void set_sampler_parameter(Context& ctx, GLuint sampler, GLenum pname, const Params& value);
void get_sampler_parameter(Context& ctx, GLuint sampler, GLenum pname, Results& out);

}  // namespace lp::gl
