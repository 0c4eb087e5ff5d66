#pragma once

#include <cstdint>
#include <limits>

namespace lp::driver {

struct Timeline;

/// Holds what its thread does for a timeline to the user's time limit. There is no timer: the work itself asks, in the
/// loops of shaders and between its steps. Without a limit, nothing asks and no clock is read.
class Watchdog {
 public:
  static constexpr uint64_t never = std::numeric_limits<uint64_t>::max();
  /// In nanoseconds; zero for none. Set when the screen is made.
  static inline uint64_t limit = 0;

  static bool is_on() { return limit != 0; }
  /// When the time for so many draws will be up, if they start now.
  static uint64_t deadline_for(uint32_t draws);

  /// `latest` holds however often the watchdog is renewed.
  explicit Watchdog(Timeline& timeline, uint64_t latest = never) : timeline_(timeline), latest_(latest) {
    if (is_on()) begin();
  }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() {
    if (is_on()) end();
  }

  // These are for the thread's innermost watchdog.

  /// Whether the timeline has timed out, now or earlier.
  static bool has_expired() { return is_on() && check() != 0; }
  /// The same for generated code.
  static uint32_t check() noexcept;
  /// What follows is the work of another draw.
  static void renew() {
    if (is_on()) wind_up();
  }

 private:
  void begin();
  void end();
  static void wind_up();

  Timeline& timeline_;
  const uint64_t latest_;
  uint64_t deadline_ = never;
  Watchdog* outer_ = nullptr;
};

}  // namespace lp::driver
