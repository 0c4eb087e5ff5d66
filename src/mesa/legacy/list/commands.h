#pragma once

#include <array>
#include <cstdint>

#include "mesa/api/call.h"
#include "mesa/draw/commands.h"

/// What the rows of list.api call.
namespace lp::gl {

// Commands that become vertices.
void record_begin(Context& ctx, GLenum mode);
void record_end(Context& ctx);
void record_restart(Context& ctx, const Call& call);
/// For a command that does nothing but set attributes.
void record_attributes(Context& ctx, const Call& call);
void record_rectangle(Context& ctx, const std::array<float, 2>& from, const std::array<float, 2>& to);
void record_array_element(Context& ctx, GLint index);
void record_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count);
void record_multi_arrays(Context& ctx, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draw_count);
void record_elements(Context& ctx, GLenum mode, const Elements& elements, bool range_is_valid = true);
void record_multi_elements(Context& ctx, GLenum mode, const GLsizei* counts, GLenum type, const void* const* indices,
                           GLsizei draw_count, const GLint* base_vertices);

template <typename Record>
void for_each_mode(const GLenum* modes, GLint stride, const GLsizei* counts, GLsizei draw_count, const Record& record) {
  for (GLsizei index = 0; index < draw_count; ++index) {
    if (counts[index] > 0) record(mode_at(modes, stride, index), index);
  }
}

/// Keeps one call for each texture, since a call can point to only one block of memory.
void record_priorities(Context& ctx, GLsizei count, const GLuint* textures, const GLfloat* priorities);

template <typename T>
std::array<float, 2> corner(T x, T y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

/// How many values a parameter of lighting, fog, points, textures or samplers has.
int value_count(GLenum pname);
/// The size of one pixel; zero if the two do not describe any.
int texel_bytes(GLenum format, GLenum type);
/// The size of one name of glCallLists; zero for a wrong type.
int list_name_bytes(GLenum type);
bool is_proxy(const Context& ctx, GLenum target);
/// `count`, or zero if the command will refuse that many.
constexpr GLsizei at_most(GLsizei count, GLsizei limit) { return count <= limit ? count : 0; }

}  // namespace lp::gl
