// The current values of generic attributes, and queries of their arrays: GL 4.6 sections 10.2 and 10.5.
#include <algorithm>
#include <array>
#include <bit>

#include "gallium/format/numeric.h"
#include "mesa/hooks.h"
#include "mesa/vertex/arrays.h"
#include "mesa/vertex/commands.h"

namespace lp::gl {
namespace {

using DoublePair = std::array<double, 2>;

bool has_current_value(Context& ctx, GLuint index) {
  return index != 0 || !ctx.is_compat() || ctx.fail(GL_INVALID_OPERATION, "attribute 0 has no current value");
}

}  // namespace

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

void set_double_attribute(Context& ctx, GLuint index, unsigned size, const double* components) {
  if (!check_attribute(ctx, index)) return;
  std::array<double, 4> value{0, 0, 0, 1};
  std::copy_n(components, size, value.begin());
  // A batch of immediate mode holds only the first two, so it is drawn before the others change.
  if ((ctx.mode & gate_batched) && !(ctx.mode & gate_begin_end)) flush_vertices(ctx);
  ctx.vertex.current_last_doubles[index] = std::bit_cast<pipe::Bits4>(DoublePair{value[2], value[3]});
  ctx.vertex.changed_current |= 1U << index;
  ctx.dirty.set(Dirty::current_attributes);
  set_generic_attribute(ctx, index, std::bit_cast<pipe::Bits4>(DoublePair{value[0], value[1]}));
}

/// The last attribute comes first, since attribute 0 makes a vertex.
void set_half_attributes(Context& ctx, GLuint first, GLsizei count, unsigned size, const GLhalfNV* components) {
  if (count < 0) return ctx.invalid_value("the count is negative");
  if (count == 0 || !check_attribute(ctx, first) || !check_attribute(ctx, first + count - 1)) return;
  for (auto i = static_cast<size_t>(count); i-- > 0;) {
    pipe::Vec4 value{0, 0, 0, 1};
    std::transform(components + i * size, components + (i + 1) * size, value.begin(), format::half_to_float);
    set_generic_attribute(ctx, first + i, std::bit_cast<pipe::Bits4>(value));
  }
}

int64_t binding_value(const VertexBinding& binding, GLenum pname) {
  switch (pname) {
    case GL_VERTEX_BINDING_OFFSET: return static_cast<int64_t>(binding.offset);
    case GL_VERTEX_BINDING_STRIDE: return binding.stride;
    case GL_VERTEX_BINDING_DIVISOR: return binding.divisor;
    default: return name_of(binding.buffer);
  }
}

void get_array_parameter(Context& ctx, const VertexArray& object, unsigned slot, GLenum pname, Results& out) {
  const AttributeArray& array = object.arrays[slot];
  switch (pname) {
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: return out.put(object.is_enabled(slot));
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: return out.put(array.size);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: return out.put(array.stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: return out.put(array.type);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: return out.put(array.normalized);
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER: return out.put(array.format.conversion == pipe::VertexConversion::integer);
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: return out.put(object.binding_of(slot).divisor);
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: return out.put(name_of(object.binding_of(slot).buffer));
    case GL_VERTEX_ATTRIB_BINDING: return out.put(array.binding);
    case GL_VERTEX_ATTRIB_RELATIVE_OFFSET: return out.put(array.relative_offset);
    case GL_VERTEX_ATTRIB_ARRAY_LONG:
      if (!ctx.is_es()) return out.put(array.format.conversion == pipe::VertexConversion::raw);
      break;
  }
  ctx.invalid_enum("attribute parameter", pname);
}

void get_vertex_attrib(Context& ctx, GLuint index, GLenum pname, Results& out) {
  if (!check_attribute(ctx, index)) return;
  if (pname != GL_CURRENT_VERTEX_ATTRIB) return get_array_parameter(ctx, *ctx.vertex.array, index, pname, out);
  if (!has_current_value(ctx, index)) return;
  const pipe::Bits4& value = ctx.vertex.current[index];
  if (out.pure) return out.put(value);
  out.put(std::bit_cast<pipe::Vec4>(value));
}

void get_double_attrib(Context& ctx, GLuint index, GLenum pname, Results& out) {
  if (pname != GL_CURRENT_VERTEX_ATTRIB) return get_vertex_attrib(ctx, index, pname, out);
  if (!check_attribute(ctx, index) || !has_current_value(ctx, index)) return;
  out.put(std::bit_cast<DoublePair>(ctx.vertex.current[index]),
          std::bit_cast<DoublePair>(ctx.vertex.current_last_doubles[index]));
}

void get_attribute_pointer(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, void** pointer) {
  if (!check_attribute(ctx, index)) return;
  if (pname != GL_VERTEX_ATTRIB_ARRAY_POINTER) return ctx.invalid_enum("attribute pointer", pname);
  if (pointer) *pointer = const_cast<void*>(object.arrays[index].pointer);
}

void get_object_parameter(Context& ctx, const VertexArray& object, GLenum pname, Results& out) {
  if (pname != GL_ELEMENT_ARRAY_BUFFER_BINDING) return ctx.invalid_enum("vertex array parameter", pname);
  out.put(name_of(object.elements));
}

void get_indexed_parameter(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, Results& out) {
  if (out.type == ValueType::int64 && pname != GL_VERTEX_BINDING_OFFSET) {
    return ctx.invalid_enum("64-bit vertex array parameter", pname);
  }
  static_assert(limits::vertex_attrib_bindings == limits::vertex_attribs);
  if (!check_attribute(ctx, index)) return;
  switch (pname) {
    case GL_VERTEX_BINDING_OFFSET:
    case GL_VERTEX_BINDING_STRIDE:
    case GL_VERTEX_BINDING_DIVISOR:
    case GL_VERTEX_BINDING_BUFFER: return out.put(binding_value(object.bindings[index], pname));
    default: return get_array_parameter(ctx, object, index, pname, out);
  }
}

}  // namespace lp::gl
