#include "mesa/legacy/assembly/commands.h"

#include <algorithm>
#include <cstring>

#include "mesa/assembly_api.h"
#include "mesa/context/objects.h"
#include "mesa/hooks.h"
#include "mesa/legacy/assembly/assembler.h"

namespace lp::gl {

using assembly::Resources;

namespace {

/// A stage that owns its constants.
struct AssembledStage : ExecutableStage {
  AssembledStage(pipe::Screen& screen, assembly::Assembled assembled)
      : ExecutableStage(screen.create_shader(std::move(assembled.shader))), literals(std::move(assembled.constants)) {
    constants = literals;
    state = std::move(assembled.state);
  }

  std::vector<pipe::Bits4> literals;
};

/// The four names by which a resource is asked for. Our native resources are the same as the others.
struct ResourceQuery {
  int Resources::*resource;
  GLenum used;
  GLenum native_used;
  GLenum limit;
  GLenum native_limit;
  bool fragment_only;
};

#define LP_RESOURCE_QUERY(resource, NAME, fragment_only)                                                        \
  ResourceQuery {                                                                                               \
    &Resources::resource, GL_PROGRAM_##NAME##_ARB, GL_PROGRAM_NATIVE_##NAME##_ARB, GL_MAX_PROGRAM_##NAME##_ARB, \
        GL_MAX_PROGRAM_NATIVE_##NAME##_ARB, fragment_only                                                       \
  }
constexpr std::array resource_queries{
    LP_RESOURCE_QUERY(instructions, INSTRUCTIONS, false),
    LP_RESOURCE_QUERY(temporaries, TEMPORARIES, false),
    LP_RESOURCE_QUERY(parameters, PARAMETERS, false),
    LP_RESOURCE_QUERY(attributes, ATTRIBS, false),
    LP_RESOURCE_QUERY(address_registers, ADDRESS_REGISTERS, false),
    LP_RESOURCE_QUERY(alu_instructions, ALU_INSTRUCTIONS, true),
    LP_RESOURCE_QUERY(texture_instructions, TEX_INSTRUCTIONS, true),
    LP_RESOURCE_QUERY(texture_indirections, TEX_INDIRECTIONS, true),
};
#undef LP_RESOURCE_QUERY

AssemblyTarget* find_target(Context& ctx, GLenum target) {
  if (target == GL_VERTEX_PROGRAM_ARB) return &ctx.assembly.vertex;
  if (target == GL_FRAGMENT_PROGRAM_ARB) return &ctx.assembly.fragment;
  return ctx.fail_enum("program target", target);
}

/// Empty after an error.
std::span<pipe::Vec4> find_parameters(Context& ctx, ParameterSet set, GLenum target, GLuint index, GLsizei count) {
  AssemblyTarget* state = find_target(ctx, target);
  if (!state) return {};
  const unsigned limit = set == ParameterSet::env ? assembly::max_env_parameters : assembly::max_local_parameters;
  const size_t end = size_t{index} + size_t(count);
  if (count < 0 || end > limit) {
    ctx.invalid_value("there are only {} parameters", limit);
    return {};
  }
  if (set == ParameterSet::env) return std::span(state->env).subspan(index, size_t(count));
  std::vector<pipe::Vec4>& locals = state->bound->locals;
  locals.resize(std::max(locals.size(), end));
  return std::span(locals).subspan(index, size_t(count));
}

void report(Context& ctx, std::string_view text, const assembly::Mistake& mistake) {
  const std::string_view before = text.substr(0, mistake.position);
  ctx.assembly.error_position = GLint(mistake.position);
  ctx.assembly.error_string = fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                                          before.size() - before.rfind('\n'), mistake.message);
  ctx.invalid_operation("{}", ctx.assembly.error_string);
}

/// Makes it if the name is new. Null after an error.
std::shared_ptr<AssemblyProgram> find_program(Context& ctx, GLuint program, GLenum target) {
  const AssemblyTarget* state = find_target(ctx, target);
  if (!state) return nullptr;
  auto object = program == 0 ? state->unnamed : ctx.shared->assembly_programs.find_or_create(program, target);
  if (object->target != target) return ctx.fail(GL_INVALID_OPERATION, "program {} has another target", program);
  return object;
}

}  // namespace

