#pragma once

#include <optional>
#include <string_view>

namespace lp::driver {

/// The CPUs that the process's affinity and its control group's quota allow; at least one.
unsigned usable_cpus();

/// The CPUs, rounded up, in a text of the form "QUOTA PERIOD". Nothing if it sets no limit.
std::optional<unsigned> cpus_in_quota(std::string_view text);

}  // namespace lp::driver
