// Surfaces (EGL 1.5 sections 3.5, 3.6 and 3.10).

#include "gallium/pipe/limits.h"
#include "platform/egl/objects.h"
#include "platform/x11/output.h"

namespace lp::platform::egl {
namespace {

struct SurfaceRequest {
  Config config;
  EGLAttrib width = 0;
  EGLAttrib height = 0;
  EGLint render_buffer = EGL_BACK_BUFFER;
  bool largest = false;
  bool mipmap_texture = false;
};

Error read_pbuffer_attribute(SurfaceRequest& request, const Attribute& attribute) {
  const EGLAttrib value = attribute.value;
  switch (attribute.name) {
    case EGL_WIDTH: request.width = value; return value < 0 ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_HEIGHT: request.height = value; return value < 0 ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_LARGEST_PBUFFER: request.largest = value != 0; return EGL_SUCCESS;
    case EGL_MIPMAP_TEXTURE: request.mipmap_texture = value != 0; return EGL_SUCCESS;
    case EGL_TEXTURE_FORMAT:  // No config can be bound to a texture.
    case EGL_TEXTURE_TARGET: return value == EGL_NO_TEXTURE ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    default: return EGL_BAD_ATTRIBUTE;
  }
}

Error read_attribute(SurfaceRequest& request, DrawableKind kind, const Attribute& attribute) {
  const EGLAttrib value = attribute.value;
  switch (attribute.name) {
    case EGL_GL_COLORSPACE:
      request.config.srgb = value == EGL_GL_COLORSPACE_SRGB;
      return request.config.srgb || value == EGL_GL_COLORSPACE_LINEAR ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    case EGL_RENDER_BUFFER:  // It is only a wish: windows are drawn through a back buffer.
      request.render_buffer = static_cast<EGLint>(value);
      return kind == DrawableKind::window && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER)
                 ? EGL_SUCCESS
                 : EGL_BAD_ATTRIBUTE;
    case EGL_VG_COLORSPACE: return value == EGL_VG_COLORSPACE_sRGB ? EGL_SUCCESS : EGL_BAD_MATCH;
    case EGL_VG_ALPHA_FORMAT: return value == EGL_VG_ALPHA_FORMAT_NONPRE ? EGL_SUCCESS : EGL_BAD_MATCH;
    default: return kind == DrawableKind::pbuffer ? read_pbuffer_attribute(request, attribute) : EGL_BAD_ATTRIBUTE;
  }
}

Error make_pbuffer(Surface& surface, const SurfaceRequest& request) {
  constexpr EGLAttrib limit = pipe::max_target_size;
  if (!request.largest && std::max(request.width, request.height) > limit) return EGL_BAD_ALLOC;
  const Size size{static_cast<uint32_t>(std::min(request.width, limit)),
                  static_cast<uint32_t>(std::min(request.height, limit))};
  surface.drawable = std::make_shared<Drawable>(request.config, size);
  surface.drawable->hints.largest_pbuffer = request.largest;
  return EGL_SUCCESS;
}

Error bad_native(DrawableKind kind) {
  return kind == DrawableKind::window ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
}

Error make_native(Surface& surface, const Display& display, DrawableKind kind, Config config) {
  const bool is_window = kind == DrawableKind::window;
  if (display.connection->is_window(surface.native) != is_window) return bad_native(kind);
  if (display.surfaces.any_of([&](const Surface& other) { return other.native == surface.native; })) {
    return EGL_BAD_ALLOC;
  }
  auto output = x11::create_output(display.connection, surface.native);
  if (!output) return bad_native(kind);
  if (!is_window) {
    config.double_buffered = false;
    surface.render_buffer = EGL_SINGLE_BUFFER;
  }
  surface.drawable = std::make_shared<Drawable>(config, kind, std::move(output));
  return EGL_SUCCESS;
}

/// `native` is the window or pixmap, or null if there is none.
EGLSurface create_surface(EGLDisplay handle, EGLConfig config_handle, DrawableKind kind, const void* native,
                          const Attributes& attributes) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_NO_SURFACE;
  if (kind != DrawableKind::pbuffer && !display->connection) return fail(bad_native(kind));
  const Config* config = display->find_config(config_handle);
  if (config == nullptr) return fail(EGL_BAD_CONFIG);
  SurfaceRequest request{*config};
  for (const Attribute& attribute : attributes) {
    if (const Error error = read_attribute(request, kind, attribute); error != EGL_SUCCESS) return fail(error);
  }
  // Xlib's ids are wider than xcb's, but both start with the same four bytes.
  Surface surface{.native = native != nullptr ? *static_cast<const uint32_t*>(native) : 0,
                  .render_buffer = request.render_buffer,
                  .mipmap_texture = request.mipmap_texture};
  const Error error = kind == DrawableKind::pbuffer ? make_pbuffer(surface, request)
                                                    : make_native(surface, *display, kind, request.config);
  if (error != EGL_SUCCESS) return fail(error);
  return display->surfaces.add(std::make_shared<Surface>(std::move(surface)));
}

