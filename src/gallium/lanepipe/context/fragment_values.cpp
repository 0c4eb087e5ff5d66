#include <algorithm>
#include <limits>

#include "gallium/lanepipe/context/values.h"

namespace lp::driver {
namespace {

PolygonOffset polygon_offset(const Bindings& bound) {
  const pipe::Rasterizer& rasterizer = bound.rasterizer;
  if (!rasterizer.offset[static_cast<size_t>(pipe::Fill::solid)]) return {};
  constexpr float unbounded = std::numeric_limits<float>::max();
  const float unit = depth_unit(bound.framebuffer.depth);
  const float limit = rasterizer.offset_clamp;
  return {1, rasterizer.offset_factor, rasterizer.offset_units * (unit != 0 ? unit : 1), limit < 0 ? limit : -unbounded,
          limit > 0 ? limit : unbounded};
}

}  // namespace

float depth_unit(const pipe::Surface& depth) {
  const format::Channel channel = depth ? format::describe(depth.format).depth() : format::Channel{.bits = 24};
  return channel.type == format::ChannelType::sfloat ? 0
                                                     : 2.0F / static_cast<float>(1 << std::min<int>(channel.bits, 24));
}

FragmentValues fragment_values(const Bindings& bound) {
  FragmentValues values{.offset = polygon_offset(bound),
                        .depth_bounds = bound.tests.depth_bounds,
                        .alpha_reference = bound.tests.alpha_reference,
                        .framebuffer_height = static_cast<float>(bound.framebuffer.height),
                        .up = bound.rasterizer.upper_left_origin ? -1 : 1,
                        .sample_mask = bound.tests.sample_mask,
                        .blend_constant = bound.blend.constant};
  for (size_t side = 0; side < 2; ++side) {
    const pipe::StencilFace& face = bound.tests.stencil[side];
    values.stencil[side] = {face.reference, face.value_mask, face.write_mask};
  }
  return values;
}

DepthRange depth_range(const Bindings& bound, const pipe::Viewport& viewport) {
  const float near = viewport.translate[2] - (bound.rasterizer.clip_half_z ? 0 : viewport.scale[2]);
  const float far = viewport.translate[2] + viewport.scale[2];
  return {std::clamp(std::min(near, far), 0.0F, 1.0F), std::clamp(std::max(near, far), 0.0F, 1.0F)};
}

}  // namespace lp::driver
