#pragma once

#include <cstddef>

#include "gallium/lanepipe/resource/image.h"

/// Generated code for blocks of colours that lie side by side. It must run under a FloatMode.
namespace lp::driver {

/// Whether convert_blocks() serves these formats, and is quicker than format::convert_row.
bool converts_blocks(pipe::Format to, pipe::Format from);

/// Gives the bits of format::convert_row.
void convert_blocks(pipe::Format to, std::byte* out, pipe::Format from, const std::byte* in, size_t count);

/// Averages the samples of an image's blocks, as linear floats. `in` is in sample 0.
void average_blocks(const Image& image, std::byte* out, const std::byte* in, size_t count);

}  // namespace lp::driver
