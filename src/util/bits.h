#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <initializer_list>

namespace lp {

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <std::integral T>
constexpr T align_up(T value, std::type_identity_t<T> alignment) {
  return divide_up(value, alignment) * alignment;
}

/// The positions of a word's set bits, lowest first: `for (unsigned unit : SetBits(mask))`.
class SetBits {
 public:
  constexpr explicit SetBits(uint64_t bits) : bits_(bits) {}
  constexpr SetBits begin() const { return *this; }
  constexpr SetBits end() const { return SetBits(0); }
  constexpr unsigned operator*() const { return static_cast<unsigned>(std::countr_zero(bits_)); }
  constexpr void operator++() { bits_ &= bits_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  uint64_t bits_;
};

/// A set of the enumerators of E, which count from zero and number at most 64.
template <typename E>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<E> members) {
    for (const E member : members) set(member);
  }
  static constexpr EnumSet all() { return EnumSet(~uint64_t{0}); }

  constexpr bool has(E member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool has_any(EnumSet others) const { return (bits_ & others.bits_) != 0; }
  constexpr bool any() const { return bits_ != 0; }
  constexpr uint64_t bits() const { return bits_; }
  constexpr void set(E member, bool on = true) { bits_ = on ? bits_ | bit(member) : bits_ & ~bit(member); }
  constexpr EnumSet operator|(EnumSet other) const { return EnumSet(bits_ | other.bits_); }
  constexpr EnumSet& operator|=(EnumSet other) { return *this = *this | other; }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  constexpr explicit EnumSet(uint64_t bits) : bits_(bits) {}
  static constexpr uint64_t bit(E member) { return uint64_t{1} << static_cast<unsigned>(member); }

  uint64_t bits_ = 0;
};

}  // namespace lp
