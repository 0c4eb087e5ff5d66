#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "gallium/pipe/sampler.h"
#include "mesa/buffer/buffer.h"
#include "mesa/context/context.h"
#include "mesa/texture/target.h"

namespace lp::gl {

class ForeignMemory;

/// The state that sampler objects and textures both have.
struct SamplerParameters {
  std::array<GLenum, 3> wrap{GL_REPEAT, GL_REPEAT, GL_REPEAT};
  GLenum min_filter = GL_NEAREST_MIPMAP_LINEAR;
  GLenum mag_filter = GL_LINEAR;
  GLenum compare_mode = GL_NONE;
  GLenum compare_func = GL_LEQUAL;
  GLenum srgb_decode = GL_DECODE_EXT;
  GLenum reduction = GL_WEIGHTED_AVERAGE_ARB;
  bool seamless_cube = false;
  float lod_bias = 0;
  float min_lod = -1000;
  float max_lod = 1000;
  float max_anisotropy = 1;
  pipe::Bits4 border{};

  bool operator==(const SamplerParameters&) const = default;
  bool uses_mipmaps() const { return min_filter != GL_NEAREST && min_filter != GL_LINEAR; }
};

struct Sampler : Object {
  using Object::Object;

  SamplerParameters parameters;
};

/// All that glTexParameter sets. After changing it, call texture_changed.
struct TextureParameters {
  SamplerParameters sampler;
  GLint base_level = 0;
  GLint max_level = 1000;
  std::array<GLenum, 4> swizzle{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
  GLenum depth_mode = GL_LUMINANCE;
  GLenum depth_stencil_mode = GL_DEPTH_COMPONENT;
  float priority = 1;
  bool generate_mipmap = false;
  std::array<GLint, 4> crop_rect{};  ///< For glDrawTexOES.

  bool operator==(const TextureParameters&) const = default;
};

/// One of the driver's textures, which holds some of the levels of a GL texture.
struct TextureStorage {
  std::shared_ptr<pipe::Texture> texture;
  Format format = Format::none;  ///< The texture's own, unless this is a view.
  /// The GL level that its level 0 holds. A view or an EGLImage of a later level makes it negative.
  int8_t first_level = 0;
  uint32_t first_layer = 0;  ///< Where a view or an EGLImage starts.

  bool operator==(const TextureStorage&) const = default;
};

/// What the application says of an image.
struct ImageShape {
  const InternalFormat* format = nullptr;  ///< Null while the image is undefined.
  GLenum reported_format = GL_RGBA;
  Extent size;         ///< Without the border.
  uint8_t border = 0;  ///< Its texels are accepted, but not kept.
  uint8_t samples = 0;
  bool fixed_sample_locations = true;

  bool has_texels() const { return format != nullptr && !size.empty(); }
  /// Whether the application named only the base format.
  bool is_unsized() const { return reported_format == format->base; }
};

/// One level of one face.
struct TextureImage : ImageShape {
  TextureStorage storage;
  /// A compressed image as it was given, tightly packed; the storage holds it decoded. Views share the memory.
  std::shared_ptr<std::byte[]> blocks;
};

/// What an EGLImage handle stands for: one layer of one level, whose memory all its siblings share.
struct EglImage {
  ImageShape shape;
  pipe::Surface surface;
  std::shared_ptr<ForeignMemory> memory;  ///< What the surface mirrors, if anything.
  bool external_only = false;
};

/// How the storage of a texture or renderbuffer is shared through EGLImages.
struct ImageSharing {
  bool is_imported = false;
  std::vector<std::weak_ptr<const EglImage>> exports;
  std::shared_ptr<const EglImage> foreign;  ///< The image that was imported, if it mirrors foreign memory.

