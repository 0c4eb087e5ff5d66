#pragma once

#include <array>
#include <cstdint>

#include "gallium/pipe/state.h"
#include "mesa/context/limits.h"
#include "mesa/gl.h"

/// The plain state from clipping to blending, as the application set it. Each struct is one attribute group.
namespace lp::gl {

class Context;

struct ViewportState {
  std::array<GLint, 4> box{};  ///< x, y, width, height.
  std::array<double, 2> depth_range{0, 1};
};

struct ScissorState {
  bool enabled = false;
  std::array<GLint, 4> box{};

  /// The pixels that pass the test.
  pipe::Rect rect() const;
};

struct ClipState {
  std::array<bool, limits::clip_planes> enabled{};
  bool depth_clamp = false;
  GLenum origin = GL_LOWER_LEFT;
  GLenum depth_mode = GL_NEGATIVE_ONE_TO_ONE;
};

struct ShadingState {
  GLenum model = GL_SMOOTH;
  GLenum provoking_vertex = GL_LAST_VERTEX_CONVENTION;
  GLenum clamp_vertex_color = GL_TRUE;
};

struct PointState {
  float size = 1;
  float size_min = 0;
  float size_max = pipe::max_point_size;
  float fade_threshold = 1;
  std::array<float, 3> attenuation{1, 0, 0};
  bool smooth = false;
  bool sprite = false;
  GLenum sprite_origin = GL_UPPER_LEFT;
  std::array<bool, limits::texture_coords> coord_replace{};
};

struct LineState {
  float width = 1;
  bool smooth = false;
  bool stipple = false;
  GLint stipple_factor = 1;
  GLushort stipple_pattern = 0xffff;
};

struct PolygonState {
  bool cull = false;
  GLenum cull_face = GL_BACK;
  GLenum front_face = GL_CCW;
  std::array<GLenum, 2> mode{GL_FILL, GL_FILL};  ///< Front, back.
  bool smooth = false;
  bool stipple = false;
  bool offset_fill = false;
  bool offset_line = false;
  bool offset_point = false;
  float offset_factor = 0;
  float offset_units = 0;
  float offset_clamp = 0;
};

struct MultisampleState {
  bool enabled = true;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  bool coverage = false;
  bool coverage_invert = false;
  float coverage_value = 1;
  bool mask_enabled = false;
  GLbitfield mask = ~0U;
};

struct DepthState {
  bool test = false;
  bool write = true;
  GLenum func = GL_LESS;
};

struct StencilFace {
  GLenum func = GL_ALWAYS;
  GLint reference = 0;
  GLuint value_mask = ~0U;
  GLuint write_mask = ~0U;
  GLenum fail = GL_KEEP;
  GLenum depth_fail = GL_KEEP;
  GLenum pass = GL_KEEP;
};

struct StencilState {
  bool test = false;
  std::array<StencilFace, 2> faces{};  ///< Front, back.
};

struct BlendTarget {
  bool enabled = false;
  GLenum equation_rgb = GL_FUNC_ADD;
  GLenum equation_alpha = GL_FUNC_ADD;
  GLenum source_rgb = GL_ONE;
  GLenum target_rgb = GL_ZERO;
  GLenum source_alpha = GL_ONE;
  GLenum target_alpha = GL_ZERO;
  uint8_t write_mask = 0xf;  ///< Bit 0 is red.
};

struct ColorState {
  std::array<BlendTarget, limits::draw_buffers> targets{};
  pipe::Vec4 blend_color{};  ///< Not clamped.
  bool alpha_test = false;
  GLenum alpha_func = GL_ALWAYS;
  float alpha_reference = 0;  ///< Not clamped.
  bool dither = true;
  bool color_logic_op = false;
  bool index_logic_op = false;
  GLenum logic_op = GL_COPY;
  GLuint index_mask = ~0U;
  GLenum clamp_fragment = GL_FIXED_ONLY;
  GLenum clamp_read = GL_FIXED_ONLY;
};

struct HintState {
  GLenum perspective_correction = GL_DONT_CARE;
  GLenum point_smooth = GL_DONT_CARE;
  GLenum line_smooth = GL_DONT_CARE;
  GLenum polygon_smooth = GL_DONT_CARE;
  GLenum fog = GL_DONT_CARE;
  GLenum generate_mipmap = GL_DONT_CARE;
  GLenum texture_compression = GL_DONT_CARE;
  GLenum derivative = GL_DONT_CARE;
};

struct RenderState {
  explicit RenderState(const Context& ctx);

  ViewportState viewport;
  ScissorState scissor;
  ClipState clip;
  ShadingState shading;
  PointState point;
  LineState line;
  PolygonState polygon;
  pipe::PolygonStipple polygon_stipple;
  MultisampleState multisample;
  DepthState depth;
  StencilState stencil;
  ColorState color;
  HintState hints;
  bool rasterizer_discard = false;
  bool program_point_size = false;  ///< Also called GL_VERTEX_PROGRAM_POINT_SIZE.
};

/// Whether colours are clamped to [0, 1] now: the choice of glClampColor, resolved for the draw framebuffer.
bool clamps_fragment_color(Context& ctx);
bool clamps_vertex_color(Context& ctx);
/// A colour as queries return it: clamped if fragment colours are.
pipe::Vec4 queried_color(Context& ctx, const pipe::Vec4& color);

// As glIsEnabled and glEnable.
bool is_enabled(Context& ctx, GLenum cap);
void set_enabled(Context& ctx, GLenum cap, bool on);

}  // namespace lp::gl
