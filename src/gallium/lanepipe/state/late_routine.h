#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "gallium/jit/routine.h"

namespace lp::driver {

/// A routine that only tiles run, so that another thread can compile it while the application goes on drawing.
/// If that fails, calling it does nothing.
class LateRoutine final : public jit::Routine {
 public:
  using Compile = std::function<std::unique_ptr<Routine>()>;

  explicit LateRoutine(Compile compile);

  /// The quickest way in: the compiled routine if there is one by now, and otherwise this.
  const Routine* best() const { return state_ == State::ready ? compiled_.get() : this; }
  /// Whether it still needs compiling and nobody has taken that on. If so, the caller has, and must see to compile().
  bool claim() const;
  /// Throws std::bad_alloc if there is no memory or the routine is too large. It can then be claimed again.
  void compile() const;

  size_t code_size() const override { return state_ == State::ready ? compiled_->code_size() : 0; }

 private:
  enum class State : uint8_t { wanted, claimed, ready };

  static uint32_t enter(uint64_t a, uint64_t b, uint64_t c, uint64_t d, std::byte* frame, const Routine* self);

  mutable std::atomic<State> state_ = State::wanted;
  mutable Compile compile_;  ///< Empty once the routine has turned out too large.
  mutable std::unique_ptr<Routine> compiled_;
};

}  // namespace lp::driver
