#include "scene.h"

#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <stdexcept>
#include <utility>

#include "shaders.h"

namespace {

using glm::mat4;
using glm::vec3;

constexpr int shadow_size = 2048;
constexpr int shadow_unit = 1;
constexpr int samples = 4;
constexpr vec3 eye(3.1, 2.7, 8.2);
constexpr vec3 up(0, 1, 0);

GLuint make_program(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, body] : {std::pair{GL_VERTEX_SHADER, vertex}, std::pair{GL_FRAGMENT_SHADER, fragment}}) {
    const GLuint shader = glCreateShader(stage);
    const char* parts[] = {shader_prelude, body};
    glShaderSource(shader, 2, parts, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return program;
  char log[1024] = "";
  glGetProgramInfoLog(program, sizeof log, nullptr, log);
  throw std::runtime_error(log);
}

void set(GLuint program, const char* name, float value) { glUniform1f(glGetUniformLocation(program, name), value); }

void set(GLuint program, const char* name, vec3 value) {
  glUniform3fv(glGetUniformLocation(program, name), 1, &value.x);
}

void set(GLuint program, const char* name, const mat4& value) {
  glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, &value[0].x);
}

GLuint bind_new_framebuffer() {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

/// The map stays bound to `shadow_unit`.
GLuint make_shadow_framebuffer() {
  GLuint map = 0;
  glGenTextures(1, &map);
  glActiveTexture(GL_TEXTURE0 + shadow_unit);
  glBindTexture(GL_TEXTURE_2D, map);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_size, shadow_size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
               nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glActiveTexture(GL_TEXTURE0);

  const GLuint framebuffer = bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map, 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  return framebuffer;
}

GLuint make_multisampled_framebuffer(int width, int height) {
  const GLuint framebuffer = bind_new_framebuffer();
  for (const auto& [attachment, format] :
       {std::pair{GL_COLOR_ATTACHMENT0, GL_RGBA8}, std::pair{GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}) {
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
  }
  return framebuffer;
}

mat4 place(vec3 position, float size = 1) { return glm::scale(glm::translate(mat4(1), position), vec3(size)); }

}  // namespace

Scene::Scene(int width, int height)
    : width_(width),
      height_(height),
      depth_program_(make_program(object_vertex_shader, depth_fragment_shader)),
      surface_program_(make_program(object_vertex_shader, surface_fragment_shader)),
      sky_program_(make_program(sky_vertex_shader, sky_fragment_shader)),
      shadow_framebuffer_(make_shadow_framebuffer()),
      framebuffer_(make_multisampled_framebuffer(width, height)) {
  furnish();
  glEnable(GL_CULL_FACE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
}

void Scene::furnish() {
  const GLuint marble = make_marble_texture();
  objects_.push_back({make_knot(), make_stripe_texture(), place({0, 1.78, 0}), vec3(1), 1});
  objects_.push_back({make_plinth(), marble, place({0, 0, 0})});

  const Mesh sphere = make_sphere();
  const auto add_ball = [&](float x, float z, float radius, vec3 tint) {
    objects_.push_back({sphere, marble, place({x, radius, z}, radius), tint, 1});
  };
  add_ball(-2.5F, 2.6F, 0.62F, {0.03, 0.2, 0.55});
  add_ball(3.3F, 0.9F, 0.7F, {0.04, 0.38, 0.24});
  add_ball(2.1F, 2.3F, 0.3F, {0.95, 0.5, 0.06});
  add_ball(-1.1F, 3.2F, 0.24F, {0.9, 0.9, 0.9});

  const Mesh column = make_column();
  for (int i = 0; i < 8; ++i) {
    const float angle = 1.95F + 0.44F * static_cast<float>(i);
    objects_.push_back({column, marble, place(6.8F * vec3(std::sin(angle), 0, std::cos(angle)))});
  }
  objects_.push_back({make_ground(150), make_tile_texture(), place({0, 0, 0})});
}

void Scene::draw_objects(GLuint program, const mat4& camera) const {
  set(program, "camera", camera);
  for (const Object& object : objects_) {
    set(program, "placement", object.placement);
    set(program, "tint", object.tint);
    set(program, "gloss", object.gloss);
    glBindTexture(GL_TEXTURE_2D, object.texture);
    glBindVertexArray(object.mesh.vertex_array);
    glDrawElements(GL_TRIANGLES, object.mesh.index_count, GL_UNSIGNED_SHORT, nullptr);
  }
}

void Scene::draw() const {
  const vec3 to_sun = glm::normalize(vec3(-0.8, 0.55, 0.32));
  const mat4 sun_camera = glm::ortho(-9.0F, 9.0F, -6.0F, 9.0F, -20.0F, 20.0F) * glm::lookAt(to_sun, vec3(0), up);
  const float aspect = static_cast<float>(width_) / static_cast<float>(height_);
  const mat4 camera = glm::perspective(0.66F, aspect, 0.5F, 300.0F) * glm::lookAt(eye, vec3(0, 1.35, 0), up);

  glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer_);
  glViewport(0, 0, shadow_size, shadow_size);
  glClear(GL_DEPTH_BUFFER_BIT);
  glUseProgram(depth_program_);
  draw_objects(depth_program_, sun_camera);

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, width_, height_);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUseProgram(surface_program_);
  glUniform1i(glGetUniformLocation(surface_program_, "shadow_map"), shadow_unit);
  set(surface_program_, "sun_camera", sun_camera);
  set(surface_program_, "to_sun", to_sun);
  set(surface_program_, "eye", eye);
  draw_objects(surface_program_, camera);

  glUseProgram(sky_program_);
  set(sky_program_, "camera", camera);
  set(sky_program_, "eye", eye);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
