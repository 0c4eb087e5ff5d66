// Surfaces (EGL 1.5 sections 3.5 and 3.6).

#include "gallium/pipe/limits.h"
#include "mesa/texture/foreign.h"
#include "platform/egl/objects.h"
#include "util/bits.h"

namespace lp::platform::egl {
namespace {

struct SurfaceRequest {
  Config config;
  EGLAttrib width = 0;
  EGLAttrib height = 0;
  EGLint render_buffer = EGL_BACK_BUFFER;
  EGLint texture_format = EGL_NO_TEXTURE;
  EGLint texture_target = EGL_NO_TEXTURE;
  bool largest = false;
  bool mipmap_texture = false;
};

Error check_choice(EGLAttrib value, std::initializer_list<EGLAttrib> choices) {
  return is_one_of(value, choices) ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
}

Error read_window_attribute(SurfaceRequest& request, const Attribute& attribute) {
  switch (attribute.name) {
    case EGL_RENDER_BUFFER:  // It is only a wish: windows are drawn through a back buffer.
      request.render_buffer = static_cast<EGLint>(attribute.value);
      return check_choice(attribute.value, {EGL_BACK_BUFFER, EGL_SINGLE_BUFFER});
    case EGL_PRESENT_OPAQUE_EXT:
      request.config.present_opaque = attribute.value == EGL_TRUE;
      return check_choice(attribute.value, {EGL_FALSE, EGL_TRUE});
    default: return EGL_BAD_ATTRIBUTE;
  }
}

Error read_pbuffer_attribute(SurfaceRequest& request, const Attribute& attribute) {
  const EGLAttrib value = attribute.value;
  switch (attribute.name) {
    case EGL_WIDTH: request.width = value; return value < 0 ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_HEIGHT: request.height = value; return value < 0 ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_LARGEST_PBUFFER: request.largest = value != 0; return EGL_SUCCESS;
    case EGL_MIPMAP_TEXTURE: request.mipmap_texture = value != 0; return EGL_SUCCESS;
    case EGL_TEXTURE_FORMAT:
      request.texture_format = static_cast<EGLint>(value);
      return check_choice(value, {EGL_NO_TEXTURE, EGL_TEXTURE_RGB, EGL_TEXTURE_RGBA});
    case EGL_TEXTURE_TARGET:
      request.texture_target = static_cast<EGLint>(value);
      return check_choice(value, {EGL_NO_TEXTURE, EGL_TEXTURE_2D});
    default: return EGL_BAD_ATTRIBUTE;
  }
}

Error read_attribute(SurfaceRequest& request, DrawableKind kind, const Attribute& attribute) {
  const EGLAttrib value = attribute.value;
  switch (attribute.name) {
    case EGL_GL_COLORSPACE:
      request.config.srgb = value == EGL_GL_COLORSPACE_SRGB;
      if (request.config.srgb && !request.config.has_8_bit_color()) return EGL_BAD_MATCH;
      return check_choice(value, {EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB});
    case EGL_VG_COLORSPACE:
      return value == EGL_VG_COLORSPACE_LINEAR ? EGL_BAD_MATCH : check_choice(value, {EGL_VG_COLORSPACE_sRGB});
    case EGL_VG_ALPHA_FORMAT:
      return value == EGL_VG_ALPHA_FORMAT_PRE ? EGL_BAD_MATCH : check_choice(value, {EGL_VG_ALPHA_FORMAT_NONPRE});
    default:
      if (kind == DrawableKind::window) return read_window_attribute(request, attribute);
      return kind == DrawableKind::pbuffer ? read_pbuffer_attribute(request, attribute) : EGL_BAD_ATTRIBUTE;
  }
}

Error make_pbuffer(Surface& surface, const SurfaceRequest& request) {
  const bool is_texture = request.texture_format != EGL_NO_TEXTURE;
  if (is_texture != (request.texture_target != EGL_NO_TEXTURE)) return EGL_BAD_MATCH;
  if (is_texture && !can_bind_to_texture(request.config)) return EGL_BAD_ATTRIBUTE;
  const EGLAttrib limit = is_texture ? pipe::max_texture_size : pipe::max_target_size;
  const EGLAttrib longest = std::max(request.width, request.height);
  if (longest > limit && !request.largest) return is_texture ? EGL_BAD_MATCH : EGL_BAD_ALLOC;
  const auto fit = [&](EGLAttrib side) {
    const bool keeps_aspect = is_texture && longest > limit;
    return static_cast<uint32_t>(keeps_aspect ? divide_up(side * limit, longest) : std::min(side, limit));
  };
  surface.drawable = std::make_shared<Drawable>(request.config, Size{fit(request.width), fit(request.height)});
  surface.drawable->hints.largest_pbuffer = request.largest;
  return EGL_SUCCESS;
}

Error bad_native(DrawableKind kind) {
  return kind == DrawableKind::window ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
}

/// The name of a window that is gone may have been given to a new one.
bool has_surface(const Display& display, uintptr_t native) {
  return std::ranges::any_of(display.surfaces.all(), [&](const auto& entry) {
    return entry.second->native == native && entry.second->drawable->synchronize();
  });
}

Error make_native(Surface& surface, const Display& display, DrawableKind kind, Config config) {
  const bool is_window = kind == DrawableKind::window;
  if (surface.native == 0) return bad_native(kind);
  if (!(is_window ? config.windows : config.pixmaps)) return EGL_BAD_MATCH;
  if (has_surface(display, surface.native)) return EGL_BAD_ALLOC;
  const auto system = display.window_system();
  Opened opened = is_window ? system->open_window(surface.native, config) : system->open_pixmap(surface.native);
  if (!opened.output) return opened.is_mismatch ? EGL_BAD_MATCH : bad_native(kind);
  if (!is_window) {
    config.double_buffered = false;
    surface.render_buffer = EGL_SINGLE_BUFFER;
  }
  surface.drawable = std::make_shared<Drawable>(config, kind, std::move(opened.output));
  return EGL_SUCCESS;
}

bool has_natives(const Display& display, DrawableKind kind) {
  return std::ranges::any_of(display.configs, kind == DrawableKind::window ? &Config::windows : &Config::pixmaps);
}

EGLSurface create_surface(EGLDisplay handle, EGLConfig config_handle, DrawableKind kind, uintptr_t native,
                          const Attributes& attributes) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_NO_SURFACE;
  const Config* config = display->find_config(config_handle);
  if (config == nullptr && config_handle != EGL_NO_CONFIG_KHR) return fail(EGL_BAD_CONFIG);
  if (kind != DrawableKind::pbuffer && !has_natives(*display, kind)) {
    const bool is_refused = display->platform == EGL_PLATFORM_WAYLAND_KHR || display->platform == EGL_PLATFORM_GBM_KHR;
    return fail(is_refused && kind == DrawableKind::pixmap ? EGL_BAD_PARAMETER : bad_native(kind));
  }
  if (config == nullptr) return fail(EGL_BAD_CONFIG);
  SurfaceRequest request{*config};
  for (const Attribute& attribute : attributes) {
    if (const Error error = read_attribute(request, kind, attribute); error != EGL_SUCCESS) return fail(error);
  }
  Surface surface{.native = native,
                  .render_buffer = request.render_buffer,
                  .texture_format = request.texture_format,
                  .mipmap_texture = request.mipmap_texture};
  const Error error = kind == DrawableKind::pbuffer ? make_pbuffer(surface, request)
                                                    : make_native(surface, *display, kind, request.config);
  if (error != EGL_SUCCESS) return fail(error);
  return display->surfaces.add(new_handle(), std::make_shared<Surface>(std::move(surface)));
}

EGLSurface create_platform_surface(EGLDisplay handle, EGLConfig config, DrawableKind kind, const void* argument,
                                   const Attributes& attributes) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_NO_SURFACE;
  const uintptr_t native = argument != nullptr ? display->window_system()->native_at(argument) : 0;
  return create_surface(handle, config, kind, native, attributes);
}

