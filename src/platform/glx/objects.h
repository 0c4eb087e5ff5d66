#pragma once

#include <GL/glx.h>

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "platform/context.h"
#include "platform/x11/output.h"

// These come last, since they need Xlib's own headers.
#include <GL/glxproto.h>

/// GLX 1.4, as a GLVND vendor. Nothing goes to the server's GLX extension: every context is direct.
namespace lp::platform::glx {

/// A screen and its configs. The address of a config is its GLXFBConfig.
struct Screen {
  Screen(int number, std::shared_ptr<x11::Connection> connection);

  /// The first config with this visual, or null.
  const Config* config_of_visual(VisualID visual) const;

  int number;
  std::shared_ptr<x11::Connection> connection;
  std::vector<Config> configs;
};

/// How a GLXPixmap becomes a texture (EXT_texture_from_pixmap).
struct PixmapTexture {
  int format = GLX_TEXTURE_FORMAT_NONE_EXT;
  int target = GLX_TEXTURE_2D_EXT;
  std::shared_ptr<x11::PixmapMemory> memory;  ///< Null unless it has a format.
  pipe::Surface mirror;
};

/// A GLXWindow, GLXPixmap or GLXPbuffer, or a plain window that has been made current.
struct Surface {
  std::shared_ptr<Drawable> drawable;
  const Screen* screen = nullptr;
  XID native = None;         ///< The window or pixmap; for a plain window, the same as its key.
  bool provisional = false;  ///< A plain window whose config came from its visual, not from a context.
  unsigned long event_mask = 0;
  PixmapTexture texture;
};

/// What belongs to one Display. It goes when the display is closed.
class Server {
 public:
  static Server& of(Display* display);
  explicit Server(Display* display);

  /// Null if there is no such screen.
  const Screen* screen(int number) const;
  /// The screen that a config belongs to, or null. The config may come from another connection to the server.
  const Screen* screen_of(GLXFBConfig config) const;

  /// The window of a GLXWindow finds it too.
  std::shared_ptr<Surface> find(XID id) const;
  void add(XID id, Surface surface) { surfaces_.add(id, std::make_shared<Surface>(std::move(surface))); }
  std::shared_ptr<Surface> remove(XID id) { return surfaces_.remove(id); }
  /// Drops the buffers of the plain windows that no longer exist.
  void forget_destroyed_windows();

 private:
  static int on_close(Display* display, XExtCodes* codes);

  std::vector<Screen> screens_;
  Handles<Surface, XID> surfaces_;
};

inline const Config& config_of(GLXFBConfig handle) { return *reinterpret_cast<const Config*>(handle); }

/// Either one of the core protocol's errors or one of GLX's.
struct Error {
  int code;
  bool is_glx = false;
};
constexpr Error glx_error(int code) { return {code, true}; }

/// Gives the application's error handler an error, as if the server had refused `request`.
void raise(Display* display, int request, Error error, XID resource = None);

/// As raise(), for a call that returns a context or an id.
inline Zero refuse(Display* display, int request, Error error, XID resource = None) {
  raise(display, request, error, resource);
  return {};
}

/// The surface of a GLX drawable or of a plain window, which gets `config` if it is new. Null if it is neither.
std::shared_ptr<Surface> find_or_adopt(Display* display, const Screen& screen, XID id, const Config* config);

/// Reads the attributes of glXCreatePixmap into a surface that has its pixmap.
std::optional<Error> prepare_texture(Surface& surface, const int* list);

// The entry points, under the names that functions.def gives them.
#define LP_GLX_FUNCTION(name, function) decltype(::name) function;
#define LP_GLX_EXTENSION(name, function, owner) LP_GLX_FUNCTION(name, function)
#define LP_GLX_FORERUNNER LP_GLX_FUNCTION
#include "platform/glx/functions.def"
#undef LP_GLX_FORERUNNER
#undef LP_GLX_EXTENSION
#undef LP_GLX_FUNCTION

}  // namespace lp::platform::glx
