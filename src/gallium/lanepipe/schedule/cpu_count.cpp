#include "gallium/lanepipe/schedule/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <string>

#include "util/bits.h"

namespace lp::driver {
namespace {

/// Empty if the file cannot be read.
std::string first_line(const std::string& path) {
  std::array<char, 512> line{};
  if (std::FILE* file = std::fopen(path.c_str(), "re")) {
    if (!std::fgets(line.data(), line.size(), file)) line[0] = '\0';
    std::fclose(file);
  }
  const std::string_view text = line.data();
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace

std::optional<unsigned> cpus_in_quota(std::string_view text) {
  const char* const end = text.data() + text.size();
  uint64_t quota = 0;
  uint64_t period = 0;
  const char* const space = std::from_chars(text.data(), end, quota).ptr;
  if (space != end) std::from_chars(space + 1, end, period);
  if (quota == 0 || period == 0) return std::nullopt;
  return static_cast<unsigned>(divide_up(quota, period));
}

unsigned usable_cpus() {
  cpu_set_t affinity;
  unsigned cpus = sched_getaffinity(0, sizeof affinity, &affinity) == 0 ? CPU_COUNT(&affinity) : CPU_SETSIZE;
  const auto limit = [&](const std::string& quota) { cpus = std::min(cpus, cpus_in_quota(quota).value_or(cpus)); };

  // Version 2 names the group as "0::/path", and every ancestor limits it too.
  const std::string root = "/sys/fs/cgroup";
  const std::string group = first_line("/proc/self/cgroup");
  for (std::string path = group.starts_with("0::/") ? group.substr(3) : "/"; !path.empty();) {
    if (path != "/") limit(first_line(root + path + "/cpu.max"));
    path.resize(path.rfind('/'));
  }
  limit(first_line(root + "/cpu.max"));
  limit(first_line(root + "/cpu/cpu.cfs_quota_us") + ' ' + first_line(root + "/cpu/cpu.cfs_period_us"));
  return std::max(cpus, 1U);
}

}  // namespace lp::driver
