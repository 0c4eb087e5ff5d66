#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gallium/lanepipe/raster/state.h"

namespace lp::driver {

/// The consecutive stamps of one draw, as offsets into the list.
struct Segment {
  const FragmentState* state = nullptr;
  uint32_t first = 0;
  uint32_t end = 0;
};

/// Takes from each stamp the samples that a later one will paint over, and drops the stamps that have none left.
/// Every stamp in the list has passed the tests in its turn, so the last opaque one on a sample is the one that shows.
void remove_hidden(std::byte* stamps, std::span<Segment> segments, unsigned samples);

}  // namespace lp::driver
