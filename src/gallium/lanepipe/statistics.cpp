#include "gallium/lanepipe/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "util/log.h"
#include "util/options.h"

namespace lp::driver {
namespace {

constexpr std::array labels{
#define LP_COUNTER(name, label) label,
#include "gallium/lanepipe/counters.def"
#undef LP_COUNTER
};

std::array<std::atomic<uint64_t>, labels.size()> counters;

/// Of the whole process. It has no destructor, since programs draw in their exit handlers.
struct Summary {
  std::mutex mutex;
  std::array<uint64_t, labels.size()> totals{};
  uint64_t frames = 0;
  uint64_t first_frame_end = 0;
  uint64_t last_frame_end = 0;
  uint64_t quickest = ~uint64_t{0};
  uint64_t slowest = 0;
} summary;

/// Times are counted in nanoseconds.
uint64_t in_units(size_t index, uint64_t value) {
  return std::string_view(labels[index]).ends_with(", us") ? value / 1000 : value;
}

void note_frame_end() {
  const uint64_t end = now();
  const uint64_t length = end - std::exchange(summary.last_frame_end, end);
  if (summary.frames++ == 0) {
    summary.first_frame_end = end;
    return;
  }
  summary.quickest = std::min(summary.quickest, length);
  summary.slowest = std::max(summary.slowest, length);
}

void log_summary() {
  const std::lock_guard lock(summary.mutex);
  for (size_t index = 0; index < labels.size(); ++index) summary.totals[index] += counters[index].exchange(0);
  if (std::ranges::max(summary.totals) == 0) return;
  if (summary.frames < 2) {
    log(fmt::format("{} frames, which is too few to time", summary.frames));
  } else {
    const auto ms = [](uint64_t time) { return static_cast<double>(time) / 1e6; };
    log(fmt::format("{} frames; after the first, {:.2f} ms on average, from {:.2f} to {:.2f}", summary.frames,
                    ms((summary.last_frame_end - summary.first_frame_end) / (summary.frames - 1)), ms(summary.quickest),
                    ms(summary.slowest)));
  }
  log(fmt::format("{:32}{:>14}{:>14}", "over all threads", "in all", "in a frame"));
  for (size_t index = 0; index < labels.size(); ++index) {
    const uint64_t total = in_units(index, summary.totals[index]);
    log(fmt::format("{:32}{:14}{:14}", labels[index], total, total / std::max<uint64_t>(summary.frames, 1)));
  }
}

}  // namespace

void start_counting() {
  counting = debug(Debug::stats) || debug(Debug::summary);
  if (debug(Debug::summary)) std::atexit(log_summary);
}

void add_to_counter(Counter counter, uint64_t amount) { counters[static_cast<size_t>(counter)] += amount; }

void report_counters(bool ends_frame) {
  const std::lock_guard lock(summary.mutex);
  if (ends_frame) note_frame_end();
  std::string text = "frame";
  for (size_t index = 0; index < labels.size(); ++index) {
    const uint64_t value = counters[index].exchange(0);
    summary.totals[index] += value;
    text += fmt::format("; {}: {}", labels[index], in_units(index, value));
  }
  if (debug(Debug::stats)) log(text);
}

uint64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

}  // namespace lp::driver
