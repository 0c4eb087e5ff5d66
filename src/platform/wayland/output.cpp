// A window whose pictures go to the compositor in shared memory (wl_shm).

#include "platform/wayland/output.h"

#include <wayland-egl-backend.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <mutex>
#include <new>
#include <utility>

#include "platform/mapping.h"

namespace lp::platform::wayland {
namespace {

using format::Format;
using Clock = std::chrono::steady_clock;

static_assert(WL_EGL_WINDOW_VERSION >= 3, "later versions of wl_egl_window only add to its end");

constexpr size_t pixel_bytes = 4;
/// A compositor sends no frame event for a hidden window. Its program goes on at this pace, instead of hanging.
constexpr std::chrono::seconds longest_frame{1};
/// No event tells a waiting thread that another has destroyed the window or the display, so it looks this often.
constexpr int wait_step_ms = 50;

struct Buffer {
  Owned<wl_proxy> proxy;
  Mapping memory;
  Size size;
  Damage stale;       ///< Where later frames differ from it.
  bool busy = false;  ///< The compositor may be reading it.
};

class WaylandOutput final : public Output {
 public:
  WaylandOutput(std::shared_ptr<Connection> connection, wl_egl_window& window, bool translucent)
      : connection_(std::move(connection)),
        queue_(connection_->create_queue()),
        shm_(connection_->wrap(connection_->shm(), queue_.get())),
        surface_(connection_->wrap(window.surface, queue_.get())),
        translucent_(translucent),
        window_(&window) {
    window.driver_private = this;
    window.resize_callback = [](wl_egl_window*, void* self) { static_cast<WaylandOutput*>(self)->notice_resize(); };
    window.destroy_window_callback = evict;
  }
  WaylandOutput(const WaylandOutput&) = delete;
  WaylandOutput& operator=(const WaylandOutput&) = delete;
  ~WaylandOutput() override { leave_window(); }

  /// Parts an output from its window.
  static void evict(void* output) { static_cast<WaylandOutput*>(output)->leave_window(); }

  std::optional<Size> size() override {
    const std::scoped_lock lock(window_mutex_);
    if (window_ == nullptr || !connection_->is_open()) return std::nullopt;
    return Size{static_cast<uint32_t>(window_->width), static_cast<uint32_t>(window_->height)};
  }

  void on_resize(const std::function<void(Size)>& listener) override { resize_listener_ = listener; }

  std::optional<Size> present(pipe::Context& pipe, const Frame& frame) override {
    const auto use = connection_->use();
    for (Buffer& buffer : buffers_) buffer.stale.add(frame.damage);
    if (!wait_until([&] { return free_buffer() != nullptr; })) return std::nullopt;
    Buffer& buffer = *free_buffer();
    fill(buffer, pipe, frame.image);
    const auto is_due = [&] { return !frame_event_ || Clock::now() > committed_ + longest_frame; };
    if (frame.paced && !wait_until(is_due)) return std::nullopt;
    commit(buffer, frame);
    return size();
  }

 private:
  void notice_resize() {
    if (const auto now = size(); now && resize_listener_) resize_listener_(*now);
  }

  void leave_window() {
    const std::scoped_lock lock(window_mutex_);
    if (window_ == nullptr) return;
    window_->driver_private = nullptr;
    window_->resize_callback = nullptr;
    window_->destroy_window_callback = nullptr;
    window_ = nullptr;
  }

  /// False if the window or the compositor goes first.
  bool wait_until(const std::function<bool()>& is_done) {
    for (int wait_ms = 0; size() && connection_->dispatch(queue_.get(), wait_ms); wait_ms = wait_step_ms) {
      if (is_done()) return true;
    }
    return false;
  }

  /// The first, so that no more buffers are made than the compositor needs.
  Buffer* free_buffer() {
    auto* const found = std::ranges::find(buffers_, false, &Buffer::busy);
    return found == buffers_.end() ? nullptr : found;
  }

  void allocate(Buffer& buffer, Size size) {
    static constexpr wl_buffer_listener on_release{
        [](void* released, wl_buffer*) { static_cast<Buffer*>(released)->busy = false; }};
    buffer = {};
    const size_t bytes = pixel_bytes * size.width * size.height;
    if (bytes > INT32_MAX) throw std::bad_alloc();  // The protocol has no larger sizes.
    const File file = anonymous_file(bytes);
    buffer.memory = Mapping(file.get(), bytes);
    if (!buffer.memory) throw std::bad_alloc();
    const auto pool =
        connection_->own(wl.wl_proxy_marshal_constructor(shm_.get(), WL_SHM_CREATE_POOL, wl.wl_shm_pool_interface,
                                                         nullptr, file.get(), static_cast<int32_t>(bytes)),
                         WL_SHM_POOL_DESTROY);
    buffer.proxy = connection_->own(
        wl.wl_proxy_marshal_constructor(pool.get(), WL_SHM_POOL_CREATE_BUFFER, wl.wl_buffer_interface, nullptr, 0,
                                        size.width, size.height, static_cast<int32_t>(pixel_bytes * size.width),
                                        translucent_ ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888),
        WL_BUFFER_DESTROY);
    listen(buffer.proxy, on_release, &buffer);
    buffer.size = size;
    buffer.stale = Damage(bounds(size));
  }

