// The commands that set and get the parameters of textures, their levels, and samplers.

#include <algorithm>
#include <bit>
#include <cstring>
#include <initializer_list>

#include "mesa/buffer/buffer.h"
#include "mesa/state/state.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

bool is_one_of(GLenum value, std::initializer_list<GLenum> choices) {
  return std::ranges::find(choices, value) != choices.end();
}

/// Whether the API has the parameter, if it is one at all.
bool has_parameter(const Context& ctx, GLenum pname) {
  if (ctx.is_es1()) return ctx.knows(pname);
  switch (pname) {
    case GL_DEPTH_TEXTURE_MODE:
    case GL_GENERATE_MIPMAP:
    case GL_TEXTURE_PRIORITY:
    case GL_TEXTURE_RESIDENT:
    case GL_TEXTURE_BORDER:
    case GL_TEXTURE_LUMINANCE_SIZE:
    case GL_TEXTURE_INTENSITY_SIZE:
    case GL_TEXTURE_LUMINANCE_TYPE:
    case GL_TEXTURE_INTENSITY_TYPE: return ctx.is_compat();
    case GL_TEXTURE_LOD_BIAS:
    case GL_TEXTURE_TARGET:
    case GL_TEXTURE_CUBE_MAP_SEAMLESS:
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
    case GL_TEXTURE_SWIZZLE_RGBA: return !ctx.is_es();
    case GL_TEXTURE_CROP_RECT_OES:
    case GL_TEXTURE_SRGB_DECODE_EXT:
    case GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES: return ctx.knows(pname);
    default: return true;
  }
}

bool is_wrap_mode(const Context& ctx, Target target, GLenum mode) {
  if (target == Target::external) return mode == GL_CLAMP_TO_EDGE;
  switch (mode) {
    case GL_CLAMP_TO_EDGE: return true;
    case GL_CLAMP: return ctx.is_compat();
    case GL_CLAMP_TO_BORDER: return !ctx.is_es1();
    case GL_REPEAT:
    case GL_MIRRORED_REPEAT: return target != Target::rect;
    case GL_MIRROR_CLAMP_TO_EDGE: return target != Target::rect && !ctx.is_es1();
    case GL_MIRROR_CLAMP_EXT:
    case GL_MIRROR_CLAMP_TO_BORDER_EXT: return target != Target::rect && !ctx.is_es();
    default: return false;
  }
}

bool is_min_filter(Target target, GLenum filter) {
  if (filter == GL_NEAREST || filter == GL_LINEAR) return true;
  return describe(target).levels > 1 && filter >= GL_NEAREST_MIPMAP_NEAREST && filter <= GL_LINEAR_MIPMAP_LINEAR;
}

bool is_swizzle(GLenum source) { return is_one_of(source, {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE}); }

/// Checks one value and stores it. Each function returns whether it succeeded.
class Setter {
 public:
  Setter(Context& ctx, Target target, GLenum pname, const Params& value)
      : ctx_(ctx), target_(target), pname_(pname), value_(value) {}

  bool set(SamplerParameters& sampler) const {
    const GLenum choice = value_.as_enum();
    if (!has_parameter(ctx_, pname_)) return unknown();
    switch (pname_) {
      case GL_TEXTURE_WRAP_S: return choose(sampler.wrap[0], is_wrap_mode(ctx_, target_, choice));
      case GL_TEXTURE_WRAP_T: return choose(sampler.wrap[1], is_wrap_mode(ctx_, target_, choice));
      case GL_TEXTURE_WRAP_R: return choose(sampler.wrap[2], is_wrap_mode(ctx_, target_, choice));
      case GL_TEXTURE_MIN_FILTER: return choose(sampler.min_filter, is_min_filter(target_, choice));
      case GL_TEXTURE_MAG_FILTER: return choose(sampler.mag_filter, is_one_of(choice, {GL_NEAREST, GL_LINEAR}));
      case GL_TEXTURE_COMPARE_MODE:
        return choose(sampler.compare_mode, is_one_of(choice, {GL_NONE, GL_COMPARE_REF_TO_TEXTURE}));
      case GL_TEXTURE_COMPARE_FUNC: return choose(sampler.compare_func, choice >= GL_NEVER && choice <= GL_ALWAYS);
      case GL_TEXTURE_SRGB_DECODE_EXT:
        return choose(sampler.srgb_decode, is_one_of(choice, {GL_DECODE_EXT, GL_SKIP_DECODE_EXT}));
      case GL_TEXTURE_REDUCTION_MODE_ARB:
        return choose(sampler.reduction, is_one_of(choice, {GL_WEIGHTED_AVERAGE_ARB, GL_MIN, GL_MAX}));
      case GL_TEXTURE_CUBE_MAP_SEAMLESS:
        sampler.seamless_cube = choice == GL_TRUE;
        return choice <= GL_TRUE || ctx_.fail(GL_INVALID_VALUE, "{} is neither true nor false", choice);
      case GL_TEXTURE_LOD_BIAS: sampler.lod_bias = value_.as_float(); return true;
      case GL_TEXTURE_MIN_LOD: sampler.min_lod = value_.as_float(); return true;
      case GL_TEXTURE_MAX_LOD: sampler.max_lod = value_.as_float(); return true;
      case GL_TEXTURE_MAX_ANISOTROPY:
        sampler.max_anisotropy = std::min(value_.as_float(), limits::anisotropy);
        return sampler.max_anisotropy >= 1 || ctx_.fail(GL_INVALID_VALUE, "the anisotropy is less than 1");
      case GL_TEXTURE_BORDER_COLOR: return set_border(sampler.border);
      default: return unknown();
    }
  }

