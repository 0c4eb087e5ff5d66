#include "gallium/lanepipe/schedule/watchdog.h"

#include <algorithm>
#include <utility>

#include "gallium/lanepipe/schedule/job.h"
#include "gallium/lanepipe/statistics.h"
#include "util/log.h"

namespace lp::driver {
namespace {

thread_local Watchdog* innermost = nullptr;

}  // namespace

uint64_t Watchdog::deadline_for(uint32_t draws) {
  return is_on() && draws < never / 2 / limit ? now() + draws * limit : never;
}

void Watchdog::begin() {
  outer_ = std::exchange(innermost, this);
  wind_up();
}

void Watchdog::end() { innermost = outer_; }

void Watchdog::wind_up() { innermost->deadline_ = std::min(deadline_for(1), innermost->latest_); }

uint32_t Watchdog::check() noexcept {
  std::atomic<bool>& timed_out = innermost->timeline_.timed_out;
  if (!timed_out && now() > innermost->deadline_ && !timed_out.exchange(true)) {
    log("a draw ran for longer than LANEPIPE_TIMEOUT_MS, so its context is lost");
  }
  return timed_out ? 1 : 0;
}

}  // namespace lp::driver
