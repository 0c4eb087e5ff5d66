#include "platform/x11/connection.h"

#include <sys/socket.h>

#include <span>

#include "platform/x11/output.h"
#include "util/options.h"

namespace lp::platform::x11 {

std::shared_ptr<Connection> Connection::open(int screen) {
  if (!load(Library::xcb)) return nullptr;
  int default_screen = 0;
  xcb_connection_t* xcb = x.xcb_connect(nullptr, &default_screen);
  auto connection = borrow(xcb, screen < 0 ? default_screen : screen);
  if (connection) {
    connection->owned_ = true;
  } else {
    x.xcb_disconnect(xcb);
  }
  return connection;
}

std::shared_ptr<Connection> Connection::borrow(xcb_connection_t* xcb, int screen) {
  if (!load(Library::xcb) || x.xcb_connection_has_error(xcb) != 0) return nullptr;
  auto screens = x.xcb_setup_roots_iterator(x.xcb_get_setup(xcb));
  for (; screens.rem > 0 && screen > 0; --screen) x.xcb_screen_next(&screens);
  return screens.rem > 0 ? std::make_shared<Connection>(xcb, *screens.data) : nullptr;
}

std::shared_ptr<Connection> Connection::borrow(Display* display, int screen) {
  if (!load(Library::xlib) || !load(Library::xlib_xcb)) return nullptr;
  return borrow(x.XGetXCBConnection(display), screen < 0 ? DefaultScreen(display) : screen);
}

Connection::~Connection() {
  if (owned_) x.xcb_disconnect(xcb_);
}

std::optional<uint32_t> Connection::visual_for(const Config& config) const {
  const auto candidates = visuals(config.translucent ? 32 : screen_.root_depth);
  if (candidates.empty() || !config.has_8_bit_color()) return std::nullopt;
  return candidates.front().visual_id;
}

std::unique_ptr<Output> Connection::open_window(uintptr_t window, const Config& /*config*/) {
  return is_window(window) ? create_output(shared_from_this(), window) : nullptr;
}

std::unique_ptr<Output> Connection::open_pixmap(uintptr_t pixmap) {
  return is_window(pixmap) ? nullptr : create_output(shared_from_this(), pixmap);
}

std::shared_ptr<const gl::EglImage> Connection::pixmap_image(uintptr_t pixmap) {
  const auto memory = is_window(pixmap) ? nullptr : PixmapMemory::open(shared_from_this(), pixmap);
  return memory ? gl::make_image(memory->create_mirror(), memory, false) : nullptr;
}

std::vector<xcb_visualtype_t> Connection::visuals(uint8_t depth) const {
  std::vector<xcb_visualtype_t> found;
  for (auto depths = x.xcb_screen_allowed_depths_iterator(&screen_); depths.rem > 0; x.xcb_depth_next(&depths)) {
    if (depths.data->depth != depth) continue;
    for (const xcb_visualtype_t& visual : std::span(x.xcb_depth_visuals(depths.data), depths.data->visuals_len)) {
      if (visual._class != XCB_VISUAL_CLASS_TRUE_COLOR) continue;
      found.insert(visual.visual_id == screen_.root_visual ? found.begin() : found.end(), visual);
    }
  }
  return found;
}

format::Format Connection::pixel_format(uint8_t depth) const {
  using format::Format;
  const auto candidates = visuals(depth);
  const bool red_first = !candidates.empty() && (candidates.front().red_mask & 1) != 0;
  switch (depth) {
    case 16: return red_first ? Format::r5g6b5_unorm : Format::b5g6r5_unorm;
    case 24: return red_first ? Format::r8g8b8x8_unorm : Format::b8g8r8x8_unorm;
    case 30: return red_first ? Format::r10g10b10x2_unorm : Format::b10g10r10x2_unorm;
    case 32: return red_first ? Format::r8g8b8a8_unorm : Format::b8g8r8a8_unorm;
    default: return Format::none;
  }
}

bool Connection::may_share_memory() const {
  if (debug(Debug::no_shm) || !load(Library::shm)) return false;
  // Passing a descriptor through any other kind of socket would break the connection.
  int domain = 0;
  socklen_t length = sizeof domain;
  getsockopt(x.xcb_get_file_descriptor(xcb_), SOL_SOCKET, SO_DOMAIN, &domain, &length);
  if (domain != AF_UNIX) return false;
  const xcb_query_extension_reply_t* extension = x.xcb_get_extension_data(xcb_, x.xcb_shm_id);
  return extension != nullptr && extension->present != 0;
}

std::optional<Geometry> Connection::geometry(xcb_drawable_t drawable) const {
  return is_open() ? geometry(x.xcb_get_geometry(xcb_, drawable)) : std::nullopt;
}

std::optional<Geometry> Connection::geometry(xcb_get_geometry_cookie_t asked) const {
  const Reply<xcb_get_geometry_reply_t> reply(x.xcb_get_geometry_reply(xcb_, asked, nullptr));
  if (!reply) return std::nullopt;
  return Geometry{{reply->width, reply->height}, reply->depth};
}

std::optional<xcb_visualid_t> Connection::window_visual(xcb_window_t window) const {
  if (!is_open()) return std::nullopt;
  const auto asked = x.xcb_get_window_attributes(xcb_, window);
  const Reply<xcb_get_window_attributes_reply_t> reply(x.xcb_get_window_attributes_reply(xcb_, asked, nullptr));
  return reply ? std::optional(reply->visual) : std::nullopt;
}

bool Connection::succeeds(xcb_void_cookie_t request) const {
  return Reply<xcb_generic_error_t>(x.xcb_request_check(xcb_, request)) == nullptr && is_open();
}

}  // namespace lp::platform::x11
