// The commands that attach images to framebuffer objects (GL 4.6 sections 9.2.7 and 9.2.8).

#include <memory>
#include <optional>

#include "mesa/framebuffer/commands.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

/// The registry names this many colour attachments, whatever the limit is.
constexpr GLenum named_color_attachments = 32;

void attach(Context& ctx, Framebuffer& framebuffer, GLenum name, const Attachment& attachment) {
  if (framebuffer.is_window()) return ctx.invalid_operation("nothing can be attached to the default framebuffer");
  for (const unsigned slot : SetBits(attachment_slots_of(ctx, name))) {
    if (attachment.texture) attachment.texture->has_been_attached = true;
    if (framebuffer.attachments[slot] == attachment && ctx.shared.use_count() == 1) continue;
    framebuffer.attachments[slot] = attachment;
    framebuffer_changed(ctx, framebuffer);
  }
}

/// Null for the name zero, which detaches. Nothing after an error.
std::optional<std::shared_ptr<Texture>> find_texture(Context& ctx, GLuint name, GLenum error = GL_INVALID_OPERATION) {
  std::shared_ptr<Texture> texture = ctx.shared->textures.find(name);
  if (texture || name == 0) return texture;
  ctx.error(error, "{} is not a texture", name);
  return std::nullopt;
}

bool check_attached_level(Context& ctx, const Texture& texture, GLint level) {
  if (!check_level(ctx, texture.target, level)) return false;
  return !texture.is_immutable() || static_cast<GLuint>(level) < texture.view.levels ||
         ctx.fail(GL_INVALID_VALUE, "the texture has only {} levels", texture.view.levels);
}

bool check_layer(Context& ctx, Target target, GLint layer) {
  const GLint count = target == Target::tex_3d ? limits::texture_3d_size
                      : target == Target::cube ? cube_faces
                                               : limits::texture_layers;
  return (layer >= 0 && layer < count) || ctx.fail(GL_INVALID_VALUE, "no texture has a layer {}", layer);
}

/// The image of a glFramebufferTexture1D, 2D or 3D.
std::optional<ImageTarget> image_to_attach(Context& ctx, unsigned dimensions, GLenum name, const Texture& texture) {
  const std::optional<ImageTarget> image = find_image_target(ctx, name);
  const bool suits_command =
      image && describe(image->target).axes == dimensions && describe(image->target).dimensions == dimensions;
  if (image ? image->proxy : name != GL_TEXTURE_CUBE_MAP) {
    ctx.invalid_enum("target of an image", name);
  } else if (!suits_command) {
    ctx.invalid_operation("this command cannot attach an image of {}", Enum{name});
  } else if (image->target != texture.target) {
    ctx.invalid_operation("texture {} has no image for {}", texture.name, Enum{name});
  } else {
    return image;
  }
  return std::nullopt;
}

}  // namespace

unsigned attachment_slots_of(Context& ctx, GLenum attachment) {
  if (attachment == GL_DEPTH_ATTACHMENT) return 1 << depth_slot;
  if (attachment == GL_STENCIL_ATTACHMENT) return 1 << stencil_slot;
  if (ctx.is_es1() && attachment != GL_COLOR_ATTACHMENT0) return ctx.fail_enum("attachment", attachment);
  if (attachment == GL_DEPTH_STENCIL_ATTACHMENT) return 1 << depth_slot | 1 << stencil_slot;
  const GLenum slot = attachment - GL_COLOR_ATTACHMENT0;
  if (slot < limits::color_attachments) return 1 << slot;
  if (slot >= named_color_attachments) return ctx.fail_enum("attachment", attachment);
  return ctx.fail(GL_INVALID_OPERATION, "there are only {} colour attachments", limits::color_attachments);
}

void attach_renderbuffer(Context& ctx, Framebuffer& framebuffer, GLenum attachment, GLenum renderbuffer_target,
                         GLuint name) {
  if (renderbuffer_target != GL_RENDERBUFFER) return ctx.invalid_enum("renderbuffer target", renderbuffer_target);
  const std::shared_ptr<Renderbuffer> renderbuffer = ctx.shared->renderbuffers.find(name);
  if (name != 0 && !renderbuffer) return ctx.invalid_operation("{} is not a renderbuffer", name);
  attach(ctx, framebuffer, attachment, {.renderbuffer = renderbuffer});
}

void attach_texture_image(Context& ctx, Framebuffer& framebuffer, unsigned dimensions, GLenum attachment,
                          GLenum image_target, GLuint name, GLint level, GLint layer) {
  const auto texture = find_texture(ctx, name);
  if (!texture) return;
  if (!*texture) return attach(ctx, framebuffer, attachment, {});
  const std::optional<ImageTarget> image = image_to_attach(ctx, dimensions, image_target, **texture);
  if (!image || !check_layer(ctx, image->target, layer) || !check_attached_level(ctx, **texture, level)) return;
  attach(ctx, framebuffer, attachment,
         {.texture = *texture,
          .level = static_cast<uint8_t>(level),
          .face = image->face,
          .layer = static_cast<uint32_t>(layer)});
}

void attach_texture_layer(Context& ctx, Framebuffer& framebuffer, GLenum attachment, GLuint name, GLint level,
                          GLint layer) {
  const auto texture = find_texture(ctx, name);
  if (!texture) return;
  if (!*texture) return attach(ctx, framebuffer, attachment, {});
  const Target kind = (*texture)->target;
  const bool is_cube = kind == Target::cube;
  if (!has_layers(kind)) return ctx.invalid_operation("{} has no layers", Enum{describe(kind).name});
  if (!check_layer(ctx, kind, layer) || !check_attached_level(ctx, **texture, level)) return;
  attach(ctx, framebuffer, attachment,
         {.texture = *texture,
          .level = static_cast<uint8_t>(level),
          .face = static_cast<uint8_t>(is_cube ? layer : 0),
          .layer = static_cast<uint32_t>(is_cube ? 0 : layer)});
}

void attach_texture(Context& ctx, Framebuffer& framebuffer, GLenum attachment, GLuint name, GLint level) {
  const auto texture = find_texture(ctx, name, GL_INVALID_VALUE);
  if (!texture) return;
  if (!*texture) return attach(ctx, framebuffer, attachment, {});
  const Target kind = (*texture)->target;
  if (describe(kind).dimensions == 0) return ctx.invalid_operation("{} cannot be attached", Enum{describe(kind).name});
  if (!check_attached_level(ctx, **texture, level)) return;
  attach(ctx, framebuffer, attachment,
         {.texture = *texture, .level = static_cast<uint8_t>(level), .layered = has_layers(kind)});
}

}  // namespace lp::gl
