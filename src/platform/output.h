#pragma once

#include <cstdint>
#include <optional>

#include "gallium/pipe/context.h"

namespace lp::platform {

struct Size {
  uint32_t width = 0;
  uint32_t height = 0;

  bool operator==(const Size&) const = default;
};

/// Where a drawable's pictures go: each window system implements this and nothing else.
class Output {
 public:
  virtual ~Output() = default;

  /// Asks the window system. Nothing if the window is gone.
  virtual std::optional<Size> size() = 0;
  /// Shows `area` of `image`, whose top left corner is the window's. Returns what size() would.
  virtual std::optional<Size> present(pipe::Context& pipe, const pipe::Surface& image, const pipe::Rect& area) = 0;
  /// Copies what the window system has drawn into `image`.
  virtual void fetch(pipe::Context& pipe, const pipe::Surface& image) = 0;
};

}  // namespace lp::platform
