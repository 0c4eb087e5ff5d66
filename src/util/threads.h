#pragma once

#include <csignal>
#include <cstddef>

#include "util/function_ref.h"

namespace lp {

/// Threads that start while it lives inherit a full mask, so that the application's handlers never run on them.
class SignalBlock {
 public:
  SignalBlock();
  SignalBlock(const SignalBlock&) = delete;
  SignalBlock& operator=(const SignalBlock&) = delete;
  ~SignalBlock();

 private:
  sigset_t previous_{};
};

/// Runs work that recurses at most `levels` deep. The application's stack may be small, so past a few dozen levels the
/// work gets a thread with a stack to suit. The caller waits for it, and receives what it throws.
void with_stack_for(size_t levels, FunctionRef<void()> work);

}  // namespace lp
