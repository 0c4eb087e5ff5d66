// Contexts (GLX 1.4 section 3.3.7, ARB_create_context).

#include <optional>

#include "platform/glx/objects.h"

namespace lp::platform::glx {
namespace {

struct ScreenContext final : Context {
  ScreenContext(const ContextRequest& request, const Config* config, const Context* share, int screen)
      : Context(request, config, share), screen(screen) {}

  int screen;
  // How it was last made current.
  Display* display = nullptr;
  GLXDrawable draw_id = None;
  GLXDrawable read_id = None;
};

ScreenContext* current_context() { return dynamic_cast<ScreenContext*>(Context::current()); }

Handles<ScreenContext>& contexts() {
  static auto& all = *new Handles<ScreenContext>;  // Programs call GLX from their exit handlers.
  return all;
}

/// A context that was destroyed keeps its handle for as long as it is current.
std::shared_ptr<ScreenContext> find_context(GLXContext handle) {
  if (handle != nullptr && static_cast<void*>(handle) == Context::current()) {
    return std::static_pointer_cast<ScreenContext>(Context::current()->shared_from_this());
  }
  return contexts().find(handle);
}

GLXContext create(Display* display, int opcode, const ContextRequest& request, int screen, const Config* config,
                  GLXContext share_handle) {
  const auto share = find_context(share_handle);
  if (share_handle != nullptr && !share) return refuse(display, opcode, glx_error(GLXBadContext));
  if (share && (share->screen != screen || !request.can_share_with(share->request())))
    return refuse(display, opcode, {BadMatch});
  const auto context = std::make_shared<ScreenContext>(request, config, share.get(), screen);
  return static_cast<GLXContext>(contexts().add(context.get(), context));
}

struct Attributes {
  ContextRequest request;
  int profile = GLX_CONTEXT_CORE_PROFILE_BIT_ARB;
  std::optional<int> render_type;
  int reset_strategy = GLX_NO_RESET_NOTIFICATION_ARB;
  int screen = -1;

  /// False for a name or value that means nothing.
  bool read(int name, int value) {
    switch (name) {
      case GLX_CONTEXT_MAJOR_VERSION_ARB: request.version.major = value; return true;
      case GLX_CONTEXT_MINOR_VERSION_ARB: request.version.minor = value; return true;
      case GLX_CONTEXT_PROFILE_MASK_ARB: profile = value; return true;
      case GLX_CONTEXT_OPENGL_NO_ERROR_ARB: request.no_error = value != False; return true;
      case GLX_SCREEN: screen = value; return true;
      case GLX_RENDER_TYPE: render_type = value; return value == GLX_RGBA_TYPE || value == GLX_COLOR_INDEX_TYPE;
      case GLX_CONTEXT_FLAGS_ARB:
        request.debug = (value & GLX_CONTEXT_DEBUG_BIT_ARB) != 0;
        request.forward_compatible = (value & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB) != 0;
        request.robust_access = (value & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB) != 0;
        return (value & ~(GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB |
                          GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB)) == 0;
      case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB: reset_strategy = value; return true;
      case GLX_CONTEXT_RELEASE_BEHAVIOR_ARB:
        request.flush_on_release = value == GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB;
        return request.flush_on_release || value == GLX_CONTEXT_RELEASE_BEHAVIOR_NONE_ARB;
      default: return false;
    }
  }

