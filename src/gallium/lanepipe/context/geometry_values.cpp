#include "gallium/lanepipe/context/values.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "gallium/lanepipe/resource/resource.h"

namespace lp::driver {
namespace {

Projection projection_of(const Bindings& bound, const pipe::Viewport& viewport) {
  Projection projection{.scale = viewport.scale,
                        .translate = viewport.translate,
                        .near = bound.rasterizer.clip_half_z ? 0.0F : -1.0F,
                        .planes = view_planes | guard_planes | 1U << plane_w};
  if (!bound.rasterizer.depth_clamp) projection.planes |= 1U << plane_near | 1U << plane_far;
  for (size_t axis = 0; axis < 2; ++axis) {
    projection.scale[axis] *= subpixels;
    projection.translate[axis] *= subpixels;
    const float scale = projection.scale[axis] == 0 ? 1 : projection.scale[axis];
    const auto unprojected = [&](int32_t coordinate) {
      return (static_cast<float>(coordinate) - projection.translate[axis]) / scale;
    };
    const float low = unprojected(lowest_coordinate + subpixels);
    const float high = unprojected(highest_coordinate - subpixels);
    projection.guard[2 * axis] = std::min(low, high);
    projection.guard[2 * axis + 1] = std::max(low, high);
  }
  return projection;
}

/// The pixels whose centres lie in the viewport.
Rect pixels_of(const pipe::Viewport& viewport) {
  const auto edge = [&](size_t axis, float side) {
    const float pixel = std::ceil(viewport.translate[axis] + side * std::abs(viewport.scale[axis]) - 0.5F);
    return static_cast<int32_t>(std::clamp<float>(pixel, 0, pipe::max_target_size));
  };
  return {edge(0, -1), edge(1, -1), edge(0, 1), edge(1, 1)};
}

View view_of(const Bindings& bound, const pipe::Viewport& viewport) {
  const pipe::Framebuffer& framebuffer = bound.framebuffer;
  const Rect bounds =
      viewport.scissor & Rect{0, 0, static_cast<int32_t>(framebuffer.width), static_cast<int32_t>(framebuffer.height)};
  return {projection_of(bound, viewport), bounds & pixels_of(viewport), bounds};
}

}  // namespace

PrimitiveState primitive_state(const Bindings& bound, unsigned viewports, Arena& arena) {
  const pipe::Framebuffer& framebuffer = bound.framebuffer;
  const std::span views = arena.raw_array<View>(viewports);
  Rect reach;
  for (size_t index = 0; index < views.size(); ++index) {
    views[index] = view_of(bound, bound.viewports[index]);
    const Rect& bounds = views[index].bounds;
    if (!bounds.empty()) reach = {0, 0, std::max(reach.x1, bounds.x1), std::max(reach.y1, bounds.y1)};
  }
  return {.rasterizer = bound.rasterizer,
          .views = views,
          .levels = bound.levels,
          .clip_planes = bound.clip_planes,
          .bounds = reach,
          .tiles_across = divide_up(framebuffer.width, tile_size),
          .tiles_down = divide_up(framebuffer.height, tile_size),
          .layers = framebuffer.layers,
          .depth_unit = depth_unit(framebuffer.depth),
          .multisample = bound.is_multisampled()};
}

VertexInput vertex_input(const Bindings& bound, unsigned slot) {
  if ((bound.enabled_arrays >> slot & 1) == 0) return {.value = bound.vertex_values[slot]};
  static constexpr std::array<std::byte, 64> zeros{};
  const pipe::VertexArray& array = bound.arrays[slot];
  VertexInput input{.base = zeros.data(), .divisor = array.divisor};
  size_t reach = std::numeric_limits<int32_t>::max();  // Routines hold offsets in 32 bits.
  if (array.buffer) {
    const size_t size = array.buffer->size();
    if (array.offset > size || size - array.offset < array.format.bytes()) return input;
    reach = std::min(reach, size - array.offset - array.format.bytes());
    input.base = driver_buffer(*array.buffer).data() + array.offset;
  } else if (array.offset != 0) {
    input.base = reinterpret_cast<const std::byte*>(array.offset);
  } else {
    return input;
  }
  input.stride = array.stride;
  input.last = static_cast<uint32_t>(reach) / std::max(array.stride, 1U);
  return input;
}

}  // namespace lp::driver
