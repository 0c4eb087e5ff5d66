#pragma once

#include "gallium/lanepipe/resource/image.h"
#include "gallium/pipe/context.h"

/// Moves texels between the blocks of images and rows in ordinary memory, as pipe::Context describes it.
namespace lp::driver {

/// In place of a sample: all of them, resolved when reading and alike when writing.
constexpr int every_sample = -1;

/// Reads one tile's part of `area`. `rows` stand for the whole of `area`. The image is left exactly as it is.
void read_tile(const Image& image, TileIndex tile, const Rect& area, const pipe::HostRows<std::byte>& rows,
               int sample = every_sample);

void write_tile(const Image& image, TileIndex tile, const Rect& area, const pipe::HostRows<const std::byte>& rows,
                int sample = every_sample);

/// Fills one tile's part of `area`, in `to`, from the pixels of `from` that lie (dx, dy) further.
void copy_to_tile(const Image& to, TileIndex tile, const Rect& area, const Image& from, int32_t dx, int32_t dy,
                  pipe::Aspects aspects);

}  // namespace lp::driver
