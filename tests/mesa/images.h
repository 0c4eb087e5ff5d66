#pragma once

#include "support/gl_test.h"

/// Makes the objects that tests of textures and framebuffers start from. Each is left bound.
namespace lp::test {

inline GLuint make_texture(GLenum target = GL_TEXTURE_2D) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  return texture;
}

inline GLuint make_framebuffer() {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

inline GLuint attach_renderbuffer(GLenum attachment, GLenum format, int size, int samples = 0) {
  GLuint renderbuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size, size);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
  return renderbuffer;
}

template <typename T>
T read_value(int x, int y, GLenum format, GLenum type) {
  T value{};
  glReadPixels(x, y, 1, 1, format, type, &value);
  return value;
}
inline float read_depth(int x, int y) { return read_value<float>(x, y, GL_DEPTH_COMPONENT, GL_FLOAT); }
inline int read_stencil(int x, int y) { return read_value<uint8_t>(x, y, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE); }

constexpr Pixel red_pixel{255, 0, 0, 255}, green_pixel{0, 255, 0, 255}, blue_pixel{0, 0, 255, 255};
constexpr Pixel white_pixel{255, 255, 255, 255};
/// Two rows of two.
constexpr std::array<Pixel, 4> four_colors{red_pixel, green_pixel, blue_pixel, white_pixel};

}  // namespace lp::test
