#include "gallium/lanepipe/resource/image.h"

#include <algorithm>
#include <cstring>
#include <cwchar>
#include <span>

#include "gallium/lanepipe/resource/backlog.h"

namespace lp::driver {
namespace {

using State = ClearFlags::State;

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

State* Image::state(TileIndex tile) const {
  return *clears ? &(*clears)->tiles[tile.y * divide_up(width, tile_size) + tile.x] : nullptr;
}

void Image::catch_up(TileIndex tile) const {
  if (backlog) backlog->catch_up(tile);
}

void Image::clear(const Texel& value, const Texel& stale) const {
  if (!*clears) {
    const size_t count = size_t{divide_up(width, tile_size)} * divide_up(height, tile_size);
    *clears = std::make_unique<ClearFlags>(ClearFlags{value, stale, std::vector(count, State::drawn)});
  }
  ClearFlags& flags = **clears;
  const State filled = flags.value == value ? State::filled : State::pending;
  for (State& tile : flags.tiles) tile = tile == State::filled ? filled : State::pending;
  flags.value = value;
  flags.stale = stale;
}

void Image::clear(TileIndex tile, const Rect& area, const Texel& value, const Texel& mask) const {
  catch_up(tile);
  const Texel* present = clear_value(tile);
  if (present && *present == value) return;
  open(tile, mask == all_bits ? area : Rect{});
  fill(area & tile.rect() & rect(), value, mask);
}

const Texel* Image::clear_value(TileIndex tile) const {
  const State* flag = state(tile);
  return flag && *flag != State::drawn ? &(*clears)->value : nullptr;
}

void Image::settle(TileIndex tile) const {
  State* flag = state(tile);
  if (!flag || *flag != State::pending) return;
  const Rect area = tile.rect() & rect();
  constexpr size_t larger_than_caches = size_t{32} << 20;
  if (sample_pitch > larger_than_caches) prefetch(*this, area, (*clears)->stale == all_bits ? 64 : block_bytes());
  fill(area, (*clears)->value, (*clears)->stale);
  *flag = State::filled;
}

void Image::open(TileIndex tile, const Rect& overwritten) const {
  State* flag = state(tile);
  if (!flag || *flag == State::drawn) return;
  const Rect whole = tile.rect() & rect();
  if ((overwritten & whole) != whole) settle(tile);
  *flag = State::drawn;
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
