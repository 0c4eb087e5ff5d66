#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "gallium/pipe/screen.h"

namespace lp::gl {

/// The buffers that a window system's surface has.
struct Visual {
  format::Format color = format::Format::none;  ///< An sRGB format makes the surface sRGB-capable.
  format::Format depth_stencil = format::Format::none;
  uint8_t samples = 1;
  uint8_t accum_bits = 0;  ///< For each component.
  bool double_buffered = false;

  bool operator==(const Visual&) const = default;
};

enum class WindowBuffer : uint8_t { front, back, depth_stencil, accum };

/// The images behind framebuffer 0: a window, pixmap or pbuffer. Several contexts may draw to it.
/// A window system derives from it, to follow the window's size and to show the front buffer.
class Drawable {
 public:
  Drawable(pipe::Screen& screen, const Visual& visual, uint32_t width, uint32_t height);
  virtual ~Drawable() = default;

  const Visual& visual() const { return visual_; }
  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }
  /// Changes whenever the size does. Contexts look at it before they draw.
  uint32_t generation() const { return generation_.load(std::memory_order_relaxed); }

  /// The buffers keep the pixels that the two sizes share.
  void resize(uint32_t width, uint32_t height);
  /// One of the buffers, made on first use; absent if the visual has none. It is at least one pixel in size.
  pipe::Surface surface(pipe::Context& pipe, WindowBuffer buffer);
  /// The back buffer if there is one, or else the front buffer.
  WindowBuffer main_buffer() const { return visual_.double_buffered ? WindowBuffer::back : WindowBuffer::front; }
  /// Gives the front buffer the contents of the back buffer, which keeps them too. Call it on every swap.
  void copy_back_to_front(pipe::Context& pipe);

  /// A viewport that ends elsewhere than the drawable does hints that the window has changed. Returns whether it does.
  bool notice_viewport(float right, float top);
  /// Follows such a hint up. Asking can take a round trip to a server, so it waits until the buffers are wanted.
  void settle_size() {
    if (size_is_in_doubt_.load(std::memory_order_relaxed) && size_is_in_doubt_.exchange(false)) poll_size();
  }
  /// The application drew to the front buffer, and has now flushed.
  virtual void present_front(pipe::Context& /*pipe*/) {}

 private:
  /// Calls resize() if the window has changed.
  virtual void poll_size() {}
  pipe::TextureShape shape_of(WindowBuffer buffer) const;

  pipe::Screen& screen_;
  Visual visual_;
  std::atomic<uint32_t> width_;
  std::atomic<uint32_t> height_;
  std::atomic<uint32_t> generation_ = 0;
  std::atomic<bool> size_is_in_doubt_ = false;
  std::mutex mutex_;
  std::array<std::shared_ptr<pipe::Texture>, 4> buffers_;  ///< By WindowBuffer.
};

}  // namespace lp::gl
