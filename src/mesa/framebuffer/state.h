#pragma once

#include <array>
#include <memory>

#include "mesa/framebuffer/framebuffer.h"

namespace lp::gl {

struct ClearValues {
  pipe::Bits4 color{};  ///< Floats that are not clamped, or the integers of glClearColorIiEXT.
  double depth = 1;
  GLint stencil = 0;
  pipe::Vec4 accum{};
  float index = 0;
};

struct FramebufferState {
  explicit FramebufferState(const Context& ctx);

  NameTable<Framebuffer> objects;
  /// Framebuffer 0, which may have one drawable for drawing and another for reading.
  std::shared_ptr<Framebuffer> window_draw;
  std::shared_ptr<Framebuffer> window_read;
  std::shared_ptr<Framebuffer> draw;  ///< Never null.
  std::shared_ptr<Framebuffer> read;  ///< Never null.
  std::shared_ptr<Renderbuffer> renderbuffer;

  ClearValues clear;
  bool srgb;                    ///< GL_FRAMEBUFFER_SRGB. After changing it, mark Dirty::framebuffer.
  bool front_is_drawn = false;  ///< Since it was last presented.
  std::array<std::shared_ptr<pipe::Shader>, 32> stretch_shaders;  ///< Made on first use.
};

// Null, with an error, if the framebuffer is incomplete. Those that take none look at the bound one.
const FramebufferImages* images_to_draw(Context& ctx, Framebuffer& framebuffer);
const FramebufferImages* images_to_blit_from(Context& ctx, Framebuffer& framebuffer);
const FramebufferImages* images_to_draw(Context& ctx);
/// It is also an error for a framebuffer object to have samples.
const FramebufferImages* images_to_read(Context& ctx);

/// A colour image as drawing sees it: without its sRGB curve unless GL_FRAMEBUFFER_SRGB is on.
pipe::Surface color_surface(const Context& ctx, const FramebufferImage& image);

/// Takes a texture or renderbuffer off the bound framebuffers, as deleting it does.
void detach_from_bound_framebuffers(Context& ctx, const Object& image);

}  // namespace lp::gl
