#pragma once

#include <optional>

#include "gallium/lanepipe/raster/emit.h"
#include "gallium/lanepipe/raster/keys.h"

namespace lp::driver {

/// One sample of a stamp, on its way to the tests.
struct TestedSample {
  StampPlace place;
  jit::U32 sample;
  jit::Bool covered;
  jit::F32 depth;
  jit::U32 back_facing;                       ///< 0 or 1.
  std::optional<jit::U32> stencil_reference;  ///< From the shader.
};

/// Tests and updates stencil and depth (GL 4.6, sections 17.3.3 and 17.3.4), and returns the lanes that pass.
/// `call` points to a TileCall and `values` to FragmentValues.
jit::Bool emit_tests(jit::Builder& b, const TestKey& key, jit::Ptr call, jit::Ptr values, TestedSample in);

}  // namespace lp::driver
