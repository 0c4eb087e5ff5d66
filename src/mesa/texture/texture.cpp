#include "mesa/texture/texture.h"

#include <algorithm>
#include <utility>

#include "gallium/format/compressed.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

pipe::TextureShape storage_shape(Target target, const ImageShape& image, unsigned levels) {
  return {.format = image.format->storage(),
          .width = static_cast<uint32_t>(image.size.width),
          .height = target == Target::array_1d ? 1 : static_cast<uint32_t>(image.size.height),
          .layers = layer_count(target, image.size) * face_count(target),
          .levels = static_cast<uint8_t>(levels),
          .samples = std::max<uint8_t>(image.samples, 1),
          .volume = target == Target::tex_3d};
}

TextureStorage make_storage(Context& ctx, Target target, const ImageShape& first, unsigned level, unsigned levels) {
  return {ctx.screen.create_texture(storage_shape(target, first, levels)), first.format->storage(),
          static_cast<int8_t>(level)};
}

unsigned chain_length(Target target, const Extent& size, unsigned level) {
  return std::min(full_level_count(target, size), describe(target).levels - level);
}

/// Whether the storage has a place of just this shape for the level.
bool has_place(const TextureStorage& storage, Target target, unsigned level, const ImageShape& image) {
  if (!storage.texture || std::cmp_less(level, storage.first_level)) return false;
  const pipe::TextureShape& have = storage.texture->shape();
  const pipe::TextureShape want = storage_shape(target, image, 1);
  const unsigned index = level - storage.first_level;
  return index < have.levels && have.format == want.format && have.samples == want.samples &&
         have.level_width(index) == want.width && have.level_height(index) == want.height &&
         have.level_layers(index) == want.layers;
}

/// Levels usually arrive largest first, and then all find a place in the chain that the first one started. In any
/// other order they start chains of their own, and move when the texture is used.
TextureStorage find_storage(Context& ctx, const Texture& texture, unsigned level, const ImageShape& shape) {
  for (unsigned other = 0; other <= level; ++other) {
    for (unsigned face = 0; face < face_count(texture.target); ++face) {
      const TextureStorage& storage = texture.image(other, face).storage;
      if (has_place(storage, texture.target, level, shape)) return storage;
    }
  }
  const bool expects_more = level > 0 || texture.parameters.generate_mipmap ||
                            (texture.parameters.sampler.uses_mipmaps() && texture.parameters.max_level > 0);
  return make_storage(ctx, texture.target, shape, level,
                      expects_more ? chain_length(texture.target, shape.size, level) : 1);
}

/// Null unless the image is compressed.
std::shared_ptr<std::byte[]> make_blocks(const ImageShape& shape, unsigned faces) {
  if (!shape.has_texels() || !shape.format->is_compressed()) return nullptr;
  return std::make_unique<std::byte[]>(faces * compressed_bytes(*shape.format, shape.size));
}

pipe::Surface surface_in(const TextureStorage& storage, unsigned level, unsigned layer) {
  return {.texture = storage.texture,
          .format = storage.format,
          .level = static_cast<uint8_t>(level - storage.first_level),
          .layer = storage.first_layer + layer};
}

void move_image(Context& ctx, Texture& texture, unsigned level, unsigned face, const TextureStorage& home) {
  TextureImage& image = texture.image_to_change(level, face);
  const pipe::Rect area{0, 0, image.size.width, texture.target == Target::array_1d ? 1 : image.size.height};
  for (unsigned layer = face; layer < face + layer_count(texture.target, image.size); ++layer) {
    ctx.pipe->copy(surface_in(home, level, layer), 0, 0, surface_in(image.storage, level, layer), area,
                   pipe::Aspects::all);
  }
  image.storage = home;
}

void images_replaced(Context& ctx, Texture& texture) {
  ++texture.generation;
  texture_changed(ctx, texture);
}

/// Leaves the shared memory to the siblings, and goes on with copies (EGL 1.5 section 3.9.1).
void stop_sharing(Context& ctx, Texture& texture) {
  images_replaced(ctx, texture);
  TextureStorage home;
  for (unsigned level = 0; level < describe(texture.target).levels; ++level) {
    for (unsigned face = 0; face < face_count(texture.target); ++face) {
      const TextureImage& image = texture.image(level, face);
      if (!image.has_texels()) continue;
      if (!has_place(home, texture.target, level, image)) {
        home = make_storage(ctx, texture.target, image, level, chain_length(texture.target, image.size, level));
      }
      move_image(ctx, texture, level, face, home);
    }
  }
  texture.sharing = {};
}

