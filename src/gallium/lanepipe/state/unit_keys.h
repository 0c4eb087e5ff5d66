#pragma once

#include <vector>

#include "gallium/lanepipe/texel/image_binding.h"

namespace lp::driver {

/// The state of a stage's units that shapes its code.
struct UnitKeys {
  std::vector<SamplerKey> samplers;
  std::vector<ImageKey> images;
};

}  // namespace lp::driver
