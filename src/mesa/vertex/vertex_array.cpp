// Vertex array objects, their formats and their bindings: GL 4.6 section 10.3.
#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/vertex/arrays.h"
#include "mesa/vertex/commands.h"
#include "mesa/vertex_api.h"

namespace lp::gl {
namespace {

using pipe::VertexConversion;
using pipe::VertexType;

std::optional<VertexType> to_vertex_type(const Context& ctx, GLenum type) {
  switch (type) {
    case GL_BYTE: return VertexType::i8;
    case GL_UNSIGNED_BYTE: return VertexType::u8;
    case GL_SHORT: return VertexType::i16;
    case GL_UNSIGNED_SHORT: return VertexType::u16;
    case GL_INT: return VertexType::i32;
    case GL_UNSIGNED_INT: return VertexType::u32;
    case GL_HALF_FLOAT: return VertexType::f16;
    case GL_FLOAT: return VertexType::f32;
    case GL_FIXED: return VertexType::fixed;
    case GL_INT_2_10_10_10_REV: return VertexType::i10_10_10_2;
    case GL_UNSIGNED_INT_2_10_10_10_REV: return VertexType::u10_10_10_2;
    case GL_DOUBLE:
      if (!ctx.is_es()) return VertexType::f64;
      break;
    case GL_HALF_FLOAT_OES:
      if (ctx.is_es()) return VertexType::f16;
      break;
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
      if (!ctx.is_es()) return VertexType::uf11_11_10;
      break;
  }
  return std::nullopt;
}

bool check_size(Context& ctx, const ArrayRules& rules, GLint size, VertexType type) {
  const bool packed = type == VertexType::i10_10_10_2 || type == VertexType::u10_10_10_2;
  if (size == GL_BGRA && rules.bgra) {
    if (type != VertexType::u8 && !packed)
      return ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs bytes or a packed type");
    return rules.conversion == VertexConversion::normalized ||
           ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs normalised values");
  }
  if (size < rules.min_size || size > rules.max_size) return ctx.fail(GL_INVALID_VALUE, "the size cannot be {}", size);
  // A normal has no size of its own, and takes three of a packed type's components.
  if (packed && size != 4 && (rules.max_size == 4 || rules.bgra)) {
    return ctx.fail(GL_INVALID_OPERATION, "a packed type needs size 4");
  }
  if (type == VertexType::uf11_11_10 && size != 3) return ctx.fail(GL_INVALID_OPERATION, "this type needs size 3");
  return true;
}

/// Nothing after an error.
std::optional<pipe::VertexFormat> to_format(Context& ctx, const ArrayRules& rules, GLint size, GLenum type) {
  const auto vertex_type = to_vertex_type(ctx, type);
  if (!vertex_type || !rules.types.has(*vertex_type)) {
    ctx.invalid_enum("type", type);
    return std::nullopt;
  }
  if (!check_size(ctx, rules, size, *vertex_type)) return std::nullopt;
  return pipe::VertexFormat{*vertex_type, static_cast<uint8_t>(std::min(size, 4)),
                            rules.conversion == VertexConversion::normalized ? normalization(ctx) : rules.conversion,
                            size == GL_BGRA};
}

void store_format(AttributeArray& array, const ArrayRules& rules, const pipe::VertexFormat& format, GLenum type) {
  array.format = format;
  array.size = format.bgra ? GL_BGRA : format.count;
  array.type = type;
  array.normalized = rules.conversion == VertexConversion::normalized;
}

bool check_stride(Context& ctx, GLsizei stride, GLsizei limit) {
  return (stride >= 0 && stride <= limit) || ctx.fail(GL_INVALID_VALUE, "the stride is not from 0 to {}", limit);
}

/// Versions before GL 4.4 and ES 3.1 have no limit, and a program that asked for one of them may rely on that.
GLsizei pointer_stride_limit(const Context& ctx) {
  return ctx.request.version >= (ctx.is_es() ? 31 : 44) ? limits::vertex_attrib_stride : INT32_MAX;
}

bool check_binding(Context& ctx, GLuint binding) {
  return binding < limits::vertex_attrib_bindings ||
         ctx.fail(GL_INVALID_VALUE, "binding {} is not below {}", binding, limits::vertex_attrib_bindings);
}

bool check_offset_and_stride(Context& ctx, GLintptr offset, GLsizei stride) {
  if (offset < 0) return ctx.fail(GL_INVALID_VALUE, "the offset is negative");
  return check_stride(ctx, stride, limits::vertex_attrib_stride);
}

void store_binding(Context& ctx, VertexBinding& binding, std::shared_ptr<Buffer> buffer, uintptr_t offset,
                   GLsizei stride) {
  binding = {std::move(buffer), offset, stride, binding.divisor};
  ctx.dirty.set(Dirty::vertex_arrays);
}

}  // namespace

constexpr ArrayRules integer_rules{
    1,
    4,
    false,
    {VertexType::i8, VertexType::u8, VertexType::i16, VertexType::u16, VertexType::i32, VertexType::u32},
    VertexConversion::integer};
constexpr ArrayRules double_rules{1, 4, false, {VertexType::f64}, VertexConversion::raw};

ArrayRules float_rules(const Context& ctx, bool normalized) {
  return {1, 4, !ctx.is_es(), EnumSet<VertexType>::all(),
          normalized ? VertexConversion::normalized : VertexConversion::scaled};
}

VertexArray::VertexArray(GLuint name) : Object(name) {
  for (unsigned slot = 0; slot < slot_count; ++slot) arrays[slot].binding = slot;
  arrays[slot_normal].size = arrays[slot_secondary_color].size = 3;
  for (const Slot slot : {slot_fog_coord, slot_color_index, slot_edge_flag, slot_point_size}) arrays[slot].size = 1;
}

VertexState::VertexState() : default_array(std::make_shared<VertexArray>(0)), array(default_array) {
  const auto bits = [](const pipe::Vec4& value) { return std::bit_cast<pipe::Bits4>(value); };
  current.fill(bits({0, 0, 0, 1}));
  current[slot_normal] = bits({0, 0, 1, 1});
  current[slot_color] = bits({1, 1, 1, 1});
  current[slot_color_index] = current[slot_edge_flag] = current[slot_point_size] = bits({1, 0, 0, 1});
}

VertexArray* bound_array(Context& ctx) {
  if (ctx.is_core() && ctx.vertex.array->name == 0) {
    return ctx.fail(GL_INVALID_OPERATION, "no vertex array object is bound");
  }
  return ctx.vertex.array.get();
}

VertexArray* bound_array_with_bindings(Context& ctx) {
  if (ctx.is_es() && ctx.vertex.array->name == 0) {
    return ctx.fail(GL_INVALID_OPERATION, "the default vertex array object is bound");
  }
  return bound_array(ctx);
}

VertexArray* named_array(Context& ctx, GLuint name) {
  if (name == 0 && ctx.is_compat()) return ctx.vertex.default_array.get();
  return existing_object(ctx, ctx.vertex.names, name, "vertex array").get();
}

VertexArray* array_made_on_use(Context& ctx, GLuint name) {
  if (!ctx.vertex.names.is_used(name)) {
    return ctx.fail(GL_INVALID_OPERATION, "{} did not come from glGenVertexArrays", name);
  }
  return ctx.vertex.names.find_or_create(name).get();
}

std::optional<ArraySource> named_source(Context& ctx, GLuint buffer, GLintptr offset, GLsizei stride) {
  if (buffer != 0 && offset < 0) {
    ctx.invalid_value("the offset is negative");
    return std::nullopt;
  }
  auto found = buffer_to_bind(ctx, buffer);
  if (!found) return std::nullopt;
  return ArraySource{std::move(*found), std::bit_cast<const void*>(offset), stride};
}

bool check_attribute(Context& ctx, GLuint index) {
  return index < limits::vertex_attribs ||
         ctx.fail(GL_INVALID_VALUE, "attribute {} is not below {}", index, limits::vertex_attribs);
}

void api::bind_vertex_array(Context& ctx, GLuint name) {
  VertexState& state = ctx.vertex;
  if (name != 0 && !state.names.is_used(name)) {
    return ctx.invalid_operation("{} did not come from glGenVertexArrays", name);
  }
  state.array = name == 0 ? state.default_array : state.names.find_or_create(name);
  ctx.dirty.set(Dirty::vertex_arrays);
}

void api::delete_vertex_arrays(Context& ctx, GLsizei count, const GLuint* names) {
  for (const GLuint name : given_names(ctx, count, names)) {
    if (ctx.vertex.names.erase(name) == ctx.vertex.array) bind_vertex_array(ctx, 0);
  }
}

void enable_array(Context& ctx, VertexArray& object, unsigned slot, bool on) {
  ctx.set(object.enabled, on ? object.enabled | 1U << slot : object.enabled & ~(1U << slot), {Dirty::vertex_arrays});
}

void enable_generic_array(Context& ctx, VertexArray& object, GLuint index, bool on) {
  if (check_attribute(ctx, index)) enable_array(ctx, object, index, on);
}

void set_array(Context& ctx, VertexArray& object, unsigned slot, const ArrayRules& rules, GLint size, GLenum type,
               ArraySource& source) {
  if (!check_stride(ctx, source.stride, pointer_stride_limit(ctx))) return;
  const auto format = to_format(ctx, rules, size, type);
  if (!format) return;
  const bool in_client_memory = source.pointer && !source.buffer;
  if (in_client_memory && object.name != 0) {
    return ctx.invalid_operation("a vertex array object cannot point to client memory");
  }

  AttributeArray& array = object.arrays[slot];
  store_format(array, rules, *format, type);
  array.binding = slot;
  array.relative_offset = 0;
  array.stride = source.stride;
  array.pointer = source.pointer;
  const GLsizei stride = source.stride != 0 ? source.stride : static_cast<GLsizei>(format->bytes());
  store_binding(ctx, object.bindings[slot], std::move(source.buffer), reinterpret_cast<uintptr_t>(source.pointer),
                stride);
  object.bindings[slot].in_client_memory = in_client_memory;
}

void set_generic_array(Context& ctx, VertexArray& object, GLuint index, const ArrayRules& rules, GLint size,
                       GLenum type, ArraySource& source) {
  if (check_attribute(ctx, index)) set_array(ctx, object, index, rules, size, type, source);
}

void set_generic_format(Context& ctx, VertexArray& object, GLuint index, const ArrayRules& rules, GLint size,
                        GLenum type, GLuint relative_offset) {
  if (!check_attribute(ctx, index)) return;
  const auto format = to_format(ctx, rules, size, type);
  if (!format) return;
  if (relative_offset > limits::vertex_attrib_relative_offset) {
    return ctx.invalid_value("the relative offset is above {}", limits::vertex_attrib_relative_offset);
  }
  store_format(object.arrays[index], rules, *format, type);
  object.arrays[index].relative_offset = relative_offset;
  ctx.dirty.set(Dirty::vertex_arrays);
}

void set_attribute_binding(Context& ctx, VertexArray& object, GLuint index, GLuint binding) {
  if (!check_attribute(ctx, index) || !check_binding(ctx, binding)) return;
  ctx.set(object.arrays[index].binding, binding, {Dirty::vertex_arrays});
}

void set_binding_divisor(Context& ctx, VertexArray& object, GLuint binding, GLuint divisor) {
  if (check_binding(ctx, binding)) ctx.set(object.bindings[binding].divisor, divisor, {Dirty::vertex_arrays});
}

void set_attribute_divisor(Context& ctx, VertexArray& object, GLuint index, GLuint divisor) {
  if (!check_attribute(ctx, index)) return;
  set_attribute_binding(ctx, object, index, index);
  set_binding_divisor(ctx, object, index, divisor);
}

void set_vertex_buffer(Context& ctx, VertexArray& object, GLuint binding, GLuint name, GLintptr offset,
                       GLsizei stride) {
  if (!check_binding(ctx, binding) || !check_offset_and_stride(ctx, offset, stride)) return;
  if (name != 0 && ctx.is_es() && !ctx.shared->buffers.is_used(name)) {
    return ctx.invalid_operation("{} did not come from glGenBuffers", name);
  }
  if (auto buffer = buffer_to_bind(ctx, name)) {
    store_binding(ctx, object.bindings[binding], std::move(*buffer), offset, stride);
  }
}

/// An error in one binding leaves the others to be made.
void set_vertex_buffers(Context& ctx, VertexArray& object, GLuint first, GLsizei count, const GLuint* names,
                        const GLintptr* offsets, const GLsizei* strides) {
  if (!check_binding_span(ctx, first, count, limits::vertex_attrib_bindings)) return;
  for (GLsizei i = 0; i < count; ++i) {
    VertexBinding& binding = object.bindings[first + i];
    if (!names || !offsets || !strides) {
      store_binding(ctx, binding, nullptr, 0, VertexBinding().stride);
    } else if (check_offset_and_stride(ctx, offsets[i], strides[i])) {
      auto buffer = existing_buffer_or_none(ctx, names[i]);
      if (buffer) store_binding(ctx, binding, std::move(*buffer), offsets[i], strides[i]);
    }
  }
}

void set_element_buffer(Context& ctx, VertexArray& object, GLuint name) {
  if (auto buffer = existing_buffer_or_none(ctx, name)) object.elements = std::move(*buffer);
}

}  // namespace lp::gl
