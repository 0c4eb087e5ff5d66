#pragma once

// Chapter 8 of the OpenGL specification, one sample at a time and in double precision.

#include <optional>

#include "gallium/lanepipe/texel/rig.h"

namespace lp::driver {

struct Sample {
  std::array<double, 4> coordinates{};
  std::array<int, 3> offset{};
  double reference = 0;
  double lod = 0;  ///< Before the sampler's bias.
};

using ExactColor = std::array<double, 4>;

/// Nothing where rounding may decide between two texels, or where the specification leaves the result open.
std::optional<ExactColor> reference_sample(const Binding& binding, const Sample& sample);

/// The face that a direction points at, and s and t there.
std::pair<unsigned, std::array<double, 4>> reference_cube_face(const std::array<double, 4>& direction);

}  // namespace lp::driver
