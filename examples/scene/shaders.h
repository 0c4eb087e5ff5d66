#pragma once

/// Comes before every shader.
constexpr const char* shader_prelude = R"(#version 330 core
uniform vec3 to_sun;
const vec3 sunlight = vec3(3.0, 2.35, 1.6);

vec3 sky(vec3 direction) {
  float height = max(direction.y, 0.0);
  return mix(vec3(1.5, 1.05, 0.65), vec3(0.08, 0.3, 0.9), 1.0 - exp2(-16.0 * height));
}

vec4 develop(vec3 light) {
  vec3 film = light * (light + 0.2);
  return vec4(sqrt(film / (film + 0.12 * light + 0.42)), 1.0);
}
)";

constexpr const char* object_vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texel;
uniform mat4 placement, camera, sun_camera;
out vec3 world_position, world_normal, shadow_position;
out vec2 surface_texel;

void main() {
  world_position = (placement * vec4(position, 1.0)).xyz;
  world_normal = normalize(mat3(placement) * normal);
  // A step along the normal keeps a surface out of its own shadow.
  shadow_position = (sun_camera * vec4(world_position + 0.035 * world_normal, 1.0)).xyz * 0.5 + 0.5;
  surface_texel = texel;
  gl_Position = camera * vec4(world_position, 1.0);
}
)";

constexpr const char* depth_fragment_shader = "void main() {}";

constexpr const char* surface_fragment_shader = R"(
in vec3 world_position, world_normal, shadow_position;
in vec2 surface_texel;
uniform sampler2D surface;
uniform sampler2DShadow shadow_map;
uniform vec3 eye, tint;
uniform float gloss;
out vec4 color;

float sunshine() {
  vec3 at = shadow_position;
  if (any(greaterThan(abs(at - 0.5), vec3(0.49)))) return 1.0;
  return 0.25 * (textureOffset(shadow_map, at, ivec2(-1, 0)) + textureOffset(shadow_map, at, ivec2(1, 0)) +
                 textureOffset(shadow_map, at, ivec2(0, -1)) + textureOffset(shadow_map, at, ivec2(0, 1)));
}

void main() {
  vec3 normal = normalize(world_normal);
  float range = distance(eye, world_position);
  vec3 to_eye = (eye - world_position) / range;
  vec3 albedo = texture(surface, surface_texel).rgb * tint;

  vec3 direct = sunlight * max(dot(normal, to_sun), 0.0) * sunshine();
  vec3 ambient = mix(vec3(0.2, 0.15, 0.11), vec3(0.2, 0.27, 0.42), normal.y * 0.5 + 0.5);
  float highlight = pow(max(dot(normal, normalize(to_eye + to_sun)), 0.0), 120.0) * 2.5;
  vec3 mirrored = reflect(-to_eye, normal);
  vec3 surroundings = mix(vec3(0.25, 0.22, 0.18), sky(mirrored), smoothstep(-0.1, 0.05, mirrored.y));
  float fresnel = 0.05 + 0.7 * pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 4.0);

  vec3 light = albedo * (direct + ambient) + gloss * (direct * highlight + surroundings * fresnel);
  color = develop(mix(sky(-to_eye), light, exp2(-range * range * 0.0007)));
}
)";

constexpr const char* sky_vertex_shader = R"(
uniform mat4 camera;
out vec4 far_point;

void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
  far_point = inverse(camera) * gl_Position;
}
)";

constexpr const char* sky_fragment_shader = R"(
in vec4 far_point;
uniform vec3 eye;
out vec4 color;

void main() { color = develop(sky(normalize(far_point.xyz / far_point.w - eye))); }
)";
