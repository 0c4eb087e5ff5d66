#pragma once

#include <memory>
#include <mutex>

#include "mesa/framebuffer/drawable.h"
#include "platform/config.h"
#include "platform/output.h"

namespace lp::platform {

enum class DrawableKind : uint8_t {
  window,
  pixmap,
  pbuffer,
  memory,  ///< The application's own, in OSMesa.
};

/// A new image of one level and one sample.
pipe::Surface create_image(format::Format format, Size size);

/// An EGLSurface, a GLXDrawable or the buffer of an OSMesa context.
class Drawable final : public gl::Drawable {
 public:
  /// A pbuffer.
  Drawable(const Config& config, Size size);
  /// Any other kind.
  Drawable(const Config& config, DrawableKind kind, std::unique_ptr<Output> output);

  const Config& config() const { return config_; }
  DrawableKind kind() const { return kind_; }

  /// False if the window is gone.
  bool swap(pipe::Context& pipe, const Damage& damage);
  /// Shows part of the back buffer.
  void present_part(pipe::Context& pipe, const pipe::Rect& area);
  /// Lets GL see what the window system has drawn into a pixmap.
  void fetch_native(pipe::Context& pipe);
  /// Makes the window system catch up, and takes the window's size from it. False if the window is gone.
  bool synchronize();
  /// The same, but a pixmap may outlive its native name.
  bool is_usable() { return synchronize() || kind_ != DrawableKind::window; }
  /// Shows the image on another output, for eglCopyBuffers.
  void copy_to(pipe::Context& pipe, Output& output);

  void present_front(pipe::Context& pipe) override;

  // What the window-system APIs remember for the application.
  struct Hints {
    int swap_interval = 1;
    bool largest_pbuffer = false;
    bool preserved = false;  ///< The back buffer survives every swap, whatever this says.
  } hints;
  int bindings = 0;  ///< Of current contexts, for drawing or for reading. object_mutex() guards it.
  /// In frames; zero while the back buffer holds no whole picture.
  int buffer_age() const { return swapped_generation_ == generation() ? 1 : 0; }

 private:
  void poll_size() override { synchronize(); }
  pipe::Surface image(pipe::Context& pipe, gl::WindowBuffer buffer);
  bool present(pipe::Context& pipe, gl::WindowBuffer buffer, const Damage& damage, bool paced = false);
  void fetch(pipe::Context& pipe);
  bool follow(const std::optional<Size>& size);

  Config config_;
  DrawableKind kind_;
  std::unique_ptr<Output> output_;
  std::mutex output_mutex_;  ///< Contexts on several threads may share a drawable.
  std::optional<uint32_t> swapped_generation_;
  bool has_presented_part_ = false;
};

}  // namespace lp::platform
