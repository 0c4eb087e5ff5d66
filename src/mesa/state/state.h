#pragma once

#include <array>
#include <cstdint>

#include "gallium/pipe/draw.h"
#include "mesa/context/limits.h"
#include "mesa/gl.h"

/// The plain state from clipping to blending, as the application set it. Each struct is one attribute group.
namespace lp::gl {

class Context;

template <typename T>
using ByViewport = std::array<T, pipe::max_viewports>;

struct ViewportState {
  ViewportState() { depth_ranges.fill({0, 1}); }

  ByViewport<std::array<float, 4>> boxes{};  ///< x, y, width, height.
  ByViewport<std::array<double, 2>> depth_ranges;
};

struct ScissorState {
  ByViewport<bool> enabled{};
  ByViewport<std::array<GLint, 4>> boxes{};

  /// The pixels that pass the test. All but draws use the first viewport's.
  pipe::Rect rect(unsigned viewport = 0) const;
};

struct PatchState {
  GLint vertices = 3;
  pipe::TessellationLevels levels;
  std::array<float, 8> bounding_box{-1, -1, -1, 1, 1, 1, 1, 1};  ///< A hint of ES 3.2, which only queries see.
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
  GLenum coverage_dither = GL_ALPHA_TO_COVERAGE_DITHER_DEFAULT_NV;
  bool alpha_to_one = false;
  bool coverage = false;
  bool coverage_invert = false;
  float coverage_value = 1;
  bool mask_enabled = false;
  GLbitfield mask = ~0U;
  bool sample_shading = false;
  float min_sample_shading = 0;
};

struct DepthState {
  bool test = false;
  bool write = true;
  GLenum func = GL_LESS;
  bool bounds_test = false;
  std::array<double, 2> bounds{0, 1};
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
  /// Front, back, and the back of EXT_stencil_two_side, which is state of its own.
  std::array<StencilFace, 3> faces{};
  bool two_side = false;
  GLenum active_face = GL_FRONT;

  /// What the commands and queries that name no face mean.
  unsigned active() const { return active_face == GL_FRONT ? 0 : 2; }
  const StencilFace& back() const { return faces[two_side ? 2 : 1]; }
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
  pipe::Vec4 blend_color{};    ///< Not clamped.
  bool coherent_blend = true;  ///< Blending is coherent whatever this says.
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
  PatchState patch;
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
/// Each component clamped to [0, 1].
pipe::Vec4 clamped_color(pipe::Vec4 color);
/// A colour as queries return it: clamped if fragment colours are.
pipe::Vec4 queried_color(Context& ctx, const pipe::Vec4& color);

/// Fits every viewport and scissor to a context's first drawable.
void fit_viewports(Context& ctx, GLint width, GLint height);

}  // namespace lp::gl
