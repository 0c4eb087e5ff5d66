#include "mesa/program/queries.h"

#include <algorithm>

#include "mesa/program/resources.h"
#include "mesa/program/state.h"
#include "mesa/program/text.h"
#include "mesa/program_api.h"

namespace lp::gl {
namespace {

using Kind = Resources::Kind;

std::span<const glsl::InterfaceVariable> attributes_of(const glsl::Program& program) {
  if (!program.stage(glsl::Stage::vertex)) return {};
  return program.inputs;
}

size_t longest_attribute(const glsl::Program& program) {
  size_t longest = 0;
  for (const glsl::Resource& attribute : attributes_of(program)) longest = std::max(longest, attribute.name.size() + 1);
  return longest;
}

GLenum primitive_enum(glsl::Primitive primitive) {
  switch (primitive) {
    case glsl::Primitive::lines: return GL_LINES;
    case glsl::Primitive::lines_adjacency: return GL_LINES_ADJACENCY;
    case glsl::Primitive::triangles: return GL_TRIANGLES;
    case glsl::Primitive::triangles_adjacency: return GL_TRIANGLES_ADJACENCY;
    case glsl::Primitive::quads: return GL_QUADS;
    case glsl::Primitive::isolines: return GL_ISOLINES;
    case glsl::Primitive::line_strip: return GL_LINE_STRIP;
    case glsl::Primitive::triangle_strip: return GL_TRIANGLE_STRIP;
    default: return GL_POINTS;
  }
}

void get_layout(Context& ctx, const glsl::Program& program, glsl::Stage which, GLenum pname, Results& out) {
  const glsl::LinkedStage* stage = program.stage(which);
  if (!stage) return ctx.invalid_operation("the program has no linked {} shader", glsl::stage_name(which));
  const glsl::StageLayout& layout = stage->shader.layout;
  constexpr GLenum spacings[] = {GL_EQUAL, GL_EQUAL, GL_FRACTIONAL_EVEN, GL_FRACTIONAL_ODD};  // By glsl::Spacing.
  switch (pname) {
    case GL_GEOMETRY_VERTICES_OUT: return out.put(layout.max_vertices);
    case GL_GEOMETRY_SHADER_INVOCATIONS: return out.put(layout.invocations);
    case GL_GEOMETRY_OUTPUT_TYPE: return out.put(primitive_enum(layout.output_primitive));
    case GL_TESS_CONTROL_OUTPUT_VERTICES: return out.put(layout.patch_vertices);
    case GL_TESS_GEN_SPACING: return out.put(spacings[static_cast<size_t>(layout.spacing)]);
    case GL_TESS_GEN_VERTEX_ORDER: return out.put(layout.winding == glsl::Winding::cw ? GL_CW : GL_CCW);
    case GL_TESS_GEN_POINT_MODE: return out.put(layout.point_mode);
    case GL_COMPUTE_WORK_GROUP_SIZE: return out.put(layout.local_size);
    default: return out.put(primitive_enum(layout.input_primitive));
  }
}

const std::string& log_of(const ShaderOrProgram& object) {
  const glsl::Unit* unit = object.kind == GL_SHADER ? static_cast<const ShaderObject&>(object).unit.get() : nullptr;
  return unit ? unit->log() : object.info_log;
}

std::string whole_source(const ShaderObject& shader) {
  std::string text;
  if (!shader.sources) return text;
  for (const std::string& source : *shader.sources) text += source;
  return text;
}

}  // namespace

void get_shader(Context& ctx, const ShaderObject* shader, GLenum pname, Results& out) {
  if (!shader) return;
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_SPIR_V_BINARY: return out.put(shader->spirv != nullptr);
    case GL_COMPLETION_STATUS_ARB: return out.put(true);
    case GL_SHADER_TYPE: return out.put(shader->type);
    case GL_DELETE_STATUS: return out.put(shader->is_deleted());
    case GL_COMPILE_STATUS: return out.put(shader->is_compiled());
    case GL_INFO_LOG_LENGTH: return out.put(text_capacity(log_of(*shader)));
    case GL_SHADER_SOURCE_LENGTH: return out.put(shader->sources ? whole_source(*shader).size() + 1 : 0);
    default: return ctx.invalid_enum("parameter of a shader", pname);
  }
}

