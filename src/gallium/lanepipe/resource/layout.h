#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "gallium/pipe/limits.h"
#include "gallium/pipe/resource.h"

/// How every image is stored, texture or render target.
///
/// An image is rows of 4x4 blocks, and texel (x, y) of a block is its lane 4y + x. A block of texels of up to four
/// bytes is simply its 16 lanes. Wider texels are cut into 32-bit words, and the block holds 16 lanes of word 0, then
/// 16 of word 1, and so on. Each sample has an image of its own, and the samples of a layer lie together.
namespace lp::driver {

constexpr unsigned block_size = 4;
constexpr unsigned block_texels = block_size * block_size;
constexpr unsigned tile_size = 64;

/// Bytes that may be read, and mean nothing, before and after the memory of each texture and buffer.
constexpr size_t memory_slack = 256;

struct LevelLayout {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 0;
  uint32_t row_pitch = 0;   ///< From one row of blocks to the next. A multiple of the size of a block.
  size_t sample_pitch = 0;  ///< A multiple of 64, as are the other two.
  size_t layer_pitch = 0;
  size_t offset = 0;      ///< From the start of the texture.
  size_t first_tile = 0;  ///< The tiles of the levels before it, in all their layers.
};

/// The memory of a texture. Its start is aligned to 64 bytes.
struct TextureLayout {
  TextureLayout() = default;
  explicit TextureLayout(const pipe::TextureShape& shape);

  uint32_t texel_bytes = 0;
  uint32_t samples = 1;
  std::array<LevelLayout, pipe::max_texture_levels + 1> levels{};
  size_t bytes = 0;
  size_t tiles = 0;
};

/// Where the first word of a texel lies in its image. The next word is 64 bytes further.
constexpr size_t texel_offset(uint32_t x, uint32_t y, size_t row_pitch, unsigned texel_bytes) {
  const unsigned lane = y % block_size * block_size + x % block_size;
  return y / block_size * row_pitch + size_t{x} / block_size * block_texels * texel_bytes +
         size_t{lane} * (texel_bytes < 4 ? texel_bytes : 4);
}

}  // namespace lp::driver
