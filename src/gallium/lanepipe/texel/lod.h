#pragma once

// The level of detail (GL 4.6, section 8.14.1), and the anisotropic filter's share in it.

#include "gallium/lanepipe/texel/cube.h"

namespace lp::driver::sampling {

/// How texture coordinates change from a pixel to its neighbours. For a cube, they are those of the face.
struct Gradients {
  Vector x;
  Vector y;
};

/// The differences within each quad, taken from its first lane.
Gradients quad_gradients(jit::Builder& b, const Vector& coordinates);

/// The level of detail in fixed point, before bias and limits.
I32 lod_from_gradients(const Unit& unit, const Gradients& gradients);
/// The same as from quad_gradients, with half of the arithmetic. `face` is null except for cubes.
I32 lod_from_quads(const Unit& unit, const Vector& coordinates, const CubeFace* face);

/// A level of detail that the shader gives.
I32 fixed_lod(F32 lod);

/// Probes along the longer gradient, each at a finer level than one probe would need.
struct Anisotropy {
  I32 lod;
  F32 probes;  ///< A whole number from one to the sampler's limit.
  Vector axis;
};
Anisotropy plan_anisotropy(const Unit& unit, const Gradients& gradients);

/// Adds the biases of shader and sampler.
I32 biased_lod(const Unit& unit, I32 lod, F32 shader_bias);

struct LevelChoice {
  I32 level;
  U32 fraction;  ///< Its low byte is the weight of the next level. It is zero only at the base level.
  Bool linear = false;
};
LevelChoice choose_level(const Unit& unit, I32 biased);

}  // namespace lp::driver::sampling
