#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"

namespace lp::driver {

/// The triangles that are left: the arrays of TriangleField, and the first and last tile of each, as x | y << 16.
struct Survivors {
  static constexpr unsigned capacity = Batch::max_primitives;
  using Field = std::array<uint32_t, capacity + jit::max_lanes>;

  alignas(64) std::array<Field, triangle_fields> fields;
  Field first_tile;
  Field last_tile;
};

/// What becomes of the triangles that wind one way.
struct Facing {
  uint32_t keep = 1;
  uint32_t bits = 0;  ///< back_facing_bit or zero.
};

struct CullCall {
  std::array<const uint32_t*, 3> corners{};  ///< The provoking vertex first.
  const uint32_t* ids = nullptr;
  const Place* places = nullptr;
  uint32_t count = 0;        ///< Up to Survivors::capacity.
  uint32_t chunk_bytes = 0;  ///< Of the varyings alone.
  int32_t sample_reach = 0;  ///< How far a sample can be from its pixel's centre, in subpixels.
  Rect bounds;
  std::array<Facing, 2> facing;  ///< Counter-clockwise, clockwise.
};

/// uint32_t (const CullCall*, Survivors*): drops the triangles that face away or whose box holds no sample, and returns
/// how many are left. Unless it `interpolates`, it stores only the depth_only_fields.
std::unique_ptr<jit::Routine> compile_cull_routine(bool interpolates);

}  // namespace lp::driver