  bool set(TextureParameters& texture) const {
    if (!has_parameter(ctx_, pname_)) return unknown();
    switch (pname_) {
      case GL_TEXTURE_BASE_LEVEL: return set_level(texture.base_level, describe(target_).levels > 1);
      case GL_TEXTURE_MAX_LEVEL: return set_level(texture.max_level, true);
      case GL_TEXTURE_SWIZZLE_R:
      case GL_TEXTURE_SWIZZLE_G:
      case GL_TEXTURE_SWIZZLE_B:
      case GL_TEXTURE_SWIZZLE_A:
        return choose(texture.swizzle[pname_ - GL_TEXTURE_SWIZZLE_R], is_swizzle(value_.as_enum()));
      case GL_TEXTURE_SWIZZLE_RGBA: return set_swizzles(texture.swizzle);
      case GL_DEPTH_TEXTURE_MODE:
        return choose(texture.depth_mode, is_one_of(value_.as_enum(), {GL_RED, GL_LUMINANCE, GL_INTENSITY, GL_ALPHA}));
      case GL_DEPTH_STENCIL_TEXTURE_MODE:
        return choose(texture.depth_stencil_mode, is_one_of(value_.as_enum(), {GL_DEPTH_COMPONENT, GL_STENCIL_INDEX}));
      case GL_GENERATE_MIPMAP: texture.generate_mipmap = value_.as_bool(); return true;
      case GL_TEXTURE_PRIORITY: texture.priority = std::clamp(value_.as_float(), 0.0F, 1.0F); return true;
      case GL_TEXTURE_CROP_RECT_OES: return set_crop_rect(texture.crop_rect);
      default: return set(texture.sampler);
    }
  }

 private:
  bool unknown() const { return ctx_.fail_enum("parameter here", pname_); }

  bool choose(GLenum& state, bool valid, unsigned index = 0) const {
    state = value_.as_enum(index);
    return valid || ctx_.fail(GL_INVALID_ENUM, "{} is not a valid {} here", Enum{state}, Enum{pname_});
  }

  bool set_border(pipe::Bits4& border) const {
    if (!value_.vector) return unknown();
    if (value_.pure) {
      std::memcpy(border.data(), value_.data, sizeof border);
    } else {
      border = std::bit_cast<pipe::Bits4>(value_.as_color());
    }
    return true;
  }

  bool set_level(GLint& level, bool may_be_positive) const {
    level = value_.as_int();
    if (level < 0) return ctx_.fail(GL_INVALID_VALUE, "level {} is negative", level);
    return level == 0 || may_be_positive || ctx_.fail(GL_INVALID_OPERATION, "the target has only level 0");
  }

  bool set_crop_rect(std::array<GLint, 4>& rect) const {
    if (!value_.vector) return unknown();
    for (unsigned i = 0; i < 4; ++i) rect[i] = value_.as_int(i);
    return true;
  }

  bool set_swizzles(std::array<GLenum, 4>& swizzle) const {
    if (!value_.vector) return unknown();
    for (unsigned i = 0; i < 4; ++i) {
      if (!choose(swizzle[i], is_swizzle(value_.as_enum(i)), i)) return false;
    }
    return true;
  }

  Context& ctx_;
  Target target_;
  GLenum pname_;
  const Params& value_;
};