  /// The siblings of an export may outlive it, so one that has expired still counts.
  explicit operator bool() const { return is_imported || !exports.empty(); }
};

/// Which images of a texture can be sampled together (GL 4.6 section 8.17).
struct Completeness {
  const InternalFormat* format = nullptr;  ///< Null if not even the base level can.
  bool mipmaps = false;
  pipe::SamplerView view;
};

/// The part of its storage that an immutable texture sees.
struct ViewRange {
  GLuint first_level = 0;
  GLuint levels = 0;  ///< Zero for a texture that is not immutable.
  GLuint first_layer = 0;
  GLuint layers = 0;
};

/// The texels that compressed blocks give in one of the formats that view them.
struct Decoding {
  Format compressed;
  std::shared_ptr<pipe::Texture> texels;
};

struct Texture : Object {
  Texture(GLuint name, Target target, Api api);

  /// An undefined image for a level that has never been given one.
  const TextureImage& image(unsigned level, unsigned face = 0) const;
  TextureImage& image_to_change(unsigned level, unsigned face = 0);
  /// By level, and within a level by face.
  void replace_images(std::vector<TextureImage> images) { images_ = std::move(images); }
  /// The range that sampling may use. The last is below the first if there is none.
  GLint first_level() const;
  GLint last_level() const;
  bool is_immutable() const { return view.levels != 0; }

  const Target target;
  TextureParameters parameters;
  ViewRange view;
  uint8_t immutable_levels = 0;    ///< Of the texture that made the storage.
  bool deleted = false;            ///< It has lost its name.
  bool has_been_attached = false;  ///< To a framebuffer.
  ImageSharing sharing;
  /// Shared between a compressed texture and its views, if it has any.
  std::shared_ptr<std::vector<Decoding>> decodings;

  BufferRange buffer;  ///< For Target::buffer.
  const InternalFormat* buffer_format = nullptr;

  /// Changes whenever an image is replaced or moved, or the range of levels changes, so that framebuffers can tell.
  std::atomic<uint32_t> generation = 0;

  // What completeness() has worked out. Contexts that share the texture may ask at the same time.
  std::mutex mutex;
  std::atomic<bool> completeness_is_known = false;
  Completeness known_completeness;

 private:
  std::vector<TextureImage> images_;
};

/// Tells the context, and the texture's own caches, that its images or parameters have changed.
void texture_changed(Context& ctx, Texture& texture);

/// Replaces an image, and ends any sharing. Its texels are undefined. Throws before it changes any image.
TextureImage& define_image(Context& ctx, Texture& texture, unsigned level, unsigned face, const ImageShape& shape);
/// Replaces all images with a chain of levels in one storage, and makes the texture immutable.
void define_levels(Context& ctx, Texture& texture, unsigned levels, const ImageShape& first);
/// Makes the images that a texture has its final ones.
void make_immutable(Texture& texture, unsigned levels);
/// Replaces all images, and ends any sharing.
void replace_images(Context& ctx, Texture& texture, std::vector<TextureImage> images);

/// One layer of an image that has texels. The layers of a one-dimensional array are its rows.
pipe::Surface image_surface(const Texture& texture, unsigned level, unsigned face, unsigned layer = 0);
/// How many layers the driver sees in an image.
unsigned layer_count(Target target, const Extent& size);

/// The layers and faces that a view can choose from. A volume is one.
unsigned array_size(Target target, const Extent& size);

size_t compressed_bytes(const InternalFormat& format, const Extent& size);

/// Whether the level has texels in every face, all of one size and format.
bool is_level_complete(const Texture& texture, unsigned level);
/// Moves the images of some levels, which must be consistent with each other, into one storage.
void gather_levels(Context& ctx, Texture& texture, unsigned first, unsigned last);

/// The texture's swizzle on top of its depth mode.
format::Swizzles sampled_swizzle(const TextureParameters& parameters, const ImageShape& image, Api api);
/// Cached. It gathers the images that can be sampled.
const Completeness& completeness(Context& ctx, Texture& texture);

/// Whether its own filter finds all the levels that it needs.
bool is_complete(Context& ctx, Texture& texture);
/// The bytes of a buffer texture that shaders can reach.
size_t reachable_bytes(const Texture& texture);

bool can_generate_mipmaps(Api api, const ImageShape& image);
/// Fills the levels below the base level from it, which must be complete.
void generate_mipmaps(Context& ctx, Texture& texture, unsigned first_face, unsigned faces);

}  // namespace lp::gl
