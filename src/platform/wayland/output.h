#pragma once

#include <memory>

#include "platform/wayland/connection.h"

struct wl_egl_window;

namespace lp::platform::wayland {

/// Null if the window is null, or another surface has it.
std::unique_ptr<Output> create_output(const std::shared_ptr<Connection>& connection, wl_egl_window* window,
                                      bool translucent);

}  // namespace lp::platform::wayland
