#pragma once

#include <cstdint>

namespace lp {

/// While it lives, the thread rounds to nearest, keeps denormals and traps nothing, whatever the application chose.
/// It costs next to nothing if that is so already.
class StandardFloatMode {
 public:
  StandardFloatMode() : saved_(__builtin_ia32_stmxcsr()) {
    if (differs()) [[unlikely]] {
      __builtin_ia32_ldmxcsr(standard | (saved_ & status_flags));
    }
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() {
    if (differs()) [[unlikely]] {
      __builtin_ia32_ldmxcsr(saved_);
    }
  }

 private:
  static constexpr uint32_t standard = 0x1f80;
  static constexpr uint32_t status_flags = 0x3f;

  bool differs() const { return (saved_ & ~status_flags) != standard; }

  uint32_t saved_;
};

}  // namespace lp
