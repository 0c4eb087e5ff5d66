#pragma once

#include <optional>

#include "mesa/pixel/convert.h"
#include "mesa/texture/state.h"

/// What the commands that define, change and read images share. The checks raise the error when they fail.
namespace lp::gl {

/// The size with a border added, or for a negative one taken off.
Extent with_border(Target target, const Extent& size, int border);

bool check_level(Context& ctx, Target target, GLint level);
/// A target without samples, for a command of so many dimensions.
std::optional<ImageTarget> image_target(Context& ctx, GLenum name, unsigned dimensions, bool may_be_proxy);
/// Whether images of the target can have the format.
bool check_format_for_target(Context& ctx, Target target, const InternalFormat& format);
/// Whether the pixels are of the kind that the format holds: colours, integers, or depth and stencil.
bool check_pixels_for_format(Context& ctx, const InternalFormat& format, const PixelFormat& pixels);

/// An image that the application asks for.
struct ImageRequest {
  ImageTarget target;
  GLint level = 0;
  const InternalFormat* format = nullptr;
  GLenum reported_format = GL_NONE;
  Extent size;  ///< With the border.
  GLint border = 0;
  uint8_t samples = 0;
  bool fixed_sample_locations = true;

  ImageShape shape() const;
};

/// Checks all of the request that is the same in every command. For a proxy it also records the answer, for `levels`
/// levels. Returns the texture if the command is to go on.
Texture* admit_image(Context& ctx, const ImageRequest& request, unsigned levels = 1);

/// Part of an image that exists.
struct Region {
  Texture& texture;
  unsigned level;
  unsigned face;
  Offset offset;  ///< Negative in the border.
  Extent size;

  /// All of an image, with its border.
  static Region whole(Texture& texture, unsigned level, unsigned face);
  const TextureImage& image() const { return texture.image(level, face); }
};

/// For the commands that change part of an image.
std::optional<Region> find_region(Context& ctx, GLenum target, unsigned dimensions, GLint level, const Offset& offset,
                                  const Extent& size);
bool check_region(Context& ctx, const Region& region);
bool covers_whole_blocks(const Region& region);
/// Where in TextureImage::blocks the block is that starts at a texel.
size_t block_offset(const TextureImage& image, const Offset& texel);
/// Whether texels that are not compressed can be stored in the format.
bool check_encodable(Context& ctx, const InternalFormat& format);

// The pixels have the size of the region.
void write_texels(Context& ctx, const Region& region, const PixelImage& pixels, const Conversion& conversion);
void read_texels(Context& ctx, const PixelImage& pixels, const Region& region, const Conversion& conversion);
/// Stores tightly packed blocks in a compressed image, and decodes them.
void write_blocks(Context& ctx, const Region& region, const std::byte* blocks);

/// Every command calls it after it has changed texels, for GL_GENERATE_MIPMAP.
void texels_changed(Context& ctx, const Region& region);

}  // namespace lp::gl
