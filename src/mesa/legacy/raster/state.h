#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "gallium/pipe/state.h"
#include "mesa/context/limits.h"

namespace lp::gl {

/// The current raster position and its associated data: part of GL_CURRENT_BIT.
struct RasterPosition {
  RasterPosition() { texcoords.fill({0, 0, 0, 1}); }

  pipe::Vec4 window{0, 0, 0, 1};  ///< Window x, y and z, and clip w.
  bool valid = true;
  float distance = 0;
  float index = 1;
  std::array<pipe::Vec4, 2> colors{{{1, 1, 1, 1}, {0, 0, 0, 1}}};  ///< Primary, secondary.
  std::array<pipe::Vec4, limits::texture_coords> texcoords;
};

/// What an image gives to the fragments that it makes.
enum class ImageRole : uint8_t { color, depth, mask };

/// A fragment shader that was changed to read an image.
struct ImageShader {
  std::shared_ptr<pipe::Shader> original;
  ImageRole role;
  std::shared_ptr<pipe::Shader> shader;
  uint8_t sampler;
  uint8_t coordinates;  ///< The index of the generic input that says where in the image a fragment is.
};

struct RasterState {
  RasterPosition position;
  std::vector<ImageShader> image_shaders;  ///< The most recent ones.
};

}  // namespace lp::gl
