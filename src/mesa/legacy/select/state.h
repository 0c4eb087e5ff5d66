#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "mesa/context/context.h"

namespace lp::gl {

/// An array of the application's that is filled from the start. What does not fit is only counted.
template <typename T>
struct ResultArray {
  void put(T value) {
    if (count < memory.size()) memory[count] = value;
    ++count;
  }
  bool has_overflowed() const { return count > memory.size(); }

  std::span<T> memory;
  size_t count = 0;
  bool is_given = false;
};

/// Selection and feedback. It takes the rasteriser's place in those two modes.
struct SelectState final : pipe::PrimitiveSink {
  struct DepthRange {
    float nearest;
    float farthest;
  };

  explicit SelectState(Context& context) : ctx(context) {}
  void primitive(std::span<const pipe::SinkVertex> vertices, bool restarts_stipple) override;

  Context& ctx;
  GLenum mode = GL_RENDER;

  ResultArray<GLuint> hits;
  GLint hit_count = 0;
  std::optional<DepthRange> hit;  ///< Since the names last changed.
  std::vector<GLuint> names;

  ResultArray<GLfloat> feedback;
  GLenum feedback_type = GL_2D;
};

}  // namespace lp::gl
