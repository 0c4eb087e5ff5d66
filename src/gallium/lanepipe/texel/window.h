#pragma once

// Where gathers are slow, taps that lie close together are picked out of whole blocks with permutes.

#include "gallium/lanepipe/texel/footprint.h"

namespace lp::driver::sampling {

/// In blocks. The rows come in pairs.
struct WindowShape {
  unsigned columns;
  unsigned rows;
};

/// The blocks from the least x and y of a footprint on. A vector must hold a whole block.
class Window {
 public:
  Window(const Unit& unit, const Image& image, const Footprint& footprint);

  Bool holds_all_taps(WindowShape shape) const;
  Taps read(WindowShape shape) const;

 private:
  Bool reaches(unsigned tap, unsigned column, unsigned row) const;
  Ptr row_address(unsigned row) const;

  const Unit& unit_;
  const Image& image_;
  unsigned tap_count_;
  // These hold x in their low half and y in their high half.
  U32 origin_;
  std::array<U32, 2> corners_;  ///< The first and the last tap, from the origin.
};

}  // namespace lp::driver::sampling