/// Images that belong together need only the same effective format (GL 4.6 section 8.17).
bool has_shape(const ImageShape& image, const ImageShape& model, const Extent& size) {
  if (!image.format || image.size != size || image.border != model.border) return false;
  return image.format == model.format || &effective_format(*image.format) == &effective_format(*model.format);
}

bool continues_chain(const Texture& texture, unsigned first, unsigned level) {
  const TextureImage& base = texture.image(first);
  return is_level_complete(texture, level) &&
         has_shape(texture.image(level), base, minify(texture.target, base.size, level - first));
}

Completeness find_completeness(Context& ctx, Texture& texture) {
  const GLint first = texture.first_level();
  if (!is_level_complete(texture, first)) return {};
  const GLint last = texture.last_level();
  bool mipmaps = last >= first;
  for (GLint level = first + 1; level <= last && mipmaps; ++level) mipmaps = continues_chain(texture, first, level);
  gather_levels(ctx, texture, first, mipmaps ? last : first);

  const TextureImage& base = texture.image(first);
  const Format stored = base.storage.format;
  const bool reads_stencil = texture.parameters.depth_stencil_mode == GL_STENCIL_INDEX;
  return {.format = base.format,
          .mipmaps = mipmaps,
          .view = {.texture = base.storage.texture,
                   .format = reads_stencil ? format::to_stencil(stored) : stored,
                   .swizzle = sampled_swizzle(texture.parameters, base, ctx.api),
                   .first_level = static_cast<uint8_t>(first - base.storage.first_level),
                   .level_count = static_cast<uint8_t>(mipmaps ? last - first + 1 : 1),
                   .first_layer = base.storage.first_layer,
                   .layer_count = layer_count(texture.target, base.size) * face_count(texture.target)}};
}

}  // namespace

Texture::Texture(GLuint name, Target target, Api api) : Object(name), target(target) {
  if (describe(target).levels == 1) {
    parameters.sampler.wrap.fill(GL_CLAMP_TO_EDGE);
    parameters.sampler.min_filter = parameters.sampler.mag_filter =
        describe(target).multisample ? GL_NEAREST : GL_LINEAR;
  }
  if (api != Api::compat) parameters.depth_mode = GL_RED;
  if (target == Target::buffer) buffer_format = find_internal_format(api == Api::compat ? GL_LUMINANCE8 : GL_R8);
}

const TextureImage& Texture::image(unsigned level, unsigned face) const {
  static constinit const TextureImage undefined;
  const size_t index = size_t{level} * face_count(target) + face;
  return index < images_.size() ? images_[index] : undefined;
}

TextureImage& Texture::image_to_change(unsigned level, unsigned face) {
  const size_t index = size_t{level} * face_count(target) + face;
  if (index >= images_.size()) images_.resize(index + 1);
  return images_[index];
}

GLint Texture::first_level() const {
  return is_immutable() ? std::min<GLint>(parameters.base_level, view.levels - 1) : parameters.base_level;
}

GLint Texture::last_level() const {
  const GLint first = first_level();
  if (is_immutable()) return std::clamp<GLint>(parameters.max_level, first, view.levels - 1);
  if (!image(first).has_texels()) return -1;
  return std::min(parameters.max_level, first + static_cast<GLint>(chain_length(target, image(first).size, first)) - 1);
}

void texture_changed(Context& ctx, Texture& texture) {
  texture.completeness_is_known = false;
  ctx.dirty.set(Dirty::textures);
  if (ctx.textures.enabled_units != 0) ctx.dirty.set(Dirty::legacy_program);
  if (texture.has_been_attached) ctx.dirty.set(Dirty::framebuffer);
}

TextureImage& define_image(Context& ctx, Texture& texture, unsigned level, unsigned face, const ImageShape& shape) {
  if (texture.sharing) stop_sharing(ctx, texture);
  TextureImage made{shape, shape.has_texels() ? find_storage(ctx, texture, level, shape) : TextureStorage{},
                    make_blocks(shape, 1)};
  TextureImage& image = texture.image_to_change(level, face);
  image = std::move(made);
  images_replaced(ctx, texture);
  return image;
}

