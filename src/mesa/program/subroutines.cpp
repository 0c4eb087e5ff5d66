// Subroutine uniforms, whose values belong to the context, and the queries about them: OpenGL 4.6, 7.10.

#include <algorithm>

#include "mesa/program/resources.h"
#include "mesa/program/stages.h"
#include "mesa/program/state.h"
#include "mesa/program_api.h"

namespace lp::gl {
namespace {

using Kind = Resources::Kind;

/// Nothing after an error.
std::optional<Resources> stage_resources(Context& ctx, GLuint program, GLenum type, Kind kind) {
  const std::optional<glsl::Stage> stage = shader_stage(ctx, type);
  const auto object = stage ? lookup_program(ctx, program) : nullptr;
  return stage && object ? std::optional(Resources(*object, kind, *stage)) : std::nullopt;
}

/// The stage that runs now; null after an error.
const glsl::LinkedStage* running_stage(Context& ctx, GLenum type) {
  const std::optional<glsl::Stage> stage = shader_stage(ctx, type);
  if (!stage) return nullptr;
  const LinkedProgram* program = ctx.programs.program_of(static_cast<size_t>(*stage));
  if (!program) return ctx.fail(GL_INVALID_OPERATION, "no {} shader is in use", glsl::stage_name(*stage));
  return program->program->stage(*stage);
}

GLint end_of(const glsl::Resource& uniform) { return uniform.location + static_cast<GLint>(uniform.element_count()); }

GLint location_count(const glsl::LinkedStage* stage) {
  GLint count = 0;
  if (!stage) return 0;
  for (const glsl::SubroutineUniform& uniform : stage->subroutine_uniforms) count = std::max(count, end_of(uniform));
  return count;
}

bool check_choice(Context& ctx, const glsl::LinkedStage& stage, const glsl::SubroutineUniform& uniform, GLuint index) {
  if (std::ranges::count(uniform.compatible, index) > 0) return true;
  if (std::ranges::count(stage.subroutines, index, &glsl::Subroutine::index) == 0) {
    return ctx.fail(GL_INVALID_VALUE, "there is no subroutine {}", index);
  }
  return ctx.fail(GL_INVALID_OPERATION, "subroutine {} is not of the type of '{}'", index, uniform.name);
}

}  // namespace

void load_subroutines(const ProgramState& state, size_t stage, std::span<pipe::Bits4> constants) {
  for (const glsl::SubroutineUniform& uniform : state.program_of(stage)->program->stages[stage]->subroutine_uniforms) {
    for (size_t i = 0; uniform.slot >= 0 && i < uniform.element_count(); ++i) {
      constants[static_cast<size_t>(uniform.slot) + i][0] =
          state.subroutines[stage][static_cast<size_t>(uniform.location) + i];
    }
  }
}

void api::uniform_subroutinesuiv(Context& ctx, GLenum type, GLsizei count, const GLuint* indices) {
  const glsl::LinkedStage* stage = running_stage(ctx, type);
  if (!stage) return;
  if (count != location_count(stage))
    return ctx.invalid_value("the stage has {} locations, not {}", location_count(stage), count);
  for (const glsl::SubroutineUniform& uniform : stage->subroutine_uniforms) {
    for (GLint location = uniform.location; location < end_of(uniform); ++location) {
      if (!check_choice(ctx, *stage, uniform, indices[location])) return;
    }
  }
  const auto index = static_cast<size_t>(stage->shader.stage);
  ProgramState& state = ctx.programs;
  state.subroutines[index].assign(indices, indices + count);
  state.chosen_subroutines |= 1U << index;
  state.stale_constants |= 1U << index;
  ctx.dirty.set(Dirty::constants);
}

void api::get_uniform_subroutineuiv(Context& ctx, GLenum type, GLint location, GLuint* params) {
  const glsl::LinkedStage* stage = running_stage(ctx, type);
  if (!stage) return;
  if (location < 0 || location >= location_count(stage)) return ctx.invalid_value("there is no location {}", location);
  const auto index = static_cast<size_t>(stage->shader.stage);
  const bool is_chosen = (ctx.programs.chosen_subroutines >> index & 1) != 0;
  *params = GL_INVALID_INDEX;
  for (const glsl::SubroutineUniform& uniform : stage->subroutine_uniforms) {
    if (location < uniform.location || location >= end_of(uniform)) continue;
    *params = is_chosen ? ctx.programs.subroutines[index][static_cast<size_t>(location)] : uniform.compatible[0];
  }
}

GLint api::get_subroutine_uniform_location(Context& ctx, GLuint program, GLenum type, const GLchar* name) {
  const std::optional<glsl::Stage> stage = shader_stage(ctx, type);
  return stage ? get_program_resource_location(ctx, program, enums_of(*stage).subroutine_uniform, name) : -1;
}

GLuint api::get_subroutine_index(Context& ctx, GLuint program, GLenum type, const GLchar* name) {
  const std::optional<Resources> list = stage_resources(ctx, program, type, Kind::subroutine);
  return list && name ? list->index(name) : GL_INVALID_INDEX;
}

void api::get_active_subroutine_name(Context& ctx, GLuint program, GLenum type, GLuint index, GLsizei capacity,
                                     GLsizei* length, GLchar* name) {
  const std::optional<Resources> list = stage_resources(ctx, program, type, Kind::subroutine);
  if (list) get_resource_name(ctx, *list, index, capacity, length, name);
}

void api::get_active_subroutine_uniform_name(Context& ctx, GLuint program, GLenum type, GLuint index, GLsizei capacity,
                                             GLsizei* length, GLchar* name) {
  const std::optional<Resources> list = stage_resources(ctx, program, type, Kind::subroutine_uniform);
  if (list) get_resource_name(ctx, *list, index, capacity, length, name);
}

void api::get_active_subroutine_uniformiv(Context& ctx, GLuint program, GLenum type, GLuint index, GLenum pname,
                                          GLint* params) {
  const std::optional<Resources> list = stage_resources(ctx, program, type, Kind::subroutine_uniform);
  if (!list || !list->position(ctx, index)) return;
  std::vector<GLint> values;
  switch (pname) {
    case GL_NUM_COMPATIBLE_SUBROUTINES:
    case GL_COMPATIBLE_SUBROUTINES: list->get(index, pname, values); break;
    case GL_UNIFORM_SIZE: list->get(index, GL_ARRAY_SIZE, values); break;
    case GL_UNIFORM_NAME_LENGTH: list->get(index, GL_NAME_LENGTH, values); break;
    default: return ctx.invalid_enum("property of a subroutine uniform", pname);
  }
  std::ranges::copy(values, params);
}

void api::get_program_stageiv(Context& ctx, GLuint program, GLenum type, GLenum pname, GLint* values) {
  const std::optional<glsl::Stage> stage = shader_stage(ctx, type);
  const auto object = stage ? lookup_program(ctx, program) : nullptr;
  if (!stage || !object) return;
  const Resources subroutines(*object, Kind::subroutine, *stage);
  const Resources uniforms(*object, Kind::subroutine_uniform, *stage);
  switch (pname) {
    case GL_ACTIVE_SUBROUTINES: *values = static_cast<GLint>(subroutines.size()); break;
    case GL_ACTIVE_SUBROUTINE_MAX_LENGTH: *values = subroutines.longest_name(); break;
    case GL_ACTIVE_SUBROUTINE_UNIFORMS: *values = static_cast<GLint>(uniforms.size()); break;
    case GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH: *values = uniforms.longest_name(); break;
    case GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS: *values = location_count(reflection_of(*object).stage(*stage)); break;
    default: ctx.invalid_enum("parameter of a stage", pname);
  }
}

}  // namespace lp::gl
