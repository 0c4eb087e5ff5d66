#include "platform/wayland/connection.h"

#include <dlfcn.h>
#include <poll.h>

#include <new>
#include <string_view>
#include <utility>

#include "platform/wayland/output.h"

namespace lp::platform::wayland {
namespace {

bool resolve() {
  void* library = dlopen("libwayland-client.so.0", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return false;
#define LP_WAYLAND_SYMBOL(name)                                         \
  wl.name = reinterpret_cast<decltype(wl.name)>(dlsym(library, #name)); \
  if (wl.name == nullptr) return false;
#include "platform/wayland/functions.def"
#undef LP_WAYLAND_SYMBOL
  return true;
}

}  // namespace

Symbols wl;

std::shared_ptr<Connection> Connection::open(wl_display* display) {
  static const bool loaded = resolve();
  if (!loaded) return nullptr;
  const bool owned = display == nullptr;
  if (owned) display = wl.wl_display_connect(nullptr);
  if (display == nullptr) return nullptr;
  auto connection = std::make_shared<Connection>(display, owned);
  return connection->bind_shm() ? connection : nullptr;
}

Connection::~Connection() {
  shm_.reset();
  queue_.reset();
  if (owned_) wl.wl_display_disconnect(display_);
}

bool Connection::bind_shm() {
  static constexpr wl_registry_listener find_shm{
      .global =
          [](void* found, wl_registry*, uint32_t name, const char* interface, uint32_t) {
            if (std::string_view(interface) == wl.wl_shm_interface->name) {
              *static_cast<std::optional<uint32_t>*>(found) = name;
            }
          },
      .global_remove = [](void*, wl_registry*, uint32_t) {}};

  queue_ = create_queue();
  const auto registry = own(wl.wl_proxy_marshal_constructor(wrap(display_, queue_.get()).get(), WL_DISPLAY_GET_REGISTRY,
                                                            wl.wl_registry_interface, nullptr));
  std::optional<uint32_t> name;
  listen(registry, find_shm, &name);
  if (wl.wl_display_roundtrip_queue(display_, queue_.get()) < 0 || !name) return false;
  shm_ = own(wl.wl_proxy_marshal_constructor_versioned(registry.get(), WL_REGISTRY_BIND, wl.wl_shm_interface, 1, *name,
                                                       wl.wl_shm_interface->name, 1, nullptr));
  // This drops its list of formats. Every compositor has the two that are used.
  return wl.wl_display_roundtrip_queue(display_, queue_.get()) >= 0;
}

std::optional<uint32_t> Connection::visual_for(const Config& config) const {
  // Alpha always counts here, so there is no need for configs that say so.
  return config.has_8_bit_color() && !config.translucent ? std::optional(0U) : std::nullopt;
}

Opened Connection::open_window(uintptr_t window, const Config& config) {
  const bool translucent = config.alpha_bits() != 0 && !config.present_opaque;
  return {create_output(shared_from_this(), reinterpret_cast<wl_egl_window*>(window), translucent)};
}

void Connection::abandon() {
  {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;  // A thread that waits for the compositor sees this, and gives up.
  }
  const std::scoped_lock lock(use_mutex_, mutex_);
  for (auto& destroy : destroyers_) std::exchange(destroy, [] {})();
}

bool Connection::is_open() const {
  const std::scoped_lock lock(mutex_);
  return !abandoned_ && wl.wl_display_get_error(display_) == 0;
}

bool Connection::dispatch(wl_event_queue* queue, int milliseconds) const {
  if (!is_open()) return false;
  if (wl.wl_display_prepare_read_queue(display_, queue) == 0) {
    flush();
    pollfd socket{.fd = wl.wl_display_get_fd(display_), .events = POLLIN};
    if (poll(&socket, 1, milliseconds) <= 0) {
      wl.wl_display_cancel_read(display_);
    } else if (wl.wl_display_read_events(display_) < 0) {
      return false;
    }
  }
  return wl.wl_display_dispatch_queue_pending(display_, queue) >= 0;
}

template <typename T>
Owned<T> Connection::track(T* object, std::function<void()> destroy) const {
  if (object == nullptr) throw std::bad_alloc();
  const std::scoped_lock lock(mutex_);
  destroyers_.push_front(std::move(destroy));
  return {object, [this, destroyer = destroyers_.begin()](T*) {
            const std::scoped_lock held(mutex_);
            (*destroyer)();
            destroyers_.erase(destroyer);
          }};
}

Owned<wl_event_queue> Connection::create_queue() const {
  wl_event_queue* queue = wl.wl_display_create_queue(display_);
  return track(queue, [=] { wl.wl_event_queue_destroy(queue); });
}

Owned<wl_proxy> Connection::wrap(void* proxy, wl_event_queue* queue) const {
  auto* wrapper = static_cast<wl_proxy*>(wl.wl_proxy_create_wrapper(proxy));
  Owned<wl_proxy> owned = track(wrapper, [=] { wl.wl_proxy_wrapper_destroy(wrapper); });
  wl.wl_proxy_set_queue(wrapper, queue);
  return owned;
}

Owned<wl_proxy> Connection::own(wl_proxy* proxy, int destroy_request) const {
  return track(proxy, [=] {
    if (destroy_request >= 0) wl.wl_proxy_marshal(proxy, destroy_request);
    wl.wl_proxy_destroy(proxy);
  });
}

}  // namespace lp::platform::wayland
