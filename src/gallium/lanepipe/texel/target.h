#pragma once

#include "gallium/tgsi/shader.h"

namespace lp::driver {

constexpr unsigned cube_faces = 6;

constexpr bool is_cube(tgsi::TextureTarget target) {
  return target == tgsi::TextureTarget::cube || target == tgsi::TextureTarget::cube_array;
}

constexpr bool is_multisampled(tgsi::TextureTarget target) {
  return target == tgsi::TextureTarget::ms_2d || target == tgsi::TextureTarget::ms_array_2d;
}

inline bool is_array(tgsi::TextureTarget target) {
  return tgsi::coordinate_count(target) > tgsi::dimension_count(target);
}

/// The product divides by six for every number of layers that a texture can have.
template <typename T>
T whole_cubes(T faces) {
  return (faces * 43691) >> 18;
}

/// The axes along which texels are filtered.
inline unsigned image_dimensions(tgsi::TextureTarget target) {
  return is_cube(target) ? 2 : tgsi::dimension_count(target);
}

}  // namespace lp::driver
