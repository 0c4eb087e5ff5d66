#pragma once

#include <cstdint>

namespace lp::driver {

enum class Counter : uint8_t {
#define LP_COUNTER(name, label) name,
#include "gallium/lanepipe/counters.def"
#undef LP_COUNTER
  count
};

/// Whether anybody reads the counters.
inline bool counting = false;
/// If the user has asked for that.
void start_counting();

void add_to_counter(Counter counter, uint64_t amount);
inline void count(Counter counter, uint64_t amount = 1) {
  if (counting) add_to_counter(counter, amount);
}

/// Adds the counters to the totals of the process and resets them, at the end of a frame or else of a context.
void report_counters(bool ends_frame);

/// Nanoseconds on a clock that never goes back.
uint64_t now();

/// Adds its lifetime to a counter.
class Stopwatch {
 public:
  explicit Stopwatch(Counter counter) : counter_(counter), start_(counting ? now() : 0) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (counting) add_to_counter(counter_, now() - start_);
  }

 private:
  Counter counter_;
  uint64_t start_;
};

}  // namespace lp::driver
