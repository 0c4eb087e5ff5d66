#pragma once

#include "gallium/lanepipe/context/geometry_keys.h"
#include "gallium/lanepipe/raster/keys.h"

namespace lp::driver {

/// What a draw really has to do, and in which routine.
struct PipelineKeys {
  PipelineKeys() = default;
  explicit PipelineKeys(const Bindings& bound);

  GeometryKeys geometry;
  RasterKey raster;
  ShadeKey shade;
  FragmentCode fragment;    ///< Without its routines.
  bool rasterises = false;  ///< Some fragment could make a difference.
};

}  // namespace lp::driver
