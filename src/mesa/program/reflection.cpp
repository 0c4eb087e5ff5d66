// Queries about the attributes, outputs, uniforms, blocks and recorded varyings of a linked program.

#include "mesa/program/reflection.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "mesa/api/values.h"
#include "mesa/program/state.h"
#include "mesa/program/text.h"
#include "mesa/program_api.h"

namespace lp::gl {
namespace {

template <typename T>
struct Element {
  const T* resource = nullptr;
  uint32_t index = 0;

  /// -1 if there is none.
  GLint location(uint32_t locations_per_element) const {
    if (!resource || resource->location < 0) return -1;
    return resource->location + static_cast<GLint>(index * locations_per_element);
  }
};

/// Finds "name" or "name[index]", where the index is plain decimal: OpenGL 4.6, 7.3.1.1.
template <typename T, typename Find>
Element<T> find_element(const GLchar* text, Find find) {
  const std::string_view name = text ? text : "";
  if (const T* whole = find(name)) return {whole};
  const size_t open = name.rfind('[');
  if (open == name.npos || !name.ends_with(']')) return {};
  const std::string_view digits = name.substr(open + 1, name.size() - open - 2);
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
  if (error != std::errc() || end != digits.end() || (digits.size() > 1 && digits.front() == '0')) return {};
  const T* array = find(name.substr(0, open));
  return array && index < array->array_size ? Element<T>{array, index} : Element<T>{};
}

template <typename T>
Element<T> find_in(const std::vector<T>& list, const GLchar* name) {
  return find_element<T>(name, [&](std::string_view wanted) {
    const auto found = std::ranges::find(list, wanted, &T::name);
    return found == list.end() ? nullptr : &*found;
  });
}

Element<glsl::Uniform> find_uniform(const LinkedProgram& linked, const GLchar* name) {
  return find_element<glsl::Uniform>(name, [&](std::string_view wanted) { return linked.find_uniform(wanted); });
}

/// An entry of one of the lists of a program, which owns it. Null after an error.
template <typename T>
const T* active_entry(Context& ctx, const ProgramObject* program, std::vector<T> glsl::Program::*list, GLuint index,
                      GLsizei name_capacity = 0) {
  if (!program) return nullptr;
  if (name_capacity < 0) return ctx.fail(GL_INVALID_VALUE, "bufSize is negative");
  const std::vector<T>& entries = reflection_of(*program).*list;
  if (index >= entries.size()) return ctx.fail(GL_INVALID_VALUE, "index {} is not below {}", index, entries.size());
  return &entries[index];
}

void return_shape(const glsl::Type* element, uint32_t count, GLint* size, GLenum* type) {
  if (size) *size = static_cast<GLint>(count);
  if (type) *type = type_enum(element);
}

GLint uniform_property(const glsl::Uniform& uniform, GLenum pname) {
  switch (pname) {
    case GL_UNIFORM_TYPE: return static_cast<GLint>(type_enum(uniform.type));
    case GL_UNIFORM_SIZE: return static_cast<GLint>(uniform.element_count());
    case GL_UNIFORM_NAME_LENGTH: return static_cast<GLint>(text_capacity(reported_name(uniform)));
    case GL_UNIFORM_BLOCK_INDEX: return uniform.block;
    case GL_UNIFORM_OFFSET: return uniform.offset;
    case GL_UNIFORM_ARRAY_STRIDE: return uniform.array_stride;
    case GL_UNIFORM_MATRIX_STRIDE: return uniform.matrix_stride;
    default: return uniform.row_major;
  }
}

}  // namespace

const glsl::Program& reflection_of(const ProgramObject& program) {
  static const glsl::Program& nothing = *new glsl::Program;
  return program.linked ? *program.linked->program : nothing;
}

std::string reported_name(const glsl::Resource& resource) {
  return resource.array_size > 0 ? resource.name + "[0]" : resource.name;
}

GLint api::get_attrib_location(Context& ctx, GLuint program, const GLchar* name) {
  const auto linked = lookup_linked(ctx, program);
  if (!linked) return -1;
  const auto found = find_in(linked->program->inputs, name);
  return found.location(found.resource ? found.resource->type->slots : 0);
}

GLint api::get_frag_data_location(Context& ctx, GLuint program, const GLchar* name) {
  const auto linked = lookup_linked(ctx, program);
  return linked ? find_in(linked->program->outputs, name).location(1) : -1;
}

GLint api::get_frag_data_index(Context& ctx, GLuint program, const GLchar* name) {
  const auto linked = lookup_linked(ctx, program);
  const glsl::InterfaceVariable* output = linked ? find_in(linked->program->outputs, name).resource : nullptr;
  return output ? output->index : -1;
}

GLint api::get_program_resource_location_index_ext(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  if (interface == GL_PROGRAM_OUTPUT) return get_frag_data_index(ctx, program, name);
  ctx.invalid_enum("interface with indices", interface);
  return -1;
}

GLint api::get_uniform_location(Context& ctx, GLuint program, const GLchar* name) {
  const auto linked = lookup_linked(ctx, program);
  return linked ? find_uniform(*linked, name).location(1) : -1;
}

void api::get_active_attrib(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                            GLenum* type, GLchar* name) {
  const auto object = lookup_program(ctx, program);
  const glsl::Resource* attribute = active_entry(ctx, object.get(), &glsl::Program::inputs, index, capacity);
  if (!attribute) return;
  return_text(attribute->name, capacity, length, name);
  return_shape(attribute->type, attribute->element_count(), size, type);
}

void api::get_active_uniform(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                             GLenum* type, GLchar* name) {
  const auto object = lookup_program(ctx, program);
  const glsl::Uniform* uniform = active_entry(ctx, object.get(), &glsl::Program::uniforms, index, capacity);
  if (!uniform) return;
  return_text(reported_name(*uniform), capacity, length, name);
  return_shape(uniform->type, uniform->element_count(), size, type);
}

void api::get_transform_feedback_varying(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                                         GLsizei* size, GLenum* type, GLchar* name) {
  const auto object = lookup_program(ctx, program);
  const glsl::FeedbackVarying* varying = active_entry(ctx, object.get(), &glsl::Program::feedback, index, capacity);
  if (!varying) return;
  return_text(varying->name, capacity, length, name);
  return_shape(varying->type, varying->count, size, type);
}

void api::get_uniform_indices(Context& ctx, GLuint program, GLsizei count, const GLchar* const* names,
                              GLuint* indices) {
  const auto object = lookup_program(ctx, program);
  if (!object) return;
  if (count < 0) return ctx.invalid_value("uniformCount is negative");
  for (GLsizei i = 0; i < count; ++i) {
    const auto found = object->linked ? find_uniform(*object->linked, names[i]) : Element<glsl::Uniform>{};
    const bool exists = found.resource && found.index == 0;
    indices[i] =
        exists ? static_cast<GLuint>(found.resource - reflection_of(*object).uniforms.data()) : GL_INVALID_INDEX;
  }
}

void api::get_active_uniformsiv(Context& ctx, GLuint program, GLsizei count, const GLuint* indices, GLenum pname,
                                GLint* params) {
  if (count < 0) return ctx.invalid_value("uniformCount is negative");
  const auto object = lookup_program(ctx, program);
  if (!object) return;
  for (GLsizei i = 0; i < count; ++i) {
    if (!active_entry(ctx, object.get(), &glsl::Program::uniforms, indices[i])) return;
  }
  if (pname < GL_UNIFORM_TYPE || pname > GL_UNIFORM_IS_ROW_MAJOR) return ctx.invalid_enum("uniform property", pname);
  for (GLsizei i = 0; i < count; ++i) params[i] = uniform_property(reflection_of(*object).uniforms[indices[i]], pname);
}

GLuint api::get_uniform_block_index(Context& ctx, GLuint program, const GLchar* name) {
  const auto object = lookup_program(ctx, program);
  if (!object || !name) return GL_INVALID_INDEX;
  const std::vector<glsl::BufferBlock>& blocks = reflection_of(*object).blocks;
  const std::string first_element = std::string(name) + "[0]";
  const auto found = std::ranges::find_if(
      blocks, [&](const glsl::BufferBlock& block) { return block.name == name || block.name == first_element; });
  return found == blocks.end() ? GL_INVALID_INDEX : static_cast<GLuint>(found - blocks.begin());
}

void api::get_active_uniform_block_name(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                                        GLchar* name) {
  const auto object = lookup_program(ctx, program);
  if (const glsl::BufferBlock* block = active_entry(ctx, object.get(), &glsl::Program::blocks, index, capacity)) {
    return_text(block->name, capacity, length, name);
  }
}

void api::get_active_uniform_blockiv(Context& ctx, GLuint program, GLuint index, GLenum pname, GLint* params) {
  const auto object = lookup_program(ctx, program);
  const glsl::BufferBlock* block = active_entry(ctx, object.get(), &glsl::Program::blocks, index);
  if (!block) return;
  Results out(params, ValueType::int32);
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_UNIFORM_BLOCK_BINDING: return out.put(object->linked->block_bindings[index]);
    case GL_UNIFORM_BLOCK_DATA_SIZE: return out.put(block->size);
    case GL_UNIFORM_BLOCK_NAME_LENGTH: return out.put(text_capacity(block->name));
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS: return out.put(block->member_count);
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
      return std::iota(params, params + block->member_count, static_cast<GLint>(block->first_member));
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER: return out.put(block->stages.has(glsl::Stage::vertex));
    case GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER: return out.put(block->stages.has(glsl::Stage::geometry));
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER: return out.put(block->stages.has(glsl::Stage::fragment));
    default: return ctx.invalid_enum("property of a uniform block", pname);
  }
}

void api::uniform_block_binding(Context& ctx, GLuint program, GLuint index, GLuint binding) {
  const auto object = lookup_program(ctx, program);
  if (!active_entry(ctx, object.get(), &glsl::Program::blocks, index)) return;
  if (binding >= limits::uniform_buffer_bindings)
    return ctx.invalid_value("there is no uniform buffer binding {}", binding);
  object->linked->block_bindings[index] = binding;
  mark_written(ctx, *object->linked, Dirty::uniform_buffers);
}

}  // namespace lp::gl
