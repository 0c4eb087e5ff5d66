#include "mesa/legacy/immediate/named_arrays.h"

#include <memory>

#include "mesa/api/lookup.h"
#include "mesa/context/get.h"
#include "mesa/immediate_api.h"
#include "mesa/legacy/immediate/commands.h"
#include "mesa/vertex/arrays.h"

namespace lp::gl {
namespace {

/// Lets the queries of the bound object answer for another.
Substitution<std::shared_ptr<VertexArray>> as_if_bound(Context& ctx, const VertexArray& object) {
  return {ctx.vertex.array, ctx.vertex.names.find(object.name)};
}

/// The enables, sizes, types, strides and buffers of the arrays, and the two selectors that go with them.
bool is_array_value(GLenum pname) {
  const auto within = [&](GLenum first, GLenum last) { return pname >= first && pname <= last; };
  return within(GL_VERTEX_ARRAY, GL_EDGE_FLAG_ARRAY_STRIDE) ||
         within(GL_ARRAY_BUFFER_BINDING, GL_FOG_COORD_ARRAY_BUFFER_BINDING) ||
         within(GL_FOG_COORD_ARRAY_TYPE, GL_FOG_COORD_ARRAY) ||
         within(GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY) || pname == GL_CLIENT_ACTIVE_TEXTURE;
}

bool is_array_pointer(GLenum pname) {
  return (pname >= GL_VERTEX_ARRAY_POINTER && pname <= GL_EDGE_FLAG_ARRAY_POINTER) ||
         pname == GL_FOG_COORD_ARRAY_POINTER || pname == GL_SECONDARY_COLOR_ARRAY_POINTER;
}

}  // namespace

std::optional<Substitution<unsigned>> select_client_unit(Context& ctx, int64_t unit, GLenum error) {
  if (unit < limits::texture_coords) {
    return Substitution<unsigned>(ctx.immediate.client_active_texture, unit);
  }
  ctx.error(error, "there are only {} sets of texture coordinates", limits::texture_coords);
  return std::nullopt;
}

bool belongs_to_texcoord_array(GLenum pname) {
  return pname == GL_TEXTURE_COORD_ARRAY || pname == GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING ||
         (pname >= GL_TEXTURE_COORD_ARRAY_SIZE && pname <= GL_TEXTURE_COORD_ARRAY_COUNT_EXT);
}

void enable_named_array(Context& ctx, VertexArray& object, GLenum array, bool on) {
  const GLenum unit = array - GL_TEXTURE0;
  if (unit < limits::texture_coords) return enable_array(ctx, object, slot_texcoord0 + unit, on);
  enable_client_array(ctx, object, array, on);
}

void enable_texcoord_array(Context& ctx, GLenum array, GLuint unit, bool on) {
  if (array != GL_TEXTURE_COORD_ARRAY) return ctx.invalid_enum("indexed array", array);
  if (check_index(ctx, unit, limits::texture_coords)) enable_array(ctx, *ctx.vertex.array, slot_texcoord0 + unit, on);
}

void api::get_pointeri_v_ext(Context& ctx, GLenum pname, GLuint unit, void** pointer) {
  if (pname != GL_TEXTURE_COORD_ARRAY_POINTER) return ctx.invalid_enum("indexed pointer", pname);
  get_indexed_array_pointer(ctx, *ctx.vertex.array, unit, pname, pointer);
}

void get_named_array_value(Context& ctx, const VertexArray& object, GLenum pname, Results& out) {
  if (is_array_pointer(pname)) {
    void* pointer = nullptr;
    get_named_array_pointer(ctx, object, pname, &pointer);
    return out.put(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer)));
  }
  if (!is_array_value(pname)) return ctx.invalid_enum("vertex array parameter", pname);
  const auto bound = as_if_bound(ctx, object);
  get_values(ctx, pname, no_index, out);
}

void get_named_array_pointer(Context& ctx, const VertexArray& object, GLenum pname, void** pointer) {
  if (!is_array_pointer(pname)) return ctx.invalid_enum("array pointer", pname);
  const auto bound = as_if_bound(ctx, object);
  const void* found = nullptr;
  get_pointer(ctx, pname, no_index, found);
  if (pointer) *pointer = const_cast<void*>(found);
}

void get_indexed_array_value(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, Results& out) {
  if (belongs_to_texcoord_array(pname)) {
    const auto bound = as_if_bound(ctx, object);
    get_values(ctx, pname, index, out);
  } else if (check_attribute(ctx, index)) {
    get_array_parameter(ctx, object, index, pname, out);
  }
}

void get_indexed_array_pointer(Context& ctx, const VertexArray& object, GLuint index, GLenum pname, void** pointer) {
  if (pname != GL_TEXTURE_COORD_ARRAY_POINTER) return get_attribute_pointer(ctx, object, index, pname, pointer);
  if (check_index(ctx, index, limits::texture_coords) && pointer) {
    *pointer = const_cast<void*>(object.arrays[slot_texcoord0 + index].pointer);
  }
}

}  // namespace lp::gl
