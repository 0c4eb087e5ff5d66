#pragma once

#include <stdexcept>
#include <string>

namespace lp::launcher {

// The statuses of env(1).
constexpr int launcher_failed = 125;
constexpr int cannot_run = 126;
constexpr int not_found = 127;

/// Ends the launcher with a message.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& message, int status = launcher_failed) : runtime_error(message), status(status) {}

  int status;
};

}  // namespace lp::launcher
