// The commands that ask about the resources of a program: those of OpenGL 4.3, and the older ones in their terms.

#include <algorithm>

#include "mesa/program/resources.h"
#include "mesa/program/stages.h"
#include "mesa/program/state.h"
#include "mesa/program/text.h"
#include "mesa/program_api.h"

namespace lp::gl {
namespace {

using Kind = Resources::Kind;

/// The name that an older query has for a property.
using Synonym = std::pair<GLenum, GLenum>;

constexpr Synonym uniform_properties[] = {
    {GL_UNIFORM_TYPE, GL_TYPE},
    {GL_UNIFORM_SIZE, GL_ARRAY_SIZE},
    {GL_UNIFORM_NAME_LENGTH, GL_NAME_LENGTH},
    {GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX},
    {GL_UNIFORM_OFFSET, GL_OFFSET},
    {GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE},
    {GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE},
    {GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR},
    {GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX, GL_ATOMIC_COUNTER_BUFFER_INDEX},
};

constexpr Synonym block_properties[] = {
    {GL_UNIFORM_BLOCK_BINDING, GL_BUFFER_BINDING},
    {GL_UNIFORM_BLOCK_DATA_SIZE, GL_BUFFER_DATA_SIZE},
    {GL_UNIFORM_BLOCK_NAME_LENGTH, GL_NAME_LENGTH},
    {GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL_NUM_ACTIVE_VARIABLES},
    {GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, GL_ACTIVE_VARIABLES},
};

constexpr Synonym counter_buffer_properties[] = {
    {GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_BUFFER_BINDING},
    {GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE, GL_BUFFER_DATA_SIZE},
    {GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS, GL_NUM_ACTIVE_VARIABLES},
    {GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES, GL_ACTIVE_VARIABLES},
};

/// GL_NONE after an error.
GLenum property_for(Context& ctx, GLenum pname, std::span<const Synonym> synonyms,
                    GLenum StageEnums::*by_stage = nullptr) {
  if (ctx.knows(pname)) {
    const auto found = std::ranges::find(synonyms, pname, &Synonym::first);
    if (found != synonyms.end()) return found->second;
    if (const auto stage = by_stage ? find_stage(by_stage, pname) : std::nullopt) return enums_of(*stage).referenced_by;
  }
  return ctx.fail_enum("property of such a resource", pname);
}

void get_buffer_property(Context& ctx, GLuint program, GLenum interface, GLuint index, GLenum pname, GLint* params) {
  const std::optional<Resources> list = Resources::of(ctx, program, interface);
  if (!list || !list->position(ctx, index)) return;
  const GLenum property =
      interface == GL_UNIFORM_BLOCK
          ? property_for(ctx, pname, block_properties, &StageEnums::block_referenced_by)
          : property_for(ctx, pname, counter_buffer_properties, &StageEnums::counters_referenced_by);
  if (property == GL_NONE) return;
  std::vector<GLint> values;
  list->get(index, property, values);
  std::ranges::copy(values, params);
}

std::optional<Resources> named_resources(Context& ctx, GLuint program, GLenum interface) {
  std::optional<Resources> list = Resources::of(ctx, program, interface);
  if (!list || list->has_names()) return list;
  ctx.invalid_enum("interface with names", interface);
  return std::nullopt;
}

/// `stage` is the one that the program must start or end with.
GLint get_location(Context& ctx, GLuint program, GLenum interface, const GLchar* name, GLenum property,
                   std::optional<glsl::Stage> stage = std::nullopt) {
  const auto linked = lookup_linked(ctx, program);
  const std::optional<Resources> list = linked ? Resources::of(ctx, program, interface) : std::nullopt;
  if (!list) return -1;
  if (list->has_property(property) != true) {
    ctx.invalid_enum("interface with locations", interface);
    return -1;
  }
  return name && (!stage || linked->program->stage(*stage)) ? list->location(name, property) : -1;
}

void return_shape(const Resources& list, size_t at, GLint* size, GLenum* type) {
  if (size) *size = list.get(at, GL_ARRAY_SIZE);
  if (type) *type = static_cast<GLenum>(list.get(at, GL_TYPE));
}

void get_variable(Context& ctx, GLuint program, GLenum interface, GLuint index, GLsizei capacity, GLsizei* length,
                  GLint* size, GLenum* type, GLchar* name) {
  const std::optional<Resources> list = Resources::of(ctx, program, interface);
  if (list && get_resource_name(ctx, *list, index, capacity, length, name)) return_shape(*list, index, size, type);
}

void set_block_binding(Context& ctx, GLuint program, Kind kind, GLuint index, GLuint binding) {
  const auto object = lookup_program(ctx, program);
  if (!object || !Resources(*object, kind).position(ctx, index)) return;
  const bool is_uniform = kind == Kind::uniform_block;
  if (binding >= GLuint(is_uniform ? limits::uniform_buffer_bindings : limits::storage_buffer_bindings)) {
    return ctx.invalid_value("there is no buffer binding {}", binding);
  }
  LinkedProgram& linked = *object->linked;
  (is_uniform ? linked.block_bindings : linked.storage_block_bindings)[index] = binding;
  linked.update_bindings();
  mark_written(ctx, linked, is_uniform ? Dirty::uniform_buffers : Dirty::storage_buffers);
}

}  // namespace

void api::get_program_interfaceiv(Context& ctx, GLuint program, GLenum interface, GLenum pname, GLint* params) {
  const std::optional<Resources> list = Resources::of(ctx, program, interface);
  if (!list) return;
  GLenum property = GL_NONE;
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_ACTIVE_RESOURCES: *params = static_cast<GLint>(list->size()); return;
    case GL_MAX_NAME_LENGTH: property = GL_NAME_LENGTH; break;
    case GL_MAX_NUM_ACTIVE_VARIABLES: property = GL_NUM_ACTIVE_VARIABLES; break;
    case GL_MAX_NUM_COMPATIBLE_SUBROUTINES: property = GL_NUM_COMPATIBLE_SUBROUTINES; break;
    default: return ctx.invalid_enum("parameter of an interface", pname);
  }
  if (list->has_property(property) != true) return ctx.invalid_operation("{} has no {}", Enum{interface}, Enum{pname});
  *params = 0;
  for (size_t at = 0; at < list->size(); ++at) *params = std::max(*params, list->get(at, property));
}

