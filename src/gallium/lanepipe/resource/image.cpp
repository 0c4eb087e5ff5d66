#include "gallium/lanepipe/resource/image.h"

#include <algorithm>
#include <cstring>
#include <cwchar>
#include <span>

#include "gallium/lanepipe/resource/backlog.h"

namespace lp::driver {
namespace {

Texel masked(const Texel& value, const Texel& mask) {
  return {value[0] & mask[0], value[1] & mask[1], value[2] & mask[2], value[3] & mask[3]};
}

Texel difference(const Texel& a, const Texel& b) { return {a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]}; }

/// Sets some bits of every texel of blocks that lie side by side.
void fill_blocks(std::byte* blocks, size_t count, unsigned texel_bytes, const Texel& value, const Texel& mask) {
  using Words = uint32_t __attribute__((vector_size(16)));
  const uint32_t repeat = texel_bytes == 1 ? 0x01010101 : texel_bytes == 2 ? 0x00010001 : 1;
  const uint32_t texel_bits = ~0U / repeat;
  const size_t block_bytes = size_t{block_texels} * texel_bytes;
  if (texel_bytes <= 4 && mask == all_bits) {
    static_assert(sizeof(wchar_t) == sizeof(uint32_t));  // wmemset is the C library's fastest way to repeat a word.
    std::wmemset(reinterpret_cast<wchar_t*>(blocks), static_cast<wchar_t>(value[0] * repeat), count * block_bytes / 4);
    return;
  }
  for (size_t word = 0; word * 4 < texel_bytes; ++word) {
    const uint32_t changed = (mask[word] & texel_bits) * repeat;
    const uint32_t bits = value[word] * repeat & changed;
    for (size_t block = 0; block < count && changed != 0; ++block) {
      const std::span lanes(reinterpret_cast<Words*>(blocks + block * block_bytes + 64 * word),
                            std::min(texel_bytes, 4U));
      for (Words& some : lanes) some = changed == ~0U ? Words{} + bits : (some & ~changed) | bits;
    }
  }
}

/// Sets some bits of the texels of one block that lie in `lanes`, a rectangle within it.
template <typename Word>
void merge_block(std::byte* block, const Rect& lanes, uint32_t value, uint32_t mask) {
  auto* words = reinterpret_cast<Word*>(block);
  for (int32_t y = lanes.y0; y < lanes.y1; ++y) {
    for (int32_t x = lanes.x0; x < lanes.x1; ++x) {
      Word& word = words[y * block_size + x];
      word = static_cast<Word>((word & ~mask) | (value & mask));
    }
  }
}

/// Stores fetch their lines a few at a time. Asking for them all beforehand lets the misses overlap.
/// Inlined by force, since GCC drops a call to a function that does nothing else.
[[gnu::always_inline]] inline void prefetch(const Image& image, const Rect& area, size_t step) {
  const size_t strip_bytes = image.block_bytes() * divide_up<size_t>(area.width(), block_size);
  for (int32_t y = area.y0; y < area.y1; y += block_size) {
    for (size_t offset = 0; offset < strip_bytes; offset += step)
      __builtin_prefetch(image.texel(area.x0, y) + offset, 0, 2);
  }
}

}  // namespace

void Image::catch_up(TileIndex tile) const {
  if (backlog) backlog->catch_up(tile);
}

bool Image::has_two_parts() const {
  const format::Description& layout = format::describe(stored_format);
  return layout.has_depth() && layout.has_stencil();
}

Texel Image::bits_of(Parts parts) const {
  if (parts == 0) return {};
  if (parts == all_parts || !has_two_parts()) return all_bits;
  const uint32_t stencil = texel_bytes == 4 ? 0xffU << format::describe(stored_format).stencil().shift : 0;
  return parts == depth_part ? Texel{~stencil} : Texel{stencil, texel_bytes == 4 ? 0 : ~0U};
}

