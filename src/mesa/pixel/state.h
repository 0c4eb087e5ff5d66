#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/pipe/state.h"
#include "mesa/gl.h"

namespace lp::gl {

/// What glPixelStore sets, for one direction.
struct PixelStore {
  GLint alignment = 4;
  GLint row_length = 0;
  GLint image_height = 0;
  GLint skip_pixels = 0;
  GLint skip_rows = 0;
  GLint skip_images = 0;
  // Where these are not zero, the lengths and skips above apply to compressed images too.
  GLint block_width = 0;
  GLint block_height = 0;
  GLint block_depth = 0;
  GLint block_bytes = 0;
  bool swap_bytes = false;
  bool lsb_first = false;
  bool invert = false;  ///< MESA_pack_invert and ANGLE_pack_reverse_row_order.
};

/// What glPixelTransfer and glPixelZoom set: with the read buffer, GL_PIXEL_MODE_BIT.
struct PixelTransfer {
  pipe::Vec4 scale{1, 1, 1, 1};
  pipe::Vec4 bias{};
  float depth_scale = 1;
  float depth_bias = 0;
  GLint index_shift = 0;
  GLint index_offset = 0;
  bool map_color = false;
  bool map_stencil = false;
  float zoom_x = 1;
  float zoom_y = 1;

  bool changes_color() const { return map_color || scale != pipe::Vec4{1, 1, 1, 1} || bias != pipe::Vec4{}; }
  bool changes_depth() const { return depth_scale != 1 || depth_bias != 0; }
  bool changes_stencil() const { return map_stencil || index_shift != 0 || index_offset != 0; }
};

struct PixelState {
  using Map = std::vector<float>;

  PixelState() { maps.fill({0.0F}); }
  /// `name` is one of GL_PIXEL_MAP_I_TO_I to GL_PIXEL_MAP_A_TO_A.
  const Map& map(GLenum name) const { return maps[name - GL_PIXEL_MAP_I_TO_I]; }

  PixelStore pack;
  PixelStore unpack;
  PixelTransfer transfer;
  std::array<Map, 10> maps;
};

}  // namespace lp::gl