GLuint api::get_program_resource_index(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  const std::optional<Resources> list = named_resources(ctx, program, interface);
  return list && name ? list->index(name) : GL_INVALID_INDEX;
}

void api::get_program_resource_name(Context& ctx, GLuint program, GLenum interface, GLuint index, GLsizei capacity,
                                    GLsizei* length, GLchar* name) {
  if (const auto list = named_resources(ctx, program, interface))
    get_resource_name(ctx, *list, index, capacity, length, name);
}

void api::get_program_resourceiv(Context& ctx, GLuint program, GLenum interface, GLuint index, GLsizei count,
                                 const GLenum* properties, GLsizei capacity, GLsizei* length, GLint* params) {
  const std::optional<Resources> list = Resources::of(ctx, program, interface);
  if (!list) return;
  if (count <= 0 || capacity < 0) return ctx.invalid_value("propCount is not positive, or count is negative");
  const std::optional<size_t> at = list->position(ctx, index);
  if (!at) return;
  std::vector<GLint> values;
  for (const GLenum property : std::span(properties, static_cast<size_t>(count))) {
    const std::optional<bool> has = ctx.knows(property) ? list->has_property(property) : std::nullopt;
    if (!has) return ctx.invalid_enum("property of a resource", property);
    if (!*has) return ctx.invalid_operation("{} has no {}", Enum{interface}, Enum{property});
    list->get(*at, property, values);
  }
  const size_t written = params ? std::min(values.size(), static_cast<size_t>(capacity)) : 0;
  std::copy_n(values.begin(), written, params);
  if (length) *length = static_cast<GLsizei>(written);
}

