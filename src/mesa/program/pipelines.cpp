// Program pipeline objects: OpenGL 4.6, 7.4.

#include <algorithm>

#include "mesa/api/values.h"
#include "mesa/context/objects.h"
#include "mesa/feedback/feedback.h"
#include "mesa/program/stages.h"
#include "mesa/program/state.h"
#include "mesa/program/text.h"
#include "mesa/program_api.h"

namespace lp::gl {
namespace {

using glsl::Stage;

constexpr auto graphics_stages = static_cast<size_t>(Stage::compute);

/// A name that has been generated gets its object when it is first used.
std::shared_ptr<PipelineObject> lookup_pipeline(Context& ctx, GLuint name, GLenum error = GL_INVALID_OPERATION) {
  if (name == 0 || !ctx.programs.pipelines.is_used(name)) return ctx.fail(error, "{} is not a program pipeline", name);
  return ctx.programs.pipelines.find_or_create(name);
}

StagePrograms programs_of(const PipelineObject& pipeline) {
  StagePrograms programs;
  for (size_t stage = 0; stage < glsl::stage_count; ++stage) {
    const ProgramObject* object = pipeline.programs[stage].get();
    if (object && object->executable->stages[stage]) programs[stage] = object->executable;
  }
  return programs;
}

const char* check_order(const StagePrograms& programs, bool must_match) {
  const LinkedProgram* previous = nullptr;
  for (size_t stage = 0; stage < graphics_stages; ++stage) {
    const LinkedProgram* program = programs[stage].get();
    if (!program || program == previous) continue;
    if (std::find(programs.begin(), programs.begin() + stage, programs[stage]) != programs.begin() + stage) {
      return "a program lies between two stages of another";
    }
    if (must_match && previous && !glsl::match_exactly(*previous->program, *program->program)) {
      return "the outputs of one program are not exactly the inputs of the next";
    }
    previous = program;
  }
  return nullptr;
}

/// OpenGL 4.6 and OpenGL ES 3.2, 11.1.3.11, but for the samplers.
const char* check_stages(const Context& ctx, const StagePrograms& programs) {
  for (const auto& program : programs) {
    if (program && !program->recipe.bindings.partial) return "a program of the pipeline is no longer separable";
    for (size_t stage = 0; program && stage < glsl::stage_count; ++stage) {
      if (program->stages[stage] && programs[stage] != program)
        return "a program is in use for only some of its stages";
    }
  }
  const auto has = [&](Stage stage) { return programs[static_cast<size_t>(stage)] != nullptr; };
  if (std::ranges::count(programs, nullptr) == std::ssize(programs)) return "the program pipeline is empty";
  if (!has(Stage::vertex) && (has(Stage::tess_control) || has(Stage::tess_evaluation) || has(Stage::geometry))) {
    return "the program pipeline has no vertex shader";
  }
  if (ctx.is_es() && has(Stage::tess_control) != has(Stage::tess_evaluation)) {
    return "the program pipeline has only one of the tessellation shaders";
  }
  return check_order(programs, ctx.is_es());
}

bool may_change_stages(Context& ctx) {
  if (ctx.feedback.object->is_recording())
    return ctx.fail(GL_INVALID_OPERATION, "transform feedback is active and not paused");
  return true;
}

/// Null for the name 0, and nothing after an error.
std::optional<std::shared_ptr<ProgramObject>> lookup_linked_or_none(Context& ctx, GLuint name) {
  if (name == 0) return nullptr;
  if (!lookup_linked(ctx, name)) return std::nullopt;
  return lookup_program(ctx, name);
}

void bind(Context& ctx, std::shared_ptr<PipelineObject> pipeline) {
  ProgramState& state = ctx.programs;
  if (state.pipeline != pipeline) ctx.dirty.set(Dirty::program);
  state.pipeline = std::move(pipeline);
  if (!state.running) reset_subroutines(ctx);
  update_pipeline(ctx);
}

}  // namespace

const char* sampler_conflict(const StagePrograms& programs) {
  SamplerUsers users;
  for (size_t stage = 0; stage < graphics_stages; ++stage) {
    if (programs[stage]) users.add(*programs[stage]->stages[stage]);
  }
  return users.error;
}

void update_pipeline(Context& ctx) {
  ProgramState& state = ctx.programs;
  const StagePrograms programs = state.pipeline ? programs_of(*state.pipeline) : StagePrograms();
  for (size_t stage = 0; stage < glsl::stage_count; ++stage) {
    if (programs[stage] && programs[stage]->last_writer != &ctx) reload_program_values(ctx);
    if (programs[stage] != state.separate[stage] && !state.running) reset_subroutines(ctx, 1U << stage);
  }
  ctx.set(state.separate, programs, {Dirty::program});
  ctx.set(state.pipeline_error, state.pipeline ? check_stages(ctx, programs) : nullptr, {Dirty::program});
}

void api::bind_program_pipeline(Context& ctx, GLuint pipeline) {
  if (!may_change_stages(ctx)) return;
  if (pipeline == 0) return bind(ctx, nullptr);
  if (auto object = lookup_pipeline(ctx, pipeline)) bind(ctx, std::move(object));
}

void api::delete_program_pipelines(Context& ctx, GLsizei count, const GLuint* pipelines) {
  for (const GLuint name : given_names(ctx, count, pipelines)) {
    const auto object = name == 0 ? nullptr : ctx.programs.pipelines.erase(name);
    if (object && object == ctx.programs.pipeline) bind(ctx, nullptr);
  }
}

void api::use_program_stages(Context& ctx, GLuint pipeline, GLbitfield stages, GLuint program) {
  const auto object = lookup_pipeline(ctx, pipeline);
  if (!object) return;
  GLbitfield unknown = stages == GL_ALL_SHADER_BITS ? 0 : stages;
  for (const StageEnums& stage : stage_enums) unknown &= ~stage.bit;
  if (unknown != 0) return ctx.invalid_value("the bits {:#x} name no stage", unknown);
  const bool is_running = object == ctx.programs.pipeline && !ctx.programs.running;
  if (is_running && !may_change_stages(ctx)) return;
  const auto found = lookup_linked_or_none(ctx, program);
  if (!found) return;
  const LinkedProgram* linked = *found ? (*found)->linked.get() : nullptr;
  if (linked && !linked->recipe.bindings.partial) return ctx.invalid_operation("program {} is not separable", program);

  for (size_t stage = 0; stage < glsl::stage_count; ++stage) {
    if ((stages & stage_enums[stage].bit) == 0) continue;
    object->programs[stage] = Held(linked && linked->stages[stage] ? *found : nullptr);
    if (is_running) reset_subroutines(ctx, 1U << stage);
  }
  if (object == ctx.programs.pipeline) update_pipeline(ctx);
}

void api::active_shader_program(Context& ctx, GLuint pipeline, GLuint program) {
  const auto found = lookup_linked_or_none(ctx, program);
  if (const auto object = found ? lookup_pipeline(ctx, pipeline) : nullptr) object->active = Held(*found);
}

void api::validate_program_pipeline(Context& ctx, GLuint pipeline) {
  const auto object = lookup_pipeline(ctx, pipeline);
  if (!object) return;
  const StagePrograms programs = programs_of(*object);
  const char* error = check_stages(ctx, programs);
  if (!error) error = sampler_conflict(programs);
  if (!error && programs[graphics_stages]) error = programs[graphics_stages]->error;
  object->validated = !error;
  object->info_log = error ? fmt::format("error: {}\n", error) : "";
}

void api::get_program_pipelineiv(Context& ctx, GLuint pipeline, GLenum pname, GLint* params) {
  const auto object = lookup_pipeline(ctx, pipeline);
  if (!object) return;
  Results out(params, ValueType::int32);
  if (const std::optional<Stage> stage = find_stage(&StageEnums::shader, pname)) {
    return out.put(object->programs[static_cast<size_t>(*stage)].name());
  }
  switch (pname) {
    case GL_ACTIVE_PROGRAM: return out.put(object->active.name());
    case GL_VALIDATE_STATUS: return out.put(object->validated);
    case GL_INFO_LOG_LENGTH: return out.put(text_capacity(object->info_log));
    default: return ctx.invalid_enum("parameter of a program pipeline", pname);
  }
}

void api::get_program_pipeline_info_log(Context& ctx, GLuint pipeline, GLsizei capacity, GLsizei* length, GLchar* log) {
  if (capacity < 0) return ctx.invalid_value("bufSize is negative");
  if (const auto object = lookup_pipeline(ctx, pipeline, GL_INVALID_VALUE))
    return_text(object->info_log, capacity, length, log);
}

}  // namespace lp::gl
