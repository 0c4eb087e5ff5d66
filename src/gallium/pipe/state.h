#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "gallium/pipe/limits.h"
#include "gallium/pipe/resource.h"

/// The fixed-function state from primitive assembly to the framebuffer. Window coordinates have y pointing up.
namespace lp::pipe {

using Vec4 = std::array<float, 4>;
/// Four floats or four integers, as the format or the shader says.
using Bits4 = std::array<uint32_t, 4>;

/// The pixels from (x0, y0) up to but not including (x1, y1).
struct Rect {
  int32_t x0 = 0;
  int32_t y0 = 0;
  int32_t x1 = 0;
  int32_t y1 = 0;

  bool operator==(const Rect&) const = default;

  int32_t width() const { return x1 - x0; }
  int32_t height() const { return y1 - y0; }
  bool empty() const { return x0 >= x1 || y0 >= y1; }
  Rect operator&(const Rect& other) const {
    return {std::max(x0, other.x0), std::max(y0, other.y0), std::min(x1, other.x1), std::min(y1, other.y1)};
  }
};
constexpr Rect everywhere{0, 0, max_target_size, max_target_size};

/// Bit 0 passes less, bit 1 equal and bit 2 greater.
enum class Compare : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

enum class Fill : uint8_t { solid, line, point };

struct Rasterizer {
  bool discard = false;
  bool multisample = false;      ///< Without it, a pixel's samples all follow its centre.
  float min_sample_shading = 0;  ///< The share of samples that are shaded on their own.
  bool flat_shade = false;       ///< For Interpolation::color.
  bool provoke_first = false;    ///< Quads too.
  bool two_sided_color = false;  ///< Back faces take Semantic::back_color.
  bool clamp_vertex_color = false;
  bool clamp_fragment_color = false;

  /// A bit for each clip distance that the shader writes; if it declares none, for each of Context::set_clip_planes.
  uint8_t clip_enable = 0;
  bool clip_half_z = false;  ///< The near plane is z = 0, not z = -w.
  bool depth_clamp = false;
  bool upper_left_origin = false;  ///< The viewport is upside down: mirrors the rule for pixels on an edge.

  bool front_ccw = true;  ///< In window coordinates.
  bool cull_front = false;
  bool cull_back = false;
  Fill fill_front = Fill::solid;
  Fill fill_back = Fill::solid;
  bool polygon_smooth = false;
  bool polygon_stipple = false;
  std::array<bool, 3> offset{};  ///< By Fill.
  float offset_factor = 0;
  float offset_units = 0;
  float offset_clamp = 0;

  bool line_smooth = false;
  bool line_stipple = false;
  uint16_t line_stipple_factor = 1;
  uint16_t line_stipple_pattern = 0xffff;
  float line_width = 1;

  bool point_smooth = false;
  bool point_sprite = false;            ///< A square of exactly the size; otherwise of whole pixels.
  bool point_size_from_shader = false;  ///< If the shader writes one.
  bool sprite_upper_left = true;        ///< t is 0 at the greatest y.
  uint8_t sprite_texcoords = 0;         ///< A bit for each Semantic::texcoord that the sprite's coordinates replace.
  float point_size = 1;
  float point_size_min = 0;
  float point_size_max = max_point_size;

  bool operator==(const Rasterizer&) const = default;
};

/// Bit x of row y says whether the pixels at (x, y), modulo 32, are drawn.
using PolygonStipple = std::array<uint32_t, 32>;

/// Window coordinates are normalised device coordinates times `scale`, plus `translate`.
struct Viewport {
  std::array<float, 3> scale{};
  std::array<float, 3> translate{};
  Rect scissor = everywhere;

  bool operator==(const Viewport&) const = default;
};

enum class StencilOp : uint8_t { keep, zero, replace, increment, decrement, invert, increment_wrap, decrement_wrap };

struct StencilFace {
  Compare compare = Compare::always;
  StencilOp fail = StencilOp::keep;
  StencilOp depth_fail = StencilOp::keep;
  StencilOp pass = StencilOp::keep;
  uint8_t reference = 0;
  uint8_t value_mask = 0xff;
  uint8_t write_mask = 0xff;

  bool operator==(const StencilFace&) const = default;
};

/// The tests that a fragment meets. One whose buffer is missing passes.
struct Tests {
  bool depth_test = false;
  bool depth_write = false;  ///< Only with `depth_test`.
  Compare depth_compare = Compare::less;
  bool stencil_test = false;
  std::array<StencilFace, 2> stencil{};  ///< Front, back.
  bool depth_bounds_test = false;        ///< Drops the samples whose stored depth is outside of `depth_bounds`.
  std::array<float, 2> depth_bounds{0, 1};
  Compare alpha_compare = Compare::always;
  float alpha_reference = 0;
  // These four act only with Rasterizer::multisample and a multisampled framebuffer.
  bool alpha_to_coverage = false;
  bool dither_coverage = false;  ///< Neighbouring pixels round alpha to coverage differently.
  bool alpha_to_one = false;
  uint16_t sample_mask = 0xffff;

  bool operator==(const Tests&) const = default;
};

enum class BlendOp : uint8_t {
  add,
  subtract,
  reverse_subtract,
  min,
  max,
  // The advanced equations take no factors, and as TargetBlend::rgb they settle alpha too.
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion,
  hue,
  saturation,
  color,
  luminosity,
};

/// Each odd factor is one minus the one before it.
enum class BlendFactor : uint8_t {
  zero,
  one,
  source_color,
  inverse_source_color,
  source_alpha,
  inverse_source_alpha,
  target_color,
  inverse_target_color,
  target_alpha,
  inverse_target_alpha,
  constant_color,
  inverse_constant_color,
  constant_alpha,
  inverse_constant_alpha,
  second_color,
  inverse_second_color,
  second_alpha,
  inverse_second_alpha,
  source_alpha_saturate,
};

struct BlendEquation {
  BlendOp op = BlendOp::add;
  BlendFactor source = BlendFactor::one;
  BlendFactor target = BlendFactor::zero;

  bool operator==(const BlendEquation&) const = default;
};

struct TargetBlend {
  bool enabled = false;  ///< Integer formats ignore it.
  BlendEquation rgb;
  BlendEquation alpha;
  uint8_t write_mask = 0xf;  ///< Bit 0 is red.

  bool operator==(const TargetBlend&) const = default;
};

/// A truth table. From bit 0 up: source and target, source alone, target alone, neither.
enum class LogicOp : uint8_t { clear = 0, copy = 3, keep = 5, set = 15 };

struct Blend {
  std::array<TargetBlend, max_color_buffers> targets{};
  bool logic_op_enabled = false;  ///< Turns blending off. Float and sRGB formats take the source as it is.
  LogicOp logic_op = LogicOp::copy;
  Vec4 constant{};  ///< The driver clamps it for each format that needs it.

  bool operator==(const Blend&) const = default;
};

struct Framebuffer {
  uint32_t width = 0;  ///< No larger than any of the surfaces.
  uint32_t height = 0;
  uint32_t layers = 1;
  uint8_t samples = 1;                              ///< That of every surface.
  std::array<Surface, max_color_buffers> colors{};  ///< By draw buffer; any may be absent.
  Surface depth;
  Surface stencil;  ///< The same surface as `depth`, or another.

  bool operator==(const Framebuffer&) const = default;
};

}  // namespace lp::pipe
