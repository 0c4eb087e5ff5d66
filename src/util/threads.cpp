#include "util/threads.h"

#include <pthread.h>

#include <exception>

namespace lp {
namespace {

constexpr size_t shallow_levels = 64;
constexpr size_t base_bytes = size_t{1} << 20;
constexpr size_t bytes_per_level = 4096;

struct Errand {
  FunctionRef<void()> work;
  std::exception_ptr failure;
};

void* run_errand(void* erased) {
  Errand& errand = *static_cast<Errand*>(erased);
  try {
    errand.work();
  } catch (...) {
    errand.failure = std::current_exception();
  }
  return nullptr;
}

bool start_thread(pthread_t& thread, size_t stack_bytes, Errand& errand) {
  const SignalBlock block;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const bool started = pthread_create(&thread, &attributes, run_errand, &errand) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace

SignalBlock::SignalBlock() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous_);
}

SignalBlock::~SignalBlock() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

void with_stack_for(size_t levels, FunctionRef<void()> work) {
  Errand errand{work, nullptr};
  pthread_t thread{};
  if (levels <= shallow_levels || !start_thread(thread, base_bytes + levels * bytes_per_level, errand)) return work();
  pthread_join(thread, nullptr);
  if (errand.failure) std::rethrow_exception(errand.failure);
}

}  // namespace lp
