#pragma once

#include "gallium/lanepipe/context/bindings.h"
#include "gallium/lanepipe/raster/keys.h"
#include "gallium/lanepipe/state/linkage.h"

namespace lp::driver {

/// What a draw really has to do, and in which routine.
struct PipelineKeys {
  PipelineKeys() = default;
  explicit PipelineKeys(const Bindings& bound);

  LinkageKey linkage;
  RasterKey raster;
  ShadeKey shade;
  FragmentCode fragment;    ///< Without its routines.
  bool rasterises = false;  ///< Some fragment could make a difference.
  bool stipples_lines = false;
  bool writes_stencil = false;
  uint32_t expansion = 1;  ///< About how many primitives one may turn into.
};

}  // namespace lp::driver
