// Generated texture coordinates and texture environments: GL 2.1 sections 2.11.4 and 3.8.13.
#include <span>

#include "mesa/hooks.h"
#include "mesa/legacy/fixed/commands.h"
#include "mesa/legacy/fixed/keys.h"
#include "mesa/state/state.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

/// Empty after an error. ES 1.1 names the first three coordinates together.
std::span<TexGen> find_texgens(Context& ctx, GLenum coordinate) {
  const std::optional<unsigned> unit = active_coordinate_unit(ctx);
  if (!unit) return {};
  const std::span<TexGen> all = ctx.fixed.units[*unit].texgen;
  if (ctx.is_es1() && coordinate == GL_TEXTURE_GEN_STR_OES) return all.first(3);
  if (!ctx.is_es1() && coordinate - GL_S < 4) return all.subspan(coordinate - GL_S, 1);
  ctx.invalid_enum("texture coordinate", coordinate);
  return {};
}

bool can_generate(GLenum mode, GLenum coordinate) {
  const Generator generator = to_generator(mode);
  if (coordinate == GL_TEXTURE_GEN_STR_OES) return generator >= Generator::reflection_map;
  if (generator == Generator::sphere_map) return coordinate <= GL_T;
  if (generator == Generator::normal_map || generator == Generator::reflection_map) return coordinate <= GL_R;
  return generator != Generator::none;
}

/// Units past those of fixed function accept an environment, which nothing reads: they get `spare`.
FixedUnit& environment(Context& ctx, FixedUnit& spare) {
  const unsigned unit = ctx.textures.active_unit;
  return unit < limits::fixed_texture_units ? ctx.fixed.units[unit] : spare;
}

/// Null if `pname` is not one of the context's parameters whose value is an enumerant.
GLenum* find_choice(const Context& ctx, FixedUnit& unit, GLenum pname) {
  if (!ctx.knows(pname)) return nullptr;
  if (pname == GL_TEXTURE_ENV_MODE) return &unit.env_mode;
  if (pname == GL_COMBINE_RGB) return &unit.rgb.function;
  if (pname == GL_COMBINE_ALPHA) return &unit.alpha.function;
  if (pname - GL_SRC0_RGB < 4) return &unit.rgb.sources[pname - GL_SRC0_RGB];
  if (pname - GL_SRC0_ALPHA < 4) return &unit.alpha.sources[pname - GL_SRC0_ALPHA];
  if (pname - GL_OPERAND0_RGB < 4) return &unit.rgb.operands[pname - GL_OPERAND0_RGB];
  if (pname - GL_OPERAND0_ALPHA < 4) return &unit.alpha.operands[pname - GL_OPERAND0_ALPHA];
  return nullptr;
}

bool is_valid_choice(const Context& ctx, GLenum pname, GLenum value) {
  if (!ctx.knows(value)) return false;
  if (pname == GL_TEXTURE_ENV_MODE) {
    return value == GL_REPLACE || value == GL_MODULATE || value == GL_DECAL || value == GL_BLEND || value == GL_ADD ||
           value == GL_COMBINE || value == GL_COMBINE4_NV;
  }
  if (pname == GL_COMBINE_RGB || pname == GL_COMBINE_ALPHA) {
    const std::optional<CombineOp> op = to_combine_op(value);
    return op && (pname == GL_COMBINE_RGB || *op < CombineOp::dot3_rgb);
  }
  if (pname < GL_OPERAND0_RGB) {
    if (value == GL_ZERO || value == GL_ONE) return ctx.has(Extension::ATI_texture_env_combine3);
    return value == GL_TEXTURE || value == GL_CONSTANT || value == GL_PRIMARY_COLOR || value == GL_PREVIOUS ||
           value - GL_TEXTURE0 < limits::fixed_texture_units;
  }
  return value == GL_SRC_ALPHA || value == GL_ONE_MINUS_SRC_ALPHA ||
         (pname < GL_OPERAND0_ALPHA && (value == GL_SRC_COLOR || value == GL_ONE_MINUS_SRC_COLOR));
}

void set_environment(Context& ctx, FixedUnit& unit, GLenum pname, const Params& params) {
  if (GLenum* choice = find_choice(ctx, unit, pname)) {
    if (!is_valid_choice(ctx, pname, params.as_enum())) return ctx.invalid_enum("value", params.as_enum());
    return ctx.set(*choice, params.as_enum(), {Dirty::legacy_program});
  }
  if (pname == GL_RGB_SCALE || pname == GL_ALPHA_SCALE) {
    const float scale = params.as_float();
    if (scale != 1 && scale != 2 && scale != 4) return ctx.invalid_value("the scale is not 1, 2 or 4");
    Combiner& combiner = pname == GL_RGB_SCALE ? unit.rgb : unit.alpha;
    return ctx.set(combiner.scale, static_cast<uint8_t>(scale), {Dirty::legacy_program});
  }
  if (pname != GL_TEXTURE_ENV_COLOR) return ctx.invalid_enum("environment parameter", pname);
  if (!check_vector(ctx, pname, params)) return;
  unit.env_color = params.as_color();
  mark_shader_state(ctx, {StateGroup::texturing});
}

