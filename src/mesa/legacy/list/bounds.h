#pragma once

#include <array>
#include <limits>

#include "mesa/legacy/fixed/matrix.h"

namespace lp::gl {

/// A box around positions, in object coordinates.
struct Bounds {
  static constexpr float infinity = std::numeric_limits<float>::infinity();

  void add(const pipe::Vec4& position);

  std::array<float, 3> low{infinity, infinity, infinity};
  std::array<float, 3> high{-infinity, -infinity, -infinity};
  bool is_known = true;  ///< Every position is finite and has a w of 1.
};

/// The left, right, bottom and top planes of the view volume, in object coordinates.
class ViewSides {
 public:
  explicit ViewSides(const Matrix& to_clip);

  /// Whether everything in the box is beyond one of them, by more than rounding could make up.
  bool shut_out(const Bounds& box) const;

 private:
  std::array<pipe::Vec4, 4> slopes_;  ///< By coordinate: what it adds to the distance inside each plane.
  pipe::Vec4 magnitudes_;             ///< By coordinate: the size of the terms that are rounded on the way.
};

}  // namespace lp::gl
