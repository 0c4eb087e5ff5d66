// glTextureView (GL 4.6 section 8.18).

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "mesa/texture/texels.h"
#include "mesa/texture_api.h"

namespace lp::gl {
namespace {

/// Table 8.21: a view keeps the number of axes and of samples, but a plain 2D texture is never seen as a cube.
bool can_view(Target view, Target original) {
  if (view == original) return true;
  const TargetInfo& a = describe(view);
  const TargetInfo& b = describe(original);
  if (original == Target::tex_2d) return view == Target::array_2d;
  return a.axes == b.axes && a.multisample == b.multisample && a.levels == b.levels && (a.levels > 1 || a.multisample);
}

/// `layers` is what remains of `asked` within the original.
bool suits_layers(Target target, GLuint asked, GLuint layers) {
  if (target == Target::cube) return layers == cube_faces;
  if (target == Target::cube_array) return layers % cube_faces == 0;
  return describe(target).is_array() || asked == 1;
}

bool check_layers(Context& ctx, Target target, GLuint asked, GLuint layers, const Extent& size) {
  if (!suits_layers(target, asked, layers))
    return ctx.fail(GL_INVALID_VALUE, "{} cannot have {} layers", Enum{describe(target).name}, layers);
  return !has_cubes(target) || size.width == size.height ||
         ctx.fail(GL_INVALID_OPERATION, "the faces of a cube must be square");
}

/// The texels of the original's blocks as `format` decodes them. The sRGB curve makes no difference to that.
Decoding decoding_for(Context& ctx, Texture& original, const InternalFormat& format) {
  const TextureImage& first = original.image(0);
  if (!original.decodings) {
    original.decodings =
        std::make_shared<std::vector<Decoding>>(1, Decoding{first.format->layout, first.storage.texture});
  }
  for (const Decoding& decoding : *original.decodings) {
    const format::Description& layout = format::describe(decoding.compressed);
    if (layout.encoding == format.description().encoding && layout.type() == format.description().type())
      return decoding;
  }
  pipe::TextureShape shape = first.storage.texture->shape();
  shape.format = format.storage();
  return original.decodings->emplace_back(Decoding{format.layout, ctx.screen.create_texture(shape)});
}

/// `range` is relative to the original.
std::vector<TextureImage> viewed_images(Target target, const Texture& original, const InternalFormat& format,
                                        const ViewRange& range, const std::shared_ptr<pipe::Texture>& texels) {
  std::vector<TextureImage> images;
  for (GLuint level = 0; level < range.levels; ++level) {
    TextureImage image = original.image(range.first_level + level);
    image.storage.texture = texels;
    image.storage.first_level -= static_cast<int8_t>(range.first_level);
    image.storage.first_layer += range.first_layer;
    if (image.format != &format) image.storage.format = format.storage();
    image.format = &format;
    image.reported_format = format.name;
    const auto layers = static_cast<int32_t>(range.layers / face_count(target));
    if (target != Target::tex_3d) (describe(target).axes == 1 ? image.size.height : image.size.depth) = layers;

    const std::shared_ptr<std::byte[]> blocks = image.blocks;
    const size_t layer_bytes = blocks ? compressed_bytes(format, {image.size.width, image.size.height, 1}) : 0;
    for (unsigned face = 0; face < face_count(target); ++face) {
      image.blocks = {blocks, blocks.get() + (range.first_layer + face) * layer_bytes};
      images.push_back(image);
    }
  }
  return images;
}

std::shared_ptr<Texture> make_view(Context& ctx, GLuint name, Target target, Texture& original,
                                   const InternalFormat& format, const ViewRange& range) {
  const std::shared_ptr<pipe::Texture>& own = original.image(0).storage.texture;
  const Decoding decoding = format.is_compressed() ? decoding_for(ctx, original, format) : Decoding{.texels = own};
  auto view = std::make_shared<Texture>(name, target, ctx.api);
  view->replace_images(viewed_images(target, original, format, range, decoding.texels));
  view->view = {original.view.first_level + range.first_level, range.levels,
                original.view.first_layer + range.first_layer, range.layers};
  view->immutable_levels = original.immutable_levels;
  view->decodings = original.decodings;
  view->sharing.foreign = original.sharing.foreign;
  for (GLuint level = 0; decoding.texels != own && level < range.levels; ++level) {
    decode_blocks(ctx, Region::whole(*view, level, 0, target == Target::cube), decoding);
  }
  return view;
}

}  // namespace

void api::texture_view(Context& ctx, GLuint name, GLenum target_name, GLuint original_name, GLenum internal_name,
                       GLuint first_level, GLuint levels, GLuint first_layer, GLuint layers) {
  NameTable<Texture>& table = ctx.shared->textures;
  const std::shared_ptr<Texture> original = table.find(original_name);
  if (name == 0 || !original) return ctx.invalid_value("{} is not a texture", name == 0 ? 0 : original_name);
  if (!table.is_used(name) || table.find(name))
    return ctx.invalid_operation("{} is not fresh from glGenTextures", name);
  if (!original->is_immutable()) return ctx.invalid_operation("the original's format is not immutable");
  const std::optional<Target> target = find_target(ctx, target_name);
  if (!target || !can_view(*target, original->target)) {
    return ctx.invalid_operation("{} cannot view {}", Enum{target_name}, Enum{describe(original->target).name});
  }
  const ImageShape& first = original->image(0);
  // An EGLImage may have given the original an unsized format.
  const InternalFormat* format =
      internal_name == first.reported_format ? first.format : find_internal_format(ctx.api, internal_name);
  if (!format || !format->shares_bits_with(*first.format)) {
    return ctx.invalid_operation("{} cannot view {}", Enum{internal_name}, Enum{first.format->name});
  }
  const ViewRange& all = original->view;
  if (first_level >= all.levels || first_layer >= all.layers) {
    return ctx.invalid_value("the original has {} levels and {} layers", all.levels, all.layers);
  }
  const ViewRange range{first_level, std::min(levels, all.levels - first_level), first_layer,
                        std::min(layers, all.layers - first_layer)};
  if (!check_layers(ctx, *target, layers, range.layers, first.size)) return;
  if (range.levels == 0 || range.layers == 0) return ctx.invalid_operation("the view would be empty");
  table.insert(name, make_view(ctx, name, *target, *original, *format, range));
}

}  // namespace lp::gl
