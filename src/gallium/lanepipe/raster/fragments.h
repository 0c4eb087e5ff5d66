#pragma once

#include <memory>
#include <optional>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/raster/traits.h"
#include "gallium/lanepipe/state/unit_keys.h"

namespace lp::driver {

/// What a routine may assume of the stamps that it is given.
struct StampPromise {
  unsigned strands = 1;                    ///< Their number is a multiple of this.
  std::optional<TriangleTraits> triangle;  ///< They belong to one triangle, with at least these traits.
};

/// One piece of code for the routine of shade.h.
std::unique_ptr<jit::Routine> compile_fragment_routine(const Shader& shader, const ShadeKey& key, const UnitKeys& units,
                                                       const StampPromise& promise);

}  // namespace lp::driver
