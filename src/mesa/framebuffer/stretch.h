#pragma once

#include <cstdint>
#include <optional>

#include "mesa/context/context.h"

/// Copies that scale, mirror or filter: for blits and mipmaps.
namespace lp::gl {

/// In pixels. The corners may be in either order.
struct Box {
  double x0;
  double y0;
  double x1;
  double y1;
};

/// Between the first layers of two surfaces, of which the source has one sample.
struct Stretch {
  pipe::Surface to;
  Box to_box;
  pipe::Surface from;
  Box from_box;
  bool linear = false;
  std::optional<float> volume_position;  ///< Reads the source as a volume, at this r coordinate.
  pipe::Rect scissor = pipe::everywhere;
};

/// The pixels that it writes: those inside the scissor whose centres come from inside `source`.
pipe::Rect stretched_area(const Stretch& job, const pipe::Rect& source);

/// Draws colours or depth, whichever the destination holds.
void stretch(Context& ctx, const Stretch& job);
void stretch_stencil(Context& ctx, const Stretch& job);

pipe::Rect surface_bounds(const pipe::Surface& surface);
/// A new surface with one sample.
pipe::Surface scratch_surface(Context& ctx, format::Format format, uint32_t width, uint32_t height);

}  // namespace lp::gl