GLint api::get_program_resource_location(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  return get_location(ctx, program, interface, name, GL_LOCATION);
}

GLint api::get_program_resource_location_index(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  return get_location(ctx, program, interface, name, GL_LOCATION_INDEX);
}

GLint api::get_attrib_location(Context& ctx, GLuint program, const GLchar* name) {
  return get_location(ctx, program, GL_PROGRAM_INPUT, name, GL_LOCATION, glsl::Stage::vertex);
}

GLint api::get_frag_data_location(Context& ctx, GLuint program, const GLchar* name) {
  return get_location(ctx, program, GL_PROGRAM_OUTPUT, name, GL_LOCATION, glsl::Stage::fragment);
}

/// Programs ask this for each uniform of each frame, so it looks the program up only once.
GLint api::get_uniform_location(Context& ctx, GLuint program, const GLchar* name) {
  const auto object = lookup_program(ctx, program);
  if (object && !object->linked) ctx.invalid_operation("program {} is not linked", program);
  return object && name ? Resources(*object, Kind::uniform).location(name) : -1;
}

void api::get_active_attrib(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                            GLenum* type, GLchar* name) {
  const auto object = lookup_program(ctx, program);
  if (!object) return;
  if (!reflection_of(*object).stage(glsl::Stage::vertex)) return ctx.invalid_value("the program has no attributes");
  const Resources list(*object, Kind::input);
  if (!get_resource_name(ctx, list, index, capacity, nullptr, nullptr)) return;
  return_text(list.variable(index)->name, capacity, length, name);  // Programs expect no subscript here.
  return_shape(list, index, size, type);
}

void api::get_active_uniform(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                             GLenum* type, GLchar* name) {
  get_variable(ctx, program, GL_UNIFORM, index, capacity, length, size, type, name);
}

void api::get_transform_feedback_varying(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                                         GLsizei* size, GLenum* type, GLchar* name) {
  get_variable(ctx, program, GL_TRANSFORM_FEEDBACK_VARYING, index, capacity, length, size, type, name);
}

void api::get_uniform_indices(Context& ctx, GLuint program, GLsizei count, const GLchar* const* names,
                              GLuint* indices) {
  const std::optional<Resources> list = Resources::of(ctx, program, GL_UNIFORM);
  if (!list) return;
  if (count < 0) return ctx.invalid_value("uniformCount is negative");
  for (GLsizei i = 0; i < count; ++i) indices[i] = list->index(names[i] ? names[i] : "");
}

void api::get_active_uniformsiv(Context& ctx, GLuint program, GLsizei count, const GLuint* indices, GLenum pname,
                                GLint* params) {
  if (count < 0) return ctx.invalid_value("uniformCount is negative");
  const std::optional<Resources> list = Resources::of(ctx, program, GL_UNIFORM);
  if (!list) return;
  for (GLsizei i = 0; i < count; ++i) {
    if (!list->position(ctx, indices[i])) return;
  }
  const GLenum property = property_for(ctx, pname, uniform_properties);
  for (GLsizei i = 0; property != GL_NONE && i < count; ++i) params[i] = list->get(indices[i], property);
}

void api::get_active_uniform_blockiv(Context& ctx, GLuint program, GLuint index, GLenum pname, GLint* params) {
  get_buffer_property(ctx, program, GL_UNIFORM_BLOCK, index, pname, params);
}

void api::get_active_atomic_counter_bufferiv(Context& ctx, GLuint program, GLuint index, GLenum pname, GLint* params) {
  get_buffer_property(ctx, program, GL_ATOMIC_COUNTER_BUFFER, index, pname, params);
}

void api::uniform_block_binding(Context& ctx, GLuint program, GLuint index, GLuint binding) {
  set_block_binding(ctx, program, Kind::uniform_block, index, binding);
}

void api::shader_storage_block_binding(Context& ctx, GLuint program, GLuint index, GLuint binding) {
  set_block_binding(ctx, program, Kind::storage_block, index, binding);
}

}  // namespace lp::gl
