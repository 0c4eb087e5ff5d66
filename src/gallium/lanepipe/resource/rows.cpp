#include "gallium/lanepipe/resource/rows.h"

#include <cstring>

#include "gallium/format/conversion.h"
#include "gallium/format/pack.h"
#include "gallium/lanepipe/resource/convert.h"
#include "gallium/lanepipe/resource/memory.h"
#include "gallium/lanepipe/statistics.h"
#include "util/per_thread.h"

namespace lp::driver {
namespace {

using format::Format;

constexpr int32_t side = block_size;
constexpr size_t widest_texel = sizeof(Texel);
constexpr size_t strip_texels = size_t{tile_size} * block_size;

/// A *strip* is a row of blocks within a tile.
struct Buffers {
  alignas(64) std::array<std::byte, strip_texels * widest_texel> blocks;
  alignas(64) std::array<std::byte, strip_texels * widest_texel> rows;
  alignas(64) std::array<std::byte, strip_texels * widest_texel> converted;
  alignas(64) std::array<std::byte, size_t{tile_size} * tile_size * widest_texel> tile;
};

enum class Direction : uint8_t { to_rows, to_blocks };

template <unsigned bytes, Direction direction>
void move_strip_of(std::byte* blocks, size_t count, std::byte* rows, ptrdiff_t stride) {
  const auto move = [](std::byte* in_block, std::byte* in_row, size_t size) {
    direction == Direction::to_rows ? std::memcpy(in_row, in_block, size) : std::memcpy(in_block, in_row, size);
  };
  for (size_t y = 0; y < block_size; ++y, rows += stride) {
    for (size_t index = 0; index < count; ++index) {
      std::byte* const block = blocks + index * block_texels * bytes;
      std::byte* const row = rows + index * block_size * bytes;
      if constexpr (bytes <= 4) {
        move(block + y * block_size * bytes, row, size_t{block_size} * bytes);
      } else {
        for (size_t word = 0; word < bytes / 4; ++word) {
          for (size_t x = 0; x < block_size; ++x)
            move(block + word * 64 + y * 16 + x * 4, row + x * bytes + word * 4, 4);
        }
      }
    }
  }
}

/// Moves `count` blocks to or from four rows.
template <Direction direction>
void move_strip(unsigned texel_bytes, std::byte* blocks, size_t count, std::byte* rows, ptrdiff_t stride) {
  constexpr std::array by_size{move_strip_of<1, direction>, move_strip_of<2, direction>, move_strip_of<4, direction>,
                               move_strip_of<8, direction>, move_strip_of<16, direction>};
  by_size[std::countr_zero(texel_bytes)](blocks, count, rows, stride);
}

/// One strip's part of a transfer.
struct Strip {
  Rect whole;  ///< The blocks,
  Rect used;   ///< and the texels of them that move.

