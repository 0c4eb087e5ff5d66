// Textures and renderbuffers as the sources of EGLImages (EGL 1.5 section 3.9), and as their targets (OES_EGL_image).

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "mesa/framebuffer/framebuffer.h"
#include "mesa/texture/commands.h"
#include "mesa/texture/foreign.h"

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
  if (!is_complete(ctx, *texture) && (level != 0 || !has_only_level_zero(*texture))) return ExportError::unfit_object;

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
bool can_be_texture(Target target, const EglImage& image) {
  const InternalFormat& format = *image.shape.format;
  if (target == Target::external) return format.is_color() && !format.is_integer() && !format.is_compressed();
  return target == Target::tex_2d && !image.external_only && !format.is_compressed();
}

/// Replaces all images with one that shares the memory of `image`.
void take_image(Context& ctx, Texture& texture, const EglImage& image) {
  const pipe::Surface& surface = image.surface;
  replace_images(
      ctx, texture,
      {{image.shape, {surface.texture, surface.format, static_cast<int8_t>(-surface.level), surface.layer}}});
  texture.sharing.is_imported = true;
}

void note_import(Context& ctx, ImageSharing& sharing, const SharedImage& image) {
  sharing.is_imported = true;
  if (image->memory) sharing.foreign = image;
  load_mirror(ctx, sharing);
}

bool import_into(Context& ctx, Texture& texture, void* handle) {
  const SharedImage image = find_image(ctx, handle);
  if (!image) return false;
  if (texture.is_immutable()) return ctx.fail(GL_INVALID_OPERATION, "the texture's format is immutable");
  if (!can_be_texture(texture.target, *image)) {
    return ctx.fail(GL_INVALID_OPERATION, "{} cannot share this image of {}", Enum{describe(texture.target).name},
                    Enum{image->shape.format->name});
  }
  take_image(ctx, texture, *image);
  note_import(ctx, texture.sharing, image);
  return true;
}

ImageShape shape_of(const pipe::Surface& surface) {
  const InternalFormat& format = internal_format_of(surface.format);
  const pipe::TextureShape& size = surface.texture->shape();
  return {&format, format.name, {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1}};
}

/// The format that has padding in place of alpha, if there is one.
Format without_alpha(Format with) {
  format::Description layout = format::describe(with);
  if (!layout.has_alpha()) return with;
  layout.channels[static_cast<size_t>(layout.swizzle[3])].type = format::ChannelType::padding;
  layout.swizzle[3] = format::Swizzle::one;
  const Format found = format::find(layout);
  return found == Format::none ? with : found;
}

void for_each_user(Context& ctx, const pipe::Surface& surface, FunctionRef<void(Texture&)> visit) {
  const auto visit_if_user = [&](Texture& texture) {
    if (texture.sharing.is_imported && texture.image(0).storage.texture == surface.texture) visit(texture);
  };
  ctx.shared->textures.for_each(visit_if_user);
  for (const std::shared_ptr<Texture>& texture : ctx.textures.defaults) visit_if_user(*texture);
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

void import_texture(Context& ctx, const TextureRef& ref, void* handle) {
  if (ref.named != GL_TEXTURE_2D && ref.named != GL_TEXTURE_EXTERNAL_OES) return static_cast<void>(ref.refuse(ctx));
  import_into(ctx, ref.texture, handle);
}

void import_texture_storage(Context& ctx, const TextureRef& ref, void* handle, const GLint* attributes) {
  const bool has_storage = describe(ref.target).levels > 1 || ref.target == Target::external;
  if (!ref.is_texture() || !has_storage) return static_cast<void>(ref.refuse(ctx));
  if (attributes && *attributes != GL_NONE) return ctx.invalid_value("there are no attributes to give");
  if (ref.texture.name == 0) return ctx.invalid_operation("the default texture cannot be immutable");
  if (!import_into(ctx, ref.texture, handle)) return;
  TextureImage& image = ref.texture.image_to_change(0);
  image.format = &effective_format(*image.format);
  make_immutable(ref.texture, 1);
}

void import_renderbuffer(Context& ctx, Renderbuffer& renderbuffer, void* handle) {
  const SharedImage image = find_image(ctx, handle);
  if (!image) return;
  if (const InternalFormat& format = *image->shape.format; !format.is_renderable_in(ctx.api) || image->external_only) {
    return ctx.invalid_operation("this image of {} cannot be rendered to", Enum{format.name});
  }
  replace_storage(ctx, renderbuffer, image->shape, image->surface);
  note_import(ctx, renderbuffer.sharing, image);
}

SharedImage make_image(const pipe::Surface& mirror, std::shared_ptr<ForeignMemory> memory, bool external_only) {
  return std::make_shared<const EglImage>(EglImage{shape_of(mirror), mirror, std::move(memory), external_only});
}

const pipe::Surface& surface_of(const EglImage& image) { return image.surface; }

void load_mirror(Context& ctx, const ImageSharing& sharing) {
  const SharedImage& image = sharing.foreign;
  // Until the next flush, a mirror that has been changed is newer than the memory.
  if (image && std::ranges::count(ctx.textures.changed_mirrors, image) == 0)
    image->memory->load(*ctx.pipe, image->surface);
}

void note_mirror_change(Context& ctx, const ImageSharing& sharing) {
  std::vector<SharedImage>& changed = ctx.textures.changed_mirrors;
  if (sharing.foreign && std::ranges::count(changed, sharing.foreign) == 0) changed.push_back(sharing.foreign);
}

void store_mirrors(Context& ctx) {
  for (const SharedImage& image : std::exchange(ctx.textures.changed_mirrors, {})) {
    image->memory->store(*ctx.pipe, image->surface);
    // So that the next draw notes its changes again.
    ctx.dirty |= {Dirty::framebuffer, Dirty::images};
  }
}

bool bind_surface(Context& context, SurfaceTarget target, const pipe::Surface& surface, bool has_alpha) {
  submit(context);
  Texture& texture =
      *context.textures.active().binding(target == SurfaceTarget::rectangle ? Target::rect : Target::tex_2d);
  if (texture.is_immutable()) return false;
  EglImage image{.surface = surface};
  if (!has_alpha) image.surface.format = without_alpha(surface.format);
  image.shape = shape_of(image.surface);
  take_image(context, texture, image);
  if (texture.parameters.generate_mipmap && texture.first_level() == 0) generate_mipmaps(context, texture, 0, 1);
  return true;
}

bool has_surface(Context& context, const pipe::Surface& surface) {
  bool found = false;
  for_each_user(context, surface, [&](Texture&) { found = true; });
  return found;
}

void release_surface(Context& context, const pipe::Surface& surface) {
  submit(context);
  for_each_user(context, surface, [&](Texture& texture) { replace_images(context, texture, {}); });
}

}  // namespace lp::gl
