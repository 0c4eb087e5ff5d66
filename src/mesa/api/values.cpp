#include "mesa/api/values.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace lp::gl {
namespace {

constexpr double fixed_one = 1 << 16;

template <typename T>
T round_to(double value) {
  using Range = std::numeric_limits<T>;
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(Range::max())) return Range::max();
  if (value <= static_cast<double>(Range::min())) return Range::min();
  return static_cast<T>(std::round(value));
}

template <typename T>
T clamp_to(int64_t value) {
  return static_cast<T>(std::clamp<int64_t>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

bool is_real(ValueType type) { return type >= ValueType::float32; }

}  // namespace

double Params::as_double(unsigned index) const {
  switch (type) {
    case ValueType::boolean: return static_cast<const GLboolean*>(data)[index];
    case ValueType::int32: return static_cast<const GLint*>(data)[index];
    case ValueType::uint32: return static_cast<const GLuint*>(data)[index];
    case ValueType::int64: return static_cast<double>(static_cast<const GLint64*>(data)[index]);
    case ValueType::uint64: return static_cast<double>(static_cast<const GLuint64*>(data)[index]);
    case ValueType::float32: return static_cast<const GLfloat*>(data)[index];
    case ValueType::float64: return static_cast<const GLdouble*>(data)[index];
    case ValueType::fixed: return static_cast<const GLfixed*>(data)[index] / fixed_one;
  }
  return 0;
}

GLint Params::as_int(unsigned index) const {
  return type == ValueType::fixed ? static_cast<const GLfixed*>(data)[index] : round_to<GLint>(as_double(index));
}

std::array<float, 4> Params::as_color() const {
  if (is_real(type)) return as_vec4();
  const double one = type == ValueType::uint32 ? UINT32_MAX : INT32_MAX;
  std::array<float, 4> color;
  for (unsigned i = 0; i < 4; ++i) color[i] = static_cast<float>(std::max(as_double(i) / one, -1.0));
  return color;
}

template <typename T>
void Results::store(T value) {
  if (!data_) return;
  std::memcpy(data_, &value, sizeof value);
  data_ = static_cast<std::byte*>(data_) + sizeof value;
}

void Results::put_integer(int64_t value, bool keep_bits) {
  switch (type) {
    case ValueType::boolean: return store<GLboolean>(value != 0);
    case ValueType::int32: return store(keep_bits ? static_cast<GLint>(value) : clamp_to<GLint>(value));
    case ValueType::uint32: return store(clamp_to<GLuint>(value));
    case ValueType::int64:
    case ValueType::uint64: return store(value);
    case ValueType::float32: return store(static_cast<GLfloat>(value));
    case ValueType::float64: return store(static_cast<GLdouble>(value));
    case ValueType::fixed: return keep_bits ? store(static_cast<GLfixed>(value)) : put_real(static_cast<double>(value));
  }
}

void Results::put_real(double value) {
  switch (type) {
    case ValueType::boolean: return store<GLboolean>(value != 0);
    case ValueType::float32: return store(static_cast<GLfloat>(value));
    case ValueType::float64: return store(value);
    case ValueType::fixed: return store(round_to<GLfixed>(value * fixed_one));
    case ValueType::uint64: return store(round_to<GLuint64>(value));
    default: return put_integer(round_to<int64_t>(value), false);
  }
}

void Results::put_normalized(double value) {
  const bool integer = type != ValueType::boolean && !is_real(type);
  put_real(integer ? std::trunc(std::clamp(value, -1.0, 1.0) * INT32_MAX) : value);
}

}  // namespace lp::gl
