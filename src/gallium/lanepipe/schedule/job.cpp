#include "gallium/lanepipe/schedule/job.h"

#include <new>
#include <utility>

#include "gallium/lanepipe/schedule/pool.h"

namespace lp::driver {

std::optional<uint32_t> TaskList::claim() {
  uint32_t task = claimed_;
  do {
    if (task >= published_) return std::nullopt;
  } while (!claimed_.compare_exchange_weak(task, task + 1));
  return task;
}

Job::Job(std::shared_ptr<Timeline> timeline, uint64_t number)
    : timeline_(std::move(timeline)),
      number_(number),
      share_count_(pool().thread_count()),
      shares_(std::make_unique<Share[]>(share_count_)) {}

/// A task that runs out of memory loses its pixels. The context reports that when it is next asked.
template <typename Task>
void Job::guarded(const Task& task) {
  if (timeline_->timed_out) return;
  const Watchdog watchdog(*timeline_, deadline_);
  try {
    task();
  } catch (const std::bad_alloc&) {
    timeline_->out_of_memory = true;
  }
}

bool Job::can_start() const {
  return phase_ == Phase::closed && early_.is_done() && errands_.is_done() && timeline_->finished == number_ - 1;
}

bool Job::has_work() const {
  return early_.unclaimed() != 0 || errands_.unclaimed() != 0 || phase_ == Phase::running || can_start();
}

void Job::help() {
  // Errands are long, so they come first.
  while (help_with(errands_, &Job::run_errand) || help_early()) {
  }
  Phase expected = Phase::closed;
  if (can_start() && phase_.compare_exchange_strong(expected, Phase::starting)) deal_out();
  if (phase_ == Phase::running) help_ordered();
}

bool Job::help_early() { return help_with(early_, &Job::run_early); }

bool Job::help_with(TaskList& tasks, void (Job::*run)(uint32_t)) {
  const std::optional<uint32_t> task = tasks.claim();
  if (!task) return false;
  guarded([&] { (this->*run)(*task); });
  if (tasks.complete()) pool().announce_progress();
  return true;
}

void Job::deal_out() {
  uint32_t count = 0;
  guarded([&] { count = start(); });
  if (count == 0) return finish();
  for (unsigned index = 0; index < share_count_; ++index) {
    shares_[index].next = static_cast<uint32_t>(uint64_t{count} * index / share_count_);
    shares_[index].end = static_cast<uint32_t>(uint64_t{count} * (index + 1) / share_count_);
  }
  deadline_ = Watchdog::deadline_for(calls_);
  ordered_left_ = count;
  phase_ = Phase::running;
  if (count > 1) pool().announce_work();
}

void Job::help_ordered() {
  uint32_t done = 0;
  for (unsigned turn = 0; turn < share_count_; ++turn) {
    Share& share = shares_[(Pool::thread_index() + turn) % share_count_];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      const uint32_t task = share.next++;
      if (task >= share.end) break;
      guarded([&] { run_ordered(task); });
      ++done;
    }
  }
  phase_ = Phase::claimed;
  if (done != 0 && (ordered_left_ -= done) == 0) finish();
}

void Job::finish() {
  pool().withdraw(*this);
  retire();
  timeline_->finished = number_;
  pool().announce_progress();
}

}  // namespace lp::driver
