// The state of the per-fragment operations: GL 4.6 chapter 17.
#include <algorithm>
#include <span>

#include "mesa/api/lookup.h"
#include "mesa/hooks.h"
#include "mesa/state/commands.h"
#include "mesa/state/translate.h"
#include "mesa/state_api.h"

namespace lp::gl {
namespace {

/// Empty after an error.
std::span<StencilFace> stencil_faces(Context& ctx, std::optional<GLenum> face) {
  const std::span<StencilFace> all = ctx.state.stencil.faces;
  if (!face) return ctx.state.stencil.active() == 0 ? all.first(2) : all.last(1);
  if (!is_face(*face)) {
    ctx.invalid_enum("face", *face);
    return {};
  }
  return all.subspan(face == GL_BACK, face == GL_FRONT_AND_BACK ? 2 : 1);
}

/// Empty after an error.
std::span<BlendTarget> blend_targets(Context& ctx, std::optional<GLuint> buffer) {
  const std::span<BlendTarget> all = ctx.state.color.targets;
  if (!buffer) return all;
  return check_index(ctx, *buffer, limits::draw_buffers) ? all.subspan(*buffer, 1) : std::span<BlendTarget>();
}

void store_blend_equations(Context& ctx, std::optional<GLuint> buffer, GLenum rgb, GLenum alpha) {
  for (BlendTarget& target : blend_targets(ctx, buffer)) {
    ctx.set(target.equation_rgb, rgb, {Dirty::blend});
    ctx.set(target.equation_alpha, alpha, {Dirty::blend});
  }
}

bool is_blend_factor(const Context& ctx, GLenum factor) {
  // ES 1.1 knows GL_SRC1_ALPHA, but as a parameter of texture environments.
  return to_blend_factor(factor) && ctx.knows(factor) && !(ctx.is_es1() && factor == GL_SRC1_ALPHA);
}

bool clamps(Context& ctx, GLenum choice) { return describe_draw_framebuffer(ctx).clamps(choice); }

}  // namespace

void api::alpha_func(Context& ctx, GLenum func, GLfloat reference) {
  if (!to_compare(func)) return ctx.invalid_enum("comparison", func);
  ctx.set(ctx.state.color.alpha_func, func, {Dirty::tests});
  ctx.set(ctx.state.color.alpha_reference, reference, {Dirty::tests});
}

void api::depth_func(Context& ctx, GLenum func) {
  if (!to_compare(func)) return ctx.invalid_enum("comparison", func);
  ctx.set(ctx.state.depth.func, func, {Dirty::tests});
}

void api::depth_mask(Context& ctx, GLboolean flag) { ctx.set(ctx.state.depth.write, flag, {Dirty::tests}); }

void api::depth_bounds_ext(Context& ctx, GLclampd least, GLclampd greatest) {
  if (least > greatest) return ctx.invalid_value("the least depth is above the greatest");
  ctx.set(ctx.state.depth.bounds, {saturate(least), saturate(greatest)}, {Dirty::tests});
}

void set_stencil_func(Context& ctx, std::optional<GLenum> face, GLenum func, GLint reference, GLuint mask) {
  if (!to_compare(func)) return ctx.invalid_enum("comparison", func);
  for (StencilFace& state : stencil_faces(ctx, face)) {
    ctx.set(state.func, func, {Dirty::tests});
    ctx.set(state.reference, reference, {Dirty::tests});
    ctx.set(state.value_mask, mask, {Dirty::tests});
  }
}

void set_stencil_op(Context& ctx, std::optional<GLenum> face, GLenum fail, GLenum depth_fail, GLenum pass) {
  for (const GLenum op : {fail, depth_fail, pass}) {
    if (!to_stencil_op(op)) return ctx.invalid_enum("stencil operation", op);
  }
  for (StencilFace& state : stencil_faces(ctx, face)) {
    ctx.set(state.fail, fail, {Dirty::tests});
    ctx.set(state.depth_fail, depth_fail, {Dirty::tests});
    ctx.set(state.pass, pass, {Dirty::tests});
  }
}

void set_stencil_mask(Context& ctx, std::optional<GLenum> face, GLuint mask) {
  for (StencilFace& state : stencil_faces(ctx, face)) ctx.set(state.write_mask, mask, {Dirty::tests});
}

void api::stencil_func_separate_ati(Context& ctx, GLenum front, GLenum back, GLint reference, GLuint mask) {
  if (!to_compare(back)) return ctx.invalid_enum("comparison", back);
  set_stencil_func(ctx, GL_FRONT, front, reference, mask);
  if (to_compare(front)) set_stencil_func(ctx, GL_BACK, back, reference, mask);
}

void api::active_stencil_face_ext(Context& ctx, GLenum face) {
  if (face != GL_FRONT && face != GL_BACK) return ctx.invalid_enum("face", face);
  ctx.state.stencil.active_face = face;
}

const StencilFace& queried_stencil_face(const Context& ctx, bool back) {
  return ctx.state.stencil.faces[back ? 1 : ctx.state.stencil.active()];
}

GLint queried_stencil_reference(Context& ctx, bool back) {
  return std::clamp(queried_stencil_face(ctx, back).reference, 0,
                    (1 << describe_draw_framebuffer(ctx).stencil_bits) - 1);
}

void set_blend_equation(Context& ctx, std::optional<GLuint> buffer, GLenum equation) {
  if (!to_blend_op(equation) || !ctx.knows(equation)) return ctx.invalid_enum("blend equation", equation);
  store_blend_equations(ctx, buffer, equation, equation);
}

void set_blend_equations(Context& ctx, std::optional<GLuint> buffer, GLenum rgb, GLenum alpha) {
  for (const GLenum equation : {rgb, alpha}) {
    if (!to_blend_op(equation) || is_advanced_blend(equation)) return ctx.invalid_enum("blend equation", equation);
  }
  store_blend_equations(ctx, buffer, rgb, alpha);
}

void set_blend_factors(Context& ctx, std::optional<GLuint> buffer, const std::array<GLenum, 4>& factors) {
  for (const GLenum factor : factors) {
    if (!is_blend_factor(ctx, factor)) return ctx.invalid_enum("blend factor", factor);
  }
  for (BlendTarget& target : blend_targets(ctx, buffer)) {
    ctx.set(target.source_rgb, factors[0], {Dirty::blend});
    ctx.set(target.target_rgb, factors[1], {Dirty::blend});
    ctx.set(target.source_alpha, factors[2], {Dirty::blend});
    ctx.set(target.target_alpha, factors[3], {Dirty::blend});
  }
}

void api::blend_color(Context& ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  ctx.set(ctx.state.color.blend_color, {red, green, blue, alpha}, {Dirty::blend});
}

void api::logic_op(Context& ctx, GLenum op) {
  if (!to_logic_op(op)) return ctx.invalid_enum("logic operation", op);
  ctx.set(ctx.state.color.logic_op, op, {Dirty::blend});
}

void set_color_mask(Context& ctx, std::optional<GLuint> buffer, const std::array<GLboolean, 4>& mask) {
  uint8_t bits = 0;
  for (unsigned i = 0; i < 4; ++i) bits |= (mask[i] != GL_FALSE) << i;
  for (BlendTarget& target : blend_targets(ctx, buffer)) ctx.set(target.write_mask, bits, {Dirty::blend});
}

std::array<bool, 4> queried_color_mask(const BlendTarget& target) {
  std::array<bool, 4> mask{};
  for (const unsigned component : SetBits(target.write_mask)) mask[component] = true;
  return mask;
}

void api::index_mask(Context& ctx, GLuint mask) { ctx.state.color.index_mask = mask; }

void api::clamp_color(Context& ctx, GLenum target, GLenum clamp) {
  if (clamp != GL_TRUE && clamp != GL_FALSE && clamp != GL_FIXED_ONLY) return ctx.invalid_enum("choice", clamp);
  if (target == GL_CLAMP_READ_COLOR) {
    ctx.state.color.clamp_read = clamp;
  } else if (target == GL_CLAMP_VERTEX_COLOR && ctx.is_compat()) {
    ctx.set(ctx.state.shading.clamp_vertex_color, clamp, {Dirty::rasterizer, Dirty::legacy_program});
  } else if (target == GL_CLAMP_FRAGMENT_COLOR && ctx.is_compat()) {
    ctx.set(ctx.state.color.clamp_fragment, clamp,
            {Dirty::rasterizer, Dirty::tests, Dirty::blend, Dirty::legacy_program});
    mark_shader_state(ctx, {StateGroup::texturing, StateGroup::fog});
  } else {
    ctx.invalid_enum("target", target);
  }
}

bool clamps_fragment_color(Context& ctx) { return clamps(ctx, ctx.state.color.clamp_fragment); }

bool clamps_vertex_color(Context& ctx) { return clamps(ctx, ctx.state.shading.clamp_vertex_color); }

pipe::Vec4 clamped_color(pipe::Vec4 color) {
  for (float& component : color) component = std::clamp(component, 0.0F, 1.0F);
  return color;
}

pipe::Vec4 queried_color(Context& ctx, const pipe::Vec4& color) {
  return clamps_fragment_color(ctx) ? clamped_color(color) : color;
}

}  // namespace lp::gl