  std::optional<Error> read(const int* list) {
    for (; list != nullptr && *list != None; list += 2) {
      if (!read(list[0], list[1])) return Error{BadValue};
    }
    request.lose_on_reset = reset_strategy == GLX_LOSE_CONTEXT_ON_RESET_ARB;
    if (!request.lose_on_reset && reset_strategy != GLX_NO_RESET_NOTIFICATION_ARB) return Error{BadMatch};
    request.es = profile == GLX_CONTEXT_ES_PROFILE_BIT_EXT;
    request.core_profile = profile == GLX_CONTEXT_CORE_PROFILE_BIT_ARB;
    if (!request.es && !request.core_profile && profile != GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB) {
      return glx_error(GLXBadProfileARB);
    }
    if (!request.is_defined()) return request.es ? glx_error(GLXBadProfileARB) : Error{BadMatch};
    if (render_type == GLX_COLOR_INDEX_TYPE || !request.is_consistent()) return Error{BadMatch};
    if (!request.is_supported()) return glx_error(GLXBadFBConfig);
    return std::nullopt;
  }
};

std::optional<Error> bind(Display* display, GLXDrawable draw_id, GLXDrawable read_id, GLXContext handle) {
  if (handle == nullptr) {
    Context::release_current();
    return std::nullopt;
  }
  const auto context = find_context(handle);
  const Screen* screen = context ? Server::of(display).screen(context->screen) : nullptr;
  if (screen == nullptr) return glx_error(GLXBadContext);
  if ((draw_id == None) != (read_id == None)) return Error{BadMatch};
  std::shared_ptr<Drawable> draw;
  std::shared_ptr<Drawable> read;
  if (draw_id != None) {
    const Config* config = context->config() ? &*context->config() : nullptr;
    const auto draw_surface = find_or_adopt(display, *screen, draw_id, config);
    const auto read_surface = find_or_adopt(display, *screen, read_id, config);
    if (!draw_surface || !read_surface) return glx_error(GLXBadDrawable);
    draw = draw_surface->drawable;
    read = read_surface->drawable;
  }
  switch (context->make_current(draw, read)) {
    case BindError::in_other_thread: return Error{BadAccess};
    case BindError::window_gone: return glx_error(GLXBadWindow);
    case BindError::none: break;
  }
  context->display = display;
  context->draw_id = draw_id;
  context->read_id = read_id;
  return std::nullopt;
}

Bool report(Display* display, int request, const std::optional<Error>& error) {
  if (error) raise(display, request, *error);
  return !error;
}

}  // namespace

GLXContext get_current_context() { return reinterpret_cast<GLXContext>(current_context()); }
Display* current_display() { return current_context() != nullptr ? current_context()->display : nullptr; }
GLXDrawable get_current_drawable() { return current_context() != nullptr ? current_context()->draw_id : None; }
GLXDrawable get_current_read_drawable() { return current_context() != nullptr ? current_context()->read_id : None; }

GLXContext create_context(Display* display, XVisualInfo* visual, GLXContext share, Bool /*direct*/) {
  const Screen* screen = Server::of(display).screen(visual->screen);
  const Config* config = screen != nullptr ? screen->config_of_visual(visual->visualid) : nullptr;
  if (config == nullptr) return refuse(display, X_GLXCreateContext, {BadValue});
  return create(display, X_GLXCreateContext, {}, screen->number, config, share);
}

GLXContext create_new_context(Display* display, GLXFBConfig config, int type, GLXContext share, Bool /*direct*/) {
  constexpr int opcode = X_GLXCreateNewContext;
  const Screen* screen = Server::of(display).screen_of(config);
  if (screen == nullptr) return refuse(display, opcode, glx_error(GLXBadFBConfig));
  if (type != GLX_RGBA_TYPE) return refuse(display, opcode, {type == GLX_COLOR_INDEX_TYPE ? BadMatch : BadValue});
  return create(display, opcode, {}, screen->number, &config_of(config), share);
}

GLXContext create_context_attribs(Display* display, GLXFBConfig config, GLXContext share, Bool /*direct*/,
                                  const int* list) {
  constexpr int opcode = X_GLXCreateContextAttribsARB;
  Attributes attributes;
  if (const auto error = attributes.read(list)) return refuse(display, opcode, *error);
  const Server& server = Server::of(display);
  if (config == nullptr) {
    if (server.screen(attributes.screen) == nullptr || attributes.render_type)
      return refuse(display, opcode, {BadValue});
    return create(display, opcode, attributes.request, attributes.screen, nullptr, share);
  }
  const Screen* screen = server.screen_of(config);
  if (screen == nullptr) return refuse(display, opcode, glx_error(GLXBadFBConfig));
  return create(display, opcode, attributes.request, screen->number, &config_of(config), share);
}

void destroy_context(Display* display, GLXContext handle) {
  if (!find_context(handle)) return raise(display, X_GLXDestroyContext, glx_error(GLXBadContext));
  contexts().remove(handle);
}

void copy_context(Display* display, GLXContext from_handle, GLXContext to_handle, unsigned long mask) {
  const auto from = find_context(from_handle);
  const auto to = find_context(to_handle);
  if (!from || !to) return raise(display, X_GLXCopyContext, glx_error(GLXBadContext));
  if (from->screen != to->screen) return raise(display, X_GLXCopyContext, {BadMatch});
  if (to->is_current()) return raise(display, X_GLXCopyContext, {BadAccess});
  if (from.get() == Context::current()) from->flush();
  gl::copy_attributes(from->gl(), to->gl(), static_cast<unsigned>(mask));
}

Bool is_direct(Display* /*display*/, GLXContext /*context*/) { return True; }

int query_context(Display* /*display*/, GLXContext handle, int name, int* value) {
  const auto context = find_context(handle);
  if (!context) return GLX_BAD_CONTEXT;
  switch (name) {
    case GLX_FBCONFIG_ID: *value = context->config() ? context->config()->id : None; return Success;
    case GLX_VISUAL_ID: *value = context->config() ? static_cast<int>(context->config()->visual) : None; return Success;
    case GLX_RENDER_TYPE: *value = context->config() ? GLX_RGBA_TYPE : dont_care; return Success;
    case GLX_SCREEN: *value = context->screen; return Success;
    default: return GLX_BAD_ATTRIBUTE;
  }
}

Bool make_current(Display* display, GLXDrawable drawable, GLXContext context) {
  return report(display, X_GLXMakeCurrent, bind(display, drawable, drawable, context));
}

Bool make_context_current(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext context) {
  return report(display, X_GLXMakeContextCurrent, bind(display, draw, read, context));
}

void wait_gl() {
  if (Context* context = Context::current()) context->wait_gl();
}

void wait_x() {
  if (Context* context = Context::current()) context->wait_native();
}

}  // namespace lp::platform::glx
