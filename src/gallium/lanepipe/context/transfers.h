#pragma once

#include <optional>

#include "gallium/lanepipe/scene/queue.h"
#include "gallium/pipe/context.h"

/// Clears, copies and transfers, as pipe::Context describes them. Each becomes a task of the tiles that it touches.
namespace lp::driver {

void clear_color(Queue& queue, const pipe::Surface& surface, const Rect& area, const pipe::Bits4& color,
                 uint8_t write_mask);
void clear_depth_stencil(Queue& queue, const pipe::Surface& surface, const Rect& area, std::optional<float> depth,
                         uint8_t stencil, uint8_t stencil_mask);

void read_rows(Queue& queue, const pipe::Surface& surface, const Rect& area, const pipe::HostRows<std::byte>& rows);
void write_rows(Queue& queue, const pipe::Surface& surface, const Rect& area,
                const pipe::HostRows<const std::byte>& rows);
void copy_area(Queue& queue, const pipe::Surface& to, int32_t x, int32_t y, const pipe::Surface& from, const Rect& area,
               pipe::Aspects aspects);

}  // namespace lp::driver
