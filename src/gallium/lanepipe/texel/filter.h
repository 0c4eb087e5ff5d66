#pragma once

#include "gallium/lanepipe/texel/footprint.h"

namespace lp::driver::sampling {

/// A colour on its way through a Filter, in a form that only the filter knows.
using Mixture = std::array<U32, 4>;

/// The arithmetic of filtering. Formats of 8-bit channels stay in 8.8 fixed point, two channels to a word; the rest
/// become floats. A weight is the low byte of a word, in 256ths, and a weight of zero gives exactly the first colour.
class Filter {
 public:
  /// `reference` is what a shadow sampler compares with.
  Filter(const Unit& unit, F32 reference);

  Mixture texel(const TexelWords& words) const;
  Mixture footprint(const Footprint& footprint, const Taps& taps) const;
  Mixture mix(const Mixture& first, const Mixture& second, U32 weight) const;
  /// The values of the format's channels.
  Components channels(const Mixture& mixture) const;

  /// Mixes `make(false)` with `make(true)`. The code is emitted once, and runs again only if some lane needs it.
  Mixture mix_two(U32 weight, FunctionRef<Mixture(Bool second)> make) const;

 private:
  Mixture mix_texels(const TexelWords& first, const TexelWords& second, U32 weight) const;
  F32 mix_floats(F32 first, F32 second, U32 weight) const;
  Bool passes_comparison(const TexelWords& words) const;
  /// The words of a Mixture that are in use.
  unsigned part_count() const;

  const Unit& unit_;
  bool fixed_point_;
  U32 reference_;  ///< As the depth channel would store it.
};

}  // namespace lp::driver::sampling