void define_levels(Context& ctx, Texture& texture, unsigned levels, const ImageShape& first) {
  const TextureStorage storage = make_storage(ctx, texture.target, first, 0, levels);
  std::vector<TextureImage> images;
  for (unsigned level = 0; level < levels; ++level) {
    ImageShape shape = first;
    shape.size = minify(texture.target, first.size, level);
    // A view may see the faces as layers, so their blocks follow each other.
    const std::shared_ptr<std::byte[]> blocks = make_blocks(shape, face_count(texture.target));
    const size_t face_bytes = blocks ? compressed_bytes(*shape.format, shape.size) : 0;
    for (unsigned face = 0; face < face_count(texture.target); ++face) {
      images.push_back({shape, storage, {blocks, blocks.get() + face * face_bytes}});
    }
  }
  replace_images(ctx, texture, std::move(images));
  make_immutable(texture, levels);
}

void make_immutable(Texture& texture, unsigned levels) {
  texture.view = {.levels = levels, .layers = array_size(texture.target, texture.image(0).size)};
  texture.immutable_levels = levels;
}

void replace_images(Context& ctx, Texture& texture, std::vector<TextureImage> images) {
  texture.replace_images(std::move(images));
  texture.sharing = {};
  images_replaced(ctx, texture);
}

pipe::Surface image_surface(const Texture& texture, unsigned level, unsigned face, unsigned layer) {
  return surface_in(texture.image(level, face).storage, level, face + layer);
}

unsigned layer_count(Target target, const Extent& size) {
  return target == Target::array_1d ? size.height : size.depth;
}

unsigned array_size(Target target, const Extent& size) {
  return target == Target::tex_3d ? 1 : layer_count(target, size) * face_count(target);
}

size_t compressed_bytes(const InternalFormat& format, const Extent& size) {
  return format::image_bytes(format.layout, size.width, size.height) * size.depth;
}

bool is_level_complete(const Texture& texture, unsigned level) {
  const TextureImage& first = texture.image(level);
  if (!first.has_texels()) return false;
  for (unsigned face = 1; face < face_count(texture.target); ++face) {
    if (!has_shape(texture.image(level, face), first, first.size)) return false;
  }
  return true;
}

void gather_levels(Context& ctx, Texture& texture, unsigned first, unsigned last) {
  // Their images are together already, and others may share them where they are.
  if (texture.sharing.is_imported || texture.is_immutable()) return;
  const TextureImage& base = texture.image(first);
  TextureStorage home = base.storage;
  if (!has_place(home, texture.target, last, texture.image(last))) {
    home = make_storage(ctx, texture.target, base, first, chain_length(texture.target, base.size, first));
  }
  bool moved = false;
  for (unsigned level = first; level <= last; ++level) {
    for (unsigned face = 0; face < face_count(texture.target); ++face) {
      if (texture.image(level, face).storage == home) continue;
      move_image(ctx, texture, level, face, home);
      moved = true;
    }
  }
  if (!moved) return;
  // The application cannot know of these copies, so it would not flush them for the contexts that share the texture.
  ctx.pipe->flush();
  images_replaced(ctx, texture);
}

const Completeness& completeness(Context& ctx, Texture& texture) {
  if (!texture.completeness_is_known.load(std::memory_order_acquire)) {
    const std::scoped_lock lock(texture.mutex);
    if (!texture.completeness_is_known) {
      texture.known_completeness = find_completeness(ctx, texture);
      texture.completeness_is_known = true;
    }
  }
  return texture.known_completeness;
}

bool is_complete(Context& ctx, Texture& texture) {
  const Completeness& images = completeness(ctx, texture);
  return images.format && (images.mipmaps || !texture.parameters.sampler.uses_mipmaps());
}

size_t reachable_bytes(const Texture& texture) {
  const size_t texel_bytes = format::describe(texture.buffer_format->buffer_layout()).bytes;
  return std::min(texture.buffer.available(), limits::texture_buffer_texels * texel_bytes);
}

}  // namespace lp::gl
