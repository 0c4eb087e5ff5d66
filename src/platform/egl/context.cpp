// Contexts (EGL 1.5 section 3.7), and waiting for them (section 3.8).

#include "platform/egl/objects.h"

namespace lp::platform::egl {
namespace {

Error read_flags(ContextRequest& request, EGLAttrib flags) {
  constexpr EGLAttrib desktop_only =
      EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
  if ((flags & ~(EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR | (request.es ? 0 : desktop_only))) != 0) return EGL_BAD_ATTRIBUTE;
  request.debug = (flags & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
  request.forward_compatible = (flags & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) != 0;
  request.robust_access = (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
  return EGL_SUCCESS;
}

Error read_choice(bool& choice, EGLAttrib value, EGLAttrib no = EGL_FALSE, EGLAttrib yes = EGL_TRUE) {
  choice = value == yes;
  return value == yes || value == no ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
}

Error read_attribute(ContextRequest& request, EGLAttrib& profile, const Attribute& attribute) {
  const EGLAttrib value = attribute.value;
  switch (attribute.name) {
    case EGL_CONTEXT_MAJOR_VERSION: request.version.major = static_cast<int>(value); return EGL_SUCCESS;
    case EGL_CONTEXT_MINOR_VERSION: request.version.minor = static_cast<int>(value); return EGL_SUCCESS;
    case EGL_CONTEXT_FLAGS_KHR: return read_flags(request, value);
    case EGL_CONTEXT_OPENGL_PROFILE_MASK: profile = value; return request.es ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS;
    case EGL_CONTEXT_OPENGL_DEBUG: return read_choice(request.debug, value);
    case EGL_CONTEXT_OPENGL_NO_ERROR_KHR: return read_choice(request.no_error, value);
    case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE:
      return request.es ? EGL_BAD_ATTRIBUTE : read_choice(request.forward_compatible, value);
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT:
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS: return read_choice(request.robust_access, value);
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
      return read_choice(request.lose_on_reset, value, EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET);
    case EGL_CONTEXT_RELEASE_BEHAVIOR_KHR:
      return read_choice(request.flush_on_release, value, EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR,
                         EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR);
    default: return EGL_BAD_ATTRIBUTE;
  }
}

Error read_request(ContextRequest& request, const EGLint* list) {
  request.es = bound_api() == EGL_OPENGL_ES_API;
  EGLAttrib profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
  for (const Attribute& attribute : Attributes(list)) {
    if (const Error error = read_attribute(request, profile, attribute); error != EGL_SUCCESS) return error;
  }
  request.core_profile = profile == EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
  const bool has_profiles = !request.es && request.version >= Version{3, 2};
  if (has_profiles && !request.core_profile && profile != EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT) {
    return EGL_BAD_MATCH;
  }
  return request.is_defined() && request.is_supported() && request.is_consistent() ? EGL_SUCCESS : EGL_BAD_MATCH;
}

/// A handle that is not null must name a surface that suits the context.
Error find_drawable(const Display& display, EGLSurface handle, const Context& context,
                    std::shared_ptr<Drawable>& drawable) {
  if (handle == EGL_NO_SURFACE) return EGL_SUCCESS;
  const auto surface = display.surfaces.find(handle);
  if (!surface) return EGL_BAD_SURFACE;
  drawable = surface->drawable;
  return !context.config() || context.config()->is_compatible(drawable->config()) ? EGL_SUCCESS : EGL_BAD_MATCH;
}

Error bind(const Display& display, EGLSurface draw_handle, EGLSurface read_handle, Context& context) {
  std::shared_ptr<Drawable> draw;
  std::shared_ptr<Drawable> read;
  if (const Error error = find_drawable(display, draw_handle, context, draw); error != EGL_SUCCESS) return error;
  if (const Error error = find_drawable(display, read_handle, context, read); error != EGL_SUCCESS) return error;
  if (!draw != !read) return EGL_BAD_MATCH;
  switch (context.make_current(draw, read, Sharing::refused)) {
    case BindError::in_other_thread: return EGL_BAD_ACCESS;
    case BindError::window_gone: return EGL_BAD_NATIVE_WINDOW;
    case BindError::none: break;
  }
  return EGL_SUCCESS;
}

}  // namespace

EGLContext create_context(EGLDisplay handle, EGLConfig config_handle, EGLContext share_handle, const EGLint* list) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_NO_CONTEXT;
  const Config* config = display->find_config(config_handle);
  if (config == nullptr && config_handle != EGL_NO_CONFIG_KHR) return fail(EGL_BAD_CONFIG);
  const auto share = display->contexts.find(share_handle);
  if (!share && share_handle != EGL_NO_CONTEXT) return fail(EGL_BAD_CONTEXT);
  ContextRequest request{.find_image = find_current_image};
  if (const Error error = read_request(request, list); error != EGL_SUCCESS) return fail(error);
  if (share && !request.can_share_with(share->request())) return fail(EGL_BAD_MATCH);
  return display->contexts.add(new_handle(), std::make_shared<Context>(request, config, share.get()));
}

EGLBoolean destroy_context(EGLDisplay handle, EGLContext context) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  return finish(display->contexts.remove(context) ? EGL_SUCCESS : EGL_BAD_CONTEXT);
}

EGLBoolean query_context(EGLDisplay handle, EGLContext context_handle, EGLint name, EGLint* value) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  const auto context = display->contexts.find(context_handle);
  if (!context) return fail(EGL_BAD_CONTEXT);
  if (value == nullptr) return fail(EGL_BAD_PARAMETER);
  switch (name) {
    case EGL_CONFIG_ID: *value = context->config() ? context->config()->id : 0; break;
    case EGL_CONTEXT_CLIENT_TYPE: *value = context->request().es ? EGL_OPENGL_ES_API : EGL_OPENGL_API; break;
    case EGL_CONTEXT_CLIENT_VERSION: *value = context->request().granted_version().major; break;
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
      *value = context->request().lose_on_reset ? EGL_LOSE_CONTEXT_ON_RESET : EGL_NO_RESET_NOTIFICATION;
      break;
    case EGL_RENDER_BUFFER: {
      const std::scoped_lock lock(object_mutex());
      const auto& draw = context->draw();
      *value = !draw ? EGL_NONE : draw->kind() == DrawableKind::pixmap ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
      break;
    }
    default: return fail(EGL_BAD_ATTRIBUTE);
  }
  return EGL_TRUE;
}

