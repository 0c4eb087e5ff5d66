#pragma once

#include <string>

namespace lp::test {

/// GLSL that declares `void run()`, which every stage can call, and whose results depend on `id` and the inputs alone.
///
/// The text before it declares `uint id`, below `invocations`, and `uint exchange(uint salt)`, which `run` calls only
/// in uniform control flow. Storage buffer 0 has `input_words` of any bits, and 1 is `record_bytes` of zeros for each
/// invocation. Buffer 2 gets `result_words` for each invocation, and as many again that all of them work on.
std::string random_shader(unsigned seed);

constexpr int invocations = 42;
constexpr int input_words = 256;
constexpr int record_bytes = 16384;
constexpr int result_words = 32;

}  // namespace lp::test
