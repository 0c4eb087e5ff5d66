// Works out what a framebuffer's attachments come to: completeness (GL 4.6 section 9.4), and the driver's surfaces.

#include "mesa/framebuffer/framebuffer.h"

#include <algorithm>

#include "mesa/framebuffer/state.h"

namespace lp::gl {
namespace {

constexpr unsigned front_slot = 0;
constexpr unsigned back_slot = 1;

unsigned window_color_slots(const Visual& visual, GLenum buffer) {
  // EGL and ES call the only buffer of a surface its back buffer.
  const unsigned front = 1 << front_slot;
  const unsigned back = visual.double_buffered ? 1 << back_slot : front;
  switch (buffer) {
    case GL_FRONT:
    case GL_FRONT_LEFT: return front;
    case GL_BACK:
    case GL_BACK_LEFT: return back;
    case GL_LEFT:
    case GL_FRONT_AND_BACK: return front | back;
    default: return 0;
  }
}

uint32_t layers_in(const Attachment& attachment) {
  const Target target = attachment.texture->target;
  return layer_count(target, attachment.shape().size) * (attachment.layered ? face_count(target) : 1);
}

/// The extensions of ES that give unsized formats whole floats, or ten bits, do not render to them.
bool is_renderable(const Context& ctx, const ImageShape& shape) {
  if (!shape.format->is_renderable_in(ctx.api)) return false;
  if (!ctx.is_es() || !shape.is_unsized()) return true;
  const unsigned bits = shape.format->bits(Component::red);
  return bits != 32 && bits != 10;
}

bool is_texture_image_complete(Context& ctx, const Attachment& attachment) {
  Texture& texture = *attachment.texture;
  if (attachment.layer >= layers_in(attachment)) return false;
  if (attachment.layered && !is_level_complete(texture, attachment.level)) return false;
  return attachment.level <= texture.first_level() || completeness(ctx, texture).mipmaps;
}

bool is_attachment_complete(Context& ctx, const Attachment& attachment, unsigned slot) {
  const ImageShape& shape = attachment.shape();
  if (!shape.has_texels() || !is_renderable(ctx, shape)) return false;
  if (attachment.texture && !is_texture_image_complete(ctx, attachment)) return false;
  if (slot == depth_slot) return shape.format->has_depth();
  return slot == stencil_slot ? shape.format->has_stencil() : shape.format->is_color();
}

GLenum object_status(Context& ctx, const Framebuffer& framebuffer) {
  const auto& attachments = framebuffer.attachments;
  for (unsigned slot = 0; slot < attachment_slots; ++slot) {
    if (attachments[slot] && !is_attachment_complete(ctx, attachments[slot], slot)) {
      return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    }
  }
  const auto* first = std::ranges::find_if(attachments, &Attachment::operator bool);
  if (first == attachments.end()) {
    const bool has_size = framebuffer.defaults.width != 0 && framebuffer.defaults.height != 0;
    return has_size ? GL_FRAMEBUFFER_COMPLETE : GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
  }
  for (const Attachment& other : attachments) {
    if (!other) continue;
    if (ctx.is_es1() && other.shape().size != first->shape().size) return GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS;
    if (other.shape().samples != first->shape().samples ||
        other.shape().fixed_sample_locations != first->shape().fixed_sample_locations) {
      return GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
    }
    const bool is_color = &other < &attachments[depth_slot];
    if (other.layered != first->layered ||
        (other.layered && is_color && other.texture->target != first->texture->target)) {
      return GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS;
    }
  }
  // ES 3.2 section 9.4.2 wants depth and stencil in one image. Programs for ES 2.0 commonly keep them apart.
  const Attachment& depth = attachments[depth_slot];
  const Attachment& stencil = attachments[stencil_slot];
  const bool is_split = depth && stencil && depth != stencil;
  return is_split && ctx.is_es() && ctx.request.version >= 30 ? GL_FRAMEBUFFER_UNSUPPORTED : GL_FRAMEBUFFER_COMPLETE;
}

FramebufferImage image_in(Context& ctx, const Framebuffer& framebuffer, unsigned slot) {
  if (framebuffer.is_window()) {
    const InternalFormat* format = window_format(framebuffer, slot);
    if (!format) return {};
    const WindowBuffer buffer = slot >= depth_slot ? WindowBuffer::depth_stencil : static_cast<WindowBuffer>(slot);
    return {framebuffer.drawable->surface(*ctx.pipe, buffer), format};
  }
  const Attachment& attachment = framebuffer.attachments[slot];
  if (attachment.renderbuffer) return {attachment.renderbuffer->surface, attachment.shape().format};
  if (!attachment.texture) return {};
  pipe::Surface surface = image_surface(*attachment.texture, attachment.level, attachment.face, attachment.layer);
  if (attachment.layered) surface.layer_count = layers_in(attachment);
  return {surface, attachment.shape().format};
}

FramebufferImages measure_window(const Framebuffer& framebuffer) {
  const Drawable* drawable = framebuffer.drawable.get();
  if (!drawable) return {.status = GL_FRAMEBUFFER_UNDEFINED};
  const uint8_t samples = drawable->visual().samples;
  return {.status = GL_FRAMEBUFFER_COMPLETE,
          .width = drawable->width(),
          .height = drawable->height(),
          .samples = samples > 1 ? samples : uint8_t{0},
          .color_format = window_format(framebuffer, front_slot)};
}

FramebufferImages measure_object(Context& ctx, const Framebuffer& framebuffer) {
  FramebufferImages images{.status = object_status(ctx, framebuffer)};
  if (!images.is_complete()) return images;
  if (std::ranges::none_of(framebuffer.attachments, &Attachment::operator bool)) {
    images.width = framebuffer.defaults.width;
    images.height = framebuffer.defaults.height;
    images.layers = std::max(framebuffer.defaults.layers, 1);
    images.samples = supported_samples(framebuffer.defaults.samples);
    return images;
  }
  images.width = images.height = images.layers = UINT32_MAX;
  for (const Attachment& attachment : framebuffer.attachments) {
    if (!attachment) continue;
    const ImageShape& shape = attachment.shape();
    const bool is_row = attachment.texture && attachment.texture->target == Target::array_1d;
    images.width = std::min<uint32_t>(images.width, shape.size.width);
    images.height = std::min<uint32_t>(images.height, is_row ? 1 : shape.size.height);
    images.layers = std::min(images.layers, attachment.layered ? layers_in(attachment) : 1);
    images.samples = shape.samples;
    images.has_mirrors |= attachment.sharing().foreign != nullptr;
    if (!images.color_format && shape.format->is_color()) images.color_format = shape.format;
  }
  return images;
}

/// Another thread may resize a window between the look at its size and the making of its surfaces.
void fit_to(FramebufferImages& images, const FramebufferImage& image) {
  if (!image) return;
  const pipe::TextureShape& shape = image.surface.texture->shape();
  images.width = std::min(images.width, shape.level_width(image.surface.level));
  images.height = std::min(images.height, shape.level_height(image.surface.level));
}

FramebufferImages find_images(Context& ctx, const Framebuffer& framebuffer) {
  FramebufferImages images = framebuffer.is_window() ? measure_window(framebuffer) : measure_object(ctx, framebuffer);
  if (!images.is_complete()) return images;
  const auto take = [&](FramebufferImage& image, unsigned slot) {
    image = image_in(ctx, framebuffer, slot);
    fit_to(images, image);
  };
  for (unsigned buffer = 0; buffer < limits::draw_buffers; ++buffer) {
    unsigned place = buffer;
    for (const unsigned slot : SetBits(color_slots(framebuffer, framebuffer.draw_buffers[buffer]))) {
      images.broadcasts |= place != buffer;
      images.draws_to_front |= framebuffer.is_window() && slot == front_slot;
      take(images.draw[place++], slot);
    }
  }
  if (const unsigned slots = color_slots(framebuffer, framebuffer.read_buffer)) take(images.read, *SetBits(slots));
  take(images.depth, depth_slot);
  take(images.stencil, stencil_slot);
  if (images.draw[0]) images.color_format = images.draw[0].format;
  return images;
}

/// Moves the images of attached textures to where they will stay: sampling must not move one in the middle of a draw.
void settle_textures(Context& ctx, const Framebuffer& framebuffer) {
  for (const Attachment& attachment : framebuffer.attachments) {
    if (!attachment.texture) continue;
    Texture& texture = *attachment.texture;
    completeness(ctx, texture);
    if (attachment.layered && texture.target == Target::cube && is_level_complete(texture, attachment.level)) {
      gather_levels(ctx, texture, attachment.level, attachment.level);
    }
  }
}

uint32_t generation_of(const Framebuffer& framebuffer) {
  if (framebuffer.drawable) return framebuffer.drawable->generation();
  uint32_t sum = 0;
  for (const Attachment& attachment : framebuffer.attachments) {
    if (attachment.texture) sum += attachment.texture->generation;
    if (attachment.renderbuffer) sum += attachment.renderbuffer->generation;
  }
  return sum;
}

}  // namespace

const ImageShape& Attachment::shape() const {
  if (texture) return texture->image(level, face);
  return renderbuffer->shape;
}

unsigned color_slots(const Framebuffer& framebuffer, GLenum buffer) {
  if (framebuffer.is_window()) return window_color_slots(framebuffer.visual, buffer);
  const GLenum slot = buffer - GL_COLOR_ATTACHMENT0;
  return slot < limits::color_attachments ? 1 << slot : 0;
}

const InternalFormat* window_format(const Framebuffer& framebuffer, unsigned slot) {
  if (!framebuffer.drawable) return nullptr;
  const Visual& visual = framebuffer.visual;
  const Format storage = slot < depth_slot ? visual.color : visual.depth_stencil;
  if (storage == Format::none || (slot == stencil_slot && !format::describe(storage).has_stencil())) return nullptr;
  return &internal_format_of(storage);
}

const FramebufferImages& framebuffer_images(Context& ctx, Framebuffer& framebuffer) {
  if (framebuffer.drawable) framebuffer.drawable->settle_size();
  settle_textures(ctx, framebuffer);
  const uint32_t generation = generation_of(framebuffer);
  if (framebuffer.known_images.status == GL_NONE || framebuffer.known_generation != generation) {
    framebuffer_changed(ctx, framebuffer);
    framebuffer.known_images = find_images(ctx, framebuffer);
    framebuffer.known_generation = generation;
  }
  return framebuffer.known_images;
}

void framebuffer_changed(Context& ctx, Framebuffer& framebuffer) {
  framebuffer.known_images = {};
  if (&framebuffer == ctx.framebuffers.draw.get()) ctx.dirty.set(Dirty::framebuffer);
}

pipe::Rect clip_to(const pipe::Rect& bounds, int64_t x, int64_t y, int64_t width, int64_t height) {
  const auto inside = [](int64_t at, int32_t low, int32_t high) {
    return static_cast<int32_t>(std::max<int64_t>(low, std::min<int64_t>(at, high)));
  };
  return {inside(x, bounds.x0, bounds.x1), inside(y, bounds.y0, bounds.y1), inside(x + width, bounds.x0, bounds.x1),
          inside(y + height, bounds.y0, bounds.y1)};
}

}  // namespace lp::gl
