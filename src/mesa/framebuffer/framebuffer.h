#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "mesa/framebuffer/drawable.h"
#include "mesa/texture/texture.h"

namespace lp::gl {

struct Renderbuffer : Object {
  explicit Renderbuffer(GLuint name) : Object(name) {}

  ImageShape shape;
  pipe::Surface surface;                 ///< Absent while it has no pixels.
  std::atomic<uint32_t> generation = 0;  ///< Changes with the storage.
  ImageSharing sharing;
};

/// The places for images. A window has its front buffer in the first, and its back buffer in the second.
constexpr unsigned depth_slot = limits::color_attachments;
constexpr unsigned stencil_slot = depth_slot + 1;
constexpr unsigned attachment_slots = stencil_slot + 1;

struct Attachment {
  std::shared_ptr<Texture> texture;
  std::shared_ptr<Renderbuffer> renderbuffer;
  uint8_t level = 0;
  uint8_t face = 0;
  bool layered = false;
  uint32_t layer = 0;

  bool operator==(const Attachment&) const = default;
  explicit operator bool() const { return texture || renderbuffer; }
  /// The image that it names, which may be undefined.
  const ImageShape& shape() const;
  const ImageSharing& sharing() const { return texture ? texture->sharing : renderbuffer->sharing; }
};

/// An image of a complete framebuffer.
struct FramebufferImage {
  pipe::Surface surface;
  const InternalFormat* format = nullptr;

  explicit operator bool() const { return format != nullptr; }
};

/// What a framebuffer's attachments come to. Only the status has meaning unless it is complete.
struct FramebufferImages {
  GLenum status = GL_NONE;  ///< GL_NONE while it must be worked out again.
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 1;
  uint8_t samples = 0;  ///< As GL_SAMPLES.
  std::array<FramebufferImage, limits::draw_buffers> draw{};
  FramebufferImage read;
  FramebufferImage depth;
  FramebufferImage stencil;
  const InternalFormat* color_format = nullptr;  ///< The one that GL_RED_BITS and its like describe.
  bool draws_to_front = false;
  bool has_mirrors = false;  ///< Of foreign memory.
  bool broadcasts = false;   ///< Draw buffer 0 names both of a window's buffers, and so has the first two of `draw`.

  bool is_complete() const { return status == GL_FRAMEBUFFER_COMPLETE; }
  pipe::Rect bounds() const { return {0, 0, static_cast<int32_t>(width), static_cast<int32_t>(height)}; }
};

/// What a framebuffer object with no attachments is like.
struct FramebufferDefaults {
  GLint width = 0;
  GLint height = 0;
  GLint layers = 0;
  GLint samples = 0;
  GLint fixed_sample_locations = GL_FALSE;
};

/// A framebuffer object, or with the name zero the context's view of a drawable.
struct Framebuffer : Object {
  explicit Framebuffer(GLuint name) : Object(name) {}

  bool is_window() const { return name == 0; }

  std::array<Attachment, attachment_slots> attachments;
  FramebufferDefaults defaults;
  std::shared_ptr<Drawable> drawable;
  Visual visual;  ///< Of the last drawable that it had.
  std::array<GLenum, limits::draw_buffers> draw_buffers{GL_COLOR_ATTACHMENT0};
  GLenum read_buffer = GL_COLOR_ATTACHMENT0;

  // What framebuffer_images() has worked out, and the sum of the generations of the images that it came from.
  FramebufferImages known_images;
  uint32_t known_generation = 0;
};

/// Cached. The result holds until the next call for this framebuffer.
const FramebufferImages& framebuffer_images(Context& ctx, Framebuffer& framebuffer);
/// Call it after changing the attachments, the draw buffers or the read buffer.
void framebuffer_changed(Context& ctx, Framebuffer& framebuffer);

/// The slots that a name for glDrawBuffer stands for, as bits; none for a buffer that the framebuffer cannot have.
unsigned color_slots(const Framebuffer& framebuffer, GLenum buffer);
/// What a window has in a slot; null for nothing.
const InternalFormat* window_format(const Framebuffer& framebuffer, unsigned slot);

void replace_storage(Context& ctx, Renderbuffer& renderbuffer, const ImageShape& shape, pipe::Surface surface);

/// Null, with an error, unless the API can render to it.
const InternalFormat* find_renderable_format(Context& ctx, GLenum name);
/// The count that a request for at most limits::samples gets.
uint8_t supported_samples(GLsizei samples);

/// The part of a rectangle of the application's that lies inside `bounds`.
pipe::Rect clip_to(const pipe::Rect& bounds, int64_t x, int64_t y, int64_t width, int64_t height);

}  // namespace lp::gl
