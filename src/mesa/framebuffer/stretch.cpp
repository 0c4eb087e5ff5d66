#include "mesa/framebuffer/stretch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "gallium/tgsi/builder.h"
#include "mesa/draw/draw.h"
#include "mesa/framebuffer/state.h"

namespace lp::gl {
namespace {

using tgsi::Src;

/// Where along one axis a place in the destination comes from.
struct Mapping {
  Mapping(double to0, double to1, double from0, double from1)
      : scale((from1 - from0) / (to1 - to0)), offset(from0 - to0 * scale) {}

  /// The pixels of [first, end) whose centres come from [low, high).
  std::pair<int32_t, int32_t> pixels_from(double low, double high, double first, double end) const {
    const auto edge = [&](double source) {
      const double at = (source - offset) / scale - 0.5;
      return static_cast<int32_t>(std::clamp(scale > 0 ? std::ceil(at) : std::floor(at) + 1, first, end));
    };
    return scale > 0 ? std::pair(edge(low), edge(high)) : std::pair(edge(high), edge(low));
  }
  int32_t nearest(int32_t pixel) const { return static_cast<int32_t>(std::floor((pixel + 0.5) * scale + offset)); }

  double scale;
  double offset;
};

Mapping along_x(const Stretch& job) { return {job.to_box.x0, job.to_box.x1, job.from_box.x0, job.from_box.x1}; }
Mapping along_y(const Stretch& job) { return {job.to_box.y0, job.to_box.y1, job.from_box.y0, job.from_box.y1}; }

struct ShaderKey {
  tgsi::ReturnType type;
  bool linear;
  bool volume;
  bool depth;

