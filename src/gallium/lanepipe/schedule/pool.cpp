#include "gallium/lanepipe/schedule/pool.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/schedule/cpu_count.h"
#include "gallium/lanepipe/statistics.h"
#include "util/options.h"
#include "util/threads.h"

namespace lp::driver {
namespace {

/// Waking a thread takes about as long as this, so a shorter gap is better spent watching for work.
constexpr std::chrono::microseconds patience{100};

constexpr unsigned max_threads = 1024;

thread_local unsigned this_thread_index = 0;

}  // namespace

Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

Pool::Pool() : thread_count_(std::min(options().threads != 0 ? options().threads : usable_cpus(), max_threads)) {
  pthread_atfork([] { pool().prepare_fork(); }, [] { pool().resume_after_fork(false); },
                 [] { pool().resume_after_fork(true); });
}

unsigned Pool::thread_index() { return this_thread_index; }

void Pool::offer(std::shared_ptr<Job> job) {
  const std::lock_guard lock(threads_->mutex);
  jobs_.push_back(std::move(job));
}

void Pool::withdraw(const Job& job) {
  const std::lock_guard lock(threads_->mutex);
  std::erase_if(jobs_, [&](const auto& offered) { return offered.get() == &job; });
}

void Pool::announce_work() {
  announce_progress();
  if (!threads_->started && !threads_->started.exchange(true)) start_workers();
  wake(threads_->work, threads_->sleeping_workers);
}

void Pool::announce_progress() {
  ++announcements_;
  wake(threads_->progress, threads_->sleeping_callers);
}

void Pool::wake(std::condition_variable& bed, const std::atomic<unsigned>& sleepers) {
  if (sleepers == 0) return;
  { const std::lock_guard lock(threads_->mutex); }  // A sleeper that has counted itself is now really waiting.
  bed.notify_all();
}

void Pool::idle(uint64_t seen, std::condition_variable& bed, std::atomic<unsigned>& sleepers) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (std::chrono::steady_clock::now() < deadline) {
    if (announcements_ != seen) return;
    std::this_thread::yield();
  }
  std::unique_lock lock(threads_->mutex);
  ++sleepers;
  bed.wait(lock, [&] { return announcements_ != seen; });
  --sleepers;
}

std::shared_ptr<Job> Pool::find(FunctionRef<bool(const Job&)> wanted) {
  const std::lock_guard lock(threads_->mutex);
  const auto found = std::ranges::find_if(jobs_, [&](const auto& job) { return wanted(*job); });
  return found == jobs_.end() ? nullptr : *found;
}

void Pool::wait(const Timeline& timeline, uint64_t number) {
  if (timeline.finished >= number) return;
  const jit::FloatMode float_mode;
  for (uint64_t seen = announcements_; timeline.finished < number; seen = announcements_) {
    const std::shared_ptr<Job> job =
        find([&](const Job& job) { return job.timeline().get() == &timeline && job.has_work(); });
    if (job) {
      job->help();
    } else {
      const Stopwatch stopwatch(Counter::wait_time);
      idle(seen, threads_->progress, threads_->sleeping_callers);
    }
  }
  if (find([](const Job& job) { return job.has_work(); })) announce_work();
}

bool Pool::poll(const Timeline& timeline, uint64_t number) {
  if (timeline.finished >= number) return true;
  announce_work();
  if (threads_->has_workers) return false;
  wait(timeline, number);
  return true;
}

void Pool::wait_for_early(Job& job) {
  if (job.early_done()) return;
  const jit::FloatMode float_mode;
  for (uint64_t seen = announcements_; !job.early_done(); seen = announcements_) {
    if (!job.help_early()) idle(seen, threads_->progress, threads_->sleeping_callers);
  }
}

void Pool::wait_for_users(const Resource& resource, Use use, const Timeline* except) {
  if (!resource.may_conflict(use)) return;
  const auto in_the_way = [&](const Job& job) {
    return job.timeline().get() != except && job.is_closed() && job.conflicts(resource, use);
  };
  while (const std::shared_ptr<Job> job = find(in_the_way)) wait(*job->timeline(), job->number());
}

void Pool::start_workers() {
  const SignalBlock block;
  try {
    for (unsigned index = 1; index < thread_count_; ++index) {
      std::thread(&Pool::work, this, index).detach();
      threads_->has_workers = true;
    }
  } catch (const std::exception&) {
    // Callers do whatever the missing workers would have done.
  }
}

void Pool::work(unsigned index) {
  this_thread_index = index;
  pthread_setname_np(pthread_self(), "lanepipe");
  const jit::FloatMode float_mode;
  const auto take = [&](const Job& job) {
    if (threads_->forks != 0 || !job.has_work()) return false;
    ++threads_->busy_workers;
    return true;
  };
  while (true) {
    const uint64_t seen = announcements_;
    if (std::shared_ptr<Job> job = find(take)) {
      job->help();
      job.reset();
      --threads_->busy_workers;
    } else {
      idle(seen, threads_->work, threads_->sleeping_workers);
    }
  }
}

/// The child gets no workers, so none may be in the middle of a task.
void Pool::prepare_fork() {
  threads_->mutex.lock();
  ++threads_->forks;
  threads_->mutex.unlock();
  while (threads_->busy_workers != 0) std::this_thread::yield();
  threads_->mutex.lock();
}

void Pool::resume_after_fork(bool child) {
  if (child) {
    threads_ = new Threads;  // The old one counts sleepers that do not exist here, and cannot be destroyed.
    return;
  }
  --threads_->forks;
  threads_->mutex.unlock();
  announce_progress();
}

}  // namespace lp::driver
