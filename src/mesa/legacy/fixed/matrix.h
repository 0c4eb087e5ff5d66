#pragma once

#include <array>

#include "gallium/pipe/state.h"

namespace lp::gl {

struct Matrix {
  std::array<pipe::Vec4, 4> columns{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

  bool operator==(const Matrix&) const = default;
};

inline pipe::Vec4 operator*(const Matrix& m, const pipe::Vec4& v) {
  const auto& [x, y, z, w] = m.columns;
  pipe::Vec4 product;
  for (unsigned i = 0; i < 4; ++i) product[i] = x[i] * v[0] + y[i] * v[1] + z[i] * v[2] + w[i] * v[3];
  return product;
}

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  return {{a * b.columns[0], a * b.columns[1], a * b.columns[2], a * b.columns[3]}};
}

Matrix transposed(const Matrix& m);
/// The identity if there is no inverse.
Matrix inverted(const Matrix& m);
/// The transposed inverse of the upper left 3x3.
Matrix normal_matrix(const Matrix& m);
/// The plane that holds `m * p` for each point p of `plane`.
pipe::Vec4 transform_plane(const Matrix& m, const pipe::Vec4& plane);

/// The identity if the axis has no length.
Matrix rotation(double degrees, double x, double y, double z);

struct ViewVolume {
  double left;
  double right;
  double bottom;
  double top;
  double near;
  double far;
};
Matrix perspective_projection(const ViewVolume& volume);
Matrix parallel_projection(const ViewVolume& volume);

}  // namespace lp::gl
