#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "mesa/legacy/fixed/commands.h"

/// What the rows of es1.api call.
namespace lp::gl {

constexpr float from_fixed(GLfixed value) { return static_cast<float>(value) * 0x1p-16F; }

template <size_t size>
std::array<float, size> from_fixed(const GLfixed* values) {
  std::array<float, size> floats;
  for (float& value : floats) value = from_fixed(*values++);
  return floats;
}

ViewVolume fixed_volume(const std::array<GLfixed, 6>& planes);
/// Empty after an error.
std::vector<GLint> queried_matrix_bits(Context& ctx, GLenum mode);
/// x, y and z in the window, width and height.
void draw_texture(Context& ctx, const std::array<float, 5>& place);

}  // namespace lp::gl
