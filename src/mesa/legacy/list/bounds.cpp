#include "mesa/legacy/list/bounds.h"

#include <algorithm>
#include <cmath>

namespace lp::gl {

void Bounds::add(const pipe::Vec4& position) {
  is_known_ = is_known_ && position[3] == 1 && std::isfinite(position[0] + position[1] + position[2]);
  for (unsigned axis = 0; axis < 3; ++axis) {
    low_[axis] = std::min(low_[axis], position[axis]);
    high_[axis] = std::max(high_[axis], position[axis]);
  }
}

bool Bounds::is_out_of_view(const Matrix& to_clip) const {
  if (!is_known_) return false;
  // The distances inside the left, right, bottom and top planes: w + x, w - x, w + y and w - y.
  const auto sides = [](const pipe::Vec4& v) { return pipe::Vec4{v[3] + v[0], v[3] - v[0], v[3] + v[1], v[3] - v[1]}; };
  const auto magnitude = [](const pipe::Vec4& v) { return std::abs(v[0]) + std::abs(v[1]) + std::abs(v[3]); };
  pipe::Vec4 farthest = sides(to_clip.columns[3]);
  float terms = magnitude(to_clip.columns[3]);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const pipe::Vec4 slope = sides(to_clip.columns[axis]);
    for (unsigned side = 0; side < 4; ++side)
      farthest[side] += std::max(slope[side] * low_[axis], slope[side] * high_[axis]);
    terms += magnitude(to_clip.columns[axis]) * std::max(-low_[axis], high_[axis]);
  }
  return std::ranges::any_of(farthest, [&](float distance) { return distance < -0x1p-16F * terms; });
}

}  // namespace lp::gl
