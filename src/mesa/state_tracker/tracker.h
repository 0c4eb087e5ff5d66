#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "mesa/hooks.h"

namespace lp::gl {

/// What the state tracker has worked out from the GL state. It holds while nothing is dirty.
struct Tracker {
  Pipeline pipeline;
  FramebufferInfo framebuffer;
  uint32_t drawable_generation = 0;

  /// A bit for each primitive mode that can be drawn. If there is a `reason`, every draw raises `error`.
  uint32_t modes = 0;
  GLenum error = GL_NO_ERROR;
  const char* reason = nullptr;

  uint8_t patch_vertices = 3;

  // The vertex array object is sent apart from the rest, since other draws use arrays of their own.
  bool arrays_sent = false;
  bool has_positions = false;
  bool has_point_sizes = false;  ///< From the array of ES 1.1.
  const char* arrays_error = nullptr;

  /// Nothing could tell polygons from the triangles that they are split into for the last vertex to provoke.
  bool polygons_are_triangles = false;

  pipe::PrimitiveSink* sink = nullptr;
  /// The vertex shaders of rectangles, by their outputs.
  std::vector<std::pair<std::vector<tgsi::Varying>, std::shared_ptr<pipe::Shader>>> rectangle_shaders;
};

/// Sends the driver what is dirty, and clears it.
void update_state(Context& ctx);
/// Sends the driver the vertex array object, after update_state.
void send_vertex_arrays(Context& ctx);

// The steps of update_state.
pipe::Rasterizer translate_rasterizer(Context& ctx);
pipe::Viewport translate_viewport(const Context& ctx, unsigned index = 0);
/// Only the first, unless a shader chooses among them.
void send_viewports(Context& ctx);
pipe::Tests translate_tests(const Context& ctx);
pipe::Blend translate_blend(const Context& ctx);
/// Sets `modes`, `error` and `reason`.
void update_draw_validity(Context& ctx);

/// A bit for each primitive mode that the context's API has.
uint32_t known_modes(const Context& ctx);
inline bool is_known_mode(const Context& ctx, GLenum mode) { return mode < 32 && ((known_modes(ctx) >> mode) & 1); }

}  // namespace lp::gl
