#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "mesa/gl.h"

/// The state conversions of GL 4.6 section 2.2, so that one function serves every typed variant of a command.
namespace lp::gl {

enum class ValueType : uint8_t { boolean, int32, uint32, int64, uint64, float32, float64, fixed };

/// The values given to a setter such as glTexParameter or glLight: `$in` in a table.
struct Params {
  const void* data;
  ValueType type;
  bool vector;        ///< It came through a pointer. Otherwise there is only one value.
  bool pure = false;  ///< From an Iiv or Iuiv variant.

  double as_double(unsigned index = 0) const;
  float as_float(unsigned index = 0) const { return static_cast<float>(as_double(index)); }
  /// Rounded and clamped. A fixed-point command gives integers and enumerants unscaled.
  GLint as_int(unsigned index = 0) const;
  GLenum as_enum(unsigned index = 0) const { return static_cast<GLenum>(as_int(index)); }
  bool as_bool(unsigned index = 0) const { return as_double(index) != 0; }
  std::array<float, 4> as_vec4() const { return {as_float(0), as_float(1), as_float(2), as_float(3)}; }
  /// Integers are normalised.
  std::array<float, 4> as_color() const;
};

/// A colour, normal or depth: integer queries map [-1, 1] to their whole range.
template <typename T>
struct Normalized {
  const T& value;
};
template <typename T>
Normalized<T> normalized(const T& value) {
  return {value};
}

/// Where a query writes its answer: `$out` in a table. Each `put` appends.
class Results {
 public:
  Results(void* data, ValueType type, bool pure = false) : type(type), pure(pure), data_(data) {}

  /// Numbers, booleans, and arrays or spans of them.
  template <typename... Ts>
  void put(const Ts&... values) {
    (put_one(values), ...);
  }

  const ValueType type;
  const bool pure;  ///< For an Iiv or Iuiv variant.

 private:
  template <typename T>
  void put_one(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      put_real(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      put_integer(static_cast<int64_t>(value), std::is_same_v<T, uint32_t>);
    } else {
      for (const auto& element : value) put_one(element);
    }
  }
  template <typename T>
  void put_one(const Normalized<T>& wrapped) {
    if constexpr (std::is_floating_point_v<T>) {
      put_normalized(wrapped.value);
    } else {
      for (const auto& element : wrapped.value) put_normalized(element);
    }
  }
  /// Unsigned 32-bit state is a name or a mask, and so keeps its bits in a signed result instead of being clamped.
  void put_integer(int64_t value, bool keep_bits);
  void put_real(double value);
  void put_normalized(double value);
  template <typename T>
  void store(T value);

  void* data_;
};

}  // namespace lp::gl
