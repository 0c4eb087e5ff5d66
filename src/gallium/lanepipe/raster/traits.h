#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "gallium/lanepipe/raster/keys.h"
#include "gallium/lanepipe/raster/stamp.h"
#include "gallium/lanepipe/state/linkage.h"

namespace lp::driver {

/// What is the same all over a triangle, to the bit, although in general it varies.
struct TriangleTraits {
  static constexpr unsigned max_inputs = 32;

  std::bitset<4 * max_inputs> constant_components;  ///< Of the fragment shader's inputs.
  bool constant_w = false;

  bool is_constant(unsigned input, unsigned component) const {
    return input < max_inputs && constant_components[4 * input + component];
  }
  bool includes(const TriangleTraits& other) const {
    return (other.constant_components & ~constant_components).none() && (constant_w || !other.constant_w);
  }
};

/// Finds the traits of the triangles that one shader draws.
class TraitFinder {
 public:
  TraitFinder(const Shader& shader, const ShadeKey& key, unsigned lanes);

  /// `triangle` is a StampHeader::setup.
  TriangleTraits operator()(const TileCall& call, uint32_t triangle) const;

 private:
  /// A component that is interpolated.
  struct Component {
    uint16_t bit;
    Row front;
    Row back;
  };

  std::vector<Component> components_;
  PlaneKey planes_;
  unsigned setup_row_bytes_;
};

}  // namespace lp::driver
