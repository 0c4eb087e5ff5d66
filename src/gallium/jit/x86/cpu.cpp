#include <xmmintrin.h>

#include "gallium/jit/routine.h"

namespace lp::jit {
namespace {

constexpr uint32_t driver_mxcsr = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | 0x40;  // The last reads denormals as zero.
constexpr uint32_t control_bits = ~uint32_t{_MM_EXCEPT_MASK};

}  // namespace

bool cpu_supports(Isa isa) {
  __builtin_cpu_init();
  // Every CPU with these has F16C too.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return isa == Isa::avx512 ? avx512 : isa == Isa::avx2 ? avx2 : true;
}

FloatMode::FloatMode() : saved_(_mm_getcsr()) {
  // The status flags stay as they are: raising one that is clear stalls the next read of the register.
  if ((saved_ & control_bits) != driver_mxcsr) _mm_setcsr(driver_mxcsr | (saved_ & ~control_bits));
}

FloatMode::~FloatMode() {
  if ((saved_ & control_bits) != driver_mxcsr) _mm_setcsr(saved_);
}

}  // namespace lp::jit
