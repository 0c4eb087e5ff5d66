#include "mesa/legacy/fixed/state_variable.h"

#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "mesa/legacy/assembly/state.h"
#include "mesa/legacy/fixed/state.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

using pipe::Vec4;

constexpr auto followed_groups = [] {
  using enum StateGroup;
  return std::array{
#define LP_STATE(name, ...) StateGroups{__VA_ARGS__},
#include "mesa/legacy/fixed/state_variables.def"
#undef LP_STATE
  };
}();

Vec4 splat(float value) { return {value, value, value, value}; }

float length(const Vec4& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

/// Zero stays zero.
Vec4 unit_vector(const Vec4& v, float w) {
  const float size = length(v);
  return size > 0 ? Vec4{v[0] / size, v[1] / size, v[2] / size, w} : Vec4{0, 0, 0, w};
}

Vec4 light_times_material(const Vec4& light, const Vec4& material) {
  return {light[0] * material[0], light[1] * material[1], light[2] * material[2], material[3]};
}

const Vec4& material(const Context& ctx, unsigned face, MaterialProperty property) {
  return ctx.fixed.lighting.material[material_index(face, property)];
}

Vec4 scene_color(const Context& ctx, unsigned face) {
  Vec4 color = light_times_material(ctx.fixed.lighting.model_ambient, material(ctx, face, MaterialProperty::ambient));
  for (unsigned i = 0; i < 3; ++i) color[i] += material(ctx, face, MaterialProperty::emission)[i];
  color[3] = material(ctx, face, MaterialProperty::diffuse)[3];
  return color;
}

Vec4 half_vector(const Light& light) {
  Vec4 sum = unit_vector(light.position, 0);
  sum[2] += 1;
  return unit_vector(sum, 1);
}

Vec4 light_point(const Light& light) {
  const auto [x, y, z, w] = light.position;
  return w == 0 ? unit_vector(light.position, 0) : Vec4{x / w, y / w, z / w, 1};
}

Vec4 spot(const Light& light) {
  return {light.spot_direction[0], light.spot_direction[1], light.spot_direction[2], light.spot_cosine};
}

Vec4 light_state(const Context& ctx, const StateVariable& variable) {
  const Light& light = ctx.fixed.lighting.lights[variable.index];
  const auto product = [&](const Vec4& color, MaterialProperty property) {
    return light_times_material(color, material(ctx, variable.part, property));
  };
  switch (variable.name) {
    case StateName::light_ambient: return light.ambient;
    case StateName::light_diffuse: return light.diffuse;
    case StateName::light_specular: return light.specular;
    case StateName::light_position: return light.position;
    case StateName::light_half_vector: return half_vector(light);
    case StateName::light_spot: return spot(light);
    case StateName::light_spot_cutoff: return splat(light.spot_cutoff);
    case StateName::light_point: return light_point(light);
    case StateName::light_spot_axis: return unit_vector(spot(light), light.spot_cosine);
    case StateName::product_ambient: return product(light.ambient, MaterialProperty::ambient);
    case StateName::product_diffuse: return product(light.diffuse, MaterialProperty::diffuse);
    case StateName::product_specular: return product(light.specular, MaterialProperty::specular);
    default: return {light.attenuation[0], light.attenuation[1], light.attenuation[2], light.spot_exponent};
  }
}

Vec4 fragment_color(const Context& ctx, const Vec4& color) {
  return ctx.tracker.framebuffer.clamps(ctx.state.color.clamp_fragment) ? clamped_color(color) : color;
}

/// With no distance between start and end the scale is infinite, which makes the fog a step.
Vec4 fog_parameters(const FogState& fog) { return {fog.density, fog.start, fog.end, 1 / (fog.end - fog.start)}; }

Vec4 depth_range(const ViewportState& viewport) {
  const auto near = static_cast<float>(viewport.depth_ranges[0][0]);
  const auto far = static_cast<float>(viewport.depth_ranges[0][1]);
  return {near, far, far - near, 1};
}

Vec4 vector_state(const Context& ctx, const StateVariable& variable) {
  const FixedState& fixed = ctx.fixed;
  const PointState& point = ctx.state.point;
  const AssemblyTarget& program = variable.part == 0 ? ctx.assembly.vertex : ctx.assembly.fragment;
  const unsigned i = variable.index;
  switch (variable.name) {
    case StateName::normal_scale: return splat(1 / length(normal_matrix(fixed.modelview.top).columns[2]));
    case StateName::material_ambient: return material(ctx, i, MaterialProperty::ambient);
    case StateName::material_diffuse: return material(ctx, i, MaterialProperty::diffuse);
    case StateName::material_specular: return material(ctx, i, MaterialProperty::specular);
    case StateName::material_emission: return material(ctx, i, MaterialProperty::emission);
    case StateName::material_shininess: return material(ctx, i, MaterialProperty::shininess);
    case StateName::scene_color: return scene_color(ctx, i);
    case StateName::light_model_ambient: return fixed.lighting.model_ambient;
    case StateName::eye_plane: return fixed.units[i].texgen[variable.part].eye_plane;
    case StateName::object_plane: return fixed.units[i].texgen[variable.part].object_plane;
    case StateName::texture_env_color: return fragment_color(ctx, fixed.units[i].env_color);
    case StateName::fog_color: return fragment_color(ctx, fixed.fog.color);
    case StateName::fog_parameters: return fog_parameters(fixed.fog);
    case StateName::clip_plane: return fixed.transform.clip_planes[i];
    case StateName::point_size: return {point.size, point.size_min, point.size_max, point.fade_threshold};
    case StateName::point_attenuation: return {point.attenuation[0], point.attenuation[1], point.attenuation[2], 1};
    case StateName::depth_range: return depth_range(ctx.state.viewport);
    case StateName::program_env: return program.env[i];
    case StateName::program_local: return program.bound->local(i);
    default: return light_state(ctx, variable);
  }
}

Matrix plain_matrix(const FixedState& fixed, const StateVariable& variable) {
  switch (variable.name) {
    case StateName::modelview: return fixed.modelview.top;
    case StateName::projection: return fixed.projection.top;
    case StateName::modelview_projection: return fixed.projection.top * fixed.modelview.top;
    case StateName::texture_matrix: return fixed.texture_matrices[variable.index].top;
    case StateName::program_matrix: return fixed.program_matrices[variable.index].top;
    default: return normal_matrix(fixed.modelview.top);
  }
}

/// Works each matrix out once for all of its columns, which are asked for in a row.
class StateReader {
 public:
  explicit StateReader(const Context& ctx) : ctx_(ctx) {}

  Vec4 read(const StateVariable& variable) {
    if (variable.name <= StateName::normal_matrix) return matrix(variable).columns[variable.part];
    const Vec4 value = vector_state(ctx_, variable);
    return variable.component < 0 ? value : splat(value[variable.component]);
  }

 private:
  const Matrix& matrix(StateVariable variable) {
    variable.part = 0;
    if (variable == last_) return matrix_;
    last_ = variable;
    matrix_ = plain_matrix(ctx_.fixed, variable);
    if (variable.inverse) matrix_ = inverted(matrix_);
    if (variable.transpose) matrix_ = transposed(matrix_);
    return matrix_;
  }

  const Context& ctx_;
  std::optional<StateVariable> last_;
  Matrix matrix_;
};

}  // namespace

void mark_shader_state(Context& ctx, StateGroups groups) {
  ctx.fixed.changes |= groups;
  ctx.dirty.set(Dirty::constants);
}

StateGroups take_state_changes(Context& ctx) { return std::exchange(ctx.fixed.changes, {}); }

bool load_state(Context& ctx, std::span<const StateLoad> loads, std::span<pipe::Bits4> slots, StateGroups groups) {
  StateReader reader(ctx);
  bool loaded = false;
  for (const StateLoad& load : loads) {
    if (!followed_groups[static_cast<size_t>(load.variable.name)].has_any(groups)) continue;
    slots[load.slot] = std::bit_cast<pipe::Bits4>(reader.read(load.variable));
    loaded = true;
  }
  return loaded;
}

}  // namespace lp::gl
