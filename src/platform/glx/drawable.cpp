// Windows, pixmaps and pbuffers (GLX 1.4 sections 3.3.4 to 3.3.6), and swaps.

#include <algorithm>
#include <climits>

#include "gallium/pipe/limits.h"
#include "platform/glx/objects.h"

namespace lp::platform::glx {
namespace {

using x11::x;

/// The server never hears of GLX drawables. A tiny pixmap keeps it from giving their ids to anything else.
XID add_surface(Display* display, Surface surface) {
  const x11::Connection& connection = *surface.screen->connection;
  const XID id = x.xcb_generate_id(connection.xcb());
  connection.ignore(x.xcb_create_pixmap_checked(connection.xcb(), 1, id, connection.screen().root, 1, 1));
  Server::of(display).add(id, std::move(surface));
  return id;
}

/// Null unless `id` names a GLX drawable of this kind.
std::shared_ptr<Surface> remove_surface(Display* display, XID id, DrawableKind kind) {
  Server& server = Server::of(display);
  auto surface = server.find(id);
  if (!surface || surface->native == id || surface->drawable->kind() != kind) return nullptr;
  const x11::Connection& connection = *surface->screen->connection;
  connection.ignore(x.xcb_free_pixmap_checked(connection.xcb(), id));
  return server.remove(id);
}

GLXPixmap add_pixmap(Display* display, int request, const Screen& screen, const Config& config, Pixmap pixmap,
                     const int* list) {
  Opened opened = screen.connection->open_pixmap(pixmap);
  if (!opened.output) return refuse(display, request, {opened.is_mismatch ? BadMatch : BadPixmap}, pixmap);
  Surface surface{std::make_shared<Drawable>(config, DrawableKind::pixmap, std::move(opened.output)), &screen, pixmap};
  if (const auto error = prepare_texture(surface, list)) return refuse(display, request, *error, pixmap);
  return add_surface(display, std::move(surface));
}

const Config* config_of_window(const Screen& screen, XID window) {
  const auto found = screen.connection->describe(window);
  if (!found || screen.configs.empty()) return nullptr;
  const Config* config = screen.config_of_visual(found->visual);
  return config != nullptr ? config : &screen.configs.front();
}

/// Null, with the error raised, unless `id` is a GLX drawable or a window.
std::shared_ptr<Surface> find_surface(Display* display, int request, XID id, Error error = glx_error(GLXBadDrawable)) {
  const Screen* screen = Server::of(display).screen(DefaultScreen(display));
  auto surface = screen != nullptr ? find_or_adopt(display, *screen, id, nullptr) : nullptr;
  if (!surface) raise(display, request, error, id);
  return surface;
}

unsigned type_bit(DrawableKind kind) {
  if (kind == DrawableKind::window) return GLX_WINDOW_BIT;
  return kind == DrawableKind::pixmap ? GLX_PIXMAP_BIT : GLX_PBUFFER_BIT;
}

Drawable* current_drawable() { return Context::current() != nullptr ? Context::current()->draw().get() : nullptr; }

int set_current_interval(int interval, int least) {
  if (interval < least) return GLX_BAD_VALUE;
  if (current_drawable() == nullptr) return GLX_BAD_CONTEXT;
  current_drawable()->hints.swap_interval = interval;
  return Success;
}

}  // namespace

std::shared_ptr<Surface> find_or_adopt(Display* display, const Screen& screen, XID id, const Config* config) {
  Server& server = Server::of(display);
  auto surface = server.find(id);
  // A window that has only been asked about takes the config of the first context that draws to it.
  if (surface && !(surface->provisional && config != nullptr && surface->drawable.use_count() == 1)) return surface;
  const Config* chosen = config != nullptr ? config : config_of_window(screen, id);
  auto output = chosen != nullptr ? screen.connection->open_window(id, *chosen).output : nullptr;
  if (!output) return nullptr;
  auto drawable = std::make_shared<Drawable>(*chosen, DrawableKind::window, std::move(output));
  if (surface) drawable->hints = server.remove(id)->drawable->hints;
  server.forget_destroyed_windows();
  server.add(id, {.drawable = std::move(drawable), .screen = &screen, .native = id, .provisional = config == nullptr});
  return server.find(id);
}

GLXWindow create_window(Display* display, GLXFBConfig config, Window window, const int* /*list*/) {
  Server& server = Server::of(display);
  const Screen* screen = server.screen_of(config);
  if (screen == nullptr) return refuse(display, X_GLXCreateWindow, glx_error(GLXBadFBConfig));
  Opened opened = screen->connection->open_window(window, config_of(config));
  if (!opened.output) return refuse(display, X_GLXCreateWindow, {opened.is_mismatch ? BadMatch : BadWindow}, window);
  auto drawable = std::make_shared<Drawable>(config_of(config), DrawableKind::window, std::move(opened.output));
  server.remove(window);
  if (server.find(window)) return refuse(display, X_GLXCreateWindow, {BadAlloc}, window);
  return add_surface(display, {std::move(drawable), screen, window});
}

void destroy_window(Display* display, GLXWindow window) {
  const auto surface = remove_surface(display, window, DrawableKind::window);
  // A GLXWindow ceases to be with its window.
  if (!surface || !surface->drawable->synchronize())
    raise(display, X_GLXDestroyWindow, glx_error(GLXBadWindow), window);
}

GLXPixmap create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap, const int* list) {
  const Screen* screen = Server::of(display).screen_of(config);
  if (screen == nullptr) return refuse(display, X_GLXCreatePixmap, glx_error(GLXBadFBConfig));
  return add_pixmap(display, X_GLXCreatePixmap, *screen, config_of(config), pixmap, list);
}

