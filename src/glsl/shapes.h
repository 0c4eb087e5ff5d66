#pragma once

// What follows from the shape of a type, a sampler or an image.

#include <algorithm>

#include "glsl/type.h"

namespace lp::glsl {

/// The locations that an input or output takes. An array without a size counts as one element.
inline int64_t location_span(const Type* type) {
  if (type->is_array()) return std::max(type->length, 1U) * location_span(type->element);
  int64_t count = type->is_64bit() && type->rows > 2 ? 2 * type->columns : type->columns;
  for (const Field& field : type->fields) count += location_span(field.type);
  return count;
}

inline bool is_multisampled(SamplerShape shape) { return shape.dim == SamplerDim::multisample; }
inline bool has_levels(SamplerShape shape) {
  return shape.dim != SamplerDim::rectangle && shape.dim != SamplerDim::buffer && !is_multisampled(shape);
}
/// Whether a shadow sampler can have the shape.
inline bool can_compare(SamplerShape shape) {
  const bool is_flat = has_levels(shape) ? shape.dim != SamplerDim::d3 : shape.dim == SamplerDim::rectangle;
  return is_flat && shape.result == BaseType::float32;
}

inline unsigned coordinate_count(SamplerShape shape) { return shape.dimensions() + shape.arrayed; }
/// The third coordinate of a cube array chooses both the cube and its face.
inline unsigned image_coordinate_count(SamplerShape shape) {
  return shape.dim == SamplerDim::cube ? 3 : coordinate_count(shape);
}
inline unsigned size_component_count(SamplerShape shape) {
  return coordinate_count(shape) - (shape.dim == SamplerDim::cube);
}

}  // namespace lp::glsl