EGLBoolean make_current(EGLDisplay handle, EGLSurface draw_handle, EGLSurface read_handle, EGLContext context_handle) {
  // A context may be released even after its display was terminated.
  if (context_handle == EGL_NO_CONTEXT && draw_handle == EGL_NO_SURFACE && read_handle == EGL_NO_SURFACE) {
    return release_thread();
  }
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  if (context_handle == EGL_NO_CONTEXT) return fail(EGL_BAD_MATCH);
  const auto context = display->contexts.find(context_handle);
  return finish(context ? bind(*display, draw_handle, read_handle, *context) : EGL_BAD_CONTEXT);
}

EGLBoolean release_thread() {
  Context::release_current();
  return EGL_TRUE;
}

EGLBoolean wait_client() {
  Context* context = Context::current();
  return finish(context == nullptr || context->wait_gl() ? EGL_SUCCESS : EGL_BAD_CURRENT_SURFACE);
}

EGLBoolean wait_native(EGLint engine) {
  if (engine != EGL_CORE_NATIVE_ENGINE) return fail(EGL_BAD_PARAMETER);
  Context* context = Context::current();
  return finish(context == nullptr || context->wait_native() ? EGL_SUCCESS : EGL_BAD_CURRENT_SURFACE);
}

}  // namespace lp::platform::egl
