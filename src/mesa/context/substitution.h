#pragma once

#include <utility>

namespace lp::gl {

/// Gives a selector another value for the length of one command, which is how EXT_direct_state_access defines its own.
template <typename T>
class Substitution {
 public:
  Substitution(T& selector, T value) : selector_(&selector), original_(std::exchange(selector, std::move(value))) {}
  Substitution(Substitution&& other) noexcept
      : selector_(std::exchange(other.selector_, nullptr)), original_(std::move(other.original_)) {}
  ~Substitution() {
    if (selector_) *selector_ = std::move(original_);
  }

 private:
  T* selector_;
  T original_;
};

}  // namespace lp::gl
