#include "platform/output.h"

#include <algorithm>

namespace lp::platform {

pipe::Rect enclose(const pipe::Rect& a, const pipe::Rect& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.x0, b.x0), std::min(a.y0, b.y0), std::max(a.x1, b.x1), std::max(a.y1, b.y1)};
}

pipe::Rect rectangle(int x, int y, int width, int height) {
  const auto edge = [](int64_t at) { return static_cast<int32_t>(std::clamp<int64_t>(at, 0, pipe::max_target_size)); };
  return {edge(x), edge(y), edge(int64_t{x} + width), edge(int64_t{y} + height)};
}

format::Format cheapest_equivalent(format::Format wanted, const pipe::Surface& image) {
  using format::Format;
  return wanted == Format::b8g8r8x8_unorm && image.format == Format::b8g8r8a8_unorm ? image.format : wanted;
}

}  // namespace lp::platform
