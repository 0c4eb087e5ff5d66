#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "platform/window_system.h"
#include "platform/x11/library.h"

namespace lp::platform::x11 {

constexpr size_t row_alignment = 4;  ///< Of images, in bytes.

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
/// Something that xcb allocated.
template <typename T>
using Reply = std::unique_ptr<T, Free>;

/// What the server says of a window or pixmap.
struct Description {
  Size size;
  uint8_t depth = 0;
  xcb_visualid_t visual = XCB_NONE;  ///< A pixmap has none.

  bool is_window() const { return visual != XCB_NONE; }
};

/// One screen of an X server. Its requests never give the application an event or an error.
class Connection final : public WindowSystem, public std::enable_shared_from_this<Connection> {
 public:
  // These give null if the libraries, the server or the screen are missing. A negative screen is the default one.
  static std::shared_ptr<Connection> open(int screen);
  static std::shared_ptr<Connection> borrow(xcb_connection_t* xcb, int screen);
  static std::shared_ptr<Connection> borrow(Display* display, int screen);

  Connection(xcb_connection_t* xcb, const xcb_screen_t& screen) : xcb_(xcb), screen_(screen) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  std::optional<uint32_t> visual_for(const Config& config) const override;
  bool has_pixmaps() const override { return true; }
  /// Xlib's ids are wider than xcb's, but both start with the same four bytes.
  uintptr_t native_at(const void* argument) const override { return *static_cast<const uint32_t*>(argument); }
  Opened open_window(uintptr_t window, const Config& config) override;
  Opened open_pixmap(uintptr_t pixmap) override;
  std::shared_ptr<const gl::EglImage> pixmap_image(uintptr_t pixmap) override;
  void abandon() override { abandoned_ = true; }

  bool is_open() const { return !abandoned_ && x.xcb_connection_has_error(xcb_) == 0; }
  xcb_connection_t* xcb() const { return xcb_; }
  const xcb_screen_t& screen() const { return screen_; }

  /// The TrueColor visuals of a depth, the screen's default first.
  std::vector<xcb_visualtype_t> visuals(uint8_t depth) const;
  /// How a drawable's images lay out their pixels; `none` if that is not a supported way.
  format::Format pixel_format(uint8_t depth, xcb_visualid_t visual = XCB_NONE) const;
  /// Whether the server could map memory of this process.
  bool may_share_memory() const;

  /// Nothing if there is no such window or pixmap. It takes one round trip.
  std::optional<Description> describe(xcb_drawable_t drawable) const;
  // The size alone, in two steps, with time for other work between them. The connection must be open.
  xcb_get_geometry_cookie_t ask_size(xcb_drawable_t drawable) const;
  std::optional<Size> answer(xcb_get_geometry_cookie_t question) const;

  /// Waits for the outcome of a checked request.
  bool succeeds(xcb_void_cookie_t request) const;
  /// Drops the outcome of a checked request.
  void ignore(xcb_void_cookie_t request) const { x.xcb_discard_reply(xcb_, request.sequence); }

 private:
  xcb_connection_t* xcb_;
  const xcb_screen_t& screen_;
  bool owned_ = false;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace lp::platform::x11
