// The state of patches, shading and rasterisation: GL 4.6 chapters 11, 13 and 14.
#include <algorithm>
#include <cmath>

#include "mesa/hooks.h"
#include "mesa/state/commands.h"
#include "mesa/state/translate.h"
#include "mesa/state_api.h"

namespace lp::gl {
namespace {

void mark_point_state(Context& ctx) {
  ctx.dirty.set(Dirty::rasterizer);
  mark_shader_state(ctx, {StateGroup::points});
}

}  // namespace

RenderState::RenderState(const Context& ctx) {
  polygon_stipple.fill(~0U);
  if (!ctx.has_fixed_function()) shading.clamp_vertex_color = color.clamp_fragment = GL_FALSE;
}

void api::patch_parameteri(Context& ctx, GLenum pname, GLint value) {
  if (pname != GL_PATCH_VERTICES) return ctx.invalid_enum("patch parameter", pname);
  if (value <= 0 || value > limits::patch_vertices) {
    return ctx.invalid_value("no patch has {} vertices", value);
  }
  ctx.set(ctx.state.patch.vertices, value, {Dirty::patches});
}

void api::patch_parameterfv(Context& ctx, GLenum pname, const GLfloat* values) {
  pipe::TessellationLevels& levels = ctx.state.patch.levels;
  if (pname == GL_PATCH_DEFAULT_OUTER_LEVEL) {
    std::copy_n(values, levels.outer.size(), levels.outer.begin());
  } else if (pname == GL_PATCH_DEFAULT_INNER_LEVEL) {
    std::copy_n(values, levels.inner.size(), levels.inner.begin());
  } else {
    return ctx.invalid_enum("patch parameter", pname);
  }
  ctx.dirty.set(Dirty::patches);
}

void api::shade_model(Context& ctx, GLenum mode) {
  if (mode != GL_FLAT && mode != GL_SMOOTH) return ctx.invalid_enum("shade model", mode);
  ctx.set(ctx.state.shading.model, mode, {Dirty::rasterizer});
}

void api::provoking_vertex(Context& ctx, GLenum mode) {
  if (mode != GL_FIRST_VERTEX_CONVENTION && mode != GL_LAST_VERTEX_CONVENTION) {
    return ctx.invalid_enum("convention", mode);
  }
  ctx.set(ctx.state.shading.provoking_vertex, mode, {Dirty::rasterizer});
}

GLenum* find_hint(Context& ctx, GLenum target) {
  HintState& hints = ctx.state.hints;
  switch (ctx.knows(target) ? target : GL_NONE) {
    case GL_PERSPECTIVE_CORRECTION_HINT: return &hints.perspective_correction;
    case GL_POINT_SMOOTH_HINT: return &hints.point_smooth;
    case GL_LINE_SMOOTH_HINT: return &hints.line_smooth;
    case GL_POLYGON_SMOOTH_HINT: return &hints.polygon_smooth;
    case GL_FOG_HINT: return &hints.fog;
    case GL_GENERATE_MIPMAP_HINT: return &hints.generate_mipmap;
    case GL_TEXTURE_COMPRESSION_HINT: return &hints.texture_compression;
    case GL_FRAGMENT_SHADER_DERIVATIVE_HINT: return &hints.derivative;
    default: return nullptr;
  }
}

void api::hint(Context& ctx, GLenum target, GLenum mode) {
  GLenum* hint = find_hint(ctx, target);
  if (!hint) return ctx.invalid_enum("hint", target);
  if (mode != GL_DONT_CARE && mode != GL_FASTEST && mode != GL_NICEST) return ctx.invalid_enum("hint mode", mode);
  *hint = mode;
}

void api::point_size(Context& ctx, GLfloat size) {
  if (!(size > 0)) return ctx.invalid_value("the size is not positive");
  ctx.state.point.size = size;
  mark_point_state(ctx);
}

void set_point_parameter(Context& ctx, GLenum pname, const Params& params) {
  PointState& point = ctx.state.point;
  const auto set_size = [&](float& size) {
    if (!(params.as_float() >= 0)) return ctx.invalid_value("{} is negative", Enum{pname});
    size = params.as_float();
  };
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_POINT_SIZE_MIN: set_size(point.size_min); break;
    case GL_POINT_SIZE_MAX: set_size(point.size_max); break;
    case GL_POINT_FADE_THRESHOLD_SIZE: set_size(point.fade_threshold); break;
    case GL_POINT_DISTANCE_ATTENUATION:
      if (!params.vector) return ctx.invalid_enum("parameter with one value", pname);
      ctx.set(point.attenuation, {params.as_float(0), params.as_float(1), params.as_float(2)}, {Dirty::legacy_program});
      break;
    case GL_POINT_SPRITE_COORD_ORIGIN:
      if (params.as_enum() != GL_LOWER_LEFT && params.as_enum() != GL_UPPER_LEFT) {
        return ctx.invalid_enum("origin", params.as_enum());
      }
      point.sprite_origin = params.as_enum();
      break;
    default: return ctx.invalid_enum("point parameter", pname);
  }
  mark_point_state(ctx);
}

