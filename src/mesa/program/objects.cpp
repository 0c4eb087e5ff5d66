// The lives of shader and program objects.

#include "mesa/program/objects.h"

#include <algorithm>
#include <optional>

#include "mesa/feedback/feedback.h"
#include "mesa/hooks.h"
#include "mesa/program/stages.h"
#include "mesa/program/state.h"
#include "mesa/program_api.h"

namespace lp::gl {
namespace {

template <typename T, typename... Args>
GLuint create(Context& ctx, Args... arguments) {
  GLuint name = 0;
  ctx.shared->shaders_and_programs.generate(1, &name);
  ctx.shared->shaders_and_programs.insert(name, std::make_shared<T>(name, ctx.shared, arguments...));
  return name;
}

template <typename T>
std::shared_ptr<T> lookup_kind(Context& ctx, GLuint name, GLenum kind) {
  std::shared_ptr<ShaderOrProgram> object = lookup_object(ctx, name);
  if (object && object->kind != kind) {
    return ctx.fail(GL_INVALID_OPERATION, "{} is a {}", name, kind == GL_SHADER ? "program" : "shader");
  }
  return std::static_pointer_cast<T>(std::move(object));
}

}  // namespace

void ShaderOrProgram::release() {
  if (--holds_ > 0) return;
  if (const std::shared_ptr<ShareGroup> group = group_.lock()) group->shaders_and_programs.erase(name);
}

void ShaderOrProgram::request_deletion() {
  if (!deleted_.exchange(true)) release();
}

std::shared_ptr<ShaderOrProgram> lookup_object(Context& ctx, GLuint name) {
  std::shared_ptr<ShaderOrProgram> object = ctx.shared->shaders_and_programs.find(name);
  if (!object) return ctx.fail(GL_INVALID_VALUE, "{} is neither a shader nor a program", name);
  return object;
}

std::shared_ptr<ShaderObject> lookup_shader(Context& ctx, GLuint name) {
  return lookup_kind<ShaderObject>(ctx, name, GL_SHADER);
}

std::shared_ptr<ProgramObject> lookup_program(Context& ctx, GLuint name) {
  return lookup_kind<ProgramObject>(ctx, name, GL_PROGRAM);
}

std::shared_ptr<LinkedProgram> lookup_linked(Context& ctx, GLuint name) {
  const auto program = lookup_program(ctx, name);
  if (program && !program->linked) return ctx.fail(GL_INVALID_OPERATION, "program {} is not linked", name);
  return program ? program->linked : nullptr;
}

std::shared_ptr<ProgramObject> lookup_relinkable(Context& ctx, GLuint name) {
  auto program = lookup_program(ctx, name);
  if (program && feedback_uses_program(ctx, *program)) {
    return ctx.fail(GL_INVALID_OPERATION, "transform feedback is using program {}", name);
  }
  return program;
}

std::shared_ptr<Object> find_shader_or_program(Context& ctx, GLenum kind, GLuint name) {
  if (kind == GL_PROGRAM_PIPELINE) return ctx.programs.pipelines.find(name);
  std::shared_ptr<ShaderOrProgram> object = ctx.shared->shaders_and_programs.find(name);
  return object && object->kind == kind ? object : nullptr;
}

GLuint api::create_shader(Context& ctx, GLenum type) {
  const std::optional<glsl::Stage> stage = shader_stage(ctx, type);
  return stage ? create<ShaderObject>(ctx, type, *stage) : 0;
}

GLuint api::create_program(Context& ctx) { return create<ProgramObject>(ctx); }

void api::delete_shader(Context& ctx, GLuint shader) {
  if (const auto object = shader != 0 ? lookup_shader(ctx, shader) : nullptr) object->request_deletion();
}

void api::delete_program(Context& ctx, GLuint program) {
  if (const auto object = program != 0 ? lookup_program(ctx, program) : nullptr) object->request_deletion();
}

void api::delete_object_arb(Context& ctx, GLhandleARB obj) {
  if (const auto object = obj != 0 ? lookup_object(ctx, obj) : nullptr) object->request_deletion();
}

void api::attach_shader(Context& ctx, GLuint program, GLuint shader) {
  const auto container = lookup_program(ctx, program);
  auto object = container ? lookup_shader(ctx, shader) : nullptr;
  if (!object) return;
  for (const Held<ShaderObject>& other : container->attached) {
    if (other.get() == object.get()) return ctx.invalid_operation("shader {} is already attached", shader);
    if (ctx.is_es() && other->stage == object->stage) {
      return ctx.invalid_operation("program {} already has a {} shader", program, glsl::stage_name(object->stage));
    }
  }
  container->attached.emplace_back(std::move(object));
}

void api::detach_shader(Context& ctx, GLuint program, GLuint shader) {
  const auto container = lookup_program(ctx, program);
  const auto object = container ? lookup_shader(ctx, shader) : nullptr;
  if (!object) return;
  const auto found = std::ranges::find(container->attached, object.get(), &Held<ShaderObject>::get);
  if (found == container->attached.end()) return ctx.invalid_operation("shader {} is not attached", shader);
  container->attached.erase(found);
}

void api::get_attached_shaders(Context& ctx, GLuint program, GLsizei max_count, GLsizei* count, GLuint* shaders) {
  if (max_count < 0) return ctx.invalid_value("maxCount is negative");
  const auto container = lookup_program(ctx, program);
  if (!container) return;
  const size_t written = shaders ? std::min(container->attached.size(), static_cast<size_t>(max_count)) : 0;
  for (size_t i = 0; i < written; ++i) shaders[i] = container->attached[i].name();
  if (count) *count = static_cast<GLsizei>(written);
}

}  // namespace lp::gl
