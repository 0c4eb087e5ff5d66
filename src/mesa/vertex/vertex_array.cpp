// Vertex array objects and generic attributes: GL 4.6 sections 10.2, 10.3 and 10.5.
#include <bit>
#include <optional>

#include "mesa/context/objects.h"
#include "mesa/hooks.h"
#include "mesa/vertex/commands.h"
#include "mesa/vertex_api.h"

namespace lp::gl {
namespace {

using pipe::VertexType;

constexpr EnumSet<VertexType> integer_types{VertexType::i8,  VertexType::u8,  VertexType::i16,
                                            VertexType::u16, VertexType::i32, VertexType::u32};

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
      if (ctx.has(Extension::ARB_vertex_type_10f_11f_11f_rev)) return VertexType::uf11_11_10;
      break;
  }
  return std::nullopt;
}

bool check_format(Context& ctx, const ArrayRules& rules, GLint size, VertexType type) {
  const bool packed = type == VertexType::i10_10_10_2 || type == VertexType::u10_10_10_2;
  if (size == GL_BGRA && rules.bgra) {
    if (type != VertexType::u8 && !packed)
      return ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs bytes or a packed type");
    if (!rules.normalized) return ctx.fail(GL_INVALID_OPERATION, "GL_BGRA needs normalised values");
    return true;
  }
  if (size < rules.min_size || size > rules.max_size) return ctx.fail(GL_INVALID_VALUE, "the size cannot be {}", size);
  // A normal has no size of its own, and takes three of a packed type's components.
  if (packed && size != 4 && (rules.max_size == 4 || rules.bgra)) {
    return ctx.fail(GL_INVALID_OPERATION, "a packed type needs size 4");
  }
  if (type == VertexType::uf11_11_10 && size != 3) return ctx.fail(GL_INVALID_OPERATION, "this type needs size 3");
  return true;
}

bool check_array_object(Context& ctx) {
  if (ctx.is_core() && ctx.vertex.array->name == 0) {
    return ctx.fail(GL_INVALID_OPERATION, "no vertex array object is bound");
  }
  return true;
}

bool check_attribute(Context& ctx, GLuint index) {
  if (index >= limits::vertex_attribs) {
    return ctx.fail(GL_INVALID_VALUE, "attribute {} is not below {}", index, limits::vertex_attribs);
  }
  return true;
}

void get_current_attribute(Context& ctx, GLuint index, Results& out) {
  if (index == 0 && ctx.is_compat()) return ctx.invalid_operation("attribute 0 has no current value");
  const pipe::Bits4& value = ctx.vertex.current[index];
  if (out.pure) return out.put(value);
  out.put(std::bit_cast<pipe::Vec4>(value));
}

}  // namespace

VertexArray::VertexArray(GLuint name) : Object(name) {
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

void enable_array(Context& ctx, unsigned slot, bool on) {
  uint32_t& enabled = ctx.vertex.array->enabled;
  ctx.set(enabled, on ? enabled | 1U << slot : enabled & ~(1U << slot), {Dirty::vertex_arrays});
}

void enable_generic_array(Context& ctx, GLuint index, bool on) {
  if (check_attribute(ctx, index) && check_array_object(ctx)) enable_array(ctx, index, on);
}

void set_array(Context& ctx, unsigned slot, const ArrayRules& rules, GLint size, GLenum type, GLsizei stride,
               const void* pointer) {
  if (!check_array_object(ctx)) return;
  if (stride < 0) return ctx.invalid_value("the stride is negative");
  const auto vertex_type = to_vertex_type(ctx, type);
  if (!vertex_type || !rules.types.has(*vertex_type)) return ctx.invalid_enum("type", type);
  if (!check_format(ctx, rules, size, *vertex_type)) return;
  const bool in_client_memory = pointer && !ctx.buffers.array;
  if (in_client_memory && ctx.vertex.array->name != 0) {
    return ctx.invalid_operation("a vertex array object cannot point to client memory");
  }

  AttributeArray& array = ctx.vertex.array->arrays[slot];
  array.size = size;
  array.type = type;
  array.stride = stride;
  array.normalized = rules.normalized;
  array.integer = rules.integer;
  array.pointer = pointer;
  array.buffer = ctx.buffers.array;
  array.in_client_memory = in_client_memory;
  array.format = {.type = *vertex_type, .count = static_cast<uint8_t>(std::min(size, 4)), .bgra = size == GL_BGRA};
  if (rules.integer) array.format.conversion = pipe::VertexConversion::integer;
  if (rules.normalized) array.format.conversion = normalization(ctx);
  ctx.dirty.set(Dirty::vertex_arrays);
}

void api::vertex_attrib_pointer(Context& ctx, GLuint index, GLint size, GLenum type, GLboolean normalized,
                                GLsizei stride, const void* pointer) {
  const ArrayRules rules{1, 4, !ctx.is_es(), EnumSet<VertexType>::all(), normalized != GL_FALSE};
  if (check_attribute(ctx, index)) set_array(ctx, index, rules, size, type, stride, pointer);
}

void api::vertex_attrib_ipointer(Context& ctx, GLuint index, GLint size, GLenum type, GLsizei stride,
                                 const void* pointer) {
  constexpr ArrayRules rules{1, 4, false, integer_types, false, true};
  if (check_attribute(ctx, index)) set_array(ctx, index, rules, size, type, stride, pointer);
}

void api::vertex_attrib_divisor(Context& ctx, GLuint index, GLuint divisor) {
  if (check_attribute(ctx, index)) ctx.set(ctx.vertex.array->arrays[index].divisor, divisor, {Dirty::vertex_arrays});
}

void get_vertex_attrib(Context& ctx, GLuint index, GLenum pname, Results& out) {
  if (!check_attribute(ctx, index)) return;
  const AttributeArray& array = ctx.vertex.array->arrays[index];
  switch (pname) {
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: return out.put(ctx.vertex.array->is_enabled(index));
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: return out.put(array.size);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: return out.put(array.stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: return out.put(array.type);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: return out.put(array.normalized);
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER: return out.put(array.integer);
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: return out.put(array.divisor);
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: return out.put(name_of(array.buffer));
    case GL_CURRENT_VERTEX_ATTRIB: return get_current_attribute(ctx, index, out);
    default: return ctx.invalid_enum("attribute parameter", pname);
  }
}

void api::get_vertex_attrib_pointerv(Context& ctx, GLuint index, GLenum pname, void** pointer) {
  if (!check_attribute(ctx, index)) return;
  if (pname != GL_VERTEX_ATTRIB_ARRAY_POINTER) return ctx.invalid_enum("attribute pointer", pname);
  *pointer = const_cast<void*>(ctx.vertex.array->arrays[index].pointer);
}

void set_generic_attribute(Context& ctx, GLuint index, const pipe::Bits4& value) {
  if (!check_attribute(ctx, index)) return;
  if (ctx.is_compat()) return immediate_attribute(ctx, index, value);
  set_current_attribute(ctx, index, value);
}

void set_packed_attribute(Context& ctx, GLuint index, GLenum type, bool normalized, unsigned size, GLuint packed) {
  pipe::Vec4 value;
  if (unpack_attribute(ctx, type, normalized, size, packed, value)) {
    set_generic_attribute(ctx, index, std::bit_cast<pipe::Bits4>(value));
  }
}

}  // namespace lp::gl