Parts Image::parts_in(const Texel& bits) const {
  const auto holds_any = [&](Parts part) { return masked(bits, bits_of(part)) != Texel{} ? part : 0; };
  return holds_any(depth_part) | holds_any(stencil_part);
}

bool Image::covers(const Rect& area, TileIndex tile) const {
  const Rect whole = tile.rect() & rect();
  return (area & whole) == whole;
}

void Image::clear(const Texel& value, Parts parts) const {
  const Texel change = masked(difference(*cleared_to, value), bits_of(parts));
  const Parts changed = parts_in(change);
  for (TileFlags& tile : std::span(tile_flags, tile_count())) {
    tile.stale |= (tile.drawn & parts) | changed;
    tile.drawn &= ~parts;
  }
  *cleared_to = difference(*cleared_to, change);
}

void Image::clear(TileIndex tile, const Rect& area, const Texel& value, const Texel& mask) const {
  catch_up(tile);
  const Parts parts = parts_in(mask);
  if ((flags(tile).drawn & parts) == 0 && masked(difference(*cleared_to, value), mask) == Texel{}) return;
  open(tile, parts, mask == bits_of(parts) ? area : Rect{});
  fill(area & tile.rect() & rect(), value, mask);
}

void Image::refresh(TileIndex tile, std::byte* blocks, size_t count) const {
  fill_blocks(blocks, count, texel_bytes, *cleared_to, bits_of(flags(tile).stale));
}

void Image::settle(TileIndex tile, Parts parts) const {
  TileFlags& state = flags(tile);
  if ((state.stale & parts) == 0) return;
  // Parts that share a word are quicker to write together.
  const Parts written = texel_bytes == 8 && has_two_parts() ? state.stale & parts : all_parts & ~state.drawn;
  const Rect area = tile.rect() & rect();
  constexpr size_t larger_than_caches = size_t{32} << 20;
  if (sample_pitch > larger_than_caches) prefetch(*this, area, written == depth_part ? block_bytes() : 64);
  fill(area, *cleared_to, bits_of(written));
  state.stale &= ~written;
}

void Image::open(TileIndex tile, Parts parts, const Rect& overwritten) const {
  TileFlags& state = flags(tile);
  if ((state.drawn & parts) == parts) return;
  if (!has_two_parts()) parts = all_parts;
  // New memory is filled too: a page that is read before it is written takes two faults, and loses its huge page.
  state.stale |= parts & ~state.drawn;
  if (!covers(overwritten, tile)) settle(tile, parts);
  state.stale &= ~parts;
  state.drawn |= parts;
}

void Image::fill(const Rect& area, const Texel& value, const Texel& mask) const {
  constexpr int32_t size = block_size;
  // The texels that pad the last blocks belong to nobody, and taking them in makes those blocks whole.
  const Rect padded{area.x0, area.y0, area.x1 == rect().x1 ? align_up(area.x1, size) : area.x1,
                    area.y1 == rect().y1 ? align_up(area.y1, size) : area.y1};
  const auto merge = texel_bytes == 1   ? merge_block<uint8_t>
                     : texel_bytes == 2 ? merge_block<uint16_t>
                                        : merge_block<uint32_t>;
  for (unsigned sample = 0; sample < samples; ++sample) {
    for (int32_t y = padded.y0 & -size; y < padded.y1; y += size) {
      for (int32_t x = padded.x0 & -size; x < padded.x1;) {
        const Rect lanes = Rect{padded.x0 - x, padded.y0 - y, padded.x1 - x, padded.y1 - y} & Rect{0, 0, size, size};
        std::byte* const block = texel(x, y, sample);
        if (lanes == Rect{0, 0, size, size}) {
          const int32_t count = (padded.x1 - x) / size;
          fill_blocks(block, count, texel_bytes, value, mask);
          x += count * size;
          continue;
        }
        for (size_t word = 0; word * 4 < texel_bytes; ++word) merge(block + 64 * word, lanes, value[word], mask[word]);
        x += size;
      }
    }
  }
}

}  // namespace lp::driver