void get_program(Context& ctx, const ProgramObject* program, GLenum pname, Results& out) {
  if (!program) return;
  const glsl::Program& linked = reflection_of(*program);
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_DELETE_STATUS: return out.put(program->is_deleted());
    case GL_LINK_STATUS: return out.put(program->linked != nullptr);
    case GL_VALIDATE_STATUS: return out.put(program->validated);
    case GL_INFO_LOG_LENGTH: return out.put(text_capacity(program->info_log));
    case GL_ATTACHED_SHADERS: return out.put(program->attached.size());
    case GL_ACTIVE_ATTRIBUTES: return out.put(attributes_of(linked).size());
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: return out.put(longest_attribute(linked));
    case GL_ACTIVE_UNIFORMS: return out.put(linked.uniforms.size());
    case GL_ACTIVE_UNIFORM_MAX_LENGTH: return out.put(Resources(*program, Kind::uniform).longest_name());
    case GL_ACTIVE_UNIFORM_BLOCKS: return out.put(linked.blocks.size());
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
      return out.put(Resources(*program, Kind::uniform_block).longest_name());
    case GL_TRANSFORM_FEEDBACK_VARYINGS: return out.put(linked.feedback.size());
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH:
      return out.put(Resources(*program, Kind::feedback_varying).longest_name());
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
      return out.put((program->linked ? program->linked->recipe.bindings : program->bindings).separate_feedback
                         ? GL_SEPARATE_ATTRIBS
                         : GL_INTERLEAVED_ATTRIBS);
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_SHADER_INVOCATIONS:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE: return get_layout(ctx, linked, glsl::Stage::geometry, pname, out);
    case GL_TESS_CONTROL_OUTPUT_VERTICES: return get_layout(ctx, linked, glsl::Stage::tess_control, pname, out);
    case GL_TESS_GEN_MODE:
    case GL_TESS_GEN_SPACING:
    case GL_TESS_GEN_VERTEX_ORDER:
    case GL_TESS_GEN_POINT_MODE: return get_layout(ctx, linked, glsl::Stage::tess_evaluation, pname, out);
    case GL_COMPUTE_WORK_GROUP_SIZE: return get_layout(ctx, linked, glsl::Stage::compute, pname, out);
    case GL_ACTIVE_ATOMIC_COUNTER_BUFFERS: return out.put(linked.counter_buffers.size());
    case GL_PROGRAM_SEPARABLE: return out.put(program->bindings.separable);
    case GL_COMPLETION_STATUS_ARB: return out.put(true);
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT: return out.put(program->binary_retrievable_hint);
    case GL_PROGRAM_BINARY_LENGTH: return out.put(program->linked ? program->linked->binary().size() : 0);
    default: return ctx.invalid_enum("parameter of a program", pname);
  }
}

void get_object_parameter(Context& ctx, GLuint name, GLenum pname, Results& out) {
  const auto object = lookup_object(ctx, name);
  if (!object) return;
  const bool is_shader = object->kind == GL_SHADER;
  if (pname == GL_OBJECT_TYPE_ARB) return out.put(is_shader ? GL_SHADER_OBJECT_ARB : GL_PROGRAM_OBJECT_ARB);
  if (is_shader) return get_shader(ctx, static_cast<ShaderObject*>(object.get()), pname, out);
  get_program(ctx, static_cast<ProgramObject*>(object.get()), pname, out);
}

void get_info_log(Context& ctx, const ShaderOrProgram* object, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (!object) return;
  if (capacity < 0) return ctx.invalid_value("bufSize is negative");
  return_text(log_of(*object), capacity, length, out);
}

void api::get_shader_source(Context& ctx, GLuint shader, GLsizei capacity, GLsizei* length, GLchar* source) {
  if (capacity < 0) return ctx.invalid_value("bufSize is negative");
  if (const auto object = lookup_shader(ctx, shader)) return_text(whole_source(*object), capacity, length, source);
}

GLhandleARB api::get_handle_arb(Context& ctx, GLenum pname) {
  if (pname != GL_PROGRAM_OBJECT_ARB) return ctx.fail_enum("kind of handle", pname);
  return ctx.programs.current.name();
}

/// Every precision is computed in 32 bits.
void api::get_shader_precision_format(Context& ctx, GLenum shader_type, GLenum precision_type, GLint* range,
                                      GLint* precision) {
  if (shader_type != GL_VERTEX_SHADER && shader_type != GL_FRAGMENT_SHADER) {
    return ctx.invalid_enum("type of shader", shader_type);
  }
  if (precision_type < GL_LOW_FLOAT || precision_type > GL_HIGH_INT)
    return ctx.invalid_enum("precision", precision_type);
  const bool is_float = precision_type <= GL_HIGH_FLOAT;
  range[0] = is_float ? 127 : 31;
  range[1] = is_float ? 127 : 30;
  *precision = is_float ? 23 : 0;
}

}  // namespace lp::gl
