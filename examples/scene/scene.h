#pragma once

#include <glm/mat4x4.hpp>
#include <vector>

#include "shapes.h"

/// A knot on a plinth in the evening sun, with a shadow map and 4x multisampling.
/// Its GL objects last as long as the context.
class Scene {
 public:
  Scene(int width, int height);

  /// Leaves the picture in the default framebuffer.
  void draw() const;

 private:
  struct Object {
    Mesh mesh;
    GLuint texture;
    glm::mat4 placement;
    glm::vec3 tint{1};
    float gloss = 0.3F;
  };

  void furnish();
  void draw_objects(GLuint program, const glm::mat4& camera) const;

  int width_;
  int height_;
  GLuint depth_program_;
  GLuint surface_program_;
  GLuint sky_program_;
  GLuint shadow_framebuffer_;
  GLuint framebuffer_;
  std::vector<Object> objects_;
};