  size_t blocks() const { return whole.width() / side; }
};

template <typename Visitor>
void for_each_strip(const Rect& part, const Visitor& visit) {
  for (int32_t y = part.y0 & -side; y < part.y1; y += side) {
    const Rect whole{part.x0 & -side, y, align_up(part.x1, side), y + side};
    visit(Strip{whole, whole & part});
  }
}

template <typename Byte>
Byte* host_texel(const pipe::HostRows<Byte>& rows, const Rect& area, int32_t x, int32_t y) {
  return rows.data + (y - area.y0) * rows.stride + ptrdiff_t{x - area.x0} * format::describe(rows.format).bytes;
}

template <typename Byte>
[[gnu::always_inline]] inline void prefetch(const pipe::HostRows<Byte>& rows, const Rect& area, const Rect& part) {
  prefetch_rows(host_texel(rows, area, part.x0, part.y0), size_t{format::describe(rows.format).bytes} * part.width(),
                part.height(), rows.stride);
}

bool is_plain_bytes(const format::Description& layout) {
  return !layout.srgb && layout.type() == format::ChannelType::unorm && layout.bytes == layout.channel_count &&
         layout.channels[0].bits == 8;
}

/// Averages the samples of a strip whose channels are all bytes.
void average_bytes(const Image& image, const std::byte* first, size_t size, std::byte* out) {
  using Pairs = uint16_t __attribute__((vector_size(16)));
  const int shift = std::countr_zero(image.samples);
  for (size_t offset = 0; offset < size; offset += sizeof(Pairs)) {
    Pairs low = Pairs{} + static_cast<uint16_t>(image.samples / 2);
    Pairs high = low;
    for (unsigned sample = 0; sample < image.samples; ++sample) {
      const Pairs pairs = *reinterpret_cast<const Pairs*>(first + sample * image.sample_pitch + offset);
      low += pairs & 0xff;
      high += pairs >> 8;
    }
    *reinterpret_cast<Pairs*>(out + offset) = low >> shift | high >> shift << 8;
  }
}

/// The blocks of a strip, in the image or resolved into `buffers`.
std::byte* blocks_to_read(const Image& image, const Strip& strip, int sample, Buffers& buffers) {
  std::byte* const first = image.texel(strip.whole.x0, strip.whole.y0, std::max(sample, 0));
  if (const TileIndex tile = tile_at(strip.whole.x0, strip.whole.y0); image.is_stale(tile)) {
    // Its depth is drawn and its stencil is clear, or the reverse.
    std::memcpy(buffers.blocks.data(), first, strip.blocks() * image.block_bytes());
    image.refresh(tile, buffers.blocks.data(), strip.blocks());
    return buffers.blocks.data();
  }
  if (sample != every_sample || image.samples == 1) return first;
  const format::Description& layout = format::describe(image.format);
  if (!layout.is_color() || layout.is_integer()) return first;
  if (is_plain_bytes(layout)) {
    average_bytes(image, first, strip.blocks() * image.block_bytes(), buffers.blocks.data());
  } else {
    average_blocks(image, buffers.blocks.data(), first, strip.blocks());
  }
  return buffers.blocks.data();
}

/// Generated code pays from about this size on.
bool converts_quickly(Format to, Format from, const Rect& area) {
  return int64_t{area.width()} * area.height() >= int64_t{tile_size} * tile_size && converts_blocks(to, from);
}

/// The format that has the image's texels while they are rows. Generated code converts between it and the image's.
Format row_format(Format image, Format host, const Rect& area) {
  const Format padded = format::padded(host);
  return converts_quickly(image, padded, area) && !format::RowConversion(image, host).only_moves() ? padded : image;
}

/// Whether a conversion leaves some of the destination as it was.
bool keeps_part(Format to, Format from) {
  const format::Description& target = format::describe(to);
  const format::Description& source = format::describe(from);
  return target.has_depth() && target.has_stencil() && !(source.has_depth() && source.has_stencil());
}

void read_clear(const Image& image, const Texel& value, const Rect& part, std::byte* out,
                const pipe::HostRows<std::byte>& rows, Buffers& buffers) {
  const size_t width = part.width();
  for (size_t x = 0; x < width; ++x) std::memcpy(&buffers.rows[x * image.texel_bytes], value.data(), image.texel_bytes);
  for (int32_t y = 0; y < part.height(); ++y) {
    if (y == 0 || keeps_part(rows.format, image.format)) {
      format::convert_row(rows.format, out + y * rows.stride, image.format, buffers.rows.data(), width);
    } else {
      std::memcpy(out + y * rows.stride, out, width * format::describe(rows.format).bytes);
    }
  }
}

/// Makes `buffers.converted` a strip of `format`, which is that of the rows or the same with padding.
void gather_strip(Format format, const Strip& strip, pipe::HostRows<const std::byte> rows, Buffers& buffers) {
  const ptrdiff_t bytes = format::describe(format).bytes;
  if (format != rows.format) {
    const format::RowConversion pad(format, rows.format);
    const ptrdiff_t stride = strip.whole.width() * bytes;
    for (int32_t y = 0; y < side; ++y) pad(&buffers.rows[y * stride], rows.data + y * rows.stride, strip.whole.width());
    rows = {format, buffers.rows.data(), stride};
  }
  move_strip<Direction::to_blocks>(bytes, buffers.converted.data(), strip.blocks(), const_cast<std::byte*>(rows.data),
                                   rows.stride);
}

/// Copies, resolves or converts whole blocks, without going through rows.
void copy_blocks(const Image& to, TileIndex tile, const Rect& part, const Image& from) {
  to.open(tile, all_parts, part);
  Buffers& buffers = per_thread<Buffers>();
  for (int sample = 0; sample < to.samples; ++sample) {
    for_each_strip(part, [&](const Strip& strip) {
      const std::byte* blocks =
          blocks_to_read(from, strip, to.samples == from.samples ? sample : every_sample, buffers);
      std::byte* const out = to.texel(strip.whole.x0, strip.whole.y0, sample);
      if (to.format != from.format) return convert_blocks(to.format, out, from.format, blocks, strip.blocks());
      std::memmove(out, blocks, strip.blocks() * to.block_bytes());
    });
  }
}

/// Whether an area's edges are those of blocks, or of the image.
bool is_whole_blocks(const Rect& area, const Image& image) {
  return (area.x0 | area.y0) % side == 0 && (area.x1 % side == 0 || area.x1 == image.rect().x1) &&
         (area.y1 % side == 0 || area.y1 == image.rect().y1);
}

/// A format that carries the chosen parts of a texel of `format`, and no others.
Format carrier(Format format, pipe::Aspects aspects) {
  if (aspects == pipe::Aspects::all) return format;
  if (aspects == pipe::Aspects::stencil) return Format::s8_uint;
  if (format == Format::z24_unorm_s8_uint) return Format::z24x8_unorm;
  return format == Format::z32_float_s8x24_uint ? Format::z32_float : format;
}

}  // namespace

void read_tile(const Image& image, TileIndex tile, const Rect& area, const pipe::HostRows<std::byte>& rows,
               int sample) {
  const Rect part = area & tile.rect();
  if (part.empty()) return;
  image.catch_up(tile);
  count(Counter::bytes_read, size_t{image.texel_bytes} * part.width() * part.height());
  prefetch(rows, area, part);
  Buffers& buffers = per_thread<Buffers>();
  if (const Texel* value = image.clear_value(tile)) {
    return read_clear(image, *value, part, host_texel(rows, area, part.x0, part.y0), rows, buffers);
  }
  const Format format = row_format(image.format, rows.format, area);
  const bool converts = format != image.format;
  const format::RowConversion convert(rows.format, format);
  const ptrdiff_t bytes = format::describe(format).bytes;
  for_each_strip(part, [&](const Strip& strip) {
    std::byte* blocks = blocks_to_read(image, strip, sample, buffers);
    if (converts) convert_blocks(format, buffers.converted.data(), image.format, blocks, strip.blocks());
    if (converts) blocks = buffers.converted.data();
    std::byte* out = host_texel(rows, area, strip.used.x0, strip.used.y0);
    if (strip.used == strip.whole && rows.format == format) {
      return move_strip<Direction::to_rows>(bytes, blocks, strip.blocks(), out, rows.stride);
    }
    const ptrdiff_t stride = strip.whole.width() * bytes;
    move_strip<Direction::to_rows>(bytes, blocks, strip.blocks(), buffers.rows.data(), stride);
    for (int32_t y = strip.used.y0; y < strip.used.y1; ++y, out += rows.stride) {
      const std::byte* in = &buffers.rows[(y - strip.whole.y0) * stride + (strip.used.x0 - strip.whole.x0) * bytes];
      convert(out, in, strip.used.width());
    }
  });
}

void write_tile(const Image& image, TileIndex tile, const Rect& area, const pipe::HostRows<const std::byte>& rows,
                int sample) {
  const Rect part = area & tile.rect();
  if (part.empty()) return;
  image.catch_up(tile);
  prefetch(rows, area, part);
  const bool merges = keeps_part(image.format, rows.format);
  image.open(tile, all_parts, merges ? Rect{} : area);
  Buffers& buffers = per_thread<Buffers>();
  const ptrdiff_t bytes = image.texel_bytes;
  const Format format = row_format(image.format, rows.format, area);
  const format::RowConversion convert(image.format, rows.format);
  const auto write_strip = [&](const Strip& strip, unsigned plane) {
    std::byte* const blocks = image.texel(strip.whole.x0, strip.whole.y0, plane);
    const std::byte* in = host_texel(rows, area, strip.used.x0, strip.used.y0);
    if (strip.used == strip.whole && rows.format == image.format) {
      return move_strip<Direction::to_blocks>(bytes, blocks, strip.blocks(), const_cast<std::byte*>(in), rows.stride);
    }
    if (strip.used == strip.whole && format != image.format) {
      gather_strip(format, strip, {rows.format, in, rows.stride}, buffers);
      return convert_blocks(image.format, blocks, format, buffers.converted.data(), strip.blocks());
    }
    const ptrdiff_t stride = strip.whole.width() * bytes;
    if (merges || strip.used != strip.whole) {
      move_strip<Direction::to_rows>(bytes, blocks, strip.blocks(), buffers.rows.data(), stride);
    }
    for (int32_t y = strip.used.y0; y < strip.used.y1; ++y, in += rows.stride) {
      std::byte* out = &buffers.rows[(y - strip.whole.y0) * stride + (strip.used.x0 - strip.whole.x0) * bytes];
      convert(out, in, strip.used.width());
    }
    move_strip<Direction::to_blocks>(bytes, blocks, strip.blocks(), buffers.rows.data(), stride);
  };
  for (int plane = std::max(sample, 0); plane < (sample == every_sample ? image.samples : sample + 1); ++plane) {
    for_each_strip(part, [&](const Strip& strip) { write_strip(strip, plane); });
  }
}

void copy_to_tile(const Image& to, TileIndex tile, const Rect& area, const Image& from, int32_t dx, int32_t dy,
                  pipe::Aspects aspects) {
  const Rect part = area & tile.rect();
  if (part.empty()) return;
  const Rect source{part.x0 + dx, part.y0 + dy, part.x1 + dx, part.y1 + dy};
  const Format format = carrier(from.format, aspects);
  if (dx == 0 && dy == 0 && format == from.format && is_whole_blocks(part, to)) {
    from.catch_up(tile);
    to.catch_up(tile);
    const Texel* value = from.clear_value(tile);
    if (value && format == to.format) return to.clear(tile, part, *value, all_bits);
    if (!value && (format == to.format || converts_quickly(to.format, format, area)))
      return copy_blocks(to, tile, part, from);
  }
  std::byte* const buffer = per_thread<Buffers>().tile.data();
  const ptrdiff_t stride = ptrdiff_t{part.width()} * format::describe(format).bytes;
  const auto copy = [&](int sample) {
    for_each_tile(source, [&](TileIndex read) { read_tile(from, read, source, {format, buffer, stride}, sample); });
    write_tile(to, tile, part, {format, buffer, stride}, sample);
  };
  if (to.samples != from.samples) return copy(every_sample);
  for (int sample = 0; sample < to.samples; ++sample) copy(sample);
}

}  // namespace lp::driver
