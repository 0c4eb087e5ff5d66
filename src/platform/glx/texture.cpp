// GLX_EXT_texture_from_pixmap. Binding copies the pixmap out of the server.

#include "gallium/pipe/limits.h"
#include "platform/glx/objects.h"

namespace lp::platform::glx {
namespace {

/// Null, with the error raised, unless it names the buffer of a pixmap that can be a texture.
std::shared_ptr<Surface> find_pixmap(Display* display, GLXDrawable id, int buffer) {
  auto surface = Server::of(display).find(id);
  std::optional<Error> error;
  if (!surface || surface->drawable->kind() != DrawableKind::pixmap) {
    error = glx_error(GLXBadPixmap);
  } else if (buffer != GLX_FRONT_LEFT_EXT) {
    error = Error{BadValue};
  } else if (!surface->texture.memory) {
    error = Error{BadMatch};
  }
  if (error) raise(display, X_GLXVendorPrivate, *error, id);
  return error ? nullptr : surface;
}

}  // namespace

std::optional<Error> prepare_texture(Surface& surface, const int* list) {
  PixmapTexture& texture = surface.texture;
  bool mipmaps = false;
  for (; list != nullptr && *list != None; list += 2) {
    if (list[0] == GLX_TEXTURE_FORMAT_EXT) texture.format = list[1];
    if (list[0] == GLX_TEXTURE_TARGET_EXT) texture.target = list[1];
    if (list[0] == GLX_MIPMAP_TEXTURE_EXT) mipmaps = list[1] != False;
  }
  if (texture.format == GLX_TEXTURE_FORMAT_NONE_EXT) return std::nullopt;
  const Drawable& drawable = *surface.drawable;
  const bool has_alpha = texture.format == GLX_TEXTURE_FORMAT_RGBA_EXT;
  if (mipmaps || texture.target == GLX_TEXTURE_1D_EXT || (has_alpha && drawable.config().alpha_bits() == 0)) {
    return glx_error(GLXBadFBConfig);
  }
  if (!has_alpha && texture.format != GLX_TEXTURE_FORMAT_RGB_EXT) return Error{BadValue};
  if (texture.target != GLX_TEXTURE_2D_EXT && texture.target != GLX_TEXTURE_RECTANGLE_EXT) return Error{BadValue};
  if (std::max(drawable.width(), drawable.height()) > pipe::max_texture_size) return Error{BadValue};
  texture.memory = x11::PixmapMemory::open(surface.screen->connection, surface.native);
  if (!texture.memory) return Error{BadPixmap};
  texture.mirror = texture.memory->create_mirror();
  return std::nullopt;
}

void bind_tex_image(Display* display, GLXDrawable id, int buffer, const int* /*list*/) {
  const auto surface = find_pixmap(display, id, buffer);
  Context* context = Context::current();
  if (!surface || context == nullptr) return;
  if (context->draw() == surface->drawable) context->flush();
  const PixmapTexture& texture = surface->texture;
  texture.memory->load(context->submit(), texture.mirror);
  const auto target =
      texture.target == GLX_TEXTURE_2D_EXT ? gl::SurfaceTarget::texture_2d : gl::SurfaceTarget::rectangle;
  if (!gl::bind_surface(context->gl(), target, texture.mirror, texture.format == GLX_TEXTURE_FORMAT_RGBA_EXT)) {
    raise(display, X_GLXVendorPrivate, {BadMatch}, id);
  }
}

/// The texture is left with its copy. What it holds is undefined from now on, and some compositors go on drawing it.
void release_tex_image(Display* display, GLXDrawable id, int buffer) { find_pixmap(display, id, buffer); }

}  // namespace lp::platform::glx
