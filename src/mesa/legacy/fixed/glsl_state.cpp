// The state behind GLSL's built-in uniforms: GLSL 1.20 section 7.5.
#include <algorithm>
#include <array>
#include <optional>

#include "mesa/legacy/fixed/state_variable.h"

namespace lp::gl {
namespace {

using enum StateName;

struct Row {
  std::string_view uniform;  ///< Without "gl_", and without the face.
  std::string_view field;
  StateName name;
  int8_t component = -1;
};

constexpr std::array matrices = std::to_array<Row>({
    {"ModelViewMatrix", {}, modelview},
    {"ProjectionMatrix", {}, projection},
    {"ModelViewProjectionMatrix", {}, modelview_projection},
    {"TextureMatrix", {}, texture_matrix},
    {"NormalMatrix", {}, normal_matrix},
});

constexpr std::array vectors = std::to_array<Row>({
    {"NormalScale", {}, normal_scale},
    {"ClipPlane", {}, clip_plane},
    {"TextureEnvColor", {}, texture_env_color},
    {"EyePlane", {}, eye_plane},
    {"ObjectPlane", {}, object_plane},
    {"DepthRange", "near", depth_range, 0},
    {"DepthRange", "far", depth_range, 1},
    {"DepthRange", "diff", depth_range, 2},
    {"Point", "size", point_size, 0},
    {"Point", "sizeMin", point_size, 1},
    {"Point", "sizeMax", point_size, 2},
    {"Point", "fadeThresholdSize", point_size, 3},
    {"Point", "distanceConstantAttenuation", point_attenuation, 0},
    {"Point", "distanceLinearAttenuation", point_attenuation, 1},
    {"Point", "distanceQuadraticAttenuation", point_attenuation, 2},
    {"Material", "emission", material_emission},
    {"Material", "ambient", material_ambient},
    {"Material", "diffuse", material_diffuse},
    {"Material", "specular", material_specular},
    {"Material", "shininess", material_shininess, 0},
    {"LightSource", "ambient", light_ambient},
    {"LightSource", "diffuse", light_diffuse},
    {"LightSource", "specular", light_specular},
    {"LightSource", "position", light_position},
    {"LightSource", "halfVector", light_half_vector},
    {"LightSource", "spotDirection", light_spot},
    {"LightSource", "spotExponent", light_attenuation, 3},
    {"LightSource", "spotCutoff", light_spot_cutoff},
    {"LightSource", "spotCosCutoff", light_spot, 3},
    {"LightSource", "constantAttenuation", light_attenuation, 0},
    {"LightSource", "linearAttenuation", light_attenuation, 1},
    {"LightSource", "quadraticAttenuation", light_attenuation, 2},
    {"LightModel", "ambient", light_model_ambient},
    {"LightModelProduct", "sceneColor", scene_color},
    {"LightProduct", "ambient", product_ambient},
    {"LightProduct", "diffuse", product_diffuse},
    {"LightProduct", "specular", product_specular},
    {"Fog", "color", fog_color},
    {"Fog", "density", fog_parameters, 0},
    {"Fog", "start", fog_parameters, 1},
    {"Fog", "end", fog_parameters, 2},
    {"Fog", "scale", fog_parameters, 3},
});

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::optional<StateVariable> find_matrix(std::string_view uniform, uint8_t element) {
  const bool transpose = take_suffix(uniform, "Transpose");
  const bool inverse = take_suffix(uniform, "Inverse");
  const auto* row = std::ranges::find(matrices, uniform, &Row::uniform);
  if (row == matrices.end()) return std::nullopt;
  return StateVariable{.name = row->name, .index = element, .inverse = inverse, .transpose = transpose};
}

std::optional<StateVariable> find_vector(std::string_view uniform, uint8_t element, std::string_view field) {
  StateVariable variable{.index = element};
  const bool back = take_prefix(uniform, "Back");
  if (!back) take_prefix(uniform, "Front");
  if (back && uniform == "LightProduct") variable.part = 1;
  if (back && uniform != "LightProduct") variable.index = 1;
  if (const size_t coordinate = std::string_view("STRQ").find(uniform.back()); coordinate != std::string_view::npos) {
    variable.part = static_cast<uint8_t>(coordinate);
    uniform.remove_suffix(1);
  }
  for (const Row& row : vectors) {
    if (row.uniform != uniform || row.field != field) continue;
    variable.name = row.name;
    variable.component = row.component;
    return variable;
  }
  return std::nullopt;
}

}  // namespace

bool append_glsl_state(std::vector<StateLoad>& loads, std::string_view uniform, unsigned element,
                       std::string_view field, uint32_t first_slot) {
  if (!take_prefix(uniform, "gl_")) return false;
  if (std::optional<StateVariable> matrix = find_matrix(uniform, static_cast<uint8_t>(element))) {
    const unsigned columns = matrix->name == normal_matrix ? 3 : 4;
    for (; matrix->part < columns; ++matrix->part) loads.push_back({*matrix, first_slot + matrix->part});
    return true;
  }
  const std::optional<StateVariable> vector = find_vector(uniform, static_cast<uint8_t>(element), field);
  if (vector) loads.push_back({*vector, first_slot});
  return vector.has_value();
}

}  // namespace lp::gl
