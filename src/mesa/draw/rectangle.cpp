#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "gallium/tgsi/builder.h"
#include "mesa/draw/draw.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

using pipe::Stage;
using pipe::Vec4;

/// The viewport covers the largest target. Its size is a power of two, so positions go through it unchanged.
constexpr float half_extent = pipe::max_target_size / 2.0F;
constexpr unsigned corner_count = 4;

/// Copies attribute 0 to the position, and the attributes after it to the rectangle's inputs.
const std::shared_ptr<pipe::Shader>& vertex_shader(Context& ctx, std::span<const RectangleDraw::Input> inputs) {
  const auto same = [](const tgsi::Varying& output, const RectangleDraw::Input& input) {
    return output.semantic == input.semantic && output.index == input.index;
  };
  auto& cache = ctx.tracker.rectangle_shaders;
  for (const auto& [outputs, shader] : cache) {
    if (std::ranges::equal(outputs, inputs, same)) return shader;
  }
  tgsi::Builder b(Stage::vertex);
  b.mov(b.output(tgsi::Semantic::position), b.attribute(0));
  std::vector<tgsi::Varying> outputs;
  for (const RectangleDraw::Input& input : inputs) {
    outputs.push_back({input.semantic, input.index});
    b.mov(b.output(input.semantic, input.index), b.attribute(outputs.size()));
  }
  return cache.emplace_back(std::move(outputs), ctx.screen.create_shader(b.finish())).second;
}

/// A strip of four vertices, each a position and then the inputs, trimmed to the framebuffer.
std::vector<Vec4> make_vertices(const RectangleDraw& rectangle, const std::array<uint32_t, 2>& size) {
  std::vector<Vec4> vertices;
  vertices.reserve(corner_count * (1 + rectangle.inputs.size()));
  for (unsigned corner = 0; corner < corner_count; ++corner) {
    Vec4 position{0, 0, 0, 1};
    std::array<double, 2> along{};
    for (unsigned axis = 0; axis < 2; ++axis) {
      const double from = rectangle.corners[axis];
      const double to = rectangle.corners[2 + axis];
      const double at = std::clamp<double>((corner >> axis) & 1 ? to : from, 0, size[axis]);
      along[axis] = to == from ? 0 : (at - from) / (to - from);
      position[axis] = static_cast<float>(at / half_extent - 1);
    }
    vertices.push_back(position);
    for (const RectangleDraw::Input& input : rectangle.inputs) {
      Vec4& value = vertices.emplace_back(input.lower_left);
      for (unsigned axis = 0; axis < 2; ++axis) {
        value[axis] = static_cast<float>(std::lerp(double{value[axis]}, double{input.upper_right[axis]}, along[axis]));
      }
    }
  }
  return vertices;
}

void send_vertices(Context& ctx, std::span<const Vec4> vertices) {
  const auto attributes = static_cast<unsigned>(vertices.size() / corner_count);
  for (unsigned slot = 0; slot < attributes; ++slot) {
    ctx.pipe->set_vertex_array(slot, {.stride = static_cast<uint32_t>(attributes * sizeof(Vec4)),
                                      .offset = reinterpret_cast<uintptr_t>(&vertices[slot])});
  }
  ctx.pipe->set_enabled_arrays((1U << attributes) - 1);
  ctx.tracker.arrays_sent = false;
}

void send_shaders(Context& ctx, const RectangleDraw& rectangle) {
  pipe::Context& pipe = *ctx.pipe;
  pipe.set_shader(Stage::vertex, vertex_shader(ctx, rectangle.inputs));
  for (const Stage stage : {Stage::tess_control, Stage::tess_eval, Stage::geometry}) pipe.set_shader(stage, nullptr);
  if (rectangle.fragment) pipe.set_shader(Stage::fragment, rectangle.fragment);
  if (!rectangle.constants.empty()) pipe.set_constants(Stage::fragment, rectangle.constants);
  for (const auto& texture : rectangle.textures) {
    pipe.set_sampler(Stage::fragment, texture.slot, texture.view, texture.sampler);
  }
  ctx.dirty |= {Dirty::program, Dirty::constants, Dirty::textures};
}

void send_fixed_state(Context& ctx, const RectangleDraw& rectangle) {
  pipe::Context& pipe = *ctx.pipe;
  pipe::Rasterizer rasterizer;
  pipe::Viewport viewport{
      {half_extent, half_extent, 0}, {half_extent, half_extent, rectangle.depth}, rectangle.scissor};
  if (rectangle.framebuffer) {
    pipe.set_framebuffer(*rectangle.framebuffer);
    pipe.set_tests({});
    pipe.set_blend({});
    ctx.dirty.set(Dirty::framebuffer);
  } else {
    const pipe::Rasterizer current = translate_rasterizer(ctx);
    rasterizer.discard = current.discard;
    rasterizer.multisample = current.multisample;
    rasterizer.clamp_fragment_color = current.clamp_fragment_color;
    viewport.scissor = translate_viewport(ctx).scissor;
  }
  if (rectangle.tests) pipe.set_tests(*rectangle.tests);
  if (rectangle.blend) pipe.set_blend(*rectangle.blend);
  pipe.set_rasterizer(rasterizer);
  pipe.set_viewport(0, viewport);
  ctx.dirty |= {Dirty::rasterizer, Dirty::viewport, Dirty::tests, Dirty::blend};
}

}  // namespace

void draw_rectangle(Context& ctx, const RectangleDraw& rectangle) {
  const pipe::Framebuffer* target = rectangle.framebuffer;
  // An earlier rectangle may have replaced the application's state.
  if (!target && !prepare_draw(ctx)) return;
  const FramebufferInfo& bound = ctx.tracker.framebuffer;
  const auto vertices = make_vertices(
      rectangle, target ? std::array{target->width, target->height} : std::array{bound.width, bound.height});
  send_vertices(ctx, vertices);
  send_shaders(ctx, rectangle);
  send_fixed_state(ctx, rectangle);

  const InternalDraws internal(ctx, {.counted = target == nullptr});
  constexpr pipe::DrawRange range{0, corner_count};
  ctx.pipe->draw({.topology = pipe::Topology::triangle_strip, .ranges = {&range, 1}});
}

}  // namespace lp::gl
