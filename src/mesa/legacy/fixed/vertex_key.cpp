#include <algorithm>

#include "mesa/legacy/fixed/keys.h"
#include "mesa/state/state.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

constexpr std::array<float, 3> no_attenuation{1, 0, 0};

LightingKey lighting_key(const FixedState& fixed) {
  const LightingState& lighting = fixed.lighting;
  const unsigned faces = (1U << (lighting.two_sided ? material_count : material_property_count)) - 1;
  LightingKey key{.from_color = static_cast<MaterialSet>(fixed.tracked_material & faces),
                  .from_arrays = static_cast<MaterialSet>(fixed.material_arrays & faces),
                  .enabled = true,
                  .two_sided = lighting.two_sided,
                  .local_viewer = lighting.local_viewer,
                  .separate_specular = lighting.color_control == GL_SEPARATE_SPECULAR_COLOR};
  std::ranges::transform(lighting.lights, key.lights.begin(), light_key);
  return key;
}

NormalLength normal_length(const TransformState& transform) {
  if (transform.normalize) return NormalLength::normalized;
  return transform.rescale_normal ? NormalLength::rescaled : NormalLength::kept;
}

FogDistance fog_distance(const FogState& fog) {
  if (fog.source != GL_FRAGMENT_DEPTH) return FogDistance::attribute;
  if (fog.distance == GL_EYE_RADIAL_NV) return FogDistance::radial;
  return fog.distance == GL_EYE_PLANE ? FogDistance::depth : FogDistance::absolute_depth;
}

}  // namespace

LightKey light_key(const Light& light) {
  if (!light.enabled) return {};
  const bool positional = light.position[3] != 0;
  return {true, positional, positional && light.attenuation != no_attenuation, light.spot_cutoff != 180};
}

Generator to_generator(GLenum mode) {
  switch (mode) {
    case GL_OBJECT_LINEAR: return Generator::object_linear;
    case GL_EYE_LINEAR: return Generator::eye_linear;
    case GL_SPHERE_MAP: return Generator::sphere_map;
    case GL_REFLECTION_MAP: return Generator::reflection_map;
    case GL_NORMAL_MAP: return Generator::normal_map;
    default: return Generator::none;
  }
}

VertexKey vertex_key(const Context& ctx, const LegacyVaryings& outputs) {
  const FixedState& fixed = ctx.fixed;
  VertexKey key{.outputs = outputs,
                .transformed_units = static_cast<uint8_t>(fixed.transformed_units & outputs.texcoords),
                .fog = outputs.fog ? fog_distance(fixed.fog) : FogDistance::attribute,
                .clip_vertex = std::ranges::count(ctx.state.clip.enabled, true) != 0,
                .attenuate_points = ctx.state.point.attenuation != no_attenuation,
                .point_size_array = ctx.is_es1() && ctx.vertex.array->is_enabled(slot_point_size)};
  if (fixed.lighting.enabled && outputs.colors != 0) key.lighting = lighting_key(fixed);

  bool needs_normal = key.lighting.enabled;
  for (const unsigned unit : SetBits(outputs.texcoords)) {
    for (unsigned coordinate = 0; coordinate < 4; ++coordinate) {
      const TexGen& texgen = fixed.units[unit].texgen[coordinate];
      if (texgen.enabled) key.generators[unit][coordinate] = to_generator(texgen.mode);
      needs_normal |= key.generators[unit][coordinate] >= Generator::sphere_map;
    }
  }
  if (needs_normal) key.normal = normal_length(fixed.transform);
  return key;
}

}  // namespace lp::gl
