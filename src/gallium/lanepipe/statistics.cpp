#include "gallium/lanepipe/statistics.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <chrono>
#include <string>
#include <string_view>

#include "util/log.h"

namespace lp::driver {
namespace {

constexpr std::array labels{
#define LP_COUNTER(name, label) label,
#include "gallium/lanepipe/counters.def"
#undef LP_COUNTER
};

std::array<std::atomic<uint64_t>, labels.size()> counters;

}  // namespace

void add_to_counter(Counter counter, uint64_t amount) { counters[static_cast<size_t>(counter)] += amount; }

void report_counters() {
  std::string text = "frame";
  for (size_t index = 0; index < labels.size(); ++index) {
    const uint64_t value = counters[index].exchange(0);
    const bool is_time = std::string_view(labels[index]).ends_with(", us");
    text += fmt::format("; {}: {}", labels[index], is_time ? value / 1000 : value);
  }
  log(text);
}

uint64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

}  // namespace lp::driver
