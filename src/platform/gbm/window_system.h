#pragma once

#include <memory>

#include "platform/window_system.h"

struct gbm_device;

namespace lp::platform::gbm {

/// Null for a null device. Another libgbm keeps its surfaces to itself, so its devices have no windows.
std::shared_ptr<WindowSystem> open(const gbm_device* device);

}  // namespace lp::platform::gbm
