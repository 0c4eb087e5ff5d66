#pragma once

#include <cstdint>
#include <optional>

#include "gallium/pipe/resource.h"
#include "mesa/pixel/image.h"

namespace lp::gl {

/// The kinds of texture. Those of fixed function come first, in the order of their priority.
enum class Target : uint8_t {
  cube,
  tex_3d,
  rect,
  tex_2d,
  tex_1d,
  array_1d,
  array_2d,
  cube_array,
  ms_2d,
  ms_array_2d,
  buffer,
  external,
};
constexpr unsigned target_count = 12;
constexpr int32_t cube_faces = 6;

struct TargetInfo {
  GLenum name;
  GLenum proxy;
  pipe::TextureTarget lookup;
  uint8_t dimensions;  ///< Of the commands that give it images; zero if there are none.
  uint8_t axes;        ///< The dimensions that halve from level to level. One more counts layers.
  uint8_t levels;
  int32_t max_size;
  bool multisample;

  bool is_array() const { return dimensions > axes; }
};

const TargetInfo& describe(Target target);
inline unsigned face_count(Target target) { return target == Target::cube ? cube_faces : 1; }
inline bool has_cubes(Target target) { return target == Target::cube || target == Target::cube_array; }
/// Whether its images have several layers, slices or faces.
inline bool has_layers(Target target) {
  return describe(target).dimensions == 3 || describe(target).is_array() || target == Target::cube;
}
/// The target that a shader's sampler reads.
Target target_of(pipe::TextureTarget lookup, bool external);

/// Nothing if the context has no such target.
std::optional<Target> find_target(const Context& ctx, GLenum name);

/// What the `target` of an image command names.
struct ImageTarget {
  Target target;
  uint8_t face = 0;
  bool proxy = false;
};
/// It knows proxies and the faces of a cube, but not GL_TEXTURE_CUBE_MAP.
std::optional<ImageTarget> find_image_target(const Context& ctx, GLenum name);

/// The size `levels` levels further down.
Extent minify(Target target, const Extent& size, unsigned levels);
/// How many levels it takes to reach a single texel, the first included.
unsigned full_level_count(Target target, const Extent& size);

}  // namespace lp::gl
