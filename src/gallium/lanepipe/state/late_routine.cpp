#include "gallium/lanepipe/state/late_routine.h"

#include <new>
#include <stdexcept>
#include <utility>

#include "gallium/lanepipe/statistics.h"

namespace lp::driver {

LateRoutine::LateRoutine(Compile compile)
    : Routine(enter, 0, jit::default_target().lanes), compile_(std::move(compile)) {}

bool LateRoutine::claim() const {
  State wanted = State::wanted;
  return state_ == wanted && state_.compare_exchange_strong(wanted, State::claimed);
}

void LateRoutine::compile() const {
  const Stopwatch stopwatch(Counter::compile_time);
  try {
    if (compile_) compiled_ = compile_();
  } catch (const std::length_error&) {
    compile_ = nullptr;  // Finding out again would take seconds.
  } catch (const std::bad_alloc&) {
    // Reported below.
  }
  const bool succeeded = compiled_ != nullptr;
  state_ = succeeded ? State::ready : State::wanted;
  if (!succeeded) throw std::bad_alloc();
}

uint32_t LateRoutine::enter(uint64_t a, uint64_t b, uint64_t c, uint64_t d, std::byte* /*frame*/, const Routine* self) {
  const Routine* const routine = static_cast<const LateRoutine*>(self)->best();
  return routine == self ? 0 : run(routine, a, b, c, d);
}

}  // namespace lp::driver
