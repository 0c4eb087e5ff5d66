#include "mesa/program/resources.h"

#include <algorithm>
#include <charconv>

#include "mesa/program/linked_program.h"
#include "mesa/program/stages.h"
#include "mesa/program/text.h"

namespace lp::gl {
namespace {

using Kind = Resources::Kind;
using Kinds = EnumSet<Kind>;
using enum Resources::Kind;

constexpr std::pair<GLenum, Kind> interfaces[] = {
    {GL_UNIFORM, uniform},
    {GL_BUFFER_VARIABLE, buffer_variable},
    {GL_PROGRAM_INPUT, input},
    {GL_PROGRAM_OUTPUT, output},
    {GL_UNIFORM_BLOCK, uniform_block},
    {GL_SHADER_STORAGE_BLOCK, storage_block},
    {GL_ATOMIC_COUNTER_BUFFER, counter_buffer},
    {GL_TRANSFORM_FEEDBACK_VARYING, feedback_varying},
    {GL_TRANSFORM_FEEDBACK_BUFFER, feedback_buffer},
};

constexpr Kinds members{uniform, buffer_variable};
constexpr Kinds ends{input, output};
constexpr Kinds blocks{uniform_block, storage_block, counter_buffer};

/// OpenGL 4.6, table 7.2, but for the stages that refer to a resource.
constexpr std::pair<GLenum, Kinds> properties[] = {
    {GL_ACTIVE_VARIABLES, blocks | Kinds{feedback_buffer}},
    {GL_NUM_ACTIVE_VARIABLES, blocks | Kinds{feedback_buffer}},
    {GL_BUFFER_BINDING, blocks | Kinds{feedback_buffer}},
    {GL_BUFFER_DATA_SIZE, blocks},
    {GL_ARRAY_SIZE, members | ends | Kinds{feedback_varying, subroutine_uniform}},
    {GL_TYPE, members | ends | Kinds{feedback_varying}},
    {GL_NAME_LENGTH,
     members | ends | Kinds{uniform_block, storage_block, feedback_varying, subroutine, subroutine_uniform}},
    {GL_ARRAY_STRIDE, members},
    {GL_BLOCK_INDEX, members},
    {GL_IS_ROW_MAJOR, members},
    {GL_MATRIX_STRIDE, members},
    {GL_OFFSET, members | Kinds{feedback_varying}},
    {GL_ATOMIC_COUNTER_BUFFER_INDEX, {uniform}},
    {GL_TOP_LEVEL_ARRAY_SIZE, {buffer_variable}},
    {GL_TOP_LEVEL_ARRAY_STRIDE, {buffer_variable}},
    {GL_COMPATIBLE_SUBROUTINES, {subroutine_uniform}},
    {GL_NUM_COMPATIBLE_SUBROUTINES, {subroutine_uniform}},
    {GL_LOCATION, ends | Kinds{uniform, subroutine_uniform}},
    {GL_LOCATION_COMPONENT, ends},
    {GL_LOCATION_INDEX, {output}},
    {GL_IS_PER_PATCH, ends},
    {GL_TRANSFORM_FEEDBACK_BUFFER_INDEX, {feedback_varying}},
    {GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, {feedback_buffer}},
};

/// Splits "name[index]", where the index is plain decimal: OpenGL 4.6, 7.3.1.1.
std::optional<uint32_t> take_subscript(std::string_view& name) {
  const size_t open = name.rfind('[');
  if (open == name.npos || !name.ends_with(']')) return std::nullopt;
  const std::string_view digits = name.substr(open + 1, name.size() - open - 2);
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
  if (error != std::errc() || end != digits.end() || (digits.size() > 1 && digits.front() == '0')) return std::nullopt;
  name = name.substr(0, open);
  return index;
}

GLint member_property(const glsl::Uniform& member, GLenum property) {
  switch (property) {
    case GL_ARRAY_SIZE: return member.is_open_array ? 0 : static_cast<GLint>(member.element_count());
    case GL_ARRAY_STRIDE: return member.array_stride;
    case GL_BLOCK_INDEX: return member.block;
    case GL_IS_ROW_MAJOR: return member.row_major;
    case GL_MATRIX_STRIDE: return member.matrix_stride;
    case GL_OFFSET: return member.offset;
    case GL_ATOMIC_COUNTER_BUFFER_INDEX: return member.counter_buffer;
    case GL_TOP_LEVEL_ARRAY_SIZE: return static_cast<GLint>(member.top_level_size);
    default: return static_cast<GLint>(member.top_level_stride);
  }
}

bool is_written(const glsl::FeedbackBuffer& buffer) { return buffer.stride > 0; }

}  // namespace

const glsl::Program& reflection_of(const ProgramObject& program) {
  static const glsl::Program& nothing = *new glsl::Program;
  return program.linked ? *program.linked->program : nothing;
}

std::optional<Resources> Resources::of(Context& ctx, GLuint program, GLenum interface) {
  const auto object = lookup_program(ctx, program);
  if (!object) return std::nullopt;
  for (const auto& [name, kind] : interfaces) {
    if (name == interface && (kind != feedback_buffer || !ctx.is_es())) return Resources(*object, kind);
  }
  if (!ctx.is_es()) {
    if (const auto stage = find_stage(&StageEnums::subroutine, interface))
      return Resources(*object, subroutine, *stage);
    if (const auto stage = find_stage(&StageEnums::subroutine_uniform, interface))
      return Resources(*object, subroutine_uniform, *stage);
  }
  ctx.invalid_enum("interface of a program", interface);
  return std::nullopt;
}

Resources::Resources(const ProgramObject& program, Kind kind, glsl::Stage stage)
    : kind(kind), linked_(program.linked), program_(reflection_of(program)), stage_(program_.stage(stage)) {}

size_t Resources::size() const {
  switch (kind) {
    case uniform: return program_.uniforms.size();
    case buffer_variable: return program_.buffer_variables.size();
    case input: return program_.inputs.size();
    case output: return program_.outputs.size();
    case uniform_block: return program_.blocks.size();
    case storage_block: return program_.storage_blocks.size();
    case counter_buffer: return program_.counter_buffers.size();
    case feedback_varying: return program_.feedback.size();
    case feedback_buffer: return static_cast<size_t>(std::ranges::count_if(program_.feedback_buffers, is_written));
    case subroutine: return stage_ ? stage_->subroutines.size() : 0;
    case subroutine_uniform: return stage_ ? stage_->subroutine_uniforms.size() : 0;
  }
  return 0;
}

const glsl::Resource* Resources::variable(size_t at) const {
  switch (kind) {
    case uniform: return &program_.uniforms[at];
    case buffer_variable: return &program_.buffer_variables[at];
    case input: return &program_.inputs[at];
    case output: return &program_.outputs[at];
    case subroutine_uniform: return &stage_->subroutine_uniforms[at];
    default: return nullptr;
  }
}

const glsl::BufferBlock* Resources::block(size_t at) const {
  if (!blocks.has(kind)) return nullptr;
  return &(kind == uniform_block   ? program_.blocks
           : kind == storage_block ? program_.storage_blocks
                                   : program_.counter_buffers)[at];
}

uint32_t Resources::feedback_binding(size_t at) const {
  uint32_t binding = 0;
  while (!is_written(program_.feedback_buffers[binding]) || at-- > 0) ++binding;
  return binding;
}

std::optional<size_t> Resources::position(Context& ctx, GLuint index) const {
  size_t at = index;
  if (kind == subroutine && stage_) {
    at = static_cast<size_t>(std::ranges::find(stage_->subroutines, index, &glsl::Subroutine::index) -
                             stage_->subroutines.begin());
  }
  if (at < size()) return at;
  ctx.invalid_value("there is no active resource with the index {}", index);
  return std::nullopt;
}

std::string_view Resources::bare_name(size_t at) const {
  if (const glsl::Resource* resource = variable(at)) return resource->name;
  if (const glsl::BufferBlock* resource = block(at)) return resource->name;
  return kind == subroutine ? stage_->subroutines[at].name : program_.feedback[at].name;
}

std::string Resources::name(size_t at) const {
  const glsl::Resource* resource = variable(at);
  return resource && resource->array_size > 0 && !resource->name.empty() ? resource->name + "[0]"
                                                                         : std::string(bare_name(at));
}

GLint Resources::longest_name() const {
  GLint longest = 0;
  for (size_t at = 0; at < size(); ++at) longest = std::max(longest, get(at, GL_NAME_LENGTH));
  return longest;
}

std::optional<size_t> Resources::find(std::string_view wanted) const {
  if (wanted.empty() || !linked_) return std::nullopt;
  if (kind == uniform) {
    const glsl::Uniform* found = linked_->find_uniform(wanted);
    return found ? std::optional<size_t>(found - program_.uniforms.data()) : std::nullopt;
  }
  for (size_t at = 0; at < size(); ++at) {
    if (bare_name(at) == wanted && !(kind == feedback_varying && program_.feedback[at].is_gap)) return at;
  }
  return std::nullopt;
}

GLuint Resources::index(std::string_view name) const {
  std::optional<size_t> at = find(name);
  if (!at && (blocks.has(kind) || kind == feedback_varying)) at = find(std::string(name) + "[0]");
  if (!at && take_subscript(name) == 0U) {
    at = find(name);
    if (at && (!variable(*at) || variable(*at)->array_size == 0)) at.reset();
  }
  if (!at) return GL_INVALID_INDEX;
  return kind == subroutine ? stage_->subroutines[*at].index : static_cast<GLuint>(*at);
}

GLint Resources::location(std::string_view name, GLenum property) const {
  std::optional<size_t> at = find(name);
  uint32_t element = 0;
  if (!at) {
    const std::optional<uint32_t> subscript = take_subscript(name);
    if (subscript) at = find(name);
    if (!subscript || !at || *subscript >= variable(*at)->array_size) return -1;
    element = *subscript;
  }
  const glsl::Resource& resource = *variable(*at);
  if (resource.location < 0) return -1;
  if (property != GL_LOCATION) return get(*at, property);
  const uint32_t stride = ends.has(kind) ? static_cast<const glsl::InterfaceVariable&>(resource).location_stride : 1;
  return resource.location + static_cast<GLint>(element * stride);
}

std::optional<bool> Resources::has_property(GLenum property) const {
  if (find_stage(&StageEnums::referenced_by, property)) return (members | ends | blocks).has(kind);
  for (const auto& [name, kinds] : properties) {
    if (name == property) return kinds.has(kind);
  }
  return std::nullopt;
}

void Resources::get(size_t at, GLenum property, std::vector<GLint>& values) const {
  if (property == GL_COMPATIBLE_SUBROUTINES) {
    for (const uint32_t index : stage_->subroutine_uniforms[at].compatible) values.push_back(static_cast<GLint>(index));
  } else if (property != GL_ACTIVE_VARIABLES) {
    values.push_back(get(at, property));
  } else if (const glsl::BufferBlock* resource = block(at)) {
    for (uint32_t i = 0; i < resource->member_count; ++i)
      values.push_back(static_cast<GLint>(resource->first_member + i));
  } else {
    for (GLint i = 0; const glsl::FeedbackVarying& varying : program_.feedback) {
      if (varying.buffer == feedback_binding(at) && !varying.is_gap) values.push_back(i);
      ++i;
    }
  }
}

GLint Resources::get(size_t at, GLenum property) const {
  if (property == GL_NAME_LENGTH) return static_cast<GLint>(name(at).size() + 1);
  if (blocks.has(kind)) return block_property(at, property);
  const glsl::Resource* resource = variable(at);
  if (!resource) return feedback_property(at, property);
  if (const auto stage = find_stage(&StageEnums::referenced_by, property)) return resource->stages.has(*stage);
  if (property == GL_TYPE) return static_cast<GLint>(type_enum(resource->type));
  if (property == GL_LOCATION) return resource->location;
  if (members.has(kind)) return member_property(static_cast<const glsl::Uniform&>(*resource), property);
  if (property == GL_ARRAY_SIZE) return static_cast<GLint>(resource->element_count());
  if (kind == subroutine_uniform) return static_cast<GLint>(stage_->subroutine_uniforms[at].compatible.size());
  const auto& end = static_cast<const glsl::InterfaceVariable&>(*resource);
  if (property == GL_LOCATION_COMPONENT) return static_cast<GLint>(end.component);
  return property == GL_LOCATION_INDEX ? end.index : end.patch;
}

GLint Resources::block_property(size_t at, GLenum property) const {
  const glsl::BufferBlock& resource = *block(at);
  if (const auto stage = find_stage(&StageEnums::referenced_by, property)) return resource.stages.has(*stage);
  if (property == GL_BUFFER_DATA_SIZE) return static_cast<GLint>(resource.size);
  if (property == GL_NUM_ACTIVE_VARIABLES) return static_cast<GLint>(resource.member_count);
  if (kind == counter_buffer) return static_cast<GLint>(resource.binding);
  return static_cast<GLint>((kind == uniform_block ? linked_->block_bindings : linked_->storage_block_bindings)[at]);
}

GLint Resources::feedback_property(size_t at, GLenum property) const {
  if (kind == feedback_buffer) {
    const uint32_t binding = feedback_binding(at);
    if (property == GL_BUFFER_BINDING) return static_cast<GLint>(binding);
    if (property == GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE)
      return static_cast<GLint>(program_.feedback_buffers[binding].stride);
    std::vector<GLint> varyings;
    get(at, GL_ACTIVE_VARIABLES, varyings);
    return static_cast<GLint>(varyings.size());
  }
  const glsl::FeedbackVarying& varying = program_.feedback[at];
  if (property == GL_ARRAY_SIZE) return static_cast<GLint>(varying.count);
  if (property == GL_TYPE) return varying.is_gap ? GL_NONE : static_cast<GLint>(type_enum(varying.type));
  if (varying.is_gap) return -1;
  if (property == GL_OFFSET) return static_cast<GLint>(varying.offset);
  const std::span<const glsl::FeedbackBuffer> buffers = program_.feedback_buffers;
  return static_cast<GLint>(
      std::ranges::count_if(buffers.first(std::min<size_t>(varying.buffer, buffers.size())), is_written));
}

std::optional<size_t> get_resource_name(Context& ctx, const Resources& list, GLuint index, GLsizei capacity,
                                        GLsizei* length, GLchar* name) {
  if (capacity < 0) {
    ctx.invalid_value("bufSize is negative");
    return std::nullopt;
  }
  const std::optional<size_t> at = list.position(ctx, index);
  if (at) return_text(list.name(*at), capacity, length, name);
  return at;
}

}  // namespace lp::gl