void api::line_width(Context& ctx, GLfloat width) {
  if (!(width > 0)) return ctx.invalid_value("the width is not positive");
  if (width > 1 && ctx.is_core() && ctx.request.forward_compatible) {
    return ctx.invalid_value("a forward-compatible context has no wide lines");
  }
  ctx.set(ctx.state.line.width, width, {Dirty::rasterizer});
}

void api::line_stipple(Context& ctx, GLint factor, GLushort pattern) {
  ctx.set(ctx.state.line.stipple_factor, std::clamp(factor, 1, 256), {Dirty::rasterizer});
  ctx.set(ctx.state.line.stipple_pattern, pattern, {Dirty::rasterizer});
}

void api::cull_face(Context& ctx, GLenum mode) {
  if (!is_face(mode)) return ctx.invalid_enum("face", mode);
  ctx.set(ctx.state.polygon.cull_face, mode, {Dirty::rasterizer});
}

void api::front_face(Context& ctx, GLenum mode) {
  if (mode != GL_CW && mode != GL_CCW) return ctx.invalid_enum("winding", mode);
  ctx.set(ctx.state.polygon.front_face, mode, {Dirty::rasterizer});
}

void api::polygon_mode(Context& ctx, GLenum face, GLenum mode) {
  if (ctx.is_compat() ? !is_face(face) : face != GL_FRONT_AND_BACK) return ctx.invalid_enum("face", face);
  if (!to_fill(mode)) return ctx.invalid_enum("polygon mode", mode);
  if (face != GL_BACK) ctx.set(ctx.state.polygon.mode[0], mode, {Dirty::rasterizer});
  if (face != GL_FRONT) ctx.set(ctx.state.polygon.mode[1], mode, {Dirty::rasterizer});
}

void api::polygon_offset_clamp(Context& ctx, GLfloat factor, GLfloat units, GLfloat clamp) {
  ctx.set(ctx.state.polygon.offset_factor, factor, {Dirty::rasterizer});
  ctx.set(ctx.state.polygon.offset_units, units, {Dirty::rasterizer});
  ctx.set(ctx.state.polygon.offset_clamp, clamp, {Dirty::rasterizer});
}

void api::sample_coverage(Context& ctx, GLfloat value, GLboolean invert) {
  ctx.set(ctx.state.multisample.coverage_value, static_cast<float>(saturate(value)), {Dirty::tests});
  ctx.set(ctx.state.multisample.coverage_invert, invert, {Dirty::tests});
}

void api::min_sample_shading(Context& ctx, GLfloat value) {
  ctx.set(ctx.state.multisample.min_sample_shading, static_cast<float>(saturate(value)), {Dirty::rasterizer});
}

void api::alpha_to_coverage_dither_control_nv(Context& ctx, GLenum mode) {
  if (mode < GL_ALPHA_TO_COVERAGE_DITHER_DEFAULT_NV || mode > GL_ALPHA_TO_COVERAGE_DITHER_DISABLE_NV) {
    return ctx.invalid_enum("dither mode", mode);
  }
  ctx.set(ctx.state.multisample.coverage_dither, mode, {Dirty::tests});
}

void api::sample_maski(Context& ctx, GLuint word, GLbitfield mask) {
  if (word != 0) return ctx.invalid_value("the sample mask has only one word");
  ctx.set(ctx.state.multisample.mask, mask, {Dirty::tests});
}

}  // namespace lp::gl
