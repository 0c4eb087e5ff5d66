#pragma once

#include <array>
#include <bit>
#include <vector>

#include "gallium/format/numeric.h"
#include "mesa/legacy/immediate/immediate.h"
#include "mesa/vertex/vertex_array.h"

/// What the rows of immediate.api call.
namespace lp::gl {

template <unsigned size, typename T>
void set_scaled(Context& ctx, unsigned slot, const T* components) {
  set_attribute(ctx, slot, scaled_value<size>(components), size);
}

template <unsigned size, typename T>
void set_normalized(Context& ctx, unsigned slot, const T* components) {
  set_attribute(ctx, slot, normalized_value<size>(components), size);
}

template <unsigned size>
void set_halves(Context& ctx, unsigned slot, const GLhalfNV* halves) {
  std::array<float, size> components;
  for (unsigned i = 0; i < size; ++i) components[i] = format::half_to_float(halves[i]);
  set_scaled<size>(ctx, slot, components.data());
}

inline void set_edge_flag(Context& ctx, GLboolean flag) {
  const bool on = flag != GL_FALSE;
  set_scaled<1>(ctx, slot_edge_flag, &on);
}

void set_packed(Context& ctx, unsigned slot, GLenum type, bool normalized, unsigned size, GLuint packed);

/// Another name is undefined, and wraps around.
inline unsigned texcoord_slot(GLenum texture) {
  return slot_texcoord0 + (texture - GL_TEXTURE0) % limits::texture_coords;
}

void draw_rect(Context& ctx, double x1, double y1, double x2, double y2);

inline pipe::Vec4 current_value(const Context& ctx, unsigned slot) {
  return std::bit_cast<pipe::Vec4>(ctx.vertex.current[slot]);
}
inline std::array<float, 3> current_normal(const Context& ctx) {
  const pipe::Vec4 normal = current_value(ctx, slot_normal);
  return {normal[0], normal[1], normal[2]};
}
/// Of the active texture unit; empty after an error.
std::vector<float> current_texcoord(Context& ctx);

/// The slot of an array such as GL_COLOR_ARRAY; slot_count if there is none.
unsigned client_slot(const Context& ctx, GLenum array);
inline const AttributeArray& client_array(const Context& ctx, GLenum array) {
  return ctx.vertex.array->arrays[client_slot(ctx, array)];
}
void set_client_array(Context& ctx, VertexArray& object, GLenum array, GLint size, GLenum type, ArraySource& source);
void enable_client_array(Context& ctx, VertexArray& object, GLenum array, bool on);
/// glArrayElement.
void array_element_or_restart(Context& ctx, GLint index);

}  // namespace lp::gl
