#pragma once

#include <memory>

#include "platform/output.h"
#include "platform/x11/connection.h"

namespace lp::platform::x11 {

/// The output for a window or pixmap. Null if there is no such drawable, or its depth is not supported.
std::unique_ptr<Output> create_output(const std::shared_ptr<Connection>& connection, xcb_drawable_t drawable);

}  // namespace lp::platform::x11
