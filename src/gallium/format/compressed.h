#pragma once

#include <cstddef>

#include "gallium/format/format.h"

namespace lp::format {

/// Rows of texels, or of compressed blocks, in host memory.
template <typename Void>
struct Rows {
  Void* data;
  size_t stride;  ///< In bytes.
};

/// The bytes of a tightly packed image in any format.
size_t image_bytes(Format format, unsigned width, unsigned height);

/// Decodes blocks into `width` x `height` texels of `describe(format).decoded`.
void decompress(Format format, Rows<void> texels, Rows<const void> blocks, unsigned width, unsigned height);

/// True for all but ETC and ASTC.
bool can_compress(Format format);

/// Encodes `width` x `height` texels of `describe(format).decoded`. It favours speed over quality.
void compress(Format format, Rows<void> blocks, Rows<const void> texels, unsigned width, unsigned height);

}  // namespace lp::format