  size_t index() const { return static_cast<size_t>(type) << 3 | linear << 2 | volume << 1 | size_t{depth}; }
};

/// Constant 0 has the scale and offset from pixels to texels, and constant 1 the size of a texel and the r coordinate.
tgsi::Shader make_shader(const ShaderKey& key) {
  tgsi::Builder b(tgsi::Stage::fragment);
  const Src pixel = tgsi::Builder::system_value(tgsi::SystemValue::frag_coord);
  Src texel = b.mad(pixel, b.constant(0), b.constant(0).swizzled(2, 3, 2, 3));
  // Rounding while it normalises must not move a sample from the edge of a texel into its neighbour.
  if (!key.linear) texel = b.add(b.op(tgsi::Op::flr, texel), b.imm(0.5F));
  const Src coordinates = b.merge(b.constant(1), b.mul(texel, b.constant(1)), tgsi::mask_xy);
  const Src sampler = b.sampler(0, {key.volume ? pipe::TextureTarget::tex_3d : pipe::TextureTarget::tex_2d, key.type});
  const Src value = b.texture(tgsi::Op::tex, {sampler, coordinates});
  b.mov(b.output(key.depth ? tgsi::Semantic::depth : tgsi::Semantic::color), value);
  return b.finish();
}

const std::shared_ptr<pipe::Shader>& shader_for(Context& ctx, const Stretch& job) {
  const format::Description& layout = format::describe(job.from.format);
  const tgsi::ReturnType integer =
      layout.type() == format::ChannelType::sint ? tgsi::ReturnType::sint : tgsi::ReturnType::uint;
  const ShaderKey key{layout.is_integer() ? integer : tgsi::ReturnType::real, job.linear,
                      job.volume_position.has_value(), layout.has_depth()};
  std::shared_ptr<pipe::Shader>& shader = ctx.framebuffers.stretch_shaders[key.index()];
  if (!shader) shader = ctx.screen.create_shader(make_shader(key));
  return shader;
}

RectangleDraw::Texture source_of(const Stretch& job) {
  const pipe::Filter filter = job.linear ? pipe::Filter::linear : pipe::Filter::nearest;
  constexpr pipe::Wrap edge = pipe::Wrap::clamp_to_edge;
  const pipe::Surface& from = job.from;
  return {0,
          {.texture = from.texture, .format = from.format, .first_level = from.level, .first_layer = from.layer},
          {.wrap = {edge, edge, edge}, .min_filter = filter, .mag_filter = filter}};
}

pipe::Framebuffer framebuffer_of(pipe::Surface surface) {
  const pipe::Rect bounds = surface_bounds(surface);
  pipe::Framebuffer framebuffer{.width = static_cast<uint32_t>(bounds.x1),
                                .height = static_cast<uint32_t>(bounds.y1),
                                .samples = surface.texture->shape().samples};
  surface.layer_count = 1;
  (format::describe(surface.format).is_color() ? framebuffer.colors[0] : framebuffer.depth) = std::move(surface);
  return framebuffer;
}

pipe::Vec4 floats(double x, double y, double z, double w) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

}  // namespace

pipe::Rect surface_bounds(const pipe::Surface& surface) {
  const pipe::TextureShape& shape = surface.texture->shape();
  return {0, 0, static_cast<int32_t>(shape.level_width(surface.level)),
          static_cast<int32_t>(shape.level_height(surface.level))};
}

pipe::Surface scratch_surface(Context& ctx, Format format, uint32_t width, uint32_t height) {
  return {ctx.screen.create_texture({.format = format, .width = width, .height = height}), format};
}

pipe::Rect stretched_area(const Stretch& job, const pipe::Rect& source) {
  const Box& to = job.to_box;
  const auto [x0, x1] = along_x(job).pixels_from(source.x0, source.x1, std::min(to.x0, to.x1), std::max(to.x0, to.x1));
  const auto [y0, y1] = along_y(job).pixels_from(source.y0, source.y1, std::min(to.y0, to.y1), std::max(to.y0, to.y1));
  return pipe::Rect{x0, y0, x1, y1} & job.scissor;
}

void stretch(Context& ctx, const Stretch& job) {
  const pipe::Rect source = surface_bounds(job.from);
  const pipe::Rect area = stretched_area(job, source) & surface_bounds(job.to);
  if (area.empty()) return;
  const Mapping x = along_x(job);
  const Mapping y = along_y(job);
  const std::array constants{floats(x.scale, y.scale, x.offset, y.offset),
                             floats(1.0 / source.x1, 1.0 / source.y1, job.volume_position.value_or(0), 0)};
  const RectangleDraw::Texture texture = source_of(job);
  const pipe::Framebuffer framebuffer = framebuffer_of(job.to);
  const bool is_depth = static_cast<bool>(framebuffer.depth);
  const pipe::Tests tests{.depth_test = is_depth, .depth_write = is_depth, .depth_compare = pipe::Compare::always};
  draw_rectangle(ctx, {.corners = floats(area.x0, area.y0, area.x1, area.y1),
                       .fragment = shader_for(ctx, job),
                       .constants = std::as_bytes(std::span(constants)),
                       .textures = {&texture, 1},
                       .framebuffer = &framebuffer,
                       .tests = &tests});
}

void stretch_stencil(Context& ctx, const Stretch& job) {
  const pipe::Rect source = surface_bounds(job.from);
  const pipe::Rect area = stretched_area(job, source) & surface_bounds(job.to);
  if (area.empty()) return;
  const Mapping x = along_x(job);
  const Mapping y = along_y(job);
  std::vector<std::byte> from_row(source.width());
  std::vector<std::byte> to_row(area.width());
  for (int32_t row = area.y0; row < area.y1; ++row) {
    const int32_t from_y = std::clamp(y.nearest(row), 0, source.y1 - 1);
    ctx.pipe->read(job.from, {0, from_y, source.x1, from_y + 1}, {Format::s8_uint, from_row.data()});
    for (int32_t i = 0; i < area.width(); ++i)
      to_row[i] = from_row[std::clamp(x.nearest(area.x0 + i), 0, source.x1 - 1)];
    ctx.pipe->write(job.to, {area.x0, row, area.x1, row + 1}, {Format::s8_uint, to_row.data()});
  }
}

}  // namespace lp::gl
