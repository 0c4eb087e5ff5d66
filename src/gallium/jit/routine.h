#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace lp::jit {

enum class Isa : uint8_t { portable, avx2, avx512 };

inline constexpr unsigned max_lanes = 16;

/// What a routine is compiled for. Only the portable back end has a choice of lane count: 8 or 16.
struct Target {
  Isa isa = Isa::portable;
  unsigned lanes = max_lanes;
};

bool cpu_supports(Isa isa);
/// Whether a gather takes about as long as its loads alone. On other CPUs it takes several times that.
bool cpu_gathers_quickly();
Target target_for(Isa isa);
/// The back end that options() names, or else the best that the CPU has.
Target default_target();
/// "AVX-512", "AVX2" or "portable".
std::string_view isa_name(Isa isa);

/// While it lives, the thread rounds to nearest, flushes denormals and masks float exceptions. Routines run under one.
class FloatMode {
 public:
  FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  ~FloatMode();

 private:
  uint32_t saved_;
};

/// Finished code. Any number of threads may run it at once, each under a FloatMode.
class Routine {
 public:
  static constexpr unsigned max_arguments = 4;

  Routine(const Routine&) = delete;
  Routine& operator=(const Routine&) = delete;
  virtual ~Routine() = default;

  /// Takes pointers and integers. Returns what was given to Builder::finish.
  template <typename... Arguments>
  uint32_t operator()(Arguments... arguments) const {
    static_assert(sizeof...(Arguments) <= max_arguments);
    return run(this, word(arguments)...);
  }

  static uint32_t run(const Routine* routine, uint64_t a = 0, uint64_t b = 0, uint64_t c = 0, uint64_t d = 0);

  /// Runs `count` instances on this thread, each with a frame of its own. Instance i gets the arguments (a, b, c, i).
  /// They take turns, in order, from one barrier to the next, until all have ended.
  template <typename... Arguments>
  void run_together(uint32_t count, Arguments... arguments) const {
    static_assert(sizeof...(Arguments) < max_arguments);
    run_instances(count, word(arguments)...);
  }

  unsigned lanes() const { return lanes_; }
  /// The bytes that the routine holds on to.
  virtual size_t code_size() const = 0;

 protected:
  /// `frame` is the call's own memory, for spills and locals: `frame_size` bytes, aligned to 64.
  using Entry = uint32_t (*)(uint64_t a, uint64_t b, uint64_t c, uint64_t d, std::byte* frame, const Routine* self);

  /// If it `suspends`, the first 64 bits of the frame say where to resume. They are zero at the start and the end.
  Routine(Entry entry, size_t frame_size, unsigned lanes, bool suspends = false)
      : entry_(entry), frame_size_(frame_size), lanes_(lanes), suspends_(suspends) {}

 private:
  template <typename T>
  static uint64_t word(T argument) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<uint64_t>(argument);
    } else {
      return reinterpret_cast<uintptr_t>(static_cast<const void*>(argument));
    }
  }

  void run_instances(uint32_t count, uint64_t a = 0, uint64_t b = 0, uint64_t c = 0) const;

  Entry entry_;
  size_t frame_size_;
  unsigned lanes_;
  bool suspends_;
};

}  // namespace lp::jit
