#pragma once

#include "gallium/jit/builder.h"

namespace lp::driver {

/// a * b - c * d, for integers of up to 24 bits. Its sign is exact, and the rest is within two units in the last place:
/// the second multiply-add recovers what rounding took from c * d (Kahan).
inline jit::F32 difference_of_products(jit::I32 a, jit::I32 b, jit::I32 c, jit::I32 d) {
  const jit::F32 product = to_f32(c) * to_f32(d);
  return fma(to_f32(a), to_f32(b), -product) + fma(-to_f32(c), to_f32(d), product);
}

}  // namespace lp::driver
