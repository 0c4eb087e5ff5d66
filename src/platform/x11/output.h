#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "mesa/texture/foreign.h"
#include "platform/output.h"
#include "platform/x11/connection.h"

namespace lp::platform::x11 {

/// For a window or pixmap.
Opened open_output(const std::shared_ptr<Connection>& connection, xcb_drawable_t drawable,
                   const Description& description);

/// A pixmap as the source of a texture, whose row 0 is the pixmap's top row.
class PixmapMemory final : public gl::ForeignMemory {
 public:
  /// Null if there is no such pixmap, or its depth is not supported.
  static std::shared_ptr<PixmapMemory> open(const std::shared_ptr<Connection>& connection, xcb_pixmap_t pixmap);
  PixmapMemory(std::unique_ptr<Output> output, const Description& pixmap)
      : output_(std::move(output)), pixmap_(pixmap) {}

  pipe::Surface create_mirror() const;
  void load(pipe::Context& pipe, const pipe::Surface& mirror) override;
  void store(pipe::Context& pipe, const pipe::Surface& mirror) override;

 private:
  std::mutex mutex_;
  std::unique_ptr<Output> output_;
  Description pixmap_;
};

}  // namespace lp::platform::x11
