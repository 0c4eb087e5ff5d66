#include <cpuid.h>
#include <xmmintrin.h>

#include "gallium/jit/routine.h"

namespace lp::jit {
namespace {

constexpr uint32_t driver_mxcsr = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | 0x40;  // The last reads denormals as zero.
constexpr uint32_t control_bits = ~uint32_t{_MM_EXCEPT_MASK};

/// Every set that instructions.def draws on is asked for by itself, since a virtual machine may hide any one.
/// The compiler's test for a vector set also reads XCR0, to see that the system saves its registers.
Isa best_isa() {
  __builtin_cpu_init();
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
  const bool avx2 = f16c && __builtin_cpu_supports("avx") && __builtin_cpu_supports("avx2") &&
                    __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("popcnt");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return !avx2 ? Isa::portable : avx512 ? Isa::avx512 : Isa::avx2;
}

}  // namespace

bool cpu_supports(Isa isa) {
  static const Isa best = best_isa();
  return isa <= best;
}

bool cpu_gathers_quickly() {
  // SERIALIZE marks Intel's Golden Cove and later. On its earlier cores, the microcode against Downfall slows gathers.
  static const bool quick = [] {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (edx & bit_SERIALIZE);
  }();
  return quick;
}

FloatMode::FloatMode() : saved_(_mm_getcsr()) {
  // The status flags stay as they are: raising one that is clear stalls the next read of the register.
  if ((saved_ & control_bits) != driver_mxcsr) _mm_setcsr(driver_mxcsr | (saved_ & ~control_bits));
}

FloatMode::~FloatMode() {
  if ((saved_ & control_bits) != driver_mxcsr) _mm_setcsr(saved_);
}

}  // namespace lp::jit