/// Null, with the error set, unless both handles are good.
std::shared_ptr<Surface> find_surface(EGLDisplay display_handle, EGLSurface handle) {
  const Display* display = find_display(display_handle);
  if (display == nullptr) return nullptr;
  auto surface = display->surfaces.find(handle);
  if (!surface) fail(EGL_BAD_SURFACE);
  return surface;
}

bool is_drawn_to(const Surface& surface) {
  return Context::current() != nullptr && Context::current()->draw() == surface.drawable;
}

}  // namespace

EGLSurface create_window_surface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window, const EGLint* list) {
  return create_surface(display, config, DrawableKind::window, &window, Attributes(list));
}

EGLSurface create_platform_window_surface(EGLDisplay display, EGLConfig config, void* window, const EGLAttrib* list) {
  return create_surface(display, config, DrawableKind::window, window, Attributes(list));
}

EGLSurface create_platform_window_surface_ext(EGLDisplay display, EGLConfig config, void* window, const EGLint* list) {
  return create_surface(display, config, DrawableKind::window, window, Attributes(list));
}

EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig config, EGLNativePixmapType pixmap, const EGLint* list) {
  return create_surface(display, config, DrawableKind::pixmap, &pixmap, Attributes(list));
}

EGLSurface create_platform_pixmap_surface(EGLDisplay display, EGLConfig config, void* pixmap, const EGLAttrib* list) {
  return create_surface(display, config, DrawableKind::pixmap, pixmap, Attributes(list));
}

EGLSurface create_platform_pixmap_surface_ext(EGLDisplay display, EGLConfig config, void* pixmap, const EGLint* list) {
  return create_surface(display, config, DrawableKind::pixmap, pixmap, Attributes(list));
}

EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config, const EGLint* list) {
  return create_surface(display, config, DrawableKind::pbuffer, nullptr, Attributes(list));
}

/// The only type of client buffer is OpenVG's.
EGLSurface create_pbuffer_from_client_buffer(EGLDisplay display, EGLenum /*type*/, EGLClientBuffer /*buffer*/,
                                             EGLConfig /*config*/, const EGLint* /*list*/) {
  if (find_display(display) != nullptr) fail(EGL_BAD_PARAMETER);
  return EGL_NO_SURFACE;
}

EGLBoolean destroy_surface(EGLDisplay handle, EGLSurface surface) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  return finish(display->surfaces.remove(surface) ? EGL_SUCCESS : EGL_BAD_SURFACE);
}

