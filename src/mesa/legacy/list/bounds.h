#pragma once

#include <array>
#include <limits>

#include "mesa/legacy/fixed/matrix.h"

namespace lp::gl {

/// A box around positions, in object coordinates.
class Bounds {
 public:
  void add(const pipe::Vec4& position);
  /// Whether everything in it is beyond one side of the view volume, by more than rounding could make up.
  bool is_out_of_view(const Matrix& to_clip) const;

 private:
  static constexpr float infinity = std::numeric_limits<float>::infinity();

  std::array<float, 3> low_{infinity, infinity, infinity};
  std::array<float, 3> high_{-infinity, -infinity, -infinity};
  bool is_known_ = true;  ///< Every position is finite and has a w of 1.
};

}  // namespace lp::gl
