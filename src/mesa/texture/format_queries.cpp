// glGetInternalformativ (GL 4.6 section 22.3). Every answer comes from the tables and from the commands' own checks.

#include <algorithm>
#include <bit>
#include <optional>

#include "mesa/framebuffer/framebuffer.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

/// A format with a target. Each question is answered as if the two went together.
class Resource {
 public:
  /// Without a target it is a renderbuffer.
  Resource(const Context& ctx, std::optional<Target> target, const InternalFormat& format)
      : api_(ctx.api), target_(target), format_(format), layout_(format.description()) {}

  bool exists() const {
    if (!target_) return format_.suits_renderbuffers_in(api_);
    if (has_samples()) return format_.is_renderable_in(api_);
    if (is(Target::buffer)) return find_buffer_texture_format(api_, format_.name) != nullptr;
    return format_error(*target_, format_) == GL_NO_ERROR;
  }
  bool has_samples() const { return !target_ || describe(*target_).multisample; }

  /// Nothing if there is no such parameter.
  std::optional<int64_t> answer(GLenum pname) const {
    if (const std::optional<bool> supported = supports(pname)) return *supported ? GL_FULL_SUPPORT : GL_NONE;
    if (const std::optional<int64_t> value = about_format(pname)) return value;
    if (const std::optional<int64_t> value = about_size(pname)) return value;
    return about_pixels(pname);
  }

 private:
  bool is(Target target) const { return target_ == target; }
  bool renders() const { return format_.is_renderable_in(api_) && !is(Target::buffer); }
  /// Whether lookups go through a sampler.
  bool is_sampled() const { return !has_samples() && !is(Target::buffer); }
  bool has_mipmaps() const { return target_ && describe(*target_).levels > 1; }
  bool gathers() const { return is_sampled() && describe(*target_).axes == 2; }
  bool compares() const { return is_sampled() && format_.has_depth(); }
  GLenum image_class() const { return target_ ? format_.image_class() : GL_NONE; }

  std::optional<bool> supports(GLenum pname) const {
    switch (pname) {
      case GL_FRAMEBUFFER_RENDERABLE:
      case GL_READ_PIXELS: return renders();
      case GL_FRAMEBUFFER_RENDERABLE_LAYERED: return renders() && target_ && has_layers(*target_);
      case GL_FRAMEBUFFER_BLEND: return renders() && format_.is_color() && !format_.is_integer();
      case GL_AUTO_GENERATE_MIPMAP: return api_ == Api::compat && *supports(GL_MANUAL_GENERATE_MIPMAP);
      case GL_MANUAL_GENERATE_MIPMAP: return has_mipmaps() && can_generate_mipmaps(api_, {&format_});
      case GL_SRGB_READ: return layout_.srgb;
      case GL_SRGB_WRITE: return layout_.srgb && renders();
      case GL_SRGB_DECODE_ARB: return layout_.srgb && target_;
      case GL_FILTER: return is_sampled() && (format_.has_depth() || !layout_.is_integer());
      case GL_VERTEX_TEXTURE:
      case GL_TESS_CONTROL_TEXTURE:
      case GL_TESS_EVALUATION_TEXTURE:
      case GL_GEOMETRY_TEXTURE:
      case GL_FRAGMENT_TEXTURE:
      case GL_COMPUTE_TEXTURE: return target_.has_value();
      case GL_TEXTURE_SHADOW: return compares();
      case GL_TEXTURE_GATHER: return gathers();
      case GL_TEXTURE_GATHER_SHADOW: return gathers() && compares();
      case GL_SHADER_IMAGE_LOAD:
      case GL_SHADER_IMAGE_STORE: return image_class() != GL_NONE;
      case GL_SHADER_IMAGE_ATOMIC: return image_class() == GL_IMAGE_CLASS_1_X_32;
      case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_TEST: return target_ && format_.has_depth();
      case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_TEST: return target_ && format_.has_stencil();
      case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_WRITE:
      case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_WRITE: return target_ && format_.has_depth() && format_.has_stencil();
      case GL_CLEAR_BUFFER: return is(Target::buffer);
      case GL_CLEAR_TEXTURE: return target_ && !is(Target::buffer) && !format_.is_compressed();
      case GL_TEXTURE_VIEW: return target_ && !is(Target::buffer) && format_.sized;
      default: return std::nullopt;
    }
  }

  std::optional<int64_t> about_format(GLenum pname) const {
    // The names of the sizes follow each other, and so do those of the types.
    using enum Component;
    constexpr Component components[] = {red, green, blue, alpha, depth, stencil};
    if (const GLenum i = pname - GL_INTERNALFORMAT_RED_SIZE; i < std::size(components))
      return format_.bits(components[i]);
    if (const GLenum i = pname - GL_INTERNALFORMAT_RED_TYPE; i < std::size(components))
      return format_.type(components[i]);
    const bool is_compressed = format_.is_compressed();
    switch (pname) {
      case GL_INTERNALFORMAT_SUPPORTED: return true;
      case GL_INTERNALFORMAT_PREFERRED: return format_.name;
      case GL_INTERNALFORMAT_SHARED_SIZE: return format_.name == GL_RGB9_E5 ? 5 : 0;
      case GL_COLOR_COMPONENTS: return format_.is_color();
      case GL_DEPTH_COMPONENTS: return format_.has_depth();
      case GL_STENCIL_COMPONENTS: return format_.has_stencil();
      case GL_COLOR_RENDERABLE: return format_.is_renderable_in(api_) && format_.is_color();
      case GL_DEPTH_RENDERABLE: return format_.is_renderable_in(api_) && format_.has_depth();
      case GL_STENCIL_RENDERABLE: return format_.is_renderable_in(api_) && format_.has_stencil();
      case GL_COLOR_ENCODING: return !format_.is_color() ? GL_NONE : layout_.srgb ? GL_SRGB : GL_LINEAR;
      case GL_MIPMAP: return has_mipmaps();
      case GL_TEXTURE_REDUCTION_MODE_ARB: return *supports(GL_FILTER);
      case GL_TEXTURE_COMPRESSED: return is_compressed;
      case GL_TEXTURE_COMPRESSED_BLOCK_WIDTH: return is_compressed ? layout_.block_width : 0;
      case GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT: return is_compressed ? layout_.block_height : 0;
      case GL_TEXTURE_COMPRESSED_BLOCK_SIZE: return is_compressed ? layout_.bytes : 0;
      case GL_VIEW_COMPATIBILITY_CLASS: return *supports(GL_TEXTURE_VIEW) ? format_.view_class() : GL_NONE;
      case GL_IMAGE_COMPATIBILITY_CLASS: return image_class();
      case GL_IMAGE_TEXEL_SIZE: return image_class() != GL_NONE ? 8 * layout_.bytes : 0;
      // As glGetTexParameter gives it, which takes no buffer textures.
      case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE:
        return target_ && !is(Target::buffer) ? GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE : GL_NONE;
      default: return std::nullopt;
    }
  }

