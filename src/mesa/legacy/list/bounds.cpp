#include "mesa/legacy/list/bounds.h"

#include <algorithm>
#include <cmath>

namespace lp::gl {

void Bounds::add(const pipe::Vec4& position) {
  is_known = is_known && position[3] == 1 && std::isfinite(position[0] + position[1] + position[2]);
  for (unsigned axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], position[axis]);
    high[axis] = std::max(high[axis], position[axis]);
  }
}

ViewSides::ViewSides(const Matrix& to_clip) {
  for (unsigned axis = 0; axis < 4; ++axis) {
    const auto [x, y, z, w] = to_clip.columns[axis];
    slopes_[axis] = {w + x, w - x, w + y, w - y};
    magnitudes_[axis] = std::abs(x) + std::abs(y) + std::abs(w);
  }
}

bool ViewSides::shut_out(const Bounds& box) const {
  if (!box.is_known) return false;
  pipe::Vec4 farthest = slopes_[3];
  float terms = magnitudes_[3];
  for (unsigned axis = 0; axis < 3; ++axis) {
    for (unsigned side = 0; side < 4; ++side)
      farthest[side] += std::max(slopes_[axis][side] * box.low[axis], slopes_[axis][side] * box.high[axis]);
    terms += magnitudes_[axis] * std::max(-box.low[axis], box.high[axis]);
  }
  return std::ranges::any_of(farthest, [&](float distance) { return distance < -0x1p-16F * terms; });
}

}  // namespace lp::gl
