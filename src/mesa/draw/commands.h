#pragma once

#include <optional>

#include "mesa/context/context.h"

/// What the rows of draw.api call.
namespace lp::gl {

struct Instances {
  GLsizei count = 1;
  GLuint base = 0;
};

struct Elements {
  GLsizei count;
  GLenum type;
  const void* indices;
  GLint base_vertex = 0;
};

/// In bytes; zero if it is not a type of indices.
constexpr uint8_t index_size(GLenum type) {
  return type == GL_UNSIGNED_SHORT ? 2 : type == GL_UNSIGNED_INT ? 4 : type == GL_UNSIGNED_BYTE ? 1 : 0;
}

void draw_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count, Instances instances);
void draw_elements(Context& ctx, GLenum mode, const Elements& elements, Instances instances);
void draw_feedback(Context& ctx, GLenum mode, GLuint name, GLuint stream, GLsizei instance_count);

/// Where the commands of an indirect draw are.
struct IndirectCommands {
  const void* start;
  GLsizei count = 1;  ///< The most that are drawn, if there is a `count_offset`.
  GLsizei stride = 0;
  std::optional<GLintptr> count_offset = {};  ///< Into the parameter buffer.
};

/// Without an index type, the commands are those of glDrawArraysIndirect.
void draw_indirect(Context& ctx, GLenum mode, std::optional<GLenum> index_type, const IndirectCommands& commands);

/// For the commands of several draws: whether none of the numbers is negative.
bool are_counts(const GLsizei* counts, GLsizei draw_count);
/// For IBM_multimode_draw_arrays, whose modes are `stride` bytes apart.
GLenum mode_at(const GLenum* modes, GLint stride, GLsizei index);

}  // namespace lp::gl
