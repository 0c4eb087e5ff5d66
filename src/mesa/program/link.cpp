// Linking program objects, what must be said before that, and putting them to use.

#include "mesa/feedback/feedback.h"
#include "mesa/hooks.h"
#include "mesa/program/stages.h"
#include "mesa/program/state.h"
#include "mesa/program_api.h"
#include "util/disk_cache.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::gl {
namespace {

constexpr glsl::LinkLimits link_limits{
    .stage_uniform_blocks = limits::stage_uniform_blocks,
    .combined_uniform_blocks = limits::combined_uniform_blocks,
    .uniform_block_bytes = limits::uniform_block_bytes,
    .stage_storage_blocks = limits::stage_storage_blocks,
    .combined_storage_blocks = limits::combined_storage_blocks,
    .storage_block_bytes = limits::storage_block_bytes,
    .shared_bytes = limits::shared_bytes,
    .feedback_buffers = limits::feedback_buffers,
    .feedback_interleaved_components = limits::feedback_interleaved_components,
    .feedback_separate_components = limits::feedback_separate_components,
};
static_assert(link_limits == glsl::link_limits, "the linker's limits must be what the driver reports");

glsl::Build refuse(const ShaderObject& shader) {
  return {.log = fmt::format("error: {} shader {} has not been compiled successfully\n", glsl::stage_name(shader.stage),
                             shader.name)};
}

glsl::Build link_attached(Context& ctx, const ProgramObject& program) {
  std::vector<std::shared_ptr<const glsl::Unit>> units;
  for (const Held<ShaderObject>& shader : program.attached) {
    if (!units.emplace_back(shader->unit)) return refuse(*shader.get());
  }
  glsl::Build build = glsl::build(units, program.bindings, glsl_support(ctx), DiskCache::configured());
  for (const Held<ShaderObject>& shader : program.attached) {
    if (!build.program && !shader->is_compiled()) return refuse(*shader.get());
  }
  return build;
}

bool is_bindable(Context& ctx, const GLchar* name) {
  if (name && std::string_view(name).starts_with("gl_"))
    return ctx.fail(GL_INVALID_OPERATION, "'{}' is reserved", name);
  return name != nullptr;
}

void run(Context& ctx, const std::shared_ptr<LinkedProgram>& linked) {
  ctx.set(ctx.programs.running, linked, {Dirty::program});
  reset_subroutines(ctx);
}

/// OpenGL 4.6, 11.1.2.1.
bool check_gaps(Context& ctx, std::span<const GLchar* const> names, GLenum mode) {
  int buffers = 1;
  for (const std::string_view name : names) {
    const bool is_next = name == "gl_NextBuffer";
    if (mode != GL_INTERLEAVED_ATTRIBS && (is_next || name.starts_with("gl_SkipComponents"))) {
      return ctx.fail(GL_INVALID_OPERATION, "{} is only for GL_INTERLEAVED_ATTRIBS", name);
    }
    buffers += is_next;
    if (buffers > limits::feedback_buffers) {
      return ctx.fail(GL_INVALID_OPERATION, "transform feedback has only {} buffers", limits::feedback_buffers);
    }
  }
  return true;
}

}  // namespace

void install_build(Context& ctx, ProgramObject& program, glsl::Build build) {
  program.info_log = std::move(build.log);
  program.linked = build.program ? LinkedProgram::create(ctx, std::move(build), program.info_log) : nullptr;
  program.validated = false;
  if (!program.linked) {
    if (debug(Debug::errors)) log(fmt::format("program {} failed to link:\n{}", program.name, program.info_log));
    return;
  }
  program.executable = program.linked;
  program.binary_retrievable_hint = program.next_binary_retrievable_hint;
  program.bindings.partial = program.bindings.separable = program.linked->recipe.bindings.partial;
  if (ctx.programs.current.get() == &program) run(ctx, program.linked);
  update_pipeline(ctx);
}

void api::link_program(Context& ctx, GLuint program) {
  if (const auto object = lookup_relinkable(ctx, program)) install_build(ctx, *object, link_attached(ctx, *object));
}

