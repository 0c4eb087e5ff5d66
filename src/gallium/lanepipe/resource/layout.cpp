#include "gallium/lanepipe/resource/layout.h"

#include "util/bits.h"

namespace lp::driver {
namespace {

/// Rows that lie a multiple of this apart compete for a few sets of the cache.
constexpr uint32_t aliasing_pitch = 1024;

}  // namespace

TextureLayout::TextureLayout(const pipe::TextureShape& shape)
    : texel_bytes(format::describe(shape.format).bytes), samples(shape.samples) {
  const uint32_t block_bytes = block_texels * texel_bytes;
  for (unsigned index = 0; index < shape.levels; ++index) {
    LevelLayout& level = levels[index];
    level = {shape.level_width(index), shape.level_height(index), shape.level_layers(index)};
    level.row_pitch = divide_up(level.width, block_size) * block_bytes;
    if (level.row_pitch % aliasing_pitch == 0 && level.height > block_size)
      level.row_pitch += std::max(block_bytes, 64U);
    level.sample_pitch = align_up(size_t{level.row_pitch} * divide_up(level.height, block_size), 64);
    level.layer_pitch = level.sample_pitch * samples;
    level.offset = bytes;
    level.first_tile = tiles;
    tiles += size_t{divide_up(level.width, tile_size)} * divide_up(level.height, tile_size) * level.layers;
    bytes += level.layer_pitch * level.layers;
  }
}

}  // namespace lp::driver
