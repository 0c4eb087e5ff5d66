#pragma once

#include <cstdint>

namespace lp::glsl {

enum class Precision : uint8_t { none, low, medium, high };
enum class Interpolation : uint8_t { none, smooth, flat, noperspective };
enum class Sampling : uint8_t { center, centroid, sample };
enum class Packing : uint8_t { none, shared, packed, std140, std430 };

/// What a declaration says besides its type and storage. Numbers that it leaves out are -1.
struct Qualifiers {
  Precision precision = Precision::none;  ///< Only in GLSL ES, where defaults have been applied.
  Interpolation interpolation = Interpolation::none;
  Sampling sampling = Sampling::center;
  Packing packing = Packing::none;  ///< Set on each variable and member of a uniform block.
  bool row_major = false;           ///< Of a block member; it holds for every matrix within.
  bool invariant = false;
  int32_t location = -1;
  int32_t index = -1;  ///< The blend source of a fragment output.
  int32_t binding = -1;

  bool operator==(const Qualifiers&) const = default;
};

/// The meaning of a gl_* variable. builtins/variables.def gives their names and types.
enum class Builtin : uint8_t {
  none,
  state,  ///< A uniform that mirrors GL state, such as gl_DepthRange or gl_LightSource. Its name says which.

  // Vertex attributes
  vertex,
  normal,
  color_attribute,
  secondary_color_attribute,
  fog_coord,
  multi_tex_coord0,
  multi_tex_coord1,
  multi_tex_coord2,
  multi_tex_coord3,
  multi_tex_coord4,
  multi_tex_coord5,
  multi_tex_coord6,
  multi_tex_coord7,

  // Values between stages. A fragment shader's gl_Color and gl_SecondaryColor are the front colours.
  position,
  point_size,
  clip_distance,
  clip_vertex,
  front_color,
  back_color,
  front_secondary_color,
  back_secondary_color,
  tex_coord,
  fog_frag_coord,
  primitive_id,  ///< Also gl_PrimitiveIDIn, a system value.
  layer,
  per_vertex,  ///< gl_in. Its fields have meanings of their own.

  // Values that the pipeline supplies
  vertex_id,
  instance_id,
  frag_coord,
  front_facing,
  point_coord,

  // Fragment outputs
  frag_color,
  frag_data,
  frag_depth,
  secondary_frag_color,
  secondary_frag_data,
  frag_stencil,
};

}  // namespace lp::glsl