/// The pbuffer, unless it cannot be a texture: then null, with the error set.
std::shared_ptr<Surface> find_texture_surface(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  auto surface = find_surface(display, handle);
  if (!surface) return nullptr;
  const Error error = surface->drawable->kind() != DrawableKind::pbuffer ? EGL_BAD_SURFACE
                      : buffer != EGL_BACK_BUFFER                        ? EGL_BAD_PARAMETER
                      : surface->texture_format == EGL_NO_TEXTURE        ? EGL_BAD_MATCH
                                                                         : EGL_SUCCESS;
  return finish(error) == EGL_TRUE ? surface : nullptr;
}

}  // namespace

std::shared_ptr<Surface> find_surface(EGLDisplay display_handle, EGLSurface handle) {
  const Display* display = find_display(display_handle);
  if (display == nullptr) return nullptr;
  auto surface = display->surfaces.find(handle);
  if (!surface) fail(EGL_BAD_SURFACE);
  return surface;
}

EGLSurface create_window_surface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window, const EGLint* list) {
  return create_surface(display, config, DrawableKind::window, window, Attributes(list));
}

EGLSurface create_platform_window_surface(EGLDisplay display, EGLConfig config, void* window, const EGLAttrib* list) {
  return create_platform_surface(display, config, DrawableKind::window, window, Attributes(list));
}