void get(Context& ctx, const SamplerParameters& sampler, GLenum pname, Results& out) {
  switch (has_parameter(ctx, pname) ? pname : GL_NONE) {
    case GL_TEXTURE_WRAP_S: return out.put(sampler.wrap[0]);
    case GL_TEXTURE_WRAP_T: return out.put(sampler.wrap[1]);
    case GL_TEXTURE_WRAP_R: return out.put(sampler.wrap[2]);
    case GL_TEXTURE_MIN_FILTER: return out.put(sampler.min_filter);
    case GL_TEXTURE_MAG_FILTER: return out.put(sampler.mag_filter);
    case GL_TEXTURE_COMPARE_MODE: return out.put(sampler.compare_mode);
    case GL_TEXTURE_COMPARE_FUNC: return out.put(sampler.compare_func);
    case GL_TEXTURE_SRGB_DECODE_EXT: return out.put(sampler.srgb_decode);
    case GL_TEXTURE_REDUCTION_MODE_ARB: return out.put(sampler.reduction);
    case GL_TEXTURE_CUBE_MAP_SEAMLESS: return out.put(sampler.seamless_cube);
    case GL_TEXTURE_LOD_BIAS: return out.put(sampler.lod_bias);
    case GL_TEXTURE_MIN_LOD: return out.put(sampler.min_lod);
    case GL_TEXTURE_MAX_LOD: return out.put(sampler.max_lod);
    case GL_TEXTURE_MAX_ANISOTROPY: return out.put(sampler.max_anisotropy);
    case GL_TEXTURE_BORDER_COLOR:
      if (out.pure) return out.put(sampler.border);
      return out.put(normalized(queried_color(ctx, std::bit_cast<pipe::Vec4>(sampler.border))));
    default: return ctx.invalid_enum("parameter here", pname);
  }
}

bool check_has_parameters(Context& ctx, const TextureRef& ref) {
  return (ref.is_texture() && ref.target != Target::buffer) || ref.refuse(ctx);
}

bool is_sampler_state(GLenum pname) {
  return is_one_of(
      pname, {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER,
              GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC, GL_TEXTURE_SRGB_DECODE_EXT,
              GL_TEXTURE_REDUCTION_MODE_ARB, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_TEXTURE_LOD_BIAS, GL_TEXTURE_MIN_LOD,
              GL_TEXTURE_MAX_LOD, GL_TEXTURE_MAX_ANISOTROPY, GL_TEXTURE_BORDER_COLOR});
}

struct ComponentQuery {
  GLenum size;
  GLenum type;
};

/// By Component.
constexpr ComponentQuery component_queries[] = {
    {GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE},
    {GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE},
    {GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE},
    {GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE},
    {GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE},
    {GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE},
    {GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE},
    {GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE},
};

void get_component(Context& ctx, const InternalFormat* format, GLenum pname, Results& out) {
  const auto* query = std::ranges::find_if(
      component_queries, [&](const ComponentQuery& row) { return row.size == pname || row.type == pname; });
  if (query == std::end(component_queries)) return ctx.invalid_enum("level parameter", pname);
  const auto component = static_cast<Component>(query - component_queries);
  out.put(!format ? 0 : pname == query->size ? format->bits(component) : format->type(component));
}

ImageShape buffer_shape(const Texture& texture) {
  ImageShape shape{.reported_format = texture.buffer_format->name};
  if (!texture.buffer.buffer) return shape;
  const size_t texels = reachable_bytes(texture) / format::describe(texture.buffer_format->buffer_layout()).bytes;
  shape.format = texture.buffer_format;
  shape.size = {static_cast<int32_t>(texels), 1, 1};
  return shape;
}

}  // namespace

void set_texture_parameter(Context& ctx, const TextureRef& ref, GLenum pname, const Params& value) {
  if (!check_has_parameters(ctx, ref)) return;
  if (describe(ref.target).multisample && is_sampler_state(pname)) return static_cast<void>(ref.refuse(ctx));
  Texture& texture = ref.texture;
  TextureParameters changed = texture.parameters;
  if (!Setter(ctx, texture.target, pname, value).set(changed)) return;
  // ARB_texture_storage clamps the levels as they are set, and ES only as they are used.
  if (const GLint last = static_cast<GLint>(texture.view.levels) - 1; last >= 0 && !ctx.is_es()) {
    if (pname == GL_TEXTURE_BASE_LEVEL) changed.base_level = std::min(changed.base_level, last);
    if (pname == GL_TEXTURE_MAX_LEVEL) changed.max_level = std::min(changed.max_level, last);
  }
  if (changed == texture.parameters) return;
  texture.parameters = changed;
  if (pname == GL_TEXTURE_BASE_LEVEL || pname == GL_TEXTURE_MAX_LEVEL) ++texture.generation;
  texture_changed(ctx, texture);
}

