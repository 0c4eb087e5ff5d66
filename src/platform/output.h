#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "gallium/pipe/context.h"

namespace lp::platform {

struct Size {
  uint32_t width = 0;
  uint32_t height = 0;

  bool operator==(const Size&) const = default;
};

inline Size size_of(const pipe::Surface& image) {
  return {image.texture->shape().width, image.texture->shape().height};
}
inline pipe::Rect bounds(Size size) {
  return {0, 0, static_cast<int32_t>(size.width), static_cast<int32_t>(size.height)};
}
inline pipe::Rect bounds(const pipe::Surface& image) { return bounds(size_of(image)); }

/// One of the application's rectangles, without what no drawable can have.
pipe::Rect rectangle(int x, int y, int width, int height);

/// The part of a picture that has changed: a few rectangles that do not overlap, and may hold more than was added.
class Damage {
 public:
  Damage() = default;
  explicit Damage(const pipe::Rect& area) { add(area); }

  void add(pipe::Rect area);
  void add(const Damage& other);
  Damage within(const pipe::Rect& limits) const;

  bool empty() const { return count_ == 0; }
  const pipe::Rect* begin() const { return areas_.data(); }
  const pipe::Rect* end() const { return areas_.data() + count_; }

 private:
  std::array<pipe::Rect, 8> areas_;
  size_t count_ = 0;
};

/// Rows that lie in memory as window systems have them: the top one first.
template <typename Byte>
pipe::HostRows<Byte> top_row_first(format::Format format, Byte* top, size_t stride, int32_t rows) {
  return {format, top + (rows - 1) * stride, -static_cast<ptrdiff_t>(stride)};
}
/// The format to read `image` as, for a consumer of `wanted`: alpha may stay in a byte that nobody looks at.
format::Format cheapest_equivalent(format::Format wanted, const pipe::Surface& image);

/// A picture to show. Its top left corner is the window's.
struct Frame {
  pipe::Surface image;
  Damage damage;       ///< Inside the image, and perhaps empty. The rest is as in the frame before.
  bool paced = false;  ///< It should wait for the display, where that tells its pace.
};

/// Where a drawable's pictures go.
class Output {
 public:
  virtual ~Output() = default;

  /// Asks the window system. Nothing if the window is gone.
  virtual std::optional<Size> size() = 0;
  /// Returns what size() would.
  virtual std::optional<Size> present(pipe::Context& pipe, const Frame& frame) = 0;
  /// Copies what the window system holds into `image`, if it can be read.
  virtual void fetch(pipe::Context& /*pipe*/, const pipe::Surface& /*image*/) {}
  /// For a window system that tells of a new size unasked.
  virtual void on_resize(const std::function<void(Size)>& /*listener*/) {}
};

}  // namespace lp::platform
