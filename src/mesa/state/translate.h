#pragma once

#include <optional>

#include "gallium/pipe/state.h"
#include "mesa/gl.h"

/// The driver's words for GL's enumerants; nothing for a value that is not of the kind. They serve validation too.
namespace lp::gl {

constexpr std::optional<pipe::Compare> to_compare(GLenum func) {
  if (func < GL_NEVER || func > GL_ALWAYS) return std::nullopt;
  return static_cast<pipe::Compare>(func - GL_NEVER);
}

constexpr std::optional<pipe::LogicOp> to_logic_op(GLenum op) {
  if (op < GL_CLEAR || op > GL_SET) return std::nullopt;
  return static_cast<pipe::LogicOp>(op - GL_CLEAR);
}

constexpr std::optional<pipe::Fill> to_fill(GLenum mode) {
  switch (mode) {
    case GL_FILL: return pipe::Fill::solid;
    case GL_LINE: return pipe::Fill::line;
    case GL_POINT: return pipe::Fill::point;
    default: return std::nullopt;
  }
}

constexpr std::optional<pipe::StencilOp> to_stencil_op(GLenum op) {
  using enum pipe::StencilOp;
  switch (op) {
    case GL_KEEP: return keep;
    case GL_ZERO: return zero;
    case GL_REPLACE: return replace;
    case GL_INCR: return increment;
    case GL_DECR: return decrement;
    case GL_INVERT: return invert;
    case GL_INCR_WRAP: return increment_wrap;
    case GL_DECR_WRAP: return decrement_wrap;
    default: return std::nullopt;
  }
}

constexpr std::optional<pipe::BlendOp> to_blend_op(GLenum equation) {
  using enum pipe::BlendOp;
  switch (equation) {
    case GL_FUNC_ADD: return add;
    case GL_FUNC_SUBTRACT: return subtract;
    case GL_FUNC_REVERSE_SUBTRACT: return reverse_subtract;
    case GL_MIN: return min;
    case GL_MAX: return max;
    case GL_MULTIPLY_KHR: return multiply;
    case GL_SCREEN_KHR: return screen;
    case GL_OVERLAY_KHR: return overlay;
    case GL_DARKEN_KHR: return darken;
    case GL_LIGHTEN_KHR: return lighten;
    case GL_COLORDODGE_KHR: return color_dodge;
    case GL_COLORBURN_KHR: return color_burn;
    case GL_HARDLIGHT_KHR: return hard_light;
    case GL_SOFTLIGHT_KHR: return soft_light;
    case GL_DIFFERENCE_KHR: return difference;
    case GL_EXCLUSION_KHR: return exclusion;
    case GL_HSL_HUE_KHR: return hue;
    case GL_HSL_SATURATION_KHR: return saturation;
    case GL_HSL_COLOR_KHR: return color;
    case GL_HSL_LUMINOSITY_KHR: return luminosity;
    default: return std::nullopt;
  }
}

constexpr bool is_advanced_blend(GLenum equation) { return to_blend_op(equation) >= pipe::BlendOp::multiply; }

constexpr std::optional<pipe::BlendFactor> to_blend_factor(GLenum factor) {
  using enum pipe::BlendFactor;
  switch (factor) {
    case GL_ZERO: return zero;
    case GL_ONE: return one;
    case GL_SRC_COLOR: return source_color;
    case GL_ONE_MINUS_SRC_COLOR: return inverse_source_color;
    case GL_SRC_ALPHA: return source_alpha;
    case GL_ONE_MINUS_SRC_ALPHA: return inverse_source_alpha;
    case GL_DST_COLOR: return target_color;
    case GL_ONE_MINUS_DST_COLOR: return inverse_target_color;
    case GL_DST_ALPHA: return target_alpha;
    case GL_ONE_MINUS_DST_ALPHA: return inverse_target_alpha;
    case GL_CONSTANT_COLOR: return constant_color;
    case GL_ONE_MINUS_CONSTANT_COLOR: return inverse_constant_color;
    case GL_CONSTANT_ALPHA: return constant_alpha;
    case GL_ONE_MINUS_CONSTANT_ALPHA: return inverse_constant_alpha;
    case GL_SRC1_COLOR: return second_color;
    case GL_ONE_MINUS_SRC1_COLOR: return inverse_second_color;
    case GL_SRC1_ALPHA: return second_alpha;
    case GL_ONE_MINUS_SRC1_ALPHA: return inverse_second_alpha;
    case GL_SRC_ALPHA_SATURATE: return source_alpha_saturate;
    default: return std::nullopt;
  }
}

}  // namespace lp::gl
