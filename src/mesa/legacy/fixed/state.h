#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "mesa/context/context.h"
#include "mesa/legacy/assembly/resources.h"
#include "mesa/legacy/fixed/matrix.h"
#include "mesa/legacy/fixed/state_variable.h"

/// The state of fixed-function vertex and fragment processing. Positions, directions and planes are in eye coordinates.
namespace lp::gl {

struct Light {
  bool enabled = false;
  pipe::Vec4 ambient{0, 0, 0, 1};
  pipe::Vec4 diffuse{0, 0, 0, 1};
  pipe::Vec4 specular{0, 0, 0, 1};
  pipe::Vec4 position{0, 0, 1, 0};
  std::array<float, 3> spot_direction{0, 0, -1};
  float spot_exponent = 0;
  float spot_cutoff = 180;
  float spot_cosine = -1;
  std::array<float, 3> attenuation{1, 0, 0};
};

enum class MaterialProperty : uint8_t { ambient, diffuse, specular, emission, shininess };
constexpr unsigned material_property_count = 5;
constexpr unsigned material_count = 2 * material_property_count;

/// Numbers the properties of both faces. The front is face 0.
constexpr unsigned material_index(unsigned face, MaterialProperty property) {
  return face * material_property_count + static_cast<unsigned>(property);
}
/// A bit for each material_index.
using MaterialSet = uint16_t;

/// GL_LIGHTING_BIT, but for what is in ShadingState.
struct LightingState {
  static constexpr pipe::Vec4 dim{0.2F, 0.2F, 0.2F, 1};
  static constexpr pipe::Vec4 bright{0.8F, 0.8F, 0.8F, 1};
  static constexpr pipe::Vec4 black{0, 0, 0, 1};
  static constexpr pipe::Vec4 white{1, 1, 1, 1};

  bool enabled = false;
  std::array<Light, limits::lights> lights{{{.diffuse = white, .specular = white}}};
  pipe::Vec4 model_ambient = dim;
  bool local_viewer = false;
  bool two_sided = false;
  GLenum color_control = GL_SINGLE_COLOR;

  /// Shininess is in x.
  std::array<pipe::Vec4, material_count> material{dim, bright, black, black, black, dim, bright, black, black, black};
  std::array<std::array<float, 3>, 2> color_indexes{{{0, 1, 1}, {0, 1, 1}}};
  bool color_material = false;
  GLenum color_material_face = GL_FRONT_AND_BACK;
  GLenum color_material_mode = GL_AMBIENT_AND_DIFFUSE;
};

/// GL_FOG_BIT.
struct FogState {
  bool enabled = false;
  bool color_sum = false;
  GLenum mode = GL_EXP;
  GLenum source = GL_FRAGMENT_DEPTH;
  GLenum distance = GL_EYE_PLANE_ABSOLUTE_NV;
  pipe::Vec4 color{};  ///< Not clamped.
  float density = 1;
  float start = 0;
  float end = 1;
  float index = 0;
};

/// GL_TRANSFORM_BIT, but for what is in ClipState.
struct TransformState {
  GLenum matrix_mode = GL_MODELVIEW;
  bool normalize = false;
  bool rescale_normal = false;
  std::array<pipe::Vec4, limits::clip_planes> clip_planes{};
};

struct TexGen {
  bool enabled = false;
  GLenum mode = GL_EYE_LINEAR;
  pipe::Vec4 object_plane{};
  pipe::Vec4 eye_plane{};
};

struct Combiner {
  GLenum function = GL_MODULATE;
  std::array<GLenum, 4> sources{GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ZERO};
  std::array<GLenum, 4> operands{GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
  uint8_t scale = 1;
};

/// One unit's part of GL_TEXTURE_BIT, but for what is in TextureUnit.
struct FixedUnit {
  static constexpr pipe::Vec4 s_plane{1, 0, 0, 0};
  static constexpr pipe::Vec4 t_plane{0, 1, 0, 0};

  std::array<TexGen, 4> texgen{
      {{.object_plane = s_plane, .eye_plane = s_plane}, {.object_plane = t_plane, .eye_plane = t_plane}, {}, {}}};
  GLenum env_mode = GL_MODULATE;
  pipe::Vec4 env_color{};  ///< Not clamped.
  Combiner rgb{.operands = {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR}};
  Combiner alpha;
};

struct MatrixStack {
  Matrix top;
  std::vector<Matrix> below;
};

struct FixedShaders;

struct FixedState {
  explicit FixedState(const Context& ctx);

  LightingState lighting;
  FogState fog;
  TransformState transform;
  std::array<FixedUnit, limits::texture_coords> units;

  MatrixStack modelview;
  MatrixStack projection;
  std::array<MatrixStack, limits::texture_coords> texture_matrices;
  std::array<MatrixStack, assembly::max_program_matrices> program_matrices;

  uint8_t transformed_units = 0;          ///< A bit for each texture matrix that is not the identity.
  MaterialSet tracked_material = 0;       ///< What follows the current colour.
  MaterialSet material_arrays = 0;        ///< What the vertices being drawn bring along: see material_slot.
  StateGroups changes;                    ///< See take_state_changes.
  std::shared_ptr<FixedShaders> shaders;  ///< Made on first use.
};

/// Fixed function reads no generic attributes, so materials that vary by vertex take their slots.
constexpr unsigned material_slot(unsigned index) { return 1 + index; }

/// To be called after `lighting`, `fog`, `transform` or `units` has been assigned, as by glPopAttrib.
void fixed_state_replaced(Context& ctx);

/// Changes one property, whether it is tracked or not.
void set_material_value(Context& ctx, unsigned index, const pipe::Vec4& value);
/// Copies the current colour to the properties that track it.
void track_current_color(Context& ctx);

}  // namespace lp::gl
