#pragma once

#include <cstdint>

namespace lp::glsl {

enum class Precision : uint8_t { none, low, medium, high };
enum class Interpolation : uint8_t { none, smooth, flat, noperspective };
enum class Sampling : uint8_t { center, centroid, sample };
enum class Packing : uint8_t { none, shared, packed, std140, std430 };

enum class ImageFormat : uint8_t {
  none,
#define LP_GLSL_IMAGE_FORMAT(name, base, in_es) name,
#include "glsl/image_formats.def"
#undef LP_GLSL_IMAGE_FORMAT
};

/// The formats that atomic functions work on.
constexpr bool is_one_word(ImageFormat format) {
  return format == ImageFormat::r32f || format == ImageFormat::r32i || format == ImageFormat::r32ui;
}

/// The memory qualifiers, as bits of Qualifiers::memory.
namespace memory {
inline constexpr uint8_t coherent = 1;
inline constexpr uint8_t is_volatile = 2;
inline constexpr uint8_t restrict = 4;
inline constexpr uint8_t readonly = 8;
inline constexpr uint8_t writeonly = 16;
}  // namespace memory

/// What a declaration says besides its type and storage. Numbers that it leaves out are -1.
///
/// Members of blocks have inherited what the block and the defaults say. The variable of a block instance has the
/// block's own packing, binding, location, patch, stream and xfb_buffer; a member without an instance has its field's
/// qualifiers, and the block's binding.
struct Qualifiers {
  Precision precision = Precision::none;  ///< Only in GLSL ES, where defaults have been applied.
  Interpolation interpolation = Interpolation::none;
  Sampling sampling = Sampling::center;
  Packing packing = Packing::none;  ///< Set on each variable and member of a uniform or storage block.
  bool row_major = false;           ///< Of a block member; it holds for every matrix within.
  bool invariant = false;
  bool precise = false;  ///< The compiler has already marked the operations that lead to it.
  bool patch = false;    ///< One for a patch, not an array over its vertices. Also on gl_TessLevelOuter and Inner.
  bool fetches = false;  ///< An `inout` fragment output: it starts with the colour that the framebuffer has.
  uint8_t memory = 0;    ///< Of an image, or of a member of a storage block.
  ImageFormat format = ImageFormat::none;
  uint8_t stream = 0;      ///< Of an output of a geometry shader.
  uint8_t xfb_buffer = 0;  ///< Of an output. Element i of an array of blocks goes to the i-th buffer after it.
  /// If a member of an input or output block has one, all have: that within the first element of an array of blocks.
  int32_t location = -1;
  int32_t component = -1;  ///< In units of 32 bits.
  int32_t index = -1;      ///< The blend source of a fragment output.
  int32_t binding = -1;    ///< Of the first element. An atomic counter always has one.
  /// In bytes. Of an atomic counter, always. Of a member of a uniform or storage block that has `offset` or `align`:
  /// where it lies, with `align` applied. A member without one follows the member before it, as the packing says.
  int32_t offset = -1;
  int32_t matrix_stride = -1;  ///< In bytes, from SPIR-V.
  int32_t xfb_offset = -1;     ///< In bytes, on each output and member of a block that is recorded, and on no other.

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
  cull_distance,
  clip_vertex,
  front_color,
  back_color,
  front_secondary_color,
  back_secondary_color,
  tex_coord,
  fog_frag_coord,
  primitive_id,  ///< A system value in tessellation shaders, and as gl_PrimitiveIDIn.
  layer,
  viewport_index,
  tess_level_outer,  ///< float[4]: an output of a control shader and an input of an evaluation shader.
  tess_level_inner,  ///< float[2], likewise.
  per_vertex,        ///< gl_in or gl_out. Its fields have meanings of their own.

  // Values that the pipeline supplies
  vertex_id,
  instance_id,
  base_vertex,
  base_instance,
  draw_id,
  invocation_id,  ///< Of a geometry or tessellation control shader.
  patch_vertices,
  tess_coord,
  frag_coord,
  front_facing,
  point_coord,
  sample_id,
  sample_position,
  sample_mask_in,  ///< int[1]
  sample_count,    ///< gl_NumSamples
  helper_invocation,
  last_frag_data,  ///< vec4[gl_MaxDrawBuffers]: the colours that the framebuffer has.
  work_group_count,
  work_group_id,
  local_invocation_id,
  global_invocation_id,
  local_invocation_index,
  subgroup_invocation,  ///< A uint below subgroup_size. The masks of ARB_shader_ballot are computed from it.

  // Fragment outputs
  frag_color,
  frag_data,
  frag_depth,
  secondary_frag_color,
  secondary_frag_data,
  frag_stencil,
  sample_mask,  ///< int[1]
};

/// Whether it is a member of gl_PerVertex.
constexpr bool is_in_per_vertex(Builtin builtin) {
  return builtin >= Builtin::position && builtin <= Builtin::fog_frag_coord;
}

}  // namespace lp::glsl
