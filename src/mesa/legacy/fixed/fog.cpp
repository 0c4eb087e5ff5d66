// Fog: GL 2.1 section 3.10.
#include <numbers>

#include "mesa/hooks.h"
#include "mesa/legacy/fixed/commands.h"
#include "mesa/legacy/fixed/shaders.h"

namespace lp::gl {
namespace {

using tgsi::Src;

/// The share of the fragment's own colour, before it is clamped.
Src fog_factor(tgsi::Builder& b, FogMode mode, const Src& distance, const Src& parameters) {
  if (mode == FogMode::linear) return b.mul(b.sub(parameters.z(), distance), parameters.w());
  const Src log2e = b.imm(std::numbers::log2e_v<float>);
  if (mode == FogMode::exp) return b.op(tgsi::Op::ex2, b.mul(b.mul(-parameters.x(), log2e), distance));
  const Src depth = b.mul(parameters.x(), distance);
  return b.op(tgsi::Op::ex2, b.mul(b.mul(depth, depth), -log2e));
}

}  // namespace

void set_fog(Context& ctx, GLenum pname, const Params& params) {
  FogState& fog = ctx.fixed.fog;
  const GLenum choice = params.as_enum();
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_FOG_MODE:
      if (choice != GL_LINEAR && choice != GL_EXP && choice != GL_EXP2) return ctx.invalid_enum("fog mode", choice);
      return ctx.set(fog.mode, choice, {Dirty::legacy_program});
    case GL_FOG_COORD_SRC:
      if (choice != GL_FRAGMENT_DEPTH && choice != GL_FOG_COORD) return ctx.invalid_enum("fog source", choice);
      return ctx.set(fog.source, choice, {Dirty::legacy_program});
    case GL_FOG_DISTANCE_MODE_NV:
      if (choice != GL_EYE_PLANE_ABSOLUTE_NV && choice != GL_EYE_PLANE && choice != GL_EYE_RADIAL_NV)
        return ctx.invalid_enum("distance mode", choice);
      return ctx.set(fog.distance, choice, {Dirty::legacy_program});
    case GL_FOG_DENSITY:
      if (!(params.as_float() >= 0)) return ctx.invalid_value("the density is negative");
      fog.density = params.as_float();
      break;
    case GL_FOG_START: fog.start = params.as_float(); break;
    case GL_FOG_END: fog.end = params.as_float(); break;
    case GL_FOG_INDEX: fog.index = params.as_float(); break;
    case GL_FOG_COLOR:
      if (!check_vector(ctx, pname, params)) return;
      fog.color = params.as_color();
      break;
    default: return ctx.invalid_enum("fog parameter", pname);
  }
  mark_shader_state(ctx, {StateGroup::fog});
}

Src emit_fog(tgsi::Builder& b, FogMode mode, const Src& color, const Src& fog_color, const Src& fog_parameters) {
  if (mode == FogMode::none) return color;
  const Src factor = b.saturate(fog_factor(b, mode, b.input(tgsi::Semantic::fog).x(), fog_parameters)).x();
  return b.merge(color, b.lrp(factor, color, fog_color), tgsi::mask_xyz);
}

}  // namespace lp::gl
