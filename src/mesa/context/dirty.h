#pragma once

#include "util/bits.h"

namespace lp::gl {

/// What has changed since the last draw. Only the state tracker clears these.
enum class Dirty {
  rasterizer,
  viewport,  ///< Any of them; scissors and depth ranges too.
  tests,     ///< Depth, stencil, alpha and sample coverage.
  blend,
  stipple,
  clip_planes,
  framebuffer,      ///< The draw framebuffer: which it is, its attachments, their images, its draw buffers.
  program,          ///< Which GLSL programs are in use, or their executables.
  legacy_program,   ///< Anything that the choice of fixed-function or assembly shaders depends on.
  constants,        ///< Uniforms, the parameters of assembly programs, or state that shaders can read.
  textures,         ///< Bindings, images, parameters, sampler objects, and the values of sampler uniforms.
  uniform_buffers,  ///< Their bindings and storage, and the bindings of blocks.
  storage_buffers,  ///< The same of shader storage blocks and of atomic counter buffers.
  images,           ///< Image units, and the values of image uniforms. Dirty::textures implies it.
  patches,          ///< The size of patches, and the default tessellation levels.
  vertex_arrays,
  current_attributes,
  feedback,  ///< Transform feedback has begun, paused, resumed or ended.
  mappings,  ///< A buffer has been mapped or unmapped.
};
using DirtySet = EnumSet<Dirty>;

}  // namespace lp::gl
