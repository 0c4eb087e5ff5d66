#include "gallium/lanepipe/context/transfers.h"

#include <cstdlib>
#include <cstring>

#include "gallium/format/pack.h"
#include "gallium/lanepipe/resource/rows.h"
#include "gallium/lanepipe/schedule/pool.h"
#include "gallium/lanepipe/texel/codec.h"
#include "util/options.h"

namespace lp::driver {
namespace {

/// Up to this many texels are not worth sharing between threads, and are cheap to copy so as not to wait.
bool is_small(const Rect& area) { return int64_t{area.width()} * area.height() <= 256 * 256; }

template <typename Work>
void run_here(const Rect& area, const Work& work) {
  const jit::FloatMode float_mode;
  for_each_tile(area, work);
}

/// Sets the bits `mask`, which takes in the padding of each part that changes wholly.
void clear(Queue& queue, const pipe::Surface& surface, const Rect& asked, const Texel& value, const Texel& mask) {
  Texture& texture = driver_texture(*surface.texture);
  const Image image = image_of(surface);
  const Rect area = asked & image.rect();
  const uint32_t layers = surface.layer_count;
  if (area.empty()) return;
  const Parts parts = image.parts_in(mask);
  // Only a scene that does nothing else can go into a backlog.
  const bool may_postpone = image.backlog && texture.is_sampled_sparsely() && parts != stencil_part;
  // Flags are set as a scene starts. Some programs clear one part many times a frame, which is not worth a scene each.
  const bool may_end_scene = parts == all_parts || may_postpone || !queue.is_writing(texture);
  if (area == image.rect() && mask == image.bits_of(parts) && may_end_scene && !debug(Debug::no_fast_clear)) {
    may_postpone ? queue.submit() : queue.prepare_to_replace(texture);
    queue.use(texture, Use::write);
    texture.note_clear(surface.level);
    for (uint32_t layer = 0; layer < layers; ++layer)
      queue.scene().add_clear({image.layer(layer), value, parts, may_postpone});
    return;
  }
  queue.prepare_to_write(texture);
  queue.use(texture, Use::write);
  queue.add_task(area, [=](TileIndex tile) {
    for (uint32_t layer = 0; layer < layers; ++layer) image.layer(layer).clear(tile, area, value, mask);
  });
}

/// Queues the change of one rectangle of a texture.
template <typename Work>
void change(Queue& queue, Texture& texture, const Rect& area, const Work& work) {
  queue.use(texture, Use::write);
  queue.add_task(area, work);
}

}  // namespace

void clear_color(Queue& queue, const pipe::Surface& surface, const Rect& area, const pipe::Bits4& color,
                 uint8_t write_mask) {
  const format::Description& layout = format::describe(surface.format);
  Texel value{};
  format::pack_color(layout, value.data(), color);
  const Texel mask = written_bits(layout, write_mask);
  if (mask != Texel{}) clear(queue, surface, area, value, mask == written_bits(layout, 0xf) ? all_bits : mask);
}

void clear_depth_stencil(Queue& queue, const pipe::Surface& surface, const Rect& area, std::optional<float> depth,
                         uint8_t stencil, uint8_t stencil_mask) {
  const format::Description& layout = format::describe(surface.format);
  if (!layout.has_depth()) depth.reset();
  if (!layout.has_stencil()) stencil_mask = 0;
  if (!depth && stencil_mask == 0) return;

  Texel value{};
  if (depth) format::pack_depth(layout, value.data(), {&*depth, 1});
  if (stencil_mask != 0) format::pack_stencil(layout, value.data(), {&stencil, 1});
  Texel mask = image_of(surface).bits_of((depth ? depth_part : 0) | (stencil_mask == 0xff ? stencil_part : 0));
  if (stencil_mask != 0) mask[layout.stencil().shift / 32] |= uint32_t{stencil_mask} << layout.stencil().shift % 32;
  clear(queue, surface, area, value, mask);
}

void read_rows(Queue& queue, const pipe::Surface& surface, const Rect& area, const pipe::HostRows<std::byte>& rows) {
  // Where rows overlap, the upper one stays. Tiles would be written in any order.
  if (area.height() > 1 && std::abs(rows.stride) < ptrdiff_t{area.width()} * format::describe(rows.format).bytes) {
    for (int32_t y = area.y0; y < area.y1; ++y) {
      read_rows(queue, surface, {area.x0, y, area.x1, y + 1}, {rows.format, rows.data + (y - area.y0) * rows.stride});
    }
    return;
  }
  const Texture& texture = driver_texture(*surface.texture);
  const auto work = [image = image_of(surface), area, rows](TileIndex tile) { read_tile(image, tile, area, rows); };
  pool().wait_for_users(texture, Use::sample, queue.timeline().get());
  if (is_small(area) && !texture.may_conflict(Use::sample)) return run_here(area, work);
  queue.prepare_to_read_in_place(texture);
  // Each tile is read as soon as it is drawn, while it is still in the cache.
  queue.add_task(area, work);
  queue.finish();
}

void write_rows(Queue& queue, const pipe::Surface& surface, const Rect& area,
                const pipe::HostRows<const std::byte>& rows) {
  Texture& texture = driver_texture(*surface.texture);
  if (area.empty()) return;
  const auto work_from = [&](const pipe::HostRows<const std::byte>& source) {
    return [image = image_of(surface), area, source](TileIndex tile) { write_tile(image, tile, area, source); };
  };
  if (is_small(area) && !texture.may_conflict(Use::write)) return run_here(area, work_from(rows));
  queue.prepare_to_write(texture);
  if (!is_small(area)) {
    change(queue, texture, area, work_from(rows));
    return queue.finish();
  }
  const ptrdiff_t stride = ptrdiff_t{area.width()} * format::describe(rows.format).bytes;
  std::byte* const copy = queue.scene().arena().raw_array<std::byte>(stride * area.height(), 16).data();
  for (int32_t y = 0; y < area.height(); ++y) std::memcpy(copy + y * stride, rows.data + y * rows.stride, stride);
  change(queue, texture, area, work_from({rows.format, copy, stride}));
}

void copy_area(Queue& queue, const pipe::Surface& to, int32_t x, int32_t y, const pipe::Surface& from, const Rect& area,
               pipe::Aspects aspects) {
  if (area.empty()) return;
  const Image source = image_of(from);
  const Image target = image_of(to);
  const int32_t dx = area.x0 - x;
  const int32_t dy = area.y0 - y;
  const bool stays_in_tile = dx == 0 && dy == 0;
  if (source.data == target.data && !stays_in_tile) {
    const Rect whole{0, 0, area.width(), area.height()};
    const pipe::TextureShape shape{.format = from.texture->shape().format,
                                   .width = static_cast<uint32_t>(whole.x1),
                                   .height = static_cast<uint32_t>(whole.y1),
                                   .samples = source.samples};
    const pipe::Surface between{std::make_shared<Texture>(shape), from.format};
    copy_area(queue, between, 0, 0, from, area, pipe::Aspects::all);
    return copy_area(queue, to, x, y, between, whole, aspects);
  }

  Texture& written = driver_texture(*to.texture);
  Texture& read = driver_texture(*from.texture);
  queue.prepare_to_write(written);
  stays_in_tile ? queue.prepare_to_read_in_place(read) : queue.prepare_to_read(read);
  queue.use(read, Use::sample);
  const Rect moved{x, y, x + area.width(), y + area.height()};
  change(queue, written, moved, [=](TileIndex tile) { copy_to_tile(target, tile, moved, source, dx, dy, aspects); });
  if (source.samples > target.samples) queue.submit_to_workers();  // A resolve ends a pass.
}

}  // namespace lp::driver
