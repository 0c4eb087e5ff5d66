#pragma once

#include <atomic>
#include <cstdint>

namespace lp {

/// A number that has not been given out before. Keys name objects by these, since addresses come round again.
inline uint64_t unique_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace lp
