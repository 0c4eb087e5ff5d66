#pragma once

#include <span>

#include "mesa/api/values.h"
#include "mesa/context/context.h"
#include "mesa/context/robustness.h"
#include "mesa/pixel/state.h"

/// What the rows of raster.api call.
namespace lp::gl {

void set_raster_position(Context& ctx, const pipe::Vec4& object);
void set_window_position(Context& ctx, const pipe::Vec4& window);
/// Of the active texture unit; empty after an error.
std::span<const float> raster_texture_coords(Context& ctx);

void set_pixel_transfer(Context& ctx, GLenum name, const Params& value);
/// Null if `name` is neither.
float* find_scale_or_bias(PixelTransfer& transfer, GLenum name);

void set_pixel_map(Context& ctx, GLenum map, GLsizei size, GLenum type, const void* values);
void get_pixel_map(Context& ctx, GLenum map, GLenum type, void* values, Capacity capacity = {});
void get_polygon_stipple(Context& ctx, GLubyte* mask, Capacity capacity = {});

}  // namespace lp::gl
