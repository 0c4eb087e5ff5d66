#include "platform/x11/connection.h"

#include <sys/socket.h>

#include <algorithm>
#include <span>

#include "platform/x11/output.h"
#include "util/options.h"

namespace lp::platform::x11 {
namespace {

using format::Format;

Format format_of(uint8_t depth, bool red_first) {
  switch (depth) {
    case 16: return red_first ? Format::r5g6b5_unorm : Format::b5g6r5_unorm;
    case 24: return red_first ? Format::r8g8b8x8_unorm : Format::b8g8r8x8_unorm;
    case 30: return red_first ? Format::r10g10b10x2_unorm : Format::b10g10r10x2_unorm;
    case 32: return red_first ? Format::r8g8b8a8_unorm : Format::b8g8r8a8_unorm;
    default: return Format::none;
  }
}

/// A server chooses the byte order of images, and for each depth the size of a pixel and the padding of a row.
bool has_plain_images(const xcb_setup_t& setup, uint8_t depth, Format format) {
  const std::span layouts(x.xcb_setup_pixmap_formats(&setup), setup.pixmap_formats_len);
  const auto layout = std::ranges::find(layouts, depth, &xcb_format_t::depth);
  return setup.image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST && layout != layouts.end() &&
         layout->bits_per_pixel == 8 * format::describe(format).bytes && layout->scanline_pad == 8 * row_alignment;
}

}  // namespace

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
  const uint8_t depth = config.translucent ? 32 : screen_.root_depth;
  const auto candidates = visuals(depth);
  if (candidates.empty() || !config.has_8_bit_color() || pixel_format(depth) == Format::none) return std::nullopt;
  return candidates.front().visual_id;
}

Opened Connection::open_window(uintptr_t window, const Config& /*config*/) {
  const auto found = describe(window);
  return found && found->is_window() ? open_output(shared_from_this(), window, *found) : Opened{};
}

Opened Connection::open_pixmap(uintptr_t pixmap) {
  const auto found = describe(pixmap);
  return found && !found->is_window() ? open_output(shared_from_this(), pixmap, *found) : Opened{};
}

std::shared_ptr<const gl::EglImage> Connection::pixmap_image(uintptr_t pixmap) {
  const auto memory = PixmapMemory::open(shared_from_this(), pixmap);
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

Format Connection::pixel_format(uint8_t depth, xcb_visualid_t visual) const {
  const auto candidates = visuals(depth);
  auto chosen = std::ranges::find(candidates, visual, &xcb_visualtype_t::visual_id);
  if (chosen == candidates.end()) chosen = candidates.begin();
  const Format format = format_of(depth, chosen != candidates.end() && (chosen->red_mask & 1) != 0);
  return format != Format::none && has_plain_images(*x.xcb_get_setup(xcb_), depth, format) ? format : Format::none;
}

bool Connection::may_share_memory() const {
  if (debug(Debug::no_shm) || !load(Library::shm)) return false;
  // Passing a descriptor through any other kind of socket would break the connection.
  int domain = 0;
  socklen_t length = sizeof domain;
  getsockopt(x.xcb_get_file_descriptor(xcb_), SOL_SOCKET, SO_DOMAIN, &domain, &length);
  if (domain != AF_UNIX) return false;
  const xcb_query_extension_reply_t* extension = x.xcb_get_extension_data(xcb_, x.xcb_shm_id);
  if (extension == nullptr || extension->present == 0) return false;
  const Reply<xcb_shm_query_version_reply_t> version(
      x.xcb_shm_query_version_reply(xcb_, x.xcb_shm_query_version(xcb_), nullptr));
  return version && (version->major_version > 1 || version->minor_version >= 2);
}

std::optional<Description> Connection::describe(xcb_drawable_t drawable) const {
  if (!is_open()) return std::nullopt;
  const auto geometry_asked = x.xcb_get_geometry(xcb_, drawable);
  const Reply<xcb_get_window_attributes_reply_t> window(
      x.xcb_get_window_attributes_reply(xcb_, x.xcb_get_window_attributes(xcb_, drawable), nullptr));
  const Reply<xcb_get_geometry_reply_t> geometry(x.xcb_get_geometry_reply(xcb_, geometry_asked, nullptr));
  if (!geometry) return std::nullopt;
  Description description{{geometry->width, geometry->height}, geometry->depth};
  if (window) description.visual = window->visual;
  return description;
}

xcb_get_geometry_cookie_t Connection::ask_size(xcb_drawable_t drawable) const {
  const auto question = x.xcb_get_geometry(xcb_, drawable);
  x.xcb_flush(xcb_);
  return question;
}

std::optional<Size> Connection::answer(xcb_get_geometry_cookie_t question) const {
  const Reply<xcb_get_geometry_reply_t> geometry(x.xcb_get_geometry_reply(xcb_, question, nullptr));
  return geometry ? std::optional(Size{geometry->width, geometry->height}) : std::nullopt;
}

bool Connection::succeeds(xcb_void_cookie_t request) const {
  return Reply<xcb_generic_error_t>(x.xcb_request_check(xcb_, request)) == nullptr && is_open();
}

}  // namespace lp::platform::x11