void get_environment(Context& ctx, FixedUnit& unit, GLenum pname, Results& out) {
  if (const GLenum* choice = find_choice(ctx, unit, pname)) return out.put(*choice);
  switch (pname) {
    case GL_RGB_SCALE: return out.put(unit.rgb.scale);
    case GL_ALPHA_SCALE: return out.put(unit.alpha.scale);
    case GL_TEXTURE_ENV_COLOR: return out.put(normalized(queried_color(ctx, unit.env_color)));
    default: return ctx.invalid_enum("environment parameter", pname);
  }
}

/// For the targets that have a single parameter.
bool check_lone_parameter(Context& ctx, GLenum target, GLenum pname) {
  if (target != GL_TEXTURE_FILTER_CONTROL && target != GL_POINT_SPRITE) return ctx.fail_enum("target", target);
  const GLenum expected = target == GL_POINT_SPRITE ? GL_COORD_REPLACE : GL_TEXTURE_LOD_BIAS;
  return pname == expected || ctx.fail_enum("parameter of that target", pname);
}

}  // namespace

std::optional<Substitution<unsigned>> select_unit(Context& ctx, GLenum texture) {
  if (texture - GL_TEXTURE0 < ctx.textures.units.size()) {
    return Substitution(ctx.textures.active_unit, texture - GL_TEXTURE0);
  }
  ctx.invalid_enum("texture unit", texture);
  return std::nullopt;
}

std::optional<unsigned> active_coordinate_unit(Context& ctx) {
  const unsigned unit = ctx.textures.active_unit;
  if (unit < limits::texture_coords) return unit;
  ctx.invalid_operation("texture unit {} has no texture coordinates", unit);
  return std::nullopt;
}

void set_texgen(Context& ctx, GLenum coordinate, GLenum pname, const Params& params) {
  const std::span<TexGen> texgens = find_texgens(ctx, coordinate);
  if (texgens.empty()) return;
  if (pname == GL_TEXTURE_GEN_MODE) {
    if (!can_generate(params.as_enum(), coordinate)) {
      return ctx.invalid_enum("mode for that coordinate", params.as_enum());
    }
    for (TexGen& texgen : texgens) ctx.set(texgen.mode, params.as_enum(), {Dirty::legacy_program});
    return;
  }
  if ((pname != GL_OBJECT_PLANE && pname != GL_EYE_PLANE) || ctx.is_es1()) {
    return ctx.invalid_enum("generation parameter", pname);
  }
  if (!check_vector(ctx, pname, params)) return;
  if (pname == GL_OBJECT_PLANE) {
    texgens[0].object_plane = params.as_vec4();
  } else {
    texgens[0].eye_plane = transform_plane(ctx.fixed.modelview.top, params.as_vec4());
  }
  mark_shader_state(ctx, {StateGroup::texturing});
}

void get_texgen(Context& ctx, GLenum coordinate, GLenum pname, Results& out) {
  const std::span<TexGen> texgens = find_texgens(ctx, coordinate);
  if (texgens.empty()) return;
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_TEXTURE_GEN_MODE: return out.put(texgens[0].mode);
    case GL_OBJECT_PLANE: return out.put(texgens[0].object_plane);
    case GL_EYE_PLANE: return out.put(texgens[0].eye_plane);
    default: return ctx.invalid_enum("generation parameter", pname);
  }
}

void enable_texgen(Context& ctx, GLenum coordinate, bool on) {
  for (TexGen& texgen : find_texgens(ctx, coordinate)) ctx.set(texgen.enabled, on, {Dirty::legacy_program});
}

bool is_texgen_enabled(Context& ctx, GLenum coordinate) {
  const std::span<TexGen> texgens = find_texgens(ctx, coordinate);
  return !texgens.empty() && texgens[0].enabled;
}

void set_texture_env(Context& ctx, GLenum target, GLenum pname, const Params& params) {
  if (target == GL_TEXTURE_ENV) {
    FixedUnit spare;
    return set_environment(ctx, environment(ctx, spare), pname, params);
  }
  if (!check_lone_parameter(ctx, target, pname)) return;
  if (target == GL_TEXTURE_FILTER_CONTROL) {
    return ctx.set(ctx.textures.active().lod_bias, params.as_float(), {Dirty::textures});
  }
  const std::optional<unsigned> unit = active_coordinate_unit(ctx);
  if (!unit) return;
  if (params.as_enum() != GL_TRUE && params.as_enum() != GL_FALSE) return ctx.invalid_value("the value is no boolean");
  ctx.set(ctx.state.point.coord_replace[*unit], params.as_bool(), {Dirty::rasterizer});
}

void get_texture_env(Context& ctx, GLenum target, GLenum pname, Results& out) {
  if (target == GL_TEXTURE_ENV) {
    FixedUnit spare;
    return get_environment(ctx, environment(ctx, spare), pname, out);
  }
  if (!check_lone_parameter(ctx, target, pname)) return;
  if (target == GL_TEXTURE_FILTER_CONTROL) return out.put(ctx.textures.active().lod_bias);
  if (const std::optional<unsigned> unit = active_coordinate_unit(ctx)) out.put(ctx.state.point.coord_replace[*unit]);
}

}  // namespace lp::gl
