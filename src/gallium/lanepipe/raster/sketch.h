#pragma once

#include <optional>
#include <span>

#include "gallium/lanepipe/resource/backlog.h"
#include "gallium/lanepipe/state/bins.h"

/// The depths of single texels, from a tile's triangles. A sketch has the numbers that the raster routine would use,
/// and so gives the same bits.
namespace lp::driver {

/// Sets up the triangles of a tile whose draws have no shader, in `memory`. None if there are too many.
std::optional<Sketch> sketch_tile(TileIndex tile, std::span<const Run* const> runs, BinMemory& memory);

/// Answers a sampler's inquiry, for the lanes that have a bit in `lanes`. Generated code is the caller.
void consult_backlog(void* backlog, Inquiry* inquiry, uint32_t lanes) noexcept;

}  // namespace lp::driver
