// Textures and renderbuffers as the sources of EGLImages (EGL 1.5 section 3.9), and as their targets (OES_EGL_image).

#include <algorithm>
#include <memory>
#include <utility>

#include "mesa/framebuffer/framebuffer.h"
#include "mesa/texture/commands.h"

namespace lp::gl {
namespace {

using SharedImage = std::shared_ptr<const EglImage>;
using Kind = ImageSource::Kind;

ExportError share(ImageSharing& sharing, ImageShape shape, const pipe::Surface& surface, SharedImage& image) {
  const auto is_this_image = [&](const std::weak_ptr<const EglImage>& earlier) {
    const SharedImage alive = earlier.lock();
    return alive && alive->surface == surface;
  };
  if (sharing.is_imported || std::ranges::any_of(sharing.exports, is_this_image)) return ExportError::already_shared;
  shape.size.depth = 1;
  shape.border = 0;
  // The target may belong to an API that lacks the name that the source was asked for by.
  if (shape.reported_format != shape.format->base) shape.reported_format = shape.format->name;
  image = std::make_shared<const EglImage>(EglImage{shape, surface});
  std::erase_if(sharing.exports, [](const auto& earlier) { return earlier.expired(); });
  sharing.exports.emplace_back(image);
  return ExportError::none;
}

bool has_only_level_zero(const Texture& texture) {
  for (unsigned level = 1; level < describe(texture.target).levels; ++level) {
    for (unsigned face = 0; face < face_count(texture.target); ++face) {
      if (texture.image(level, face).has_texels()) return false;
    }
  }
  return is_level_complete(texture, 0);
}

Target target_for(Kind kind) {
  if (kind == Kind::texture_cube) return Target::cube;
  return kind == Kind::texture_3d ? Target::tex_3d : Target::tex_2d;
}

ExportError export_texture(Context& ctx, GLuint name, const ImageSource& source, SharedImage& image) {
  const std::shared_ptr<Texture> texture = ctx.shared->textures.find(name);
  if (!texture || texture->target != target_for(source.kind)) return ExportError::unfit_object;
  if (source.level < 0 || source.level >= describe(texture->target).levels) return ExportError::no_such_level;
  const auto level = static_cast<unsigned>(source.level);

  // This also moves the images to where they will stay.
  const Completeness& images = completeness(ctx, *texture);
  const bool is_complete = images.format && (images.mipmaps || !texture->parameters.sampler.uses_mipmaps());
  if (!is_complete && (level != 0 || !has_only_level_zero(*texture))) return ExportError::unfit_object;

  const ImageShape& shape = texture->image(level, source.face);
  if (!shape.has_texels()) return ExportError::no_such_level;
  if (source.slice < 0 || source.slice >= shape.size.depth) return ExportError::unfit_object;
  return share(texture->sharing, shape, image_surface(*texture, level, source.face, source.slice), image);
}

ExportError export_object(Context& ctx, const ImageSource& source, SharedImage& image) {
  if (!std::in_range<GLuint>(source.name)) return ExportError::unfit_object;
  const auto name = static_cast<GLuint>(source.name);
  if (source.kind != Kind::renderbuffer) return export_texture(ctx, name, source, image);
  const std::shared_ptr<Renderbuffer> renderbuffer = ctx.shared->renderbuffers.find(name);
  if (!renderbuffer || !renderbuffer->surface || renderbuffer->shape.samples != 0) return ExportError::unfit_object;
  return share(renderbuffer->sharing, renderbuffer->shape, renderbuffer->surface, image);
}

SharedImage find_image(Context& ctx, void* handle) {
  SharedImage image = ctx.request.find_image ? ctx.request.find_image(handle) : nullptr;
  if (!image) ctx.invalid_value("the handle is not an EGLImage of the current display");
  return image;
}

/// Only the source has the blocks of a compressed image, and they must go on matching its texels.
bool can_be_texture(const Context& ctx, Target target, const InternalFormat& format) {
  if (format.is_compressed() || (ctx.is_es() && format.base == GL_STENCIL_INDEX)) return false;
  return target != Target::external || (format.is_color() && !format.is_integer());
}

}  // namespace

ExportError export_image(Context& context, const ImageSource& source, SharedImage& image) {
  if (&context == current_context) {
    submit(context).flush();
    return export_object(context, source, image);
  }
  // Another thread may be using the context's queue.
  ContextRequest request = context.request;
  request.share = &context;
  return export_object(*create_context(context.screen, request), source, image);
}

void import_texture(Context& ctx, GLenum target_name, void* handle) {
  const std::optional<Target> target = find_target(ctx, target_name);
  if (target != Target::tex_2d && target != Target::external) return ctx.invalid_enum("image target", target_name);
  const SharedImage image = find_image(ctx, handle);
  if (!image) return;
  Texture& texture = *current_texture(ctx, target_name);
  if (texture.immutable_levels != 0) return ctx.invalid_operation("the texture's format is immutable");
  if (!can_be_texture(ctx, texture.target, *image->shape.format)) {
    return ctx.invalid_operation("{} cannot share an image of {}", Enum{target_name}, Enum{image->shape.format->name});
  }
  import_image(ctx, texture, *image);
}

void import_renderbuffer(Context& ctx, GLenum target, void* handle) {
  Renderbuffer* renderbuffer = bound_renderbuffer(ctx, target);
  const SharedImage image = renderbuffer ? find_image(ctx, handle) : nullptr;
  if (!image) return;
  if (const InternalFormat& format = *image->shape.format; !format.is_renderable_in(ctx.api)) {
    return ctx.invalid_operation("{} cannot be rendered to", Enum{format.name});
  }
  replace_storage(ctx, *renderbuffer, image->shape, image->surface);
  renderbuffer->sharing.is_imported = true;
}

}  // namespace lp::gl
