#include "gallium/lanepipe/texel/image_binding.h"

#include <algorithm>

namespace lp::driver {
namespace {

bool fits(const pipe::ImageView& view, const TextureLayout& layout) {
  return view.texture && view.level < view.texture->shape().levels &&
         view.first_layer < layout.levels[view.level].layers &&
         format::describe(view.format).bytes == layout.texel_bytes && layout.bytes < max_sampled_bytes;
}

bool is_huge(const pipe::ImageView& view, const TextureLayout& layout) {
  const LevelLayout& level = layout.levels[view.level];
  return level.layer_pitch * level.layers > max_byte_offset;
}

}  // namespace

ImageKey make_image_key(tgsi::TextureTarget target, const pipe::ImageView& view, const TextureLayout* layout) {
  if (target == tgsi::TextureTarget::buffer) return {view.buffer ? view.format : format::Format::none, target};
  if (!layout || !fits(view, *layout)) return {.target = target};
  return {view.format, target, is_huge(view, *layout)};
}

ImageDescriptor make_image_descriptor(const pipe::ImageView& view, std::byte* memory, const TextureLayout& layout) {
  if (!fits(view, layout)) return {};
  const LevelLayout& level = layout.levels[view.level];
  const size_t unit = is_huge(view, layout) ? huge_unit : 1;
  return {
      .memory = memory + level.offset + view.first_layer * level.layer_pitch,
      .size = {level.width, level.height, std::clamp(view.layer_count, 1U, level.layers - view.first_layer)},
      .samples = layout.samples,
      .row_pitch = static_cast<uint32_t>(level.row_pitch / unit),
      .sample_pitch = static_cast<uint32_t>(level.sample_pitch / unit),
      .layer_pitch = static_cast<uint32_t>(level.layer_pitch / unit),
  };
}

ImageDescriptor make_image_descriptor(const pipe::ImageView& view, std::byte* memory, size_t size) {
  const size_t start = std::min(view.buffer_offset, size);
  const size_t bytes = std::min({view.buffer_size, size - start, max_byte_offset});
  const unsigned texel_bytes = std::max<unsigned>(format::describe(view.format).bytes, 1);
  return {.memory = memory + start, .size = {static_cast<uint32_t>(bytes / texel_bytes), 1, 1}};
}

}  // namespace lp::driver
