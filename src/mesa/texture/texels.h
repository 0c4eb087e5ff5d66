#pragma once

#include <optional>

#include "mesa/pixel/convert.h"
#include "mesa/texture/commands.h"

/// What the commands that define, change and read images share. The checks raise the error when they fail.
namespace lp::gl {

/// The size with a border added, or for a negative one taken off.
Extent with_border(Target target, const Extent& size, int border);

bool check_level(Context& ctx, Target target, GLint level);
/// Whether it names one image without samples, for a command of so many dimensions.
bool check_image_target(Context& ctx, const TextureRef& ref, unsigned dimensions, bool may_be_proxy);
/// The error for images of this target in this format; GL_NO_ERROR if there can be such.
GLenum format_error(Target target, const InternalFormat& format);
/// Whether the pixels are of the kind that the format holds: colours, integers, or depth and stencil.
bool check_pixels_for_format(Context& ctx, const InternalFormat& format, const PixelFormat& pixels);

/// An image that the application asks for.
struct ImageRequest {
  const TextureRef& ref;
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
/// levels. Returns whether the command is to go on.
bool admit_image(Context& ctx, const ImageRequest& request, unsigned levels = 1);

/// Part of an image that exists.
struct Region {
  Texture& texture;
  unsigned level;
  unsigned face;
  Offset offset;  ///< Negative in the border.
  Extent size;
  bool spans_faces = false;  ///< z counts the faces of a cube, which all match.

  /// All of an image, with its border.
  static Region whole(Texture& texture, unsigned level, unsigned face, bool spans_faces = false);
  const TextureImage& image() const { return texture.image(level, face); }
  Region part(const Offset& at, const Extent& extent) const { return {texture, level, face, at, extent, spans_faces}; }
  /// One of the driver's layers of the image.
  pipe::Surface surface(int32_t layer) const;
  /// The blocks of a compressed image that one slice of the region covers, as pixels.
  PixelImage blocks(int32_t slice) const;
};

/// All of the image that a command names, which may be undefined. A cube that is named as a whole must be complete.
std::optional<Region> whole_region(Context& ctx, const TextureRef& ref, GLint level);
/// For the commands that change part of an image.
std::optional<Region> find_region(Context& ctx, const TextureRef& ref, unsigned dimensions, GLint level,
                                  const Offset& offset, const Extent& size);
bool check_region(Context& ctx, const Region& region, GLenum error = GL_INVALID_VALUE);
bool covers_whole_blocks(const Region& region);
/// Whether texels that are not compressed can be stored in the format.
bool check_encodable(Context& ctx, const InternalFormat& format);

// The pixels have the size of the region.
void write_texels(Context& ctx, const Region& region, const PixelImage& pixels, const Conversion& conversion);
void read_texels(Context& ctx, const PixelImage& pixels, const Region& region, const Conversion& conversion);
/// Stores blocks in a compressed image, and decodes them.
void write_blocks(Context& ctx, const Region& region, const PixelImage& blocks);
/// Brings the texels of a compressed image into line with its blocks, in one of the ways that they are viewed.
void decode_blocks(Context& ctx, const Region& region, const Decoding& decoding);
/// Sets every texel of the region to `texel`, which has the format of its surfaces.
void fill_texels(Context& ctx, const Region& region, const std::byte* texel);

/// Every command calls it after it has changed texels, for GL_GENERATE_MIPMAP and for mirrors.
void texels_changed(Context& ctx, const Region& region);

}  // namespace lp::gl