EGLBoolean query_surface(EGLDisplay display, EGLSurface handle, EGLint name, EGLint* value) {
  const auto surface = find_surface(display, handle);
  if (!surface) return EGL_FALSE;
  if (value == nullptr) return fail(EGL_BAD_PARAMETER);
  Drawable& drawable = *surface->drawable;
  const auto if_pbuffer = [&](EGLint answer) { *value = drawable.kind() == DrawableKind::pbuffer ? answer : *value; };
  switch (name) {
    case EGL_WIDTH:
    case EGL_HEIGHT:
      drawable.synchronize();
      *value = static_cast<EGLint>(name == EGL_WIDTH ? drawable.width() : drawable.height());
      break;
    case EGL_CONFIG_ID: *value = drawable.config().id; break;
    case EGL_GL_COLORSPACE: *value = drawable.config().srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR; break;
    case EGL_RENDER_BUFFER: *value = surface->render_buffer; break;
    case EGL_SWAP_BEHAVIOR: *value = drawable.hints.preserved ? EGL_BUFFER_PRESERVED : EGL_BUFFER_DESTROYED; break;
    case EGL_MULTISAMPLE_RESOLVE: *value = EGL_MULTISAMPLE_RESOLVE_DEFAULT; break;
    case EGL_HORIZONTAL_RESOLUTION:
    case EGL_VERTICAL_RESOLUTION:
    case EGL_PIXEL_ASPECT_RATIO: *value = EGL_UNKNOWN; break;
    case EGL_VG_COLORSPACE: *value = EGL_VG_COLORSPACE_sRGB; break;
    case EGL_VG_ALPHA_FORMAT: *value = EGL_VG_ALPHA_FORMAT_NONPRE; break;
    case EGL_LARGEST_PBUFFER: if_pbuffer(drawable.hints.largest_pbuffer); break;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET: if_pbuffer(EGL_NO_TEXTURE); break;
    case EGL_MIPMAP_TEXTURE: if_pbuffer(surface->mipmap_texture); break;
    case EGL_MIPMAP_LEVEL: if_pbuffer(surface->mipmap_level); break;
    case EGL_BUFFER_AGE_EXT:
      if (!is_drawn_to(*surface)) return fail(EGL_BAD_SURFACE);
      *value = drawable.buffer_age();
      break;
    default: return fail(EGL_BAD_ATTRIBUTE);
  }
  return EGL_TRUE;
}

EGLBoolean surface_attrib(EGLDisplay display, EGLSurface handle, EGLint name, EGLint value) {
  const auto surface = find_surface(display, handle);
  if (!surface) return EGL_FALSE;
  switch (name) {
    case EGL_MIPMAP_LEVEL: surface->mipmap_level = value; return EGL_TRUE;
    case EGL_MULTISAMPLE_RESOLVE:
      if (value == EGL_MULTISAMPLE_RESOLVE_DEFAULT) return EGL_TRUE;
      return fail(value == EGL_MULTISAMPLE_RESOLVE_BOX ? EGL_BAD_MATCH : EGL_BAD_PARAMETER);
    case EGL_SWAP_BEHAVIOR:
      if (value != EGL_BUFFER_PRESERVED && value != EGL_BUFFER_DESTROYED) return fail(EGL_BAD_PARAMETER);
      surface->drawable->hints.preserved = value == EGL_BUFFER_PRESERVED;
      return EGL_TRUE;
    default: return fail(EGL_BAD_ATTRIBUTE);
  }
}

/// Binding and releasing fail alike, since every pbuffer's texture format is EGL_NO_TEXTURE.
EGLBoolean bind_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  const auto surface = find_surface(display, handle);
  if (!surface) return EGL_FALSE;
  if (surface->drawable->kind() != DrawableKind::pbuffer) return fail(EGL_BAD_SURFACE);
  return fail(buffer == EGL_BACK_BUFFER ? EGL_BAD_MATCH : EGL_BAD_PARAMETER);
}

EGLBoolean swap_surface(EGLDisplay display, EGLSurface handle) {
  const auto surface = find_surface(display, handle);
  if (!surface) return EGL_FALSE;
  if (!is_drawn_to(*surface)) return fail(EGL_BAD_SURFACE);
  return finish(swap_buffers(*surface->drawable) ? EGL_SUCCESS : EGL_BAD_NATIVE_WINDOW);
}

EGLBoolean swap_interval(EGLDisplay display, EGLint interval) {
  if (find_display(display) == nullptr) return EGL_FALSE;
  const Context* context = Context::current();
  if (context == nullptr) return fail(EGL_BAD_CONTEXT);
  if (!context->draw()) return fail(EGL_BAD_SURFACE);
  context->draw()->hints.swap_interval = std::clamp(interval, 0, 1);
  return EGL_TRUE;
}

EGLBoolean copy_buffers(EGLDisplay display, EGLSurface handle, EGLNativePixmapType pixmap) {
  const auto surface = find_surface(display, handle);
  if (!surface) return EGL_FALSE;
  if (!is_drawn_to(*surface)) return fail(EGL_BAD_SURFACE);
  const auto& connection = find_display(display)->connection;
  const auto output = connection ? x11::create_output(connection, static_cast<uint32_t>(pixmap)) : nullptr;
  if (!output) return fail(EGL_BAD_NATIVE_PIXMAP);
  surface->drawable->copy_to(Context::current()->submit(), *output);
  return EGL_TRUE;
}

}  // namespace lp::platform::egl
