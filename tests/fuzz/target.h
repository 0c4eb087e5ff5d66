#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

/// libFuzzer's own change to bytes. It is weak for the builds that only run files.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace lp::fuzz {

/// Each target defines this. It ends the process if the input shows a fault.
void test(std::string_view input);

/// Takes what a validator said.
inline void expect_no_fault(const std::string& fault) {
  if (fault.empty()) return;
  std::fprintf(stderr, "finding: %s\n", fault.c_str());
  std::abort();
}

/// Takes a byte off the front; zero if there is none.
inline unsigned take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<uint8_t>(input.front());
  input.remove_prefix(1);
  return byte;
}

/// Takes all up to the next separator off the front, and the separator too.
inline std::string_view take_until(std::string_view& input, char separator) {
  const std::string_view piece = input.substr(0, input.find(separator));
  input.remove_prefix(piece.size() + (piece.size() < input.size()));
  return piece;
}

}  // namespace lp::fuzz
