// Lights and materials: GL 2.1 section 2.14.
#include <bit>
#include <cmath>
#include <numbers>

#include "mesa/fixed_api.h"
#include "mesa/legacy/assembly/state.h"
#include "mesa/legacy/fixed/commands.h"
#include "mesa/legacy/fixed/keys.h"
#include "mesa/legacy/immediate/immediate.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

using enum MaterialProperty;

constexpr MaterialSet front_face = (1U << material_property_count) - 1;
constexpr MaterialSet back_face = front_face << material_property_count;

constexpr MaterialSet on_both_faces(MaterialProperty property) {
  return 1U << material_index(0, property) | 1U << material_index(1, property);
}

// These two are empty for an unknown name.
MaterialSet faces_named(GLenum face) {
  switch (face) {
    case GL_FRONT: return front_face;
    case GL_BACK: return back_face;
    case GL_FRONT_AND_BACK: return front_face | back_face;
    default: return 0;
  }
}

MaterialSet colors_named(GLenum pname) {
  switch (pname) {
    case GL_AMBIENT: return on_both_faces(ambient);
    case GL_DIFFUSE: return on_both_faces(diffuse);
    case GL_AMBIENT_AND_DIFFUSE: return on_both_faces(ambient) | on_both_faces(diffuse);
    case GL_SPECULAR: return on_both_faces(specular);
    case GL_EMISSION: return on_both_faces(emission);
    default: return 0;
  }
}

bool names_color_indexes(const Context& ctx, GLenum pname) { return pname == GL_COLOR_INDEXES && ctx.is_compat(); }

MaterialSet tracked_material(const LightingState& lighting) {
  if (!lighting.color_material) return 0;
  return faces_named(lighting.color_material_face) & colors_named(lighting.color_material_mode);
}

void update_tracking(Context& ctx) {
  ctx.set(ctx.fixed.tracked_material, tracked_material(ctx.fixed.lighting), {Dirty::legacy_program});
  track_current_color(ctx);
}

Light* find_light(Context& ctx, GLenum name) {
  const GLenum index = name - GL_LIGHT0;
  if (index >= limits::lights) return ctx.fail_enum("light", name);
  return &ctx.fixed.lighting.lights[index];
}

bool check_exponent(Context& ctx, float exponent) {
  return (exponent >= 0 && exponent <= 128) || ctx.fail(GL_INVALID_VALUE, "the exponent is not between 0 and 128");
}

void set_light_scalar(Context& ctx, Light& light, GLenum pname, float value) {
  switch (pname) {
    case GL_SPOT_EXPONENT:
      if (check_exponent(ctx, value)) light.spot_exponent = value;
      return;
    case GL_SPOT_CUTOFF:
      if (!(value >= 0 && value <= 90) && value != 180) return ctx.invalid_value("the cutoff is not 0 to 90, or 180");
      light.spot_cutoff = value;
      light.spot_cosine = static_cast<float>(std::cos(value * (std::numbers::pi / 180)));
      return;
    case GL_CONSTANT_ATTENUATION:
    case GL_LINEAR_ATTENUATION:
    case GL_QUADRATIC_ATTENUATION:
      if (!(value >= 0)) return ctx.invalid_value("{} is negative", Enum{pname});
      light.attenuation[pname - GL_CONSTANT_ATTENUATION] = value;
      return;
    default: return ctx.invalid_enum("light parameter", pname);
  }
}

void set_light_parameter(Context& ctx, Light& light, GLenum pname, const Params& params) {
  const Matrix& modelview = ctx.fixed.modelview.top;
  switch (params.vector ? pname : GL_NONE) {
    case GL_AMBIENT: light.ambient = params.as_color(); return;
    case GL_DIFFUSE: light.diffuse = params.as_color(); return;
    case GL_SPECULAR: light.specular = params.as_color(); return;
    case GL_POSITION: light.position = modelview * params.as_vec4(); return;
    case GL_SPOT_DIRECTION: {
      const pipe::Vec4 axis = modelview * pipe::Vec4{params.as_float(0), params.as_float(1), params.as_float(2), 0};
      light.spot_direction = {axis[0], axis[1], axis[2]};
      return;
    }
    default: return set_light_scalar(ctx, light, pname, params.as_float());
  }
}

/// Between glBegin and glEnd a material is an attribute of the vertices.
void change_material(Context& ctx, MaterialSet properties, const pipe::Vec4& value) {
  for (const unsigned index : SetBits(properties & ~ctx.fixed.tracked_material)) {
    if (ctx.mode & gate_begin_end) {
      set_batch_attribute(ctx, slot_count + index, std::bit_cast<pipe::Bits4>(value));
      continue;
    }
    if (ctx.immediate.batch.holds(slot_count + index) || ctx.fixed.lighting.material[index] != value) {
      if (ctx.mode & gate_batched) flush_vertices(ctx);
      set_material_value(ctx, index, value);
    }
  }
}

}  // namespace

void set_light(Context& ctx, GLenum name, GLenum pname, const Params& params) {
  Light* light = find_light(ctx, name);
  if (!light) return;
  const LightKey before = light_key(*light);
  set_light_parameter(ctx, *light, pname, params);
  if (light_key(*light) != before) ctx.dirty.set(Dirty::legacy_program);
  mark_shader_state(ctx, {StateGroup::lights});
}

