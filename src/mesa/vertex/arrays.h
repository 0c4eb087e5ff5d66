#pragma once

#include <optional>

#include "mesa/api/values.h"
#include "mesa/vertex/vertex_array.h"

/// What the rows of vertex.api call to change and query vertex array objects.
namespace lp::gl {

// The object that a command acts on; null after an error.
/// Core contexts have no default object.
VertexArray* bound_array(Context& ctx);
/// In ES, only the gl*Pointer commands work on the default object.
VertexArray* bound_array_with_bindings(Context& ctx);
VertexArray* named_array(Context& ctx, GLuint name);
/// For EXT_direct_state_access.
VertexArray* array_made_on_use(Context& ctx, GLuint name);

inline std::optional<ArraySource> bound_source(Context& ctx, const void* pointer, GLsizei stride) {
  return ArraySource{ctx.buffers.array, pointer, stride};
}
std::optional<ArraySource> named_source(Context& ctx, GLuint buffer, GLintptr offset, GLsizei stride);

bool check_attribute(Context& ctx, GLuint index);

ArrayRules float_rules(const Context& ctx, bool normalized);
extern const ArrayRules integer_rules;
extern const ArrayRules double_rules;

void set_generic_array(Context& ctx, VertexArray& object, GLuint index, const ArrayRules& rules, GLint size,
                       GLenum type, ArraySource& source);
void set_generic_format(Context& ctx, VertexArray& object, GLuint index, const ArrayRules& rules, GLint size,
                        GLenum type, GLuint relative_offset);
void enable_generic_array(Context& ctx, VertexArray& object, GLuint index, bool on);
void set_attribute_binding(Context& ctx, VertexArray& object, GLuint index, GLuint binding);
void set_attribute_divisor(Context& ctx, VertexArray& object, GLuint index, GLuint divisor);
void set_binding_divisor(Context& ctx, VertexArray& object, GLuint binding, GLuint divisor);
void set_vertex_buffer(Context& ctx, VertexArray& object, GLuint binding, GLuint name, GLintptr offset, GLsizei stride);
void set_vertex_buffers(Context& ctx, VertexArray& object, GLuint first, GLsizei count, const GLuint* names,
                        const GLintptr* offsets, const GLsizei* strides);
void set_element_buffer(Context& ctx, VertexArray& object, GLuint name);

/// `pname` is one of GL_VERTEX_BINDING_*.
int64_t binding_value(const VertexBinding& binding, GLenum pname);
/// What glGetVertexAttrib and its relatives say of the array in a slot.
void get_array_parameter(Context& ctx, const VertexArray& object, unsigned slot, GLenum pname, Results& out);
void get_vertex_attrib(Context& ctx, GLuint index, GLenum pname, Results& out);
void get_double_attrib(Context& ctx, GLuint index, GLenum pname, Results& out);
void get_attribute_pointer(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, void** pointer);
void get_object_parameter(Context& ctx, const VertexArray& object, GLenum pname, Results& out);
void get_indexed_parameter(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, Results& out);

}  // namespace lp::gl