  /// Zero along an axis that it lacks.
  int64_t most_along(unsigned axis) const {
    if (!target_) return axis < 2 ? limits::renderbuffer_size : 0;
    if (is(Target::buffer)) return axis == 0 ? limits::texture_buffer_texels : 0;
    const TargetInfo& info = describe(*target_);
    return axis < info.axes ? info.max_size : axis < info.dimensions ? limits::texture_layers : 0;
  }

  int64_t most_texels() const {
    const int64_t texels = most_along(0) * std::max<int64_t>(most_along(1), 1) * std::max<int64_t>(most_along(2), 1);
    if (target_ && has_cubes(*target_)) return texels * cube_faces;
    return target_ && has_samples() ? texels * limits::samples : texels;
  }

  std::optional<int64_t> about_size(GLenum pname) const {
    switch (pname) {
      case GL_MAX_WIDTH: return most_along(0);
      case GL_MAX_HEIGHT: return most_along(1);
      case GL_MAX_DEPTH: return most_along(2);
      case GL_MAX_LAYERS: return target_ && describe(*target_).is_array() ? limits::texture_layers : 0;
      case GL_MAX_COMBINED_DIMENSIONS: return most_texels();
      case GL_NUM_SAMPLE_COUNTS: return has_samples() ? std::countr_zero(unsigned{limits::samples}) : 0;
      default: return std::nullopt;
    }
  }

  std::optional<int64_t> about_pixels(GLenum pname) const {
    const FormatAndType pixels = matching_pixels(format_);
    switch (pname) {
      case GL_READ_PIXELS_FORMAT: return renders() ? pixels.format : GL_NONE;
      case GL_READ_PIXELS_TYPE: return renders() ? pixels.type : GL_NONE;
      case GL_TEXTURE_IMAGE_FORMAT:
      case GL_GET_TEXTURE_IMAGE_FORMAT: return is_sampled() ? pixels.format : GL_NONE;
      case GL_TEXTURE_IMAGE_TYPE:
      case GL_GET_TEXTURE_IMAGE_TYPE: return is_sampled() ? pixels.type : GL_NONE;
      case GL_IMAGE_PIXEL_FORMAT: return image_class() != GL_NONE ? pixels.format : GL_NONE;
      case GL_IMAGE_PIXEL_TYPE: return image_class() != GL_NONE ? pixels.type : GL_NONE;
      default: return std::nullopt;
    }
  }

  Api api_;
  std::optional<Target> target_;
  const InternalFormat& format_;
  const format::Description& layout_;
};

/// ES asks only about samples, and only where there can be some (ES 3.2 section 20.3).
bool check_es_query(Context& ctx, const Resource& resource, GLenum target, GLenum internal_name, GLenum pname) {
  if (!resource.has_samples()) return ctx.fail_enum("target that can have samples", target);
  if (pname != GL_SAMPLES && pname != GL_NUM_SAMPLE_COUNTS) return ctx.fail_enum("format parameter", pname);
  return find_renderable_format(ctx, internal_name) != nullptr;
}

}  // namespace

void get_format_parameter(Context& ctx, GLenum target_name, GLenum internal_name, GLenum pname, GLsizei count,
                          Results& out) {
  const std::optional<Target> target = find_target(ctx, target_name);
  if (!target && target_name != GL_RENDERBUFFER) return ctx.invalid_enum("target for images", target_name);
  // An unknown format is no error, and any other tells which parameters there are.
  const InternalFormat* format = find_internal_format(ctx.api, internal_name);
  InternalFormat asked = format ? *format : *find_internal_format(GL_RGBA8);
  // What stands in for a generic format may be rendered to, but not under that name.
  if (asked.name != internal_name) asked.render_apis = 0;
  const Resource resource(ctx, target, asked);
  if (ctx.is_es() && !check_es_query(ctx, resource, target_name, internal_name, pname)) return;
  const std::optional<int64_t> answer = resource.answer(pname);
  if (!answer && pname != GL_SAMPLES) return ctx.invalid_enum("format parameter", pname);
  if (count < 0) return ctx.invalid_value("the size of the result is negative");
  const bool exists = format && resource.exists();
  if (answer && count > 0) out.put(exists ? *answer : 0);
  if (answer || !exists || !resource.has_samples()) return;
  for (GLint samples = limits::samples; samples > 1 && count-- > 0; samples /= 2) out.put(samples);
}

}  // namespace lp::gl
