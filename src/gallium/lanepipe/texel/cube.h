#pragma once

#include "gallium/lanepipe/texel/footprint.h"

namespace lp::driver::sampling {

using Vector = std::array<F32, 3>;

/// The face of a cube that a direction points at (GL 4.6, section 8.13).
class CubeFace {
 public:
  explicit CubeFace(const Vector& direction);

  I32 index() const;
  /// Where the direction meets the face: s and t.
  Vector coordinates() const;
  /// What a small change of the direction does to those.
  Vector gradient(const Vector& change) const;

 private:
  /// Along s, along t, and out of the face.
  Vector to_face(const Vector& vector) const;

  Bool is_x_;
  Bool is_z_;
  U32 sign_;  ///< The sign bit of the major axis.
  F32 scale_;
  Vector projected_;  ///< Coordinates that count from the centre of the face.
};

/// Replaces the taps that lie outside `face` by texels of its neighbours. `cube` is the image of face 0.
void read_across_edges(const Unit& unit, const Image& cube, I32 face, const Footprint& footprint, Taps& taps);

}  // namespace lp::driver::sampling
