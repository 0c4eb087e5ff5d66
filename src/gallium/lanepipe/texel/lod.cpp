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
Vector alternating_gradient(Builder& b, const Vector& coordinates, const CubeFace* face) {
  Vector change;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const F32 value = coordinates[axis];
    change[axis] = from_quad(b, value, [](unsigned lane) { return lane % 2 ? y_neighbour : x_neighbour; }) -
                   from_quad(b, value, 0);
  }
  return face ? face->gradient(change) : change;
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

/// Half of log2, to within 0.004, and exact for powers of two. The bits of a float are a first estimate.
F32 log2_of_root(F32 square) {
  const F32 estimate = fma(to_f32(as<I32>(square)), 0x1p-23F, -127.0F);
  const F32 fraction = estimate - floor(estimate);
  return fma(fma(-fraction, fraction, fraction), 0.3466F / 2, estimate * 0.5F);
}

/// The larger of two squares, without the sign and payload that a NaN may have.
F32 longer(F32 a, F32 b) { return min(max(a, b), F32(0x1p100F)); }

}  // namespace

Gradients quad_gradients(Builder& b, const Vector& coordinates, const CubeFace* face) {
  const Vector alternating = alternating_gradient(b, coordinates, face);
  Gradients gradients;
  for (unsigned axis = 0; axis < 3; ++axis) {
    gradients.x[axis] = from_quad(b, alternating[axis], 0);
    gradients.y[axis] = from_quad(b, alternating[axis], 1);
  }
  return gradients;
}

F32 lod_from_gradients(const Unit& unit, const Gradients& gradients) {
  return log2_of_root(longer(length_squared(unit, gradients.x), length_squared(unit, gradients.y)));
}

F32 lod_from_quads(const Unit& unit, const Vector& coordinates, const CubeFace* face) {
  const F32 squares = length_squared(unit, alternating_gradient(unit.b, coordinates, face));
  return log2_of_root(longer(from_quad(unit.b, squares, 0), from_quad(unit.b, squares, 1)));
}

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

F32 biased_lod(const Unit& unit, F32 lod, F32 shader_bias) {
  return lod + clamp(unit.lod_bias() + shader_bias, -max_lod_bias, max_lod_bias);
}

LevelChoice choose_level(const Unit& unit, F32 biased) {
  const SamplerKey& key = unit.key;
  const I32 lod = round_to_i32(clamp(biased, unit.min_lod(), unit.max_lod()) * float{fixed_one});
  LevelChoice choice;
  if (key.min_filter == key.mag_filter) {
    choice.linear = key.min_filter == Filter::linear;
  } else {
    choice.linear = key.min_filter == Filter::linear ? lod > 0 : lod <= 0;
  }
  if (key.mip_filter == MipFilter::none) return choice;
  const I32 bounded = clamp(lod, 0, unit.last_level() << fraction_bits);
  if (key.mip_filter == MipFilter::linear) {
    choice.level = bounded >> fraction_bits;
    choice.fraction = U32(bounded);
  } else {
    choice.level = (bounded + (fixed_one / 2 - 1)) >> fraction_bits;
  }
  return choice;
}

}  // namespace lp::driver::sampling
