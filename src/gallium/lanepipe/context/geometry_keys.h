#pragma once

#include "gallium/lanepipe/context/bindings.h"
#include "gallium/lanepipe/geometry/tessellator.h"
#include "gallium/lanepipe/raster/keys.h"
#include "gallium/lanepipe/state/linkage.h"

namespace lp::driver {

/// Without the fragment shader.
LinkedShaders geometry_shaders(const Bindings& bound);
TessellationMode tessellation_mode(const Shader& evaluation);

/// The kinds of primitive that may reach the rasteriser, after the polygon mode.
struct Shapes {
  explicit Shapes(const Bindings& bound);

  bool points = false;
  bool lines = false;
  bool polygons = false;
};

/// What a draw has to do before the bins.
struct GeometryKeys {
  GeometryKeys() = default;
  GeometryKeys(const Bindings& bound, const Shapes& shapes, const ShadeKey& shade, bool rasterises);

  LinkageKey linkage;
  bool stipples_lines = false;
  bool has_effects = false;            ///< Some shader stores to memory, and must run even if nothing is drawn.
  bool reads_draw_parameters = false;  ///< Those that differ between the ranges of a draw.
  uint8_t viewports = 1;
  uint8_t patch_size = 0;  ///< The most vertices that a patch has, before or after the control shader.
  uint8_t invocations = 1;
  uint32_t expansion = 1;  ///< About how many primitives one may turn into, after tessellation.
};

}  // namespace lp::driver
