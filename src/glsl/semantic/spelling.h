#pragma once

#include <string>
#include <string_view>

namespace lp::glsl {

/// Finds the name that a misspelt one most likely stands for.
class Speller {
 public:
  explicit Speller(std::string_view wrong);

  /// The name must outlive the speller.
  void consider(std::string_view name);
  /// As in "; did you mean `color`?". Empty if no name is close.
  std::string suggestion() const;

 private:
  std::string_view wrong_;
  std::string_view best_;
  size_t distance_;  ///< Of the best, or else the most that counts as close.
};

}  // namespace lp::glsl
