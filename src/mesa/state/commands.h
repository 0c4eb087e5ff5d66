#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "mesa/api/values.h"
#include "mesa/state/state.h"

/// What the rows of state.api call.
namespace lp::gl {

constexpr bool is_face(GLenum face) { return face == GL_FRONT || face == GL_BACK || face == GL_FRONT_AND_BACK; }

/// Unlike std::clamp, it takes NaN to zero.
constexpr double saturate(double value) { return value > 0 ? std::min(value, 1.0) : 0; }

/// `values` has a near and a far for each.
void set_depth_ranges(Context& ctx, GLuint first, GLsizei count, const Params& values);
void set_depth_range(Context& ctx, GLuint index, const std::array<double, 2>& range);
/// Null if the context has no such hint.
GLenum* find_hint(Context& ctx, GLenum target);
void set_point_parameter(Context& ctx, GLenum pname, const Params& params);

/// Without `face`, these set both faces, or else the active one of EXT_stencil_two_side.
void set_stencil_func(Context& ctx, std::optional<GLenum> face, GLenum func, GLint reference, GLuint mask);
void set_stencil_op(Context& ctx, std::optional<GLenum> face, GLenum fail, GLenum depth_fail, GLenum pass);
void set_stencil_mask(Context& ctx, std::optional<GLenum> face, GLuint mask);
const StencilFace& queried_stencil_face(const Context& ctx, bool back);
GLint queried_stencil_reference(Context& ctx, bool back);

// Without `buffer`, these set every draw buffer.
void set_blend_equation(Context& ctx, std::optional<GLuint> buffer, GLenum equation);
void set_blend_equations(Context& ctx, std::optional<GLuint> buffer, GLenum rgb, GLenum alpha);
/// Source and target for red, green and blue; then for alpha.
void set_blend_factors(Context& ctx, std::optional<GLuint> buffer, const std::array<GLenum, 4>& factors);
void set_color_mask(Context& ctx, std::optional<GLuint> buffer, const std::array<GLboolean, 4>& mask);
std::array<bool, 4> queried_color_mask(const BlendTarget& target);

}  // namespace lp::gl