GLXPixmap create_glx_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap) {
  const Screen* screen = Server::of(display).screen(visual->screen);
  const Config* config = screen != nullptr ? screen->config_of_visual(visual->visualid) : nullptr;
  if (config == nullptr) return refuse(display, X_GLXCreateGLXPixmap, {BadValue});
  return add_pixmap(display, X_GLXCreateGLXPixmap, *screen, *config, pixmap, nullptr);
}

void destroy_pixmap(Display* display, GLXPixmap pixmap) {
  if (!remove_surface(display, pixmap, DrawableKind::pixmap)) {
    raise(display, X_GLXDestroyPixmap, glx_error(GLXBadPixmap), pixmap);
  }
}

GLXPbuffer create_pbuffer(Display* display, GLXFBConfig config, const int* list) {
  const Screen* screen = Server::of(display).screen_of(config);
  if (screen == nullptr) return refuse(display, X_GLXCreatePbuffer, glx_error(GLXBadFBConfig));
  Size size;
  Drawable::Hints hints{.preserved = true};
  for (; list != nullptr && *list != None; list += 2) {
    if (list[0] == GLX_PBUFFER_WIDTH) size.width = list[1];
    if (list[0] == GLX_PBUFFER_HEIGHT) size.height = list[1];
    if (list[0] == GLX_LARGEST_PBUFFER) hints.largest_pbuffer = list[1] != False;
    if (list[0] == GLX_PRESERVED_CONTENTS) hints.preserved = list[1] != False;
  }
  if (!hints.largest_pbuffer && std::max(size.width, size.height) > pipe::max_target_size) {
    return refuse(display, X_GLXCreatePbuffer, {BadAlloc});
  }
  auto drawable = std::make_shared<Drawable>(config_of(config), size);
  drawable->hints = hints;
  return add_surface(display, {std::move(drawable), screen});
}

void destroy_pbuffer(Display* display, GLXPbuffer pbuffer) {
  if (!remove_surface(display, pbuffer, DrawableKind::pbuffer)) {
    raise(display, X_GLXDestroyPbuffer, glx_error(GLXBadPbuffer), pbuffer);
  }
}

void query_drawable(Display* display, GLXDrawable id, int name, unsigned* value) {
  const auto surface = find_surface(display, X_GLXGetDrawableAttributes, id);
  if (!surface) return;
  Drawable& drawable = *surface->drawable;
  switch (name) {
    case GLX_WIDTH:
    case GLX_HEIGHT:
      if (!drawable.is_usable()) {
        return raise(display, X_GLXGetDrawableAttributes, glx_error(GLXBadDrawable), id);
      }
      *value = name == GLX_WIDTH ? drawable.width() : drawable.height();
      break;
    case GLX_FBCONFIG_ID: *value = drawable.config().id; break;
    case GLX_SCREEN: *value = surface->screen->number; break;
    case GLX_PRESERVED_CONTENTS: *value = drawable.hints.preserved; break;
    case GLX_LARGEST_PBUFFER: *value = drawable.hints.largest_pbuffer; break;
    case GLX_SWAP_INTERVAL_EXT: *value = drawable.hints.swap_interval; break;
    case GLX_MAX_SWAP_INTERVAL_EXT: *value = INT_MAX; break;
    case GLX_BACK_BUFFER_AGE_EXT: *value = drawable.buffer_age(); break;
    case GLX_DRAWABLE_TYPE: *value = type_bit(drawable.kind()); break;
    case GLX_EVENT_MASK: *value = static_cast<unsigned>(surface->event_mask); break;
    case GLX_TEXTURE_FORMAT_EXT: *value = surface->texture.format; break;
    case GLX_TEXTURE_TARGET_EXT: *value = surface->texture.target; break;
    case GLX_MIPMAP_TEXTURE_EXT: *value = False; break;
    case GLX_Y_INVERTED_EXT: *value = True; break;
    default: break;
  }
}

/// No event is ever sent, since no buffer is ever clobbered.
void select_event(Display* display, GLXDrawable id, unsigned long mask) {
  if (const auto surface = find_surface(display, X_GLXChangeDrawableAttributes, id)) surface->event_mask = mask;
}

void get_selected_event(Display* display, GLXDrawable id, unsigned long* mask) {
  if (const auto surface = find_surface(display, X_GLXGetDrawableAttributes, id)) *mask = surface->event_mask;
}

void swap_drawable(Display* display, GLXDrawable id) {
  const auto surface = find_surface(display, X_GLXSwapBuffers, id);
  if (!surface || swap_buffers(*surface->drawable)) return;
  const bool is_current = surface->drawable.get() == current_drawable();
  raise(display, X_GLXSwapBuffers, glx_error(is_current ? GLXBadCurrentDrawable : GLXBadWindow), id);
}

void copy_sub_buffer(Display* display, GLXDrawable id, int left, int bottom, int width, int height) {
  const auto surface = find_surface(display, X_GLXVendorPrivate, id);
  if (!surface || Context::current() == nullptr) return;
  surface->drawable->present_part(Context::current()->submit(), rectangle(left, bottom, width, height));
  Context::current()->flush();
}

void swap_interval_ext(Display* display, GLXDrawable id, int interval) {
  if (interval < 0) return raise(display, X_GLXVendorPrivate, {BadValue});
  if (const auto surface = find_surface(display, X_GLXVendorPrivate, id, {BadWindow}))
    surface->drawable->hints.swap_interval = interval;
}

int swap_interval_sgi(int interval) { return set_current_interval(interval, 1); }

int swap_interval_mesa(unsigned interval) { return set_current_interval(static_cast<int>(interval), 0); }

int get_swap_interval_mesa() { return current_drawable() != nullptr ? current_drawable()->hints.swap_interval : 0; }

}  // namespace lp::platform::glx
