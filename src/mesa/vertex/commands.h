#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "mesa/vertex/vertex_array.h"

/// What the rows of vertex.api call to set current values.
namespace lp::gl {

inline void set_restart_index(Context& ctx, GLuint index) { ctx.vertex.restart_index = index; }

void set_generic_attribute(Context& ctx, GLuint index, const pipe::Bits4& value);
void set_packed_attribute(Context& ctx, GLuint index, GLenum type, bool normalized, unsigned size, GLuint packed);
void set_double_attribute(Context& ctx, GLuint index, unsigned size, const double* components);
void set_half_attributes(Context& ctx, GLuint first, GLsizei count, unsigned size, const GLhalfNV* components);

/// How the context's version turns signed integers into [-1, 1]; GL 4.2 and ES 3.0 made zero exact.
inline pipe::VertexConversion normalization(const Context& ctx) {
  return ctx.is_es1() ? pipe::VertexConversion::normalized_legacy : pipe::VertexConversion::normalized;
}

/// An integer of `bits` bits as a float.
float convert_component(int64_t value, unsigned bits, bool is_signed, pipe::VertexConversion conversion);

/// The missing components are those of (0, 0, 0, 1).
template <unsigned size, typename T>
pipe::Vec4 padded_vector(const T* components) {
  pipe::Vec4 vector{0, 0, 0, 1};
  for (unsigned i = 0; i < size; ++i) vector[i] = static_cast<float>(components[i]);
  return vector;
}

template <unsigned size, typename T>
void set_scaled_attribute(Context& ctx, GLuint index, const T* components) {
  set_generic_attribute(ctx, index, std::bit_cast<pipe::Bits4>(padded_vector<size>(components)));
}

template <typename T>
void set_normalized_attribute(Context& ctx, GLuint index, const T* components) {
  pipe::Vec4 value;
  for (unsigned i = 0; i < 4; ++i) {
    value[i] = convert_component(components[i], 8 * sizeof(T), std::is_signed_v<T>, normalization(ctx));
  }
  set_generic_attribute(ctx, index, std::bit_cast<pipe::Bits4>(value));
}

template <unsigned size, typename T>
void set_integer_attribute(Context& ctx, GLuint index, const T* components) {
  pipe::Bits4 value{0, 0, 0, 1};
  std::copy_n(components, size, value.begin());
  set_generic_attribute(ctx, index, value);
}

}  // namespace lp::gl
