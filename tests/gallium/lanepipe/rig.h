#pragma once

#include <memory>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "gallium/pipe/screen.h"
#include "util/options.h"

namespace lp::driver {

/// Drives the pipe interface: a colour and a depth-stencil target, and shaders that pass a position and a colour on.
class Rig {
 public:
  struct Vertex {
    pipe::Vec4 position;
    pipe::Vec4 color{1, 1, 1, 1};
  };
  using Pixels = std::vector<pipe::Vec4>;

  /// Powers of two, so that window coordinates survive the viewport exactly.
  static constexpr int width = 256;
  static constexpr int height = 128;
  static constexpr pipe::Rect whole{0, 0, width, height};

  Rig();
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig() {
    context.reset();  // Workers read the flags until its scenes have finished.
    options().debug = saved_flags_;
  }

  static pipe::Surface make_surface(pipe::Format format, uint8_t samples = 1);
  static Vertex at(float x, float y, float depth = 0.5F, pipe::Vec4 color = {1, 1, 1, 1}, float w = 1);

  void set_targets(pipe::Format color, uint8_t samples = 1);
  void set_shader(const std::string& text);
  /// Makes colours add up, so that a pixel counts what is drawn on it.
  void add_colors();
  void clear(pipe::Vec4 color = {}, float depth = 1);
  void draw(std::span<const Vertex> vertices, pipe::Topology topology = pipe::Topology::triangles,
            std::span<const uint16_t> indices = {});
  void draw_rect(const pipe::Rect& rect, float depth = 0.5F, pipe::Vec4 color = {1, 1, 1, 1});
  Pixels read() { return read(framebuffer.colors[0]); }
  Pixels read(const pipe::Surface& surface);
  pipe::Vec4 pixel(int x, int y) { return read()[y * width + x]; }
  /// The sum of the red of all pixels.
  double total();
  float random(float low, float high) { return std::uniform_real_distribution(low, high)(generator); }

  std::unique_ptr<pipe::Context> context;
  // These are sent with each draw.
  pipe::Framebuffer framebuffer;
  pipe::Viewport viewport;
  pipe::Rasterizer rasterizer;
  pipe::Tests tests;
  pipe::Blend blend;
  uint8_t patch_vertices = 4;
  std::mt19937 generator{1};

 private:
  DebugFlags saved_flags_ = options().debug;
};

}  // namespace lp::driver
