#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "mesa/frontend.h"
#include "platform/config.h"
#include "platform/output.h"

namespace lp::platform {

/// The outcome of opening a window or pixmap.
struct Opened {
  std::unique_ptr<Output> output;
  bool is_mismatch = false;  ///< There is no output, though the thing exists: its pixels do not suit.
};

/// A connection to a window system, as EGL uses it. The base class is that of the displays that have no windows.
/// Windows and pixmaps are named as eglCreateWindowSurface names them.
class WindowSystem {
 public:
  virtual ~WindowSystem() = default;

  /// The native visual of a config's windows. Nothing if it can have none.
  virtual std::optional<uint32_t> visual_for(const Config& /*config*/) const { return std::nullopt; }
  /// If so, every config that has windows has pixmaps too.
  virtual bool has_pixmaps() const { return false; }
  /// The window or pixmap that an argument of eglCreatePlatformWindowSurface stands for.
  virtual uintptr_t native_at(const void* argument) const { return reinterpret_cast<uintptr_t>(argument); }

  virtual Opened open_window(uintptr_t /*window*/, const Config& /*config*/) { return {}; }
  virtual Opened open_pixmap(uintptr_t /*pixmap*/) { return {}; }
  /// Null if there is no such pixmap, or its pixels do not suit.
  virtual std::shared_ptr<const gl::EglImage> pixmap_image(uintptr_t /*pixmap*/) { return nullptr; }

  /// The application may now close its connection, which must not be used again.
  virtual void abandon() {}
};

}  // namespace lp::platform
