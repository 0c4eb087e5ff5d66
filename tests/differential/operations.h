#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "differential/trials.h"

namespace lp::test {

/// A scalar, vector or square matrix of GLSL.
struct Numeric {
  char base = 'f';  ///< One of `all_bases`.
  int size = 1;
  bool is_matrix = false;

  std::string name() const;
  bool is_real() const { return base == 'f' || base == 'd'; }
};

/// float, double, int, uint, int64_t, uint64_t and bool.
constexpr std::string_view all_bases = "fdiulwb";

/// A way to compute a scalar or vector. In its pattern, `$` and a type stand for an operand, and `#` and a type for
/// that type's name. A type is a base, or T for the result's, or M for a matrix of that; and then a size if it is not
/// the result's, where n is any one size above 1.
struct Operation {
  std::string_view bases;
  std::string_view sizes;
  std::string_view pattern;
  bool is_exact = true;  ///< Otherwise folding it may change the last places, or a result that is out of range.
};

std::span<const Operation> operations();

std::string expand(std::string_view pattern, Numeric result, Random& random,
                   const std::function<std::string(Numeric)>& operand);

/// A constant. Unless it is `mild`, it favours the numbers at which arithmetic has edges.
std::string literal(Numeric type, Random& random, bool mild = false);

/// Declares `uint bits(float)` and `uvec2 bits(double)`, which give every NaN the same bits.
extern const std::string shader_header;

}  // namespace lp::test
