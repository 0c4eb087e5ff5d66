#include "gallium/lanepipe/texel/lod.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;
using pipe::Filter;
using pipe::MipFilter;

constexpr unsigned x_neighbour = 1;
constexpr unsigned y_neighbour = 4;

/// Each lane gets the value of a lane of its quad: `step(lane)` on from the first.
F32 from_quad(Builder& b, F32 value, FunctionRef<unsigned(unsigned)> step) {
  return permute(value, b.per_lane<I32>([&](unsigned lane) {
    return static_cast<int32_t>((lane & ~(x_neighbour | y_neighbour)) + step(lane));
  }));
}

F32 from_quad(Builder& b, F32 value, unsigned step) {
  return from_quad(b, value, [&](unsigned) { return step; });
}

/// Even lanes get the gradient along x, and odd lanes that along y.
Vector alternating_gradient(Builder& b, const Vector& coordinates) {
  Vector change;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const F32 value = coordinates[axis];
    change[axis] = from_quad(b, value, [](unsigned lane) { return lane % 2 ? y_neighbour : x_neighbour; }) -
                   from_quad(b, value, 0);
  }
  return change;
}

/// The square of a gradient's length in texels of level 0.
F32 length_squared(const Unit& unit, const Vector& gradient) {
  F32 sum;
  for (unsigned axis = 0; axis < unit.dimensions; ++axis) {
    const bool normalized = unit.key.target != tgsi::TextureTarget::rect;
    const F32 texels = normalized ? gradient[axis] * to_f32(unit.size(axis)) : gradient[axis];
    sum = axis == 0 ? texels * texels : fma(texels, texels, sum);
  }
  return sum;
}

/// Half of log2 in fixed point, to within two steps, and exact for powers of two. The upper bits of a float are a first
/// estimate, and a parabola over its mantissa corrects them.
I32 log2_of_root(F32 square) {
  static_assert(fraction_bits == 8);
  const U32 rounded = as<U32>(square) + 0x8000;
  const U32 mantissa = rounded >> 7;
  const U32 correction = mul_round_s16(mul_high_u16(mantissa, ~mantissa), 22);
  return I32((rounded >> 16) - 127 * fixed_one / 2 + correction);
}

/// The larger of two squares, without the sign and payload that a NaN may have.
F32 longer(F32 a, F32 b) { return as<F32>(min(max(as<U32>(a), as<U32>(b)), as<U32>(F32(0x1p100F)))); }

}  // namespace

Gradients quad_gradients(Builder& b, const Vector& coordinates) {
  const Vector alternating = alternating_gradient(b, coordinates);
  Gradients gradients;
  for (unsigned axis = 0; axis < 3; ++axis) {
    gradients.x[axis] = from_quad(b, alternating[axis], 0);
    gradients.y[axis] = from_quad(b, alternating[axis], 1);
  }
  return gradients;
}

I32 lod_from_gradients(const Unit& unit, const Gradients& gradients) {
  return log2_of_root(longer(length_squared(unit, gradients.x), length_squared(unit, gradients.y)));
}

I32 lod_from_quads(const Unit& unit, const Vector& coordinates, const CubeFace* face) {
  if (face) {
    // A quad can span faces, so each lane measures on its own, and gets what textureGrad would from dFdx and dFdy.
    const auto towards = [&](unsigned neighbour) {
      Vector change;
      for (unsigned axis = 0; axis < 3; ++axis)
        change[axis] = swap_lanes(coordinates[axis], neighbour) - coordinates[axis];
      return face->gradient(change);
    };
    return lod_from_gradients(unit, {towards(x_neighbour), towards(y_neighbour)});
  }
  const F32 squares = length_squared(unit, alternating_gradient(unit.b, coordinates));
  return log2_of_root(longer(squares, swap_lanes(squares, x_neighbour)));
}

I32 fixed_lod(F32 lod) { return round_to_i32(clamp(lod, -any_lod, any_lod) * float{fixed_one}); }

Anisotropy plan_anisotropy(const Unit& unit, const Gradients& gradients) {
  const F32 along_x = length_squared(unit, gradients.x);
  const F32 along_y = length_squared(unit, gradients.y);
  const F32 major = longer(along_x, along_y);
  // Probes that lie less than a texel apart add nothing.
  const F32 minor = max(min(along_x, along_y), F32(1.0F));
  Anisotropy plan;
  plan.probes = clamp(round(sqrt(major / minor)), 1.0F, unit.max_anisotropy());
  plan.lod = log2_of_root(major / (plan.probes * plan.probes));
  for (unsigned axis = 0; axis < 2; ++axis)
    plan.axis[axis] = select(plan.probes > 1.0F, select(along_x > along_y, gradients.x[axis], gradients.y[axis]), 0.0F);
  return plan;
}

I32 biased_lod(const Unit& unit, I32 lod, F32 shader_bias) {
  if (shader_bias.constant() == 0.0F) return lod + unit.fixed_lod_bias();
  return lod + round_to_i32(clamp(unit.lod_bias() + shader_bias, -max_lod_bias, max_lod_bias) * float{fixed_one});
}

LevelChoice choose_level(const Unit& unit, I32 biased) {
  const SamplerKey& key = unit.key;
  LevelChoice choice;
  if (key.min_filter == key.mag_filter) {
    choice.linear = key.min_filter == Filter::linear;
  } else {
    choice.linear = key.min_filter == Filter::linear ? biased > unit.minifies_above() : biased <= unit.minifies_above();
  }
  if (key.mip_filter == MipFilter::none) return choice;
  const I32 bounded = clamp(biased, unit.min_level(), unit.max_level());
  if (key.mip_filter == MipFilter::linear) {
    choice.level = bounded >> fraction_bits;
    choice.fraction = U32(bounded);
  } else {
    choice.level = (bounded + (fixed_one / 2 - 1)) >> fraction_bits;
  }
  return choice;
}

}  // namespace lp::driver::sampling
