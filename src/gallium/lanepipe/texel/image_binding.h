#pragma once

// What is bound to an image unit, split like a sampler's (binding.h) into a key and a descriptor.

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "gallium/lanepipe/resource/layout.h"
#include "gallium/lanepipe/texel/binding.h"
#include "gallium/pipe/sampler.h"

namespace lp::driver {

struct ImageKey {
  format::Format format = format::Format::none;  ///< `none`: nothing is bound.
  tgsi::TextureTarget target = tgsi::TextureTarget::tex_2d;
  bool huge = false;  ///< As Addressing::huge.

  bool operator==(const ImageKey&) const = default;
};
static_assert(std::has_unique_object_representations_v<ImageKey>);

/// The default is right for a unit to which nothing is bound.
struct ImageDescriptor {
  std::byte* memory = nullptr;     ///< Of the first layer.
  std::array<uint32_t, 3> size{};  ///< Width, height, and layers, faces or slices.
  uint32_t samples = 0;
  uint32_t row_pitch = 0;  ///< In a huge image, pitches count `huge_unit` bytes.
  uint32_t sample_pitch = 0;
  uint32_t layer_pitch = 0;
};

/// `target` is the one that the shader declares. `layout` is that of the view's texture: null for a buffer, or when
/// nothing is bound. A view that does not fit its texture counts as unbound.
ImageKey make_image_key(tgsi::TextureTarget target, const pipe::ImageView& view, const TextureLayout* layout);

/// For a texture whose storage starts at `memory`.
ImageDescriptor make_image_descriptor(const pipe::ImageView& view, std::byte* memory, const TextureLayout& layout);

/// For a buffer of `size` bytes at `memory`. This applies the view's range.
ImageDescriptor make_image_descriptor(const pipe::ImageView& view, std::byte* memory, size_t size);

}  // namespace lp::driver
