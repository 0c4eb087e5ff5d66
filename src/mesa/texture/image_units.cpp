// Image units (GL 4.6 section 8.26), and what the driver is given for them.

#include <memory>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/hooks.h"
#include "mesa/texture/commands.h"
#include "mesa/texture_api.h"

namespace lp::gl {
namespace {

void set_unit(Context& ctx, GLuint index, ImageUnit unit) {
  ctx.textures.image_units[index] = std::move(unit);
  ctx.dirty.set(Dirty::images);
}

/// As glBindImageTextures binds it.
void bind_whole_level(Context& ctx, GLuint index, GLuint name) {
  if (name == 0) return set_unit(ctx, index, empty_image_unit(ctx));
  const std::shared_ptr<Texture> texture = existing_object(ctx, ctx.shared->textures, name, "texture");
  if (!texture) return;
  const TextureImage& first = texture->image(0);
  const InternalFormat* format = first.has_texels() ? &effective_format(*first.format) : texture->buffer_format;
  if (!format || format->image_class() == GL_NONE) {
    return ctx.invalid_operation("level 0 of texture {} has no image that shaders can store to", name);
  }
  set_unit(ctx, index, {.texture = texture, .layered = true, .access = GL_READ_WRITE, .format = format});
}

/// Formats are compatible by size.
bool can_access(const InternalFormat& stored, const ImageUnit& unit) {
  return effective_format(stored).image_class() != GL_NONE &&
         stored.description().bytes == unit.format->description().bytes;
}

pipe::ImageView buffer_view(const ImageUnit& unit) {
  const Texture& texture = *unit.texture;
  if (!texture.buffer.buffer || !can_access(*texture.buffer_format, unit)) return {};
  return {.buffer = texture.buffer.buffer->storage,
          .format = unit.format->layout,
          .buffer_offset = static_cast<size_t>(texture.buffer.offset),
          .buffer_size = reachable_bytes(texture)};
}

/// The base level needs no others, whatever the filter: many programs leave that at its default.
bool has_level(Context& ctx, Texture& texture, GLint level) {
  const Completeness& images = completeness(ctx, texture);
  const GLint first = texture.first_level();
  return images.format && (level == first || (images.mipmaps && level > first && level <= texture.last_level()));
}

}  // namespace

ImageUnit empty_image_unit(const Context& ctx) {
  return {.format = find_internal_format(ctx.is_es() ? GL_R32UI : GL_R8)};
}

void api::bind_image_texture(Context& ctx, GLuint index, GLuint name, GLint level, GLboolean layered, GLint layer,
                             GLenum access, GLenum format_name) {
  if (index >= limits::image_units) return ctx.invalid_value("there is no image unit {}", index);
  if (level < 0 || layer < 0) return ctx.invalid_value("the level or the layer is negative");
  if (access != GL_READ_ONLY && access != GL_WRITE_ONLY && access != GL_READ_WRITE) {
    return ctx.error(ctx.is_es() ? GL_INVALID_ENUM : GL_INVALID_VALUE, "{} is not a kind of access", Enum{access});
  }
  const InternalFormat* format = find_internal_format(format_name);
  if (!format || format->image_class() == GL_NONE)
    return ctx.invalid_value("{} is not an image format", Enum{format_name});
  std::shared_ptr<Texture> texture = ctx.shared->textures.find(name);
  if (name != 0 && !texture) return ctx.invalid_value("{} is not a texture", name);
  if (texture && ctx.is_es() && describe(texture->target).multisample) {
    return ctx.invalid_enum("target for an image", describe(texture->target).name);
  }
  if (texture && ctx.is_es() && !texture->is_immutable() && describe(texture->target).dimensions != 0) {
    return ctx.invalid_operation("the format of texture {} is not immutable", name);
  }
  set_unit(ctx, index, {std::move(texture), level, layered != GL_FALSE, layer, access, format});
}

void api::bind_image_textures(Context& ctx, GLuint first, GLsizei count, const GLuint* names) {
  if (!check_binding_span(ctx, first, count, limits::image_units)) return;
  for (GLsizei i = 0; i < count; ++i) bind_whole_level(ctx, first + i, names ? names[i] : 0);
}

pipe::ImageView image_unit_view(Context& ctx, unsigned index) {
  const ImageUnit& unit = ctx.textures.image_units[index];
  if (!unit.texture) return {};
  Texture& texture = *unit.texture;
  if (texture.target == Target::buffer) return buffer_view(unit);
  if (!has_level(ctx, texture, unit.level)) return {};
  const TextureImage& image = texture.image(unit.level);
  const unsigned layers = layer_count(texture.target, image.size) * face_count(texture.target);
  const bool is_one_layer = has_layers(texture.target) && !unit.layered;
  const unsigned first = is_one_layer ? unit.layer : 0;
  if (first >= layers || image.border != 0 || !can_access(*image.format, unit)) return {};
  if (unit.access != GL_READ_ONLY) note_mirror_change(ctx, texture.sharing);
  // The faces of a complete cube are layers of one storage.
  const pipe::Surface surface = image_surface(texture, unit.level, 0, first);
  return {.texture = surface.texture,
          .format = unit.format == image.format ? surface.format : unit.format->layout,
          .level = surface.level,
          .first_layer = surface.layer,
          .layer_count = is_one_layer ? 1 : layers};
}

}  // namespace lp::gl
