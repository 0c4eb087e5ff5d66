#pragma once

#include "mesa/api/values.h"
#include "mesa/context/context.h"
#include "mesa/context/robustness.h"
#include "mesa/pixel/state.h"

/// What raster.api calls.
namespace lp::gl {

template <unsigned size, typename T>
pipe::Vec4 to_position(const T* components) {
  pipe::Vec4 position{0, 0, 0, 1};
  for (unsigned i = 0; i < size; ++i) position[i] = static_cast<float>(components[i]);
  return position;
}

void set_raster_position(Context& ctx, const pipe::Vec4& object);
void set_window_position(Context& ctx, const pipe::Vec4& window);
/// Those of the active unit.
pipe::Vec4 raster_texture_coords(Context& ctx);

void set_pixel_transfer(Context& ctx, GLenum name, const Params& value);
/// Null if `name` is neither.
float* find_scale_or_bias(PixelTransfer& transfer, GLenum name);

void set_pixel_map(Context& ctx, GLenum map, GLsizei size, GLenum type, const void* values);
void get_pixel_map(Context& ctx, GLenum map, GLenum type, void* values, Capacity capacity = {});
void get_polygon_stipple(Context& ctx, GLubyte* mask, Capacity capacity = {});

}  // namespace lp::gl
