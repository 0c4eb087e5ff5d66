#include "gallium/jit/routine.h"

#include <pthread.h>

#include <memory>
#include <utility>
#include <vector>

#include "util/bits.h"
#include "util/options.h"

namespace lp::jit {
namespace {

/// The frames of one thread: one for each depth of routines that call routines.
class Frames {
 public:
  std::byte* enter(size_t size) {
    if (depth_ == frames_.size()) frames_.emplace_back();
    Frame& frame = frames_[depth_];
    if (frame.size < size) {
      const size_t lines = divide_up(size, sizeof(Line));
      frame = {std::make_unique_for_overwrite<Line[]>(lines), lines * sizeof(Line)};
    }
    ++depth_;
    return reinterpret_cast<std::byte*>(frame.lines.get());
  }
  void leave() { --depth_; }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Frame {
    std::unique_ptr<Line[]> lines;
    size_t size = 0;
  };

  std::vector<Frame> frames_;
  size_t depth_ = 0;
};

/// Holds a frame for as long as a routine runs. One that is written in C++ may throw.
class Call {
 public:
  Call(Frames& frames, size_t size) : frames_(frames), frame_(frames.enter(size)) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { frames_.leave(); }

  std::byte* frame() const { return frame_; }

 private:
  Frames& frames_;
  std::byte* frame_;
};

/// A key frees the frames, not a thread_local's destructor: programs still draw in their exit handlers, after those.
Frames& thread_frames() {
  thread_local Frames* frames = nullptr;
  if (frames) return *frames;
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, [](void*) { delete std::exchange(frames, nullptr); });
    return created;
  }();
  frames = new Frames;
  pthread_setspecific(key, frames);
  return *frames;
}

uint64_t& resume_point(std::byte* frame) { return *reinterpret_cast<uint64_t*>(frame); }

struct IsaInfo {
  std::string_view option;
  std::string_view name;
  unsigned lanes;
};
/// By Isa. Of those that one CPU runs, the later is the better.
constexpr IsaInfo isa_table[] = {{"portable", "portable", 16}, {"avx2", "AVX2", 8}, {"avx512", "AVX-512", 16}};

const IsaInfo& info(Isa isa) { return isa_table[static_cast<size_t>(isa)]; }

}  // namespace

Target target_for(Isa isa) { return {isa, info(isa).lanes}; }

Target default_target() {
  Isa best = Isa::portable;
  for (size_t row = 0; row < std::size(isa_table); ++row) {
    const auto isa = static_cast<Isa>(row);
    if (cpu_supports(isa)) best = isa;
    if (options().isa == info(isa).option) break;
  }
  return target_for(best);
}

std::string_view isa_name(Isa isa) { return info(isa).name; }

uint32_t Routine::run(const Routine* routine, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  const Call call(thread_frames(), routine->frame_size_);
  if (!routine->suspends_) return routine->entry_(a, b, c, d, call.frame(), routine);
  resume_point(call.frame()) = 0;
  for (;;) {
    const uint32_t result = routine->entry_(a, b, c, d, call.frame(), routine);
    if (!resume_point(call.frame())) return result;
  }
}

void Routine::run_instances(uint32_t count, uint64_t a, uint64_t b, uint64_t c) const {
  // Without barriers, one frame serves all. An odd number of cache lines spreads the frames over the cache's sets.
  const size_t pitch = suspends_ ? align_up(frame_size_, 64) | 64 : 0;
  const Call call(thread_frames(), frame_size_ + pitch * count);
  bool waiting = false;
  const auto take_turn = [&](uint32_t instance, std::byte* frame) {
    entry_(a, b, c, instance, frame, this);
    waiting |= suspends_ && resume_point(frame);
  };
  for (uint32_t instance = 0; instance < count; ++instance) {
    std::byte* const frame = call.frame() + pitch * instance;
    if (suspends_) resume_point(frame) = 0;
    take_turn(instance, frame);
  }
  while (std::exchange(waiting, false)) {
    for (uint32_t instance = 0; instance < count; ++instance) {
      std::byte* const frame = call.frame() + pitch * instance;
      if (resume_point(frame)) take_turn(instance, frame);
    }
  }
}

}  // namespace lp::jit
