#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "gallium/pipe/state.h"

namespace lp::pipe {

enum class Wrap : uint8_t {
  repeat,
  clamp_to_edge,
  clamp_to_border,
  clamp,  ///< To [0, 1], so that linear filtering takes in half of the border.
  mirrored_repeat,
  mirror_clamp_to_edge,
  mirror_clamp_to_border,
  mirror_clamp,
};

enum class Filter : uint8_t { nearest, linear };
enum class MipFilter : uint8_t { none, nearest, linear };
/// How a filter combines the texels whose weights are not zero.
enum class Reduction : uint8_t { average, min, max };

struct SamplerState {
  std::array<Wrap, 3> wrap{};
  Filter min_filter = Filter::nearest;
  Filter mag_filter = Filter::nearest;
  MipFilter mip_filter = MipFilter::none;
  Reduction reduction = Reduction::average;
  bool compare_enabled = false;
  Compare compare = Compare::less_equal;
  bool seamless_cube = false;
  uint8_t max_anisotropy = 1;
  float lod_bias = 0;
  float min_lod = -1000;
  float max_lod = 1000;
  Bits4 border{};  ///< As red, green, blue and alpha. It is read as a texel of the view's format would be.

  bool operator==(const SamplerState&) const = default;
};

/// What a shader sees of a texture or buffer. With neither, every lookup gives (0, 0, 0, 1).
struct SamplerView {
  std::shared_ptr<Texture> texture;
  std::shared_ptr<Buffer> buffer;  ///< For TextureTarget::buffer.
  Format format = Format::none;    ///< The texture's, or another of the same size.
  format::Swizzles swizzle = format::identity_swizzle;
  uint8_t first_level = 0;
  uint8_t level_count = 1;
  uint32_t first_layer = 0;  ///< A volume is seen from here to its end, or whole if the view has several levels.
  uint32_t layer_count = 1;
  size_t buffer_offset = 0;
  size_t buffer_size = 0;  ///< In bytes. The driver trims it to the buffer.

  bool operator==(const SamplerView&) const = default;
};

/// One level of a texture, or a range of a buffer, for a shader to load from and store to. With neither, loads give
/// zero and stores do nothing.
struct ImageView {
  std::shared_ptr<Texture> texture;
  std::shared_ptr<Buffer> buffer;
  Format format = Format::none;  ///< The texture's, or another of the same size.
  uint8_t level = 0;
  uint32_t first_layer = 0;  ///< A shader whose image has no layers sees this one.
  uint32_t layer_count = 1;
  size_t buffer_offset = 0;
  size_t buffer_size = 0;  ///< In bytes. The driver trims it to the buffer.

  bool operator==(const ImageView&) const = default;
};

}  // namespace lp::pipe