/// OpenGL 4.6, 7.3.
GLuint api::create_shader_programv(Context& ctx, GLenum type, GLsizei count, const GLchar* const* strings) {
  if (!shader_stage(ctx, type)) return 0;
  if (count < 0) return ctx.fail(GL_INVALID_VALUE, "count is negative");
  const auto shader = lookup_shader(ctx, create_shader(ctx, type));
  shader_source(ctx, shader->name, count, strings, nullptr);
  compile(ctx, *shader);
  const auto program = lookup_program(ctx, create_program(ctx));
  program->bindings.partial = program->bindings.separable = true;
  if (shader->is_compiled()) {
    install_build(ctx, *program,
                  glsl::build({&shader->unit, 1}, program->bindings, glsl_support(ctx), DiskCache::configured()));
  }
  program->info_log += shader->unit ? shader->unit->log() : shader->info_log;
  shader->request_deletion();
  return program->name;
}

void api::use_program(Context& ctx, GLuint program) {
  if (ctx.feedback.object->is_recording()) return ctx.invalid_operation("transform feedback is active and not paused");
  ProgramState& state = ctx.programs;
  if (program == 0) {
    state.current = {};
    run(ctx, nullptr);
    return update_pipeline(ctx);
  }
  // A name that is held cannot have gone to another object, so the table and its lock are not needed.
  const bool is_new = program != state.current.name();
  std::shared_ptr<ProgramObject> found = is_new ? lookup_program(ctx, program) : nullptr;
  const ProgramObject* object = is_new ? found.get() : state.current.get();
  if (!object) return;
  if (!object->linked) return ctx.invalid_operation("program {} is not linked", program);
  run(ctx, object->linked);
  if (is_new) state.current = Held(std::move(found));
  if (object->linked->last_writer != &ctx) reload_program_values(ctx);
}

void api::validate_program(Context& ctx, GLuint program) {
  const auto object = lookup_program(ctx, program);
  if (!object) return;
  object->validated = object->linked && !object->linked->error;
  if (object->linked && object->linked->error) object->info_log = fmt::format("error: {}\n", object->linked->error);
}

void api::bind_attrib_location(Context& ctx, GLuint program, GLuint index, const GLchar* name) {
  const auto object = lookup_program(ctx, program);
  if (!object || !is_bindable(ctx, name)) return;
  if (index >= limits::vertex_attribs) return ctx.invalid_value("there is no attribute {}", index);
  object->bindings.attributes[name] = index;
}

void api::bind_frag_data_location_indexed(Context& ctx, GLuint program, GLuint color, GLuint index,
                                          const GLchar* name) {
  const auto object = lookup_program(ctx, program);
  if (!object || !is_bindable(ctx, name)) return;
  if (index > 1) return ctx.invalid_value("index {} is neither 0 nor 1", index);
  if (color >= GLuint(index == 0 ? limits::draw_buffers : limits::dual_source_draw_buffers)) {
    return ctx.invalid_value("there is no colour {} for index {}", color, index);
  }
  object->bindings.outputs[name] = {color, index};
}

void api::transform_feedback_varyings(Context& ctx, GLuint program, GLsizei count, const GLchar* const* varyings,
                                      GLenum mode) {
  if (mode != GL_INTERLEAVED_ATTRIBS && mode != GL_SEPARATE_ATTRIBS) return ctx.invalid_enum("buffer mode", mode);
  if (count < 0 || (mode == GL_SEPARATE_ATTRIBS && count > limits::feedback_buffers)) {
    return ctx.invalid_value("{} varyings cannot be recorded", count);
  }
  const auto object = lookup_program(ctx, program);
  if (!object) return;
  if (!ctx.is_es() && !check_gaps(ctx, {varyings, static_cast<size_t>(count)}, mode)) return;
  object->bindings.feedback_varyings.assign(varyings, varyings + count);
  object->bindings.separate_feedback = mode == GL_SEPARATE_ATTRIBS;
}

void api::program_parameteri(Context& ctx, GLuint program, GLenum pname, GLint value) {
  const auto object = lookup_program(ctx, program);
  if (!object) return;
  if (pname != GL_PROGRAM_BINARY_RETRIEVABLE_HINT && pname != GL_PROGRAM_SEPARABLE)
    return ctx.invalid_enum("parameter of a program", pname);
  if (value != GL_FALSE && value != GL_TRUE) return ctx.invalid_value("{} is neither GL_FALSE nor GL_TRUE", value);
  if (pname == GL_PROGRAM_SEPARABLE) {
    object->bindings.partial = object->bindings.separable = value == GL_TRUE;
  } else {
    object->next_binary_retrievable_hint = value == GL_TRUE;
  }
}

}  // namespace lp::gl
