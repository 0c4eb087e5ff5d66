// The commands that give a texture storage without filling it: immutable, multisampled, or that of a buffer.

#include <algorithm>
#include <utility>

#include "mesa/framebuffer/framebuffer.h"
#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

const InternalFormat* sized_format(Context& ctx, GLenum name) {
  const InternalFormat* format = find_internal_format(ctx.api, name);
  if (!format || !format->sized) return ctx.fail_enum("sized internal format", name);
  return format;
}

bool check_can_be_immutable(Context& ctx, const TextureRef& ref) {
  return ref.proxy || ref.texture.name != 0 ||
         ctx.fail(GL_INVALID_OPERATION, "the default texture cannot be immutable");
}

bool check_multisample_target(Context& ctx, const TextureRef& ref, unsigned dimensions) {
  return (describe(ref.target).multisample && describe(ref.target).dimensions == dimensions) || ref.refuse(ctx);
}

/// Nothing if the command is not to go on.
std::optional<ImageShape> admit_multisample(Context& ctx, const TextureRef& ref, GLsizei samples, GLenum internal_name,
                                            const Extent& size, bool fixed_sample_locations) {
  if (samples < 1) {
    ctx.invalid_value("there must be at least one sample");
    return std::nullopt;
  }
  const InternalFormat* internal = find_renderable_format(ctx, internal_name);
  if (!internal) return std::nullopt;
  if (samples > limits::samples) {
    if (ref.proxy) ref.texture.replace_images({});
    if (!ref.proxy) ctx.invalid_operation("{} samples are more than {}", samples, limits::samples);
    return std::nullopt;
  }
  const ImageRequest request{
      ref, 0, internal, internal_name, size, 0, supported_samples(samples), fixed_sample_locations};
  return admit_image(ctx, request) ? std::optional(request.shape()) : std::nullopt;
}

bool check_buffer_range(Context& ctx, const Buffer& buffer, GLintptr offset, GLsizeiptr size) {
  if (offset < 0 || size <= 0 || std::cmp_greater(offset, buffer.size()) ||
      std::cmp_greater(size, buffer.size() - offset)) {
    return ctx.fail(GL_INVALID_VALUE, "the range is empty, or not inside the buffer's {} bytes", buffer.size());
  }
  return offset % limits::texture_buffer_alignment == 0 ||
         ctx.fail(GL_INVALID_VALUE, "offset {} is not a multiple of {}", offset, limits::texture_buffer_alignment);
}

}  // namespace

void tex_storage(Context& ctx, const TextureRef& ref, unsigned dimensions, GLsizei levels, GLenum internal_name,
                 const Extent& size) {
  const TargetInfo& info = describe(ref.target);
  if (info.dimensions != dimensions || info.multisample || !(ref.is_texture() || ref.proxy)) {
    return static_cast<void>(ref.refuse(ctx));
  }
  const InternalFormat* internal = sized_format(ctx, internal_name);
  if (!internal) return;
  if (size.empty() || levels < 1) return ctx.invalid_value("the size and the number of levels must be positive");
  const unsigned most = std::min<unsigned>(full_level_count(ref.target, size), info.levels);
  if (static_cast<unsigned>(levels) > most) return ctx.invalid_operation("that size has only {} levels", most);
  if (!check_can_be_immutable(ctx, ref)) return;

  if (ref.proxy) ref.texture.replace_images({});
  const ImageRequest request{ref, 0, internal, internal_name, size};
  if (admit_image(ctx, request, levels)) define_levels(ctx, ref.texture, levels, request.shape());
}

void tex_image_multisample(Context& ctx, const TextureRef& ref, unsigned dimensions, GLsizei samples,
                           GLenum internal_name, const Extent& size, bool fixed_sample_locations) {
  if (!check_multisample_target(ctx, ref, dimensions)) return;
  const auto shape = admit_multisample(ctx, ref, samples, internal_name, size, fixed_sample_locations);
  if (shape) define_image(ctx, ref.texture, 0, 0, *shape);
}

void tex_storage_multisample(Context& ctx, const TextureRef& ref, unsigned dimensions, GLsizei samples,
                             GLenum internal_name, const Extent& size, bool fixed_sample_locations) {
  if (!check_multisample_target(ctx, ref, dimensions) || !sized_format(ctx, internal_name)) return;
  if (size.empty()) return ctx.invalid_value("the size must be positive");
  if (!check_can_be_immutable(ctx, ref)) return;
  const auto shape = admit_multisample(ctx, ref, samples, internal_name, size, fixed_sample_locations);
  if (shape) define_levels(ctx, ref.texture, 1, *shape);
}

void tex_buffer(Context& ctx, const TextureRef& ref, GLenum internal_name, GLuint name, GLintptr offset,
                std::optional<GLsizeiptr> size) {
  if (ref.target != Target::buffer) return static_cast<void>(ref.refuse(ctx));
  const InternalFormat* internal = find_buffer_texture_format(ctx.api, internal_name);
  if (!internal) return ctx.invalid_enum("buffer texture format", internal_name);
  const std::shared_ptr<Buffer> buffer = ctx.shared->buffers.find(name);
  if (name != 0 && !buffer) return ctx.invalid_operation("{} is not a buffer", name);
  if (buffer && size && !check_buffer_range(ctx, *buffer, offset, *size)) return;
  ref.texture.buffer = buffer ? BufferRange{buffer, offset, size.value_or(0)} : BufferRange{};
  ref.texture.buffer_format = internal;
  texture_changed(ctx, ref.texture);
}

}  // namespace lp::gl