EGLSurface create_platform_window_surface_ext(EGLDisplay display, EGLConfig config, void* window, const EGLint* list) {
  return create_platform_surface(display, config, DrawableKind::window, window, Attributes(list));
}

EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig config, EGLNativePixmapType pixmap, const EGLint* list) {
  return create_surface(display, config, DrawableKind::pixmap, pixmap, Attributes(list));
}

EGLSurface create_platform_pixmap_surface(EGLDisplay display, EGLConfig config, void* pixmap, const EGLAttrib* list) {
  return create_platform_surface(display, config, DrawableKind::pixmap, pixmap, Attributes(list));
}

EGLSurface create_platform_pixmap_surface_ext(EGLDisplay display, EGLConfig config, void* pixmap, const EGLint* list) {
  return create_platform_surface(display, config, DrawableKind::pixmap, pixmap, Attributes(list));
}

EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config, const EGLint* list) {
  return create_surface(display, config, DrawableKind::pbuffer, 0, Attributes(list));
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
    case EGL_TEXTURE_FORMAT: if_pbuffer(surface->texture_format); break;
    case EGL_TEXTURE_TARGET:
      if_pbuffer(surface->texture_format != EGL_NO_TEXTURE ? EGL_TEXTURE_2D : EGL_NO_TEXTURE);
      break;
    case EGL_PRESENT_OPAQUE_EXT: *value = drawable.config().present_opaque; break;
    case EGL_MIPMAP_TEXTURE: if_pbuffer(surface->mipmap_texture); break;
    case EGL_MIPMAP_LEVEL: if_pbuffer(surface->mipmap_level); break;
    case EGL_BUFFER_AGE_EXT:
      if (!surface->is_drawn_to()) return fail(EGL_BAD_SURFACE);
      surface->age_was_read = true;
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

EGLBoolean bind_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  const auto surface = find_texture_surface(display, handle, buffer);
  Context* context = Context::current();
  if (!surface || context == nullptr) return surface != nullptr;
  context->flush();
  const pipe::Surface image = surface->drawable->surface(context->submit(), gl::WindowBuffer::back);
  if (gl::has_surface(context->gl(), image)) return fail(EGL_BAD_ACCESS);
  const bool has_alpha = surface->texture_format == EGL_TEXTURE_RGBA;
  return finish(gl::bind_surface(context->gl(), gl::SurfaceTarget::texture_2d, image, has_alpha) ? EGL_SUCCESS
                                                                                                 : EGL_BAD_MATCH);
}

EGLBoolean release_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  const auto surface = find_texture_surface(display, handle, buffer);
  if (Context* context = Context::current(); surface && context != nullptr) {
    gl::release_surface(context->gl(), surface->drawable->surface(context->submit(), gl::WindowBuffer::back));
  }
  return surface != nullptr;
}

}  // namespace lp::platform::egl
