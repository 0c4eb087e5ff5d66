#pragma once

#include <cstdint>

#include "mesa/context/context.h"
#include "mesa/legacy/raster/state.h"

/// Turns images into fragments, which have the data of the raster position and go through the fragment stage.
namespace lp::gl {

/// Where the pixels of an image go along one axis.
struct Span {
  double origin;  ///< Of the image, in the window.
  double zoom;

  /// The window's pixels whose centres lie between the origin and this place in the image end here.
  int32_t window_edge(int32_t image_edge) const;
  /// The place in the image of a place in the window.
  double to_image(double window) const { return (window - origin) / zoom; }
};

/// The window's pixels that an image covers.
pipe::Rect covered_area(const Span& x, const Span& y, int32_t width, int32_t height);

/// Fills `area` from a surface. A mask has zero where it makes a fragment. prepare_draw must have succeeded.
void draw_image(Context& ctx, ImageRole role, const pipe::Surface& image, const Span& x, const Span& y,
                const pipe::Rect& area);

/// Whether the colours of an image would reach the draw buffers unchanged, and do nothing else.
bool colors_pass_through(Context& ctx);

}  // namespace lp::gl
