// Posting the colour buffer (EGL 1.5 section 3.10), with damage.

#include "platform/egl/objects.h"

namespace lp::platform::egl {
namespace {

/// Null, with the error set, unless the calling thread draws to it.
std::shared_ptr<Surface> find_current_surface(EGLDisplay display, EGLSurface handle, Error otherwise) {
  auto surface = find_surface(display, handle);
  if (!surface || surface->is_drawn_to()) return surface;
  fail(otherwise);
  return nullptr;
}

bool is_list(const EGLint* rectangles, EGLint count) { return count == 0 || (count > 0 && rectangles != nullptr); }

/// No rectangles stand for the whole surface.
Damage read_damage(const EGLint* rectangles, EGLint count) {
  Damage damage(count == 0 ? pipe::everywhere : pipe::Rect{});
  for (; count > 0; --count, rectangles += 4) {
    damage.add(rectangle(rectangles[0], rectangles[1], rectangles[2], rectangles[3]));
  }
  return damage;
}

}  // namespace

EGLBoolean swap_with_damage(EGLDisplay display, EGLSurface handle, const EGLint* rectangles, EGLint count) {
  const auto surface = find_current_surface(display, handle, EGL_BAD_SURFACE);
  if (!surface) return EGL_FALSE;
  if (!is_list(rectangles, count)) return fail(EGL_BAD_PARAMETER);
  surface->age_was_read = surface->damage_was_set = false;
  return finish(swap_buffers(*surface->drawable, read_damage(rectangles, count)) ? EGL_SUCCESS : EGL_BAD_NATIVE_WINDOW);
}

EGLBoolean swap_surface(EGLDisplay display, EGLSurface handle) { return swap_with_damage(display, handle, nullptr, 0); }

/// Tiles that are not drawn to keep their pixels at no cost, so only the checks are left.
EGLBoolean set_damage_region(EGLDisplay display, EGLSurface handle, EGLint* rectangles, EGLint count) {
  const auto surface = find_current_surface(display, handle, EGL_BAD_MATCH);
  if (!surface) return EGL_FALSE;
  const Drawable& drawable = *surface->drawable;
  if (drawable.kind() != DrawableKind::window || drawable.hints.preserved) return fail(EGL_BAD_MATCH);
  if (!is_list(rectangles, count)) return fail(EGL_BAD_PARAMETER);
  if (!surface->age_was_read || std::exchange(surface->damage_was_set, true)) return fail(EGL_BAD_ACCESS);
  return EGL_TRUE;
}

EGLBoolean swap_interval(EGLDisplay display, EGLint interval) {
  if (find_display(display) == nullptr) return EGL_FALSE;
  const Context* context = Context::current();
  if (context == nullptr) return fail(EGL_BAD_CONTEXT);
  if (!context->draw()) return fail(EGL_BAD_SURFACE);
  context->draw()->hints.swap_interval = std::clamp(interval, 0, 1);
  return EGL_TRUE;
}

EGLBoolean copy_buffers(EGLDisplay handle, EGLSurface surface_handle, EGLNativePixmapType pixmap) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  const auto surface = find_current_surface(handle, surface_handle, EGL_BAD_SURFACE);
  if (!surface) return EGL_FALSE;
  const Opened target = display->window_system()->open_pixmap(pixmap);
  if (!target.output) return fail(target.is_mismatch ? EGL_BAD_MATCH : EGL_BAD_NATIVE_PIXMAP);
  surface->drawable->copy_to(Context::current()->submit(), *target.output);
  Context::current()->flush();
  return EGL_TRUE;
}

}  // namespace lp::platform::egl
