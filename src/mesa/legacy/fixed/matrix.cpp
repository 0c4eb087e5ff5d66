#include "mesa/legacy/fixed/matrix.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace lp::gl {
namespace {

using pipe::Vec4;

Vec4 to_vec4(double x, double y, double z, double w) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

/// In doubles, since the determinant of a small scale underflows a float.
std::array<double, 3> cross(const Vec4& a, const Vec4& b) {
  const auto minor = [&](unsigned i, unsigned j) { return double{a[i]} * b[j] - double{a[j]} * b[i]; };
  return {minor(1, 2), minor(2, 0), minor(0, 1)};
}

/// Projections are worked out in floats, as is usual. Programs read one back, load it for a later pass and expect equal
/// depths; in a recording, what they load is another driver's result.
std::array<float, 6> in_floats(const ViewVolume& volume) {
  const auto [left, right, bottom, top] = to_vec4(volume.left, volume.right, volume.bottom, volume.top);
  return {left, right, bottom, top, static_cast<float>(volume.near), static_cast<float>(volume.far)};
}

}  // namespace

Matrix transposed(const Matrix& m) {
  Matrix result;
  for (unsigned column = 0; column < 4; ++column) {
    for (unsigned row = 0; row < 4; ++row) result.columns[column][row] = m.columns[row][column];
  }
  return result;
}

Matrix inverted(const Matrix& m) {
  // Gauss-Jordan elimination on the columns, each with a column of the identity below it.
  std::array<std::array<double, 8>, 4> work{};
  for (unsigned column = 0; column < 4; ++column) {
    std::ranges::copy(m.columns[column], work[column].begin());
    work[column][4 + column] = 1;
  }
  for (unsigned step = 0; step < 4; ++step) {
    for (unsigned other = step + 1; other < 4; ++other) {
      if (std::abs(work[other][step]) > std::abs(work[step][step])) std::swap(work[other], work[step]);
    }
    const double pivot = work[step][step];
    if (pivot == 0) return {};
    for (double& element : work[step]) element /= pivot;
    for (unsigned other = 0; other < 4; ++other) {
      const double factor = work[other][step];
      if (other == step || factor == 0) continue;
      for (unsigned i = 0; i < 8; ++i) work[other][i] -= factor * work[step][i];
    }
  }
  Matrix result;
  for (unsigned i = 0; i < 4; ++i) result.columns[i] = to_vec4(work[i][4], work[i][5], work[i][6], work[i][7]);
  return result;
}

Matrix normal_matrix(const Matrix& m) {
  const auto& [x, y, z, w] = m.columns;
  const std::array cofactors{cross(y, z), cross(z, x), cross(x, y)};
  const double determinant = x[0] * cofactors[0][0] + x[1] * cofactors[0][1] + x[2] * cofactors[0][2];
  Matrix result;
  if (determinant == 0) return result;
  const double scale = 1 / determinant;
  for (unsigned i = 0; i < 3; ++i) {
    result.columns[i] = to_vec4(cofactors[i][0] * scale, cofactors[i][1] * scale, cofactors[i][2] * scale, 0);
  }
  return result;
}

Vec4 transform_plane(const Matrix& m, const Vec4& plane) {
  return m == Matrix{} ? plane : transposed(inverted(m)) * plane;
}

Matrix rotation(double degrees, double x, double y, double z) {
  const double length = std::sqrt(x * x + y * y + z * z);
  if (!(length > 0)) return {};
  x /= length;
  y /= length;
  z /= length;
  const double radians = degrees * (std::numbers::pi / 180);
  const double s = std::sin(radians);
  const double c = std::cos(radians);
  const double t = 1 - c;
  return {{to_vec4(x * x * t + c, y * x * t + z * s, z * x * t - y * s, 0),
           to_vec4(x * y * t - z * s, y * y * t + c, z * y * t + x * s, 0),
           to_vec4(x * z * t + y * s, y * z * t - x * s, z * z * t + c, 0), to_vec4(0, 0, 0, 1)}};
}

Matrix perspective_projection(const ViewVolume& volume) {
  const auto [left, right, bottom, top, near, far] = in_floats(volume);
  return {{Vec4{2 * near / (right - left), 0, 0, 0}, Vec4{0, 2 * near / (top - bottom), 0, 0},
           Vec4{(right + left) / (right - left), (top + bottom) / (top - bottom), (far + near) / (near - far), -1},
           Vec4{0, 0, 2 * far * near / (near - far), 0}}};
}

Matrix parallel_projection(const ViewVolume& volume) {
  const auto [left, right, bottom, top, near, far] = in_floats(volume);
  return {{Vec4{2 / (right - left), 0, 0, 0}, Vec4{0, 2 / (top - bottom), 0, 0}, Vec4{0, 0, 2 / (near - far), 0},
           Vec4{(right + left) / (left - right), (top + bottom) / (bottom - top), (far + near) / (near - far), 1}}};
}

}  // namespace lp::gl
