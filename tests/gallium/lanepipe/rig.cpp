#include "gallium/lanepipe/rig.h"

#include <bit>
#include <stdexcept>

#include "gallium/lanepipe/screen.h"
#include "gallium/tgsi/text.h"

namespace lp::driver {

using pipe::Format;

Rig::Rig() : context(screen().create_context()) {
  viewport = {{width / 2.0F, height / 2.0F, 0.5F}, {width / 2.0F, height / 2.0F, 0.5F}};
  set_targets(Format::r32g32b32a32_float);
  set_shader(R"(SHADER vertex
    DCL IN[0] attribute 0
    DCL IN[1] attribute 1
    DCL OUT[0] position 0
    DCL OUT[1] color 0
    MOV OUT[0], IN[0]
    MOV OUT[1], IN[1])");
  set_shader(R"(SHADER fragment
    DCL IN[0] color 0 color
    DCL OUT[0] color 0
    MOV OUT[0], IN[0])");
}

pipe::Surface Rig::make_surface(Format format, uint8_t samples) {
  return {screen().create_texture({.format = format, .width = width, .height = height, .samples = samples}), format};
}

Rig::Vertex Rig::at(float x, float y, float depth, pipe::Vec4 color, float w) {
  return {{(x * 2 / width - 1) * w, (y * 2 / height - 1) * w, (depth * 2 - 1) * w, w}, color};
}

void Rig::set_targets(Format color, uint8_t samples) {
  framebuffer = {.width = width, .height = height, .samples = samples, .colors = {make_surface(color, samples)}};
  framebuffer.depth = framebuffer.stencil = make_surface(Format::z24_unorm_s8_uint, samples);
  rasterizer.multisample = samples > 1;
  clear();
}

void Rig::set_shader(const std::string& text) {
  std::string error;
  const std::optional<tgsi::Shader> shader = tgsi::parse(text, error);
  if (!shader) throw std::invalid_argument(error);
  context->set_shader(shader->stage, screen().create_shader(*shader));
}

void Rig::add_colors() {
  const pipe::BlendEquation sum{.target = pipe::BlendFactor::one};
  blend.targets[0] = {true, sum, sum};
}

void Rig::clear(pipe::Vec4 color, float depth) {
  context->clear_color(framebuffer.colors[0], whole, std::bit_cast<pipe::Bits4>(color), 0xf);
  context->clear_depth_stencil(framebuffer.depth, whole, depth, 0, 0xff);
}

void Rig::draw(std::span<const Vertex> vertices, pipe::Topology topology, std::span<const uint16_t> indices) {
  context->set_framebuffer(framebuffer);
  context->set_viewport(0, viewport);
  context->set_rasterizer(rasterizer);
  context->set_tests(tests);
  context->set_blend(blend);
  context->set_vertex_array(0,
                            {.stride = sizeof(Vertex), .offset = reinterpret_cast<uintptr_t>(&vertices[0].position)});
  context->set_vertex_array(1, {.stride = sizeof(Vertex), .offset = reinterpret_cast<uintptr_t>(&vertices[0].color)});
  context->set_enabled_arrays(0b11);
  const pipe::DrawRange range{0, static_cast<uint32_t>(indices.empty() ? vertices.size() : indices.size())};
  context->draw({.topology = topology,
                 .patch_vertices = patch_vertices,
                 .index_bytes = static_cast<uint8_t>(indices.empty() ? 0 : 2),
                 .index_offset = reinterpret_cast<uintptr_t>(indices.data()),
                 .restart = true,
                 .restart_index = 0xffff,
                 .ranges = {&range, 1}});
}

void Rig::draw_rect(const pipe::Rect& rect, float depth, pipe::Vec4 color) {
  const auto corner = [&](int x, int y) { return at(static_cast<float>(x), static_cast<float>(y), depth, color); };
  draw(std::array{corner(rect.x0, rect.y0), corner(rect.x1, rect.y0), corner(rect.x1, rect.y1),
                  corner(rect.x0, rect.y1)},
       pipe::Topology::quads);
}

Rig::Pixels Rig::read(const pipe::Surface& surface) {
  Pixels pixels(size_t{width} * height);
  context->read(surface, whole,
                {Format::r32g32b32a32_float, reinterpret_cast<std::byte*>(pixels.data()), width * sizeof(pipe::Vec4)});
  return pixels;
}

double Rig::total() {
  double sum = 0;
  for (const pipe::Vec4& color : read()) sum += color[0];
  return sum;
}

}  // namespace lp::driver
