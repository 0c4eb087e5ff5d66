#pragma once

#include <array>
#include <optional>

#include "mesa/api/values.h"
#include "mesa/state/state.h"

/// What the rows of state.api call.
namespace lp::gl {

constexpr bool is_face(GLenum face) { return face == GL_FRONT || face == GL_BACK || face == GL_FRONT_AND_BACK; }

/// Null if the context has no such hint.
GLenum* find_hint(Context& ctx, GLenum target);
void set_point_parameter(Context& ctx, GLenum pname, const Params& params);
GLint queried_stencil_reference(Context& ctx, bool back);

// Without `buffer`, these set every draw buffer.
void set_blend_equations(Context& ctx, std::optional<GLuint> buffer, GLenum rgb, GLenum alpha);
/// Source and target for red, green and blue; then for alpha.
void set_blend_factors(Context& ctx, std::optional<GLuint> buffer, const std::array<GLenum, 4>& factors);
void set_color_mask(Context& ctx, std::optional<GLuint> buffer, const std::array<GLboolean, 4>& mask);
std::array<bool, 4> queried_color_mask(const BlendTarget& target);

}  // namespace lp::gl