std::optional<Substitution<std::shared_ptr<AssemblyProgram>>> select_assembly_program(Context& ctx, GLuint program,
                                                                                      GLenum target, bool keep_bound) {
  const std::shared_ptr<AssemblyProgram> object = find_program(ctx, program, target);
  if (!object) return std::nullopt;
  std::shared_ptr<AssemblyProgram>& bound = find_target(ctx, target)->bound;
  return Substitution(bound, keep_bound ? bound : object);
}

void api::bind_program_arb(Context& ctx, GLenum target, GLuint program) {
  std::shared_ptr<AssemblyProgram> object = find_program(ctx, program, target);
  if (!object) return;
  find_target(ctx, target)->bound = std::move(object);
  ctx.dirty |= {Dirty::legacy_program};
  mark_shader_state(ctx, {StateGroup::program_parameters});
}

void api::delete_programs_arb(Context& ctx, GLsizei n, const GLuint* programs) {
  for (const GLuint name : given_names(ctx, n, programs)) {
    const auto object = name == 0 ? nullptr : ctx.shared->assembly_programs.erase(name);
    if (object && find_target(ctx, object->target)->bound == object) bind_program_arb(ctx, object->target, 0);
  }
}

void set_program_string(Context& ctx, GLenum target, GLenum format, GLsizei len, const void* string) {
  AssemblyTarget* state = find_target(ctx, target);
  if (!state) return;
  if (format != GL_PROGRAM_FORMAT_ASCII_ARB) return ctx.invalid_enum("program format", format);
  if (len < 0) return ctx.invalid_value("the length is negative");
  const std::string_view text(static_cast<const char*>(string), string ? size_t(len) : 0);
  auto outcome =
      assembly::assemble(text, target == GL_VERTEX_PROGRAM_ARB ? pipe::Stage::vertex : pipe::Stage::fragment);
  if (const auto* mistake = std::get_if<assembly::Mistake>(&outcome)) return report(ctx, text, *mistake);

  auto& assembled = std::get<assembly::Assembled>(outcome);
  AssemblyProgram& program = *state->bound;
  program.text = text;
  program.used = assembled.used;
  program.stage = std::make_shared<AssembledStage>(ctx.screen, std::move(assembled));
  ctx.assembly.error_position = -1;
  ctx.assembly.error_string.clear();
  ctx.dirty |= {Dirty::legacy_program};
}

void get_program_string(Context& ctx, GLenum target, GLenum pname, void* string) {
  const AssemblyTarget* state = find_target(ctx, target);
  if (!state) return;
  if (pname != GL_PROGRAM_STRING_ARB) return ctx.invalid_enum("program string", pname);
  if (string) std::memcpy(string, state->bound->text.data(), state->bound->text.size());
}

void set_program_parameters(Context& ctx, ParameterSet set, GLenum target, GLuint index, GLsizei count,
                            const Params& values) {
  for (unsigned next = 0; pipe::Vec4 & parameter : find_parameters(ctx, set, target, index, count)) {
    for (float& component : parameter) component = values.as_float(next++);
  }
  mark_shader_state(ctx, {StateGroup::program_parameters});
}

void get_program_parameter(Context& ctx, ParameterSet set, GLenum target, GLuint index, Results& out) {
  out.put(find_parameters(ctx, set, target, index, 1));
}

void get_assembly_program(Context& ctx, GLenum target, GLenum pname, Results& out) {
  const AssemblyTarget* state = find_target(ctx, target);
  if (!state) return;
  const AssemblyProgram& program = *state->bound;
  const bool is_vertex = target == GL_VERTEX_PROGRAM_ARB;
  for (const ResourceQuery& query : resource_queries) {
    if (query.fragment_only && is_vertex) continue;
    if (pname == query.used || pname == query.native_used) return out.put(program.used.*query.resource);
    if (pname == query.limit || pname == query.native_limit) {
      return out.put((is_vertex ? assembly::vertex_limits : assembly::fragment_limits).*query.resource);
    }
  }
  switch (pname) {
    case GL_PROGRAM_LENGTH_ARB: return out.put(program.text.size());
    case GL_PROGRAM_FORMAT_ARB: return out.put(GL_PROGRAM_FORMAT_ASCII_ARB);
    case GL_PROGRAM_BINDING_ARB: return out.put(program.name);
    case GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB: return out.put(true);
    case GL_MAX_PROGRAM_ENV_PARAMETERS_ARB: return out.put(assembly::max_env_parameters);
    case GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB: return out.put(assembly::max_local_parameters);
    default: return ctx.invalid_enum("program parameter", pname);
  }
}

}  // namespace lp::gl
