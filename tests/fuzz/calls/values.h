#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>

#include "calls/commands.h"

namespace lp::fuzz {

/// Seeded values: mostly ones that a program would pass, and now and then an extreme one.
class Values {
 public:
  explicit Values(uint64_t seed) : state_(seed) {}

  uint32_t below(size_t end) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint32_t>((state_ >> 32) * end >> 32);
  }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <typename List>
  const auto& among(const List& list) {
    return list[below(std::size(list))];
  }

  int64_t amount() {
    static constexpr int64_t usual[] = {0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 4, 6, 8, 8, 16, 32, 64};
    return one_in(6) ? int64_t{below(max_amount + 2)} - 1 : among(usual);
  }
  int64_t extreme() {
    static constexpr int64_t values[] = {
        -1,       -2,        -64,           255,       256,           65535,      65536,     1 << 24,
        1 << 30,  INT32_MAX, INT32_MAX - 3, INT32_MIN, INT32_MIN + 1, UINT32_MAX, INT64_MAX, INT64_MAX - 255,
        INT64_MIN};
    return among(values);
  }
  int64_t enumerant(unsigned group) { return among(enumerants(one_in(12) ? 0 : group)); }
  int64_t integer(unsigned group) {
    return one_in(6) ? extreme() : group != 0 && !one_in(3) ? enumerant(group) : one_in(2) ? below(3) : amount();
  }
  double real(unsigned group) {
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    static constexpr double values[] = {NAN, infinity, -infinity, 3e38, -3e38, 1e300, 1e-40, -0.0, 1e10, -1e10, 1e5};
    return one_in(8) ? among(values) : one_in(3) ? static_cast<double>(integer(group)) : below(49) / 16.0 - 1.5;
  }

 private:
  uint64_t state_;
};

}  // namespace lp::fuzz
