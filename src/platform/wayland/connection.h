#pragma once

#include <wayland-client.h>

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "platform/window_system.h"

namespace lp::platform::wayland {

/// The symbols of libwayland-client. They are loaded on demand, so its headers' inline functions cannot be used.
struct Symbols {
#define LP_WAYLAND_SYMBOL(name) decltype(&::name) name = nullptr;
#include "platform/wayland/functions.def"
#undef LP_WAYLAND_SYMBOL
};
extern Symbols wl;

/// Owns something of libwayland's.
template <typename T>
using Owned = std::unique_ptr<T, std::function<void(T*)>>;

/// A compositor. Events for the driver go to queues of its own, so the application's are never dispatched here.
class Connection final : public WindowSystem, public std::enable_shared_from_this<Connection> {
 public:
  /// For a null display, it connects anew. Null if the library, the compositor or its wl_shm is missing.
  static std::shared_ptr<Connection> open(wl_display* display);

  Connection(wl_display* display, bool owned) : display_(display), owned_(owned) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  std::optional<uint32_t> visual_for(const Config& config) const override;
  Opened open_window(uintptr_t window, const Config& config) override;
  void abandon() override;

  bool is_open() const;
  /// Makes abandon() wait. What follows needs this held, and is_open() seen since.
  std::shared_lock<std::shared_mutex> use() const { return std::shared_lock(use_mutex_); }

  wl_proxy* shm() const { return shm_.get(); }
  void flush() const { wl.wl_display_flush(display_); }
  /// Runs the listeners of a queue, after waiting at most so long for an event. False if the compositor is gone.
  bool dispatch(wl_event_queue* queue, int milliseconds) const;

  // What these return must die before the connection. abandon() destroys the objects of those that are still alive.
  Owned<wl_event_queue> create_queue() const;
  /// Stands for `proxy`, but the objects that are made through it send their events to `queue`.
  Owned<wl_proxy> wrap(void* proxy, wl_event_queue* queue) const;
  /// `destroy_request` is negative if the interface has none.
  Owned<wl_proxy> own(wl_proxy* proxy, int destroy_request = -1) const;

 private:
  bool bind_shm();
  template <typename T>
  Owned<T> track(T* object, std::function<void()> destroy) const;

  wl_display* display_;
  bool owned_;
  mutable std::shared_mutex use_mutex_;
  mutable std::mutex mutex_;  ///< For the next two.
  bool abandoned_ = false;
  mutable std::list<std::function<void()>> destroyers_;  ///< Newest first, since a queue must outlive its proxies.
  Owned<wl_event_queue> queue_;
  Owned<wl_proxy> shm_;
};

/// The listener must outlive the proxy.
template <typename Listener>
void listen(const Owned<wl_proxy>& proxy, const Listener& listener, void* data) {
  wl.wl_proxy_add_listener(proxy.get(), reinterpret_cast<void (**)()>(const_cast<Listener*>(&listener)), data);
}

}  // namespace lp::platform::wayland