void get_texture_parameter(Context& ctx, const TextureRef& ref, GLenum pname, Results& out) {
  if (!check_has_parameters(ctx, ref)) return;
  const Texture& texture = ref.texture;
  const TextureParameters& parameters = texture.parameters;
  switch (has_parameter(ctx, pname) ? pname : GL_NONE) {
    case GL_TEXTURE_BASE_LEVEL: return out.put(parameters.base_level);
    case GL_TEXTURE_MAX_LEVEL: return out.put(parameters.max_level);
    case GL_TEXTURE_SWIZZLE_R:
    case GL_TEXTURE_SWIZZLE_G:
    case GL_TEXTURE_SWIZZLE_B:
    case GL_TEXTURE_SWIZZLE_A: return out.put(parameters.swizzle[pname - GL_TEXTURE_SWIZZLE_R]);
    case GL_TEXTURE_SWIZZLE_RGBA: return out.put(parameters.swizzle);
    case GL_DEPTH_TEXTURE_MODE: return out.put(parameters.depth_mode);
    case GL_DEPTH_STENCIL_TEXTURE_MODE: return out.put(parameters.depth_stencil_mode);
    case GL_GENERATE_MIPMAP: return out.put(parameters.generate_mipmap);
    case GL_TEXTURE_PRIORITY: return out.put(normalized(parameters.priority));
    case GL_TEXTURE_RESIDENT:
    case GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES: return out.put(1);
    case GL_TEXTURE_IMMUTABLE_FORMAT: return out.put(texture.is_immutable());
    case GL_TEXTURE_VIEW_MIN_LEVEL: return out.put(texture.view.first_level);
    case GL_TEXTURE_VIEW_NUM_LEVELS: return out.put(texture.view.levels);
    case GL_TEXTURE_VIEW_MIN_LAYER: return out.put(texture.view.first_layer);
    case GL_TEXTURE_VIEW_NUM_LAYERS: return out.put(texture.view.layers);
    case GL_TEXTURE_TARGET: return out.put(describe(texture.target).name);
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE: return out.put(GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE);
    case GL_TEXTURE_CROP_RECT_OES: return out.put(parameters.crop_rect);
    case GL_TEXTURE_IMMUTABLE_LEVELS: return out.put(texture.immutable_levels);
    default: return get(ctx, parameters.sampler, pname, out);
  }
}

void get_level_parameter(Context& ctx, const TextureRef& ref, GLint level, GLenum pname, Results& out) {
  if (ref.is_whole_cube() && !ref.is_direct) return static_cast<void>(ref.refuse(ctx));
  if (!check_level(ctx, ref.target, level)) return;
  const Texture& texture = ref.texture;
  const BufferRange& range = texture.buffer;
  ImageShape image = texture.image(level, ref.face);
  if (texture.target == Target::buffer) image = buffer_shape(texture);
  const InternalFormat* format = image.format;
  const Extent size = with_border(texture.target, image.size, image.border);
  switch (has_parameter(ctx, pname) ? pname : GL_NONE) {
    case GL_TEXTURE_WIDTH: return out.put(size.width);
    case GL_TEXTURE_HEIGHT: return out.put(size.height);
    case GL_TEXTURE_DEPTH: return out.put(size.depth);
    case GL_TEXTURE_BORDER: return out.put(image.border);
    case GL_TEXTURE_INTERNAL_FORMAT: return out.put(image.reported_format);
    case GL_TEXTURE_SAMPLES: return out.put(image.samples);
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS: return out.put(image.fixed_sample_locations);
    case GL_TEXTURE_SHARED_SIZE: return out.put(format && format->name == GL_RGB9_E5 ? 5 : 0);
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING: return out.put(name_of(range.buffer));
    case GL_TEXTURE_BUFFER_OFFSET: return out.put(range.offset);
    case GL_TEXTURE_BUFFER_SIZE: return out.put(range.size != 0 ? static_cast<size_t>(range.size) : range.available());
    case GL_TEXTURE_COMPRESSED: return out.put(format && format->is_compressed());
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
      if (!format || !format->is_compressed() || ref.proxy) return ctx.invalid_operation("no image is compressed");
      return out.put(compressed_bytes(*format, image.size));
    case GL_NONE: return ctx.invalid_enum("level parameter", pname);
    default: return get_component(ctx, format, pname, out);
  }
}

void set_sampler_parameter(Context& ctx, Sampler& sampler, GLenum pname, const Params& value) {
  SamplerParameters changed = sampler.parameters;
  if (!Setter(ctx, Target::tex_2d, pname, value).set(changed)) return;
  ctx.set(sampler.parameters, changed, {Dirty::textures, Dirty::legacy_program});
}

void get_sampler_parameter(Context& ctx, const Sampler& sampler, GLenum pname, Results& out) {
  get(ctx, sampler.parameters, pname, out);
}

}  // namespace lp::gl
