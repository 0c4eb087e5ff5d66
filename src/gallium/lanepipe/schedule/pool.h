#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "gallium/lanepipe/schedule/job.h"
#include "util/function_ref.h"

namespace lp::driver {

/// The worker threads of the process, and the jobs that they may help with. A thread that waits works too.
class Pool {
 public:
  Pool();

  /// The threads that render, a waiting caller included.
  unsigned thread_count() const { return thread_count_; }
  /// Zero on the application's threads.
  static unsigned thread_index();

  /// Makes a job known to the other threads, until it has finished.
  void offer(std::shared_ptr<Job> job);
  void withdraw(const Job& job);

  /// There are tasks to claim: starts or wakes the workers.
  void announce_work();
  /// Something that a thread may be waiting for has happened.
  void announce_progress();

  /// Helps with a timeline until the job of this number has finished.
  void wait(const Timeline& timeline, uint64_t number);
  /// Whether that has happened. If not, the workers are at it; without any, this waits.
  bool poll(const Timeline& timeline, uint64_t number);
  /// Helps with a job until the early tasks that it has so far are done.
  void wait_for_early(Job& job);
  /// Waits for the closed jobs that get in the way of a use of `resource`, apart from those of one timeline.
  void wait_for_users(const Resource& resource, Use use, const Timeline* except);

 private:
  /// What must be made anew in the child of a fork.
  struct Threads {
    std::mutex mutex;
    std::condition_variable work;      ///< Workers sleep here,
    std::condition_variable progress;  ///< and waiting callers here.
    std::atomic<unsigned> sleeping_workers = 0;
    std::atomic<unsigned> sleeping_callers = 0;
    std::atomic<bool> started = false;
    std::atomic<bool> has_workers = false;
    std::atomic<unsigned> busy_workers = 0;
    unsigned forks = 0;  ///< Those that are under way.
  };

  void start_workers();
  [[noreturn]] void work(unsigned index);
  std::shared_ptr<Job> find(FunctionRef<bool(const Job&)> wanted);
  void idle(uint64_t seen, std::condition_variable& bed, std::atomic<unsigned>& sleepers);
  void wake(std::condition_variable& bed, const std::atomic<unsigned>& sleepers);
  void prepare_fork();
  void resume_after_fork(bool child);

  const unsigned thread_count_;
  Threads* threads_ = new Threads;
  std::vector<std::shared_ptr<Job>> jobs_;  ///< Oldest first.
  std::atomic<uint64_t> announcements_ = 0;
};

/// Never destroyed: workers may still be asleep in it when the process ends.
Pool& pool();

}  // namespace lp::driver
