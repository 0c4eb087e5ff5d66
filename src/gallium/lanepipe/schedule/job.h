#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "gallium/lanepipe/resource/resource.h"
#include "gallium/lanepipe/schedule/watchdog.h"

namespace lp::driver {

/// The jobs of one context, which finish in the order of their numbers.
struct Timeline {
  std::atomic<uint64_t> finished = 0;  ///< The number of the last.
  std::atomic<bool> out_of_memory = false;
  std::atomic<bool> timed_out = false;  ///< Its jobs finish without running their tasks.
};

/// Tasks that one thread publishes, numbered from zero, and that any threads run in any order.
class TaskList {
 public:
  void publish() { ++published_; }
  std::optional<uint32_t> claim();
  /// For a claimed task. Returns whether all are now done.
  bool complete() { return ++done_ == published_; }

  uint32_t size() const { return published_; }
  uint32_t unclaimed() const { return published_ - claimed_; }
  bool is_done() const { return done_ == published_; }

 private:
  std::atomic<uint32_t> published_ = 0;
  std::atomic<uint32_t> claimed_ = 0;
  std::atomic<uint32_t> done_ = 0;
};

/// Work that any threads may share. *Early* tasks and *errands* run as soon as they are published; they differ in that
/// a thread can wait for the early ones alone. *Ordered* tasks run once the job is closed, all of those are done and
/// the job before it has finished.
class Job {
 public:
  Job(std::shared_ptr<Timeline> timeline, uint64_t number);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  const std::shared_ptr<Timeline>& timeline() const { return timeline_; }
  uint64_t number() const { return number_; }
  bool is_closed() const { return phase_ != Phase::open; }
  bool is_finished() const { return timeline_->finished >= number_; }

  /// Each call that adds to the ordered tasks adds to the time that they may take.
  void count_call() { ++calls_; }
  void close() { phase_ = Phase::closed; }
  uint32_t early_unclaimed() const { return early_.unclaimed(); }
  bool early_done() const { return early_.is_done(); }

  /// Whether help() would find something to do.
  bool has_work() const;
  /// Runs tasks until there is none left to claim.
  void help();
  /// Runs one early task, if there is one to claim.
  bool help_early();

  /// Whether the job gets in the way of a use of `resource`. Only for closed jobs.
  virtual bool conflicts(const Resource& resource, Use use) const = 0;

 protected:
  virtual void run_early(uint32_t task) = 0;
  virtual void run_errand(uint32_t task) = 0;
  /// Runs before the ordered tasks, and returns how many there are.
  virtual uint32_t start() = 0;
  virtual void run_ordered(uint32_t task) = 0;
  /// Runs after them, when no thread can ask about conflicts any more.
  virtual void retire() = 0;

  TaskList early_;
  TaskList errands_;

 private:
  enum class Phase : uint8_t { open, closed, starting, running, claimed };

  /// Each thread starts on a share of its own, so that threads meet only when they run out.
  struct alignas(64) Share {
    std::atomic<uint32_t> next = 0;
    uint32_t end = 0;
  };

  bool can_start() const;
  bool help_with(TaskList& tasks, void (Job::*run)(uint32_t));
  void deal_out();
  void help_ordered();
  void finish();
  template <typename Task>
  void guarded(const Task& task);

  const std::shared_ptr<Timeline> timeline_;
  const uint64_t number_;
  std::atomic<Phase> phase_ = Phase::open;
  std::atomic<uint32_t> ordered_left_ = 0;
  uint32_t calls_ = 0;
  uint64_t deadline_ = Watchdog::never;
  const unsigned share_count_;
  const std::unique_ptr<Share[]> shares_;
};

}  // namespace lp::driver
