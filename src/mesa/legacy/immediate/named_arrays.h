#pragma once

#include <optional>

#include "mesa/api/values.h"
#include "mesa/context/substitution.h"
#include "mesa/vertex/vertex_array.h"

/// The arrays of fixed function, as EXT_direct_state_access names them: by object and by texture unit.
namespace lp::gl {

/// Makes `unit` the client's active texture while the result lives. Nothing after raising `error`.
std::optional<Substitution<unsigned>> select_client_unit(Context& ctx, int64_t unit, GLenum error);
/// Whether glGet takes this name as a part of the array of texture coordinates.
bool belongs_to_texcoord_array(GLenum pname);

/// `array` may also be a texture unit.
void enable_named_array(Context& ctx, VertexArray& object, GLenum array, bool on);
void enable_texcoord_array(Context& ctx, GLenum array, GLuint unit, bool on);

void get_named_array_value(Context& ctx, const VertexArray& object, GLenum pname, Results& out);
void get_named_array_pointer(Context& ctx, const VertexArray& object, GLenum pname, void** pointer);
// `index` is a texture unit or a generic attribute, whichever `pname` asks about.
void get_indexed_array_value(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, Results& out);
void get_indexed_array_pointer(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, void** pointer);

}  // namespace lp::gl