void get_light(Context& ctx, GLenum name, GLenum pname, Results& out) {
  const Light* light = find_light(ctx, name);
  if (!light) return;
  switch (pname) {
    case GL_AMBIENT: return out.put(normalized(light->ambient));
    case GL_DIFFUSE: return out.put(normalized(light->diffuse));
    case GL_SPECULAR: return out.put(normalized(light->specular));
    case GL_POSITION: return out.put(light->position);
    case GL_SPOT_DIRECTION: return out.put(light->spot_direction);
    case GL_SPOT_EXPONENT: return out.put(light->spot_exponent);
    case GL_SPOT_CUTOFF: return out.put(light->spot_cutoff);
    case GL_CONSTANT_ATTENUATION:
    case GL_LINEAR_ATTENUATION:
    case GL_QUADRATIC_ATTENUATION: return out.put(light->attenuation[pname - GL_CONSTANT_ATTENUATION]);
    default: return ctx.invalid_enum("light parameter", pname);
  }
}

void set_light_model(Context& ctx, GLenum pname, const Params& params) {
  LightingState& lighting = ctx.fixed.lighting;
  switch (ctx.knows(pname) ? pname : GL_NONE) {
    case GL_LIGHT_MODEL_AMBIENT:
      if (!check_vector(ctx, pname, params)) return;
      lighting.model_ambient = params.as_color();
      return mark_shader_state(ctx, {StateGroup::lights});
    case GL_LIGHT_MODEL_LOCAL_VIEWER: return ctx.set(lighting.local_viewer, params.as_bool(), {Dirty::legacy_program});
    case GL_LIGHT_MODEL_TWO_SIDE:
      return ctx.set(lighting.two_sided, params.as_bool(), {Dirty::legacy_program, Dirty::rasterizer});
    case GL_LIGHT_MODEL_COLOR_CONTROL:
      if (params.as_enum() != GL_SINGLE_COLOR && params.as_enum() != GL_SEPARATE_SPECULAR_COLOR) {
        return ctx.invalid_enum("colour control", params.as_enum());
      }
      return ctx.set(lighting.color_control, params.as_enum(), {Dirty::legacy_program});
    default: return ctx.invalid_enum("light model parameter", pname);
  }
}

void set_material(Context& ctx, GLenum face, GLenum pname, const Params& params) {
  const MaterialSet faces = faces_named(face);
  if (!faces || (ctx.is_es1() && face != GL_FRONT_AND_BACK)) return ctx.invalid_enum("face", face);
  if (pname == GL_SHININESS) {
    const float exponent = params.as_float();
    if (check_exponent(ctx, exponent)) change_material(ctx, faces & on_both_faces(shininess), {exponent, 0, 0, 1});
    return;
  }
  const MaterialSet colors = colors_named(pname);
  if (!colors && !names_color_indexes(ctx, pname)) return ctx.invalid_enum("material parameter", pname);
  if (!check_vector(ctx, pname, params)) return;
  if (colors) return change_material(ctx, faces & colors, params.as_color());
  const std::array indexes{params.as_float(0), params.as_float(1), params.as_float(2)};
  if (faces & front_face) ctx.fixed.lighting.color_indexes[0] = indexes;
  if (faces & back_face) ctx.fixed.lighting.color_indexes[1] = indexes;
}

void get_material(Context& ctx, GLenum face, GLenum pname, Results& out) {
  if (face != GL_FRONT && face != GL_BACK) return ctx.invalid_enum("face", face);
  const LightingState& lighting = ctx.fixed.lighting;
  const unsigned side = face == GL_BACK ? 1 : 0;
  if (pname == GL_SHININESS) return out.put(lighting.material[material_index(side, shininess)][0]);
  if (names_color_indexes(ctx, pname)) return out.put(lighting.color_indexes[side]);
  const unsigned color = faces_named(face) & colors_named(pname);
  if (!std::has_single_bit(color)) return ctx.invalid_enum("material parameter", pname);
  out.put(normalized(lighting.material[std::countr_zero(color)]));
}

void set_material_value(Context& ctx, unsigned index, const pipe::Vec4& value) {
  ctx.fixed.lighting.material[index] = value;
  mark_shader_state(ctx, {StateGroup::material});
}

void track_current_color(Context& ctx) {
  const auto color = std::bit_cast<pipe::Vec4>(ctx.vertex.current[slot_color]);
  for (const unsigned index : SetBits(ctx.fixed.tracked_material)) set_material_value(ctx, index, color);
}

void api::color_material(Context& ctx, GLenum face, GLenum mode) {
  if (!faces_named(face)) return ctx.invalid_enum("face", face);
  if (!colors_named(mode)) return ctx.invalid_enum("material colour", mode);
  ctx.fixed.lighting.color_material_face = face;
  ctx.fixed.lighting.color_material_mode = mode;
  update_tracking(ctx);
}

void enable_color_material(Context& ctx, bool on) {
  ctx.fixed.lighting.color_material = on;
  update_tracking(ctx);
}

void fixed_state_replaced(Context& ctx) {
  update_tracking(ctx);
  mark_shader_state(ctx, StateGroups::all());
  ctx.dirty |= {Dirty::legacy_program, Dirty::rasterizer, Dirty::clip_planes};
}

bool uses_two_sided_color(Context& ctx, const Pipeline& pipeline) {
  if (!pipeline.fixed_vertex || pipeline.stage(pipe::Stage::geometry)) return ctx.assembly.two_sided;
  return ctx.fixed.lighting.enabled && ctx.fixed.lighting.two_sided;
}

}  // namespace lp::gl
