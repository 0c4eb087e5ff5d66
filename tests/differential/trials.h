#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {

/// Draws only on the generator's own numbers, which the C++ standard fixes.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  uint32_t word() { return static_cast<uint32_t>(engine_()); }
  int below(size_t limit) { return static_cast<int>(word() % limit); }
  bool one_in(int count) { return below(count) == 0; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(4096)) / 4096; }
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename List>
  auto among(const List& choices) {
    return choices[below(std::size(choices))];
  }

 private:
  std::mt19937 engine_;
};

/// `usual` seeds, or as many as TRIALS says, from --gtest_random_seed on.
std::vector<unsigned> seeds(unsigned usual);

using Words = std::vector<uint32_t>;

/// A variable of the driver, as NAME=VALUE.
using Setting = std::string;

/// The driver reads its variables once, so `trial` runs in a new process. The caller must not have loaded the driver.
/// If the trial crashes, fails an expectation or leaves a GL error, the test fails and the result is empty.
Words run_with(const Setting& setting, const std::function<Words()>& trial);

testing::AssertionResult are_same(const Words& expected, const Words& found);

/// Makes a storage buffer, and binds it.
GLuint bind_storage(GLuint index, const Words& contents);
Words read_buffer(GLuint buffer, size_t count);

}  // namespace lp::test
