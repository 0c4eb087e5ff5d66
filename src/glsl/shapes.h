#pragma once

// What follows from the shape of a sampler or image.

#include "glsl/type.h"

namespace lp::glsl {

inline bool is_multisampled(SamplerShape shape) { return shape.dim == SamplerDim::multisample; }
inline bool has_levels(SamplerShape shape) {
  return shape.dim != SamplerDim::rectangle && shape.dim != SamplerDim::buffer && !is_multisampled(shape);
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
