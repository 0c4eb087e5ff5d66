#pragma once

#include "gallium/lanepipe/raster/emit.h"
#include "gallium/lanepipe/raster/keys.h"

namespace lp::driver {

/// The rows that only the raster routine reads. Places count in pixels from the triangle's *origin*: the first block
/// of its box within the tile. Pairs are packed as x | y << 16.
///
/// A sample at pixel (x, y) is inside an edge if `a * x + b * y > threshold`.
enum EdgeRow : uint8_t {
  edge_first_pixel,  ///< Of the box, after the scissor.
  edge_last_pixel,
  edge_first_stamp,  ///< As StampHeader::place.
  edge_steps,        ///< Three rows, as are the next three kinds: a and b as a pair, if they are narrow enough.
  edge_a = edge_steps + 3,
  edge_b = edge_a + 3,
  edge_any_threshold = edge_b + 3,              ///< At a stamp's first pixel, for some of its samples to be inside,
  edge_all_threshold = edge_any_threshold + 3,  ///< and for all of them.
  edge_threshold = edge_all_threshold + 3       ///< Three rows for each place of a sample.
};

/// What a routine whose first arguments are a TileCall and a Run works on.
struct SetupPointers {
  SetupPointers(jit::Builder& b, const RasterKey& key);

  jit::Ptr call;
  jit::Ptr run;
  jit::Ptr part;
  jit::Ptr values;     ///< FragmentValues
  jit::Ptr edges;      ///< Room for the EdgeRows,
  jit::Ptr setup;      ///< and for the SetupRows, which the routine must find.
  jit::Ptr triangles;  ///< The first of the vector at hand, in its first field.
};

/// Goes through the vectors that hold any of the run's triangles. `body` gets a bit for each of those.
void for_each_vector(jit::Builder& b, SetupPointers& pointers, FunctionRef<void(jit::U32 triangles)> body);

/// Sets a vector of triangles up for one tile. Returns those that are *simple*: their steps fit in 16 bits, and the
/// scissor cuts nothing off them.
jit::Bool emit_setup(jit::Builder& b, const RasterKey& key, const SetupPointers& pointers);

}  // namespace lp::driver
