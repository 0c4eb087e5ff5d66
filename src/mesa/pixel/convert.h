#pragma once

#include "gallium/pipe/context.h"
#include "mesa/pixel/image.h"

/// Moves pixels between images in memory and the driver's surfaces (GL 4.6 compatibility, sections 8.4.4 to 8.4.5).
namespace lp::gl {

/// What happens to pixels on the way, besides the change of format.
struct Conversion {
  const PixelState* transfer = nullptr;  ///< The scales, biases and maps to apply.
  bool clamp = false;                    ///< Colours and depths go to [0, 1].
  bool luminance_is_red = false;         ///< A source's luminance or intensity gives red alone.
  bool sum_luminance = false;            ///< A destination's luminance takes red + green + blue.
};

/// Whether the conversion is no more than the change of format that the driver can do by itself.
bool is_direct(const PixelFormat& to, const PixelFormat& from, const Conversion& conversion);

/// Between images of one size and format: only the packing differs.
void copy_image(const PixelImage& to, const PixelImage& from);
/// Between images of one size, which both hold colours or both do not. Colour indices need a transfer state.
/// Of depth and stencil, what both have is converted, and the destination keeps the rest.
void convert_image(const PixelImage& to, const PixelImage& from, const Conversion& conversion);

// These act on the first slice of an image, and on a rectangle of its size that lies inside the surface.
void write_surface(pipe::Context& pipe, const pipe::Surface& to, int32_t x, int32_t y, const PixelImage& from,
                   const Conversion& conversion);
void read_surface(pipe::Context& pipe, const PixelImage& to, const pipe::Surface& from, int32_t x, int32_t y,
                  const Conversion& conversion);

}  // namespace lp::gl
