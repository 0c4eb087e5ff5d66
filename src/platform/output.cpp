#include "platform/output.h"

#include <algorithm>

namespace lp::platform {
namespace {

int64_t pixel_count(const pipe::Rect& area) { return int64_t{area.width()} * area.height(); }

pipe::Rect enclose(const pipe::Rect& a, const pipe::Rect& b) {
  return {std::min(a.x0, b.x0), std::min(a.y0, b.y0), std::max(a.x1, b.x1), std::max(a.y1, b.y1)};
}

}  // namespace

void Damage::add(pipe::Rect area) {
  constexpr int64_t pixels_worth_a_request = 64 * 64;
  if (area.empty()) return;
  const auto cost_of_joining = [&](const pipe::Rect& other) {
    return (area & other).empty() ? pixel_count(enclose(area, other)) - pixel_count(area) - pixel_count(other) : 0;
  };
  while (count_ != 0) {
    pipe::Rect& nearest = *std::ranges::min_element(areas_.begin(), areas_.begin() + count_, {}, cost_of_joining);
    if (count_ < areas_.size() && cost_of_joining(nearest) > pixels_worth_a_request) break;
    area = enclose(area, nearest);
    nearest = areas_[--count_];
  }
  areas_[count_++] = area;
}

void Damage::add(const Damage& other) {
  for (const pipe::Rect& area : other) add(area);
}

Damage Damage::within(const pipe::Rect& limits) const {
  Damage inside;
  for (const pipe::Rect& area : *this) inside.add(area & limits);
  return inside;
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
