#pragma once

// Just enough reflection for the build to fail when something has a field or enumerator that is not stored.

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace lp::glsl {

template <size_t>
struct AnyValue {
  template <typename T>
  operator T() const;
};

template <typename T, size_t... Index>
constexpr bool takes_initializers(std::index_sequence<Index...>) {
  return requires { T{AnyValue<Index>{}...}; };
}

/// Whether an aggregate has just so many fields. A base class counts as one, and so does each element of a C array.
template <typename T, size_t Count>
constexpr bool has_fields = takes_initializers<T>(std::make_index_sequence<Count>()) &&
                            !takes_initializers<T>(std::make_index_sequence<Count + 1>());

/// The compiler spells a value that has no name as a cast.
template <auto Value>
constexpr bool is_enumerator() {
  return std::string_view(__PRETTY_FUNCTION__).find("= (") == std::string_view::npos;
}

/// Of an enumeration that counts from zero.
template <typename Enum, unsigned Known = 0>
constexpr unsigned enumerator_count() {
  if constexpr (is_enumerator<static_cast<Enum>(Known)>()) {
    return enumerator_count<Enum, Known + 1>();
  } else {
    return Known;
  }
}

}  // namespace lp::glsl