  void fill(Buffer& buffer, pipe::Context& pipe, pipe::Surface image) {
    if (buffer.size != size_of(image)) allocate(buffer, size_of(image));
    const size_t stride = pixel_bytes * buffer.size.width;
    // An opaque window gets an alpha of one, since Weston lets the unused byte through into its screenshots.
    if (!translucent_) image.format = Format::b8g8r8x8_unorm;
    for (const pipe::Rect& area : buffer.stale.within(bounds(image))) {
      std::byte* top = buffer.memory.data() + stride * (buffer.size.height - area.y1) + pixel_bytes * area.x0;
      pipe.read(image, area, top_row_first(Format::b8g8r8a8_unorm, top, stride, area.height()));
    }
    buffer.stale = {};
  }

  void commit(Buffer& buffer, const Frame& frame) {
    const std::scoped_lock lock(window_mutex_);
    if (window_ == nullptr) return;
    if (frame.paced) request_frame_event();
    attach(buffer);
    if (surface_has(WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION)) {
      for (const pipe::Rect& area : frame.damage) {
        wl.wl_proxy_marshal(surface_.get(), WL_SURFACE_DAMAGE_BUFFER, area.x0, bounds(buffer.size).y1 - area.y1,
                            area.width(), area.height());
      }
    } else {  // The older request is in the surface's coordinates, which only the application knows.
      wl.wl_proxy_marshal(surface_.get(), WL_SURFACE_DAMAGE, 0, 0, INT32_MAX, INT32_MAX);
    }
    wl.wl_proxy_marshal(surface_.get(), WL_SURFACE_COMMIT);
    connection_->flush();
    committed_ = Clock::now();
  }

  void attach(Buffer& buffer) {
    int dx = std::exchange(window_->dx, 0);
    int dy = std::exchange(window_->dy, 0);
    if ((dx != 0 || dy != 0) && surface_has(WL_SURFACE_OFFSET_SINCE_VERSION)) {
      wl.wl_proxy_marshal(surface_.get(), WL_SURFACE_OFFSET, std::exchange(dx, 0), std::exchange(dy, 0));
    }
    wl.wl_proxy_marshal(surface_.get(), WL_SURFACE_ATTACH, buffer.proxy.get(), dx, dy);
    buffer.busy = true;
    window_->attached_width = static_cast<int>(buffer.size.width);
    window_->attached_height = static_cast<int>(buffer.size.height);
  }

  void request_frame_event() {
    static constexpr wl_callback_listener on_done{
        [](void* self, wl_callback*, uint32_t) { static_cast<WaylandOutput*>(self)->frame_event_.reset(); }};
    if (frame_event_) return;
    frame_event_ = connection_->own(
        wl.wl_proxy_marshal_constructor(surface_.get(), WL_SURFACE_FRAME, wl.wl_callback_interface, nullptr));
    listen(frame_event_, on_done, this);
  }

  bool surface_has(uint32_t version) const { return wl.wl_proxy_get_version(surface_.get()) >= version; }

  std::shared_ptr<Connection> connection_;
  Owned<wl_event_queue> queue_;
  Owned<wl_proxy> shm_;
  Owned<wl_proxy> surface_;
  Owned<wl_proxy> frame_event_;  ///< Null once the compositor wants another frame.
  std::array<Buffer, 4> buffers_;
  Clock::time_point committed_;
  bool translucent_;
  std::function<void(Size)> resize_listener_;
  std::mutex window_mutex_;  ///< Any thread may resize or destroy the window. It is not held while waiting.
  wl_egl_window* window_;    ///< Null once it is destroyed.
};

}  // namespace

std::unique_ptr<Output> create_output(const std::shared_ptr<Connection>& connection, wl_egl_window* window,
                                      bool translucent) {
  const auto use = connection->use();
  if (window == nullptr || window->surface == nullptr || !connection->is_open()) return nullptr;
  // The output of a surface that was destroyed lives on while that surface is current.
  if (window->destroy_window_callback == WaylandOutput::evict) WaylandOutput::evict(window->driver_private);
  if (window->driver_private != nullptr) return nullptr;
  return std::make_unique<WaylandOutput>(connection, *window, translucent);
}

}  // namespace lp::platform::wayland
