#pragma once

#include <cstdint>
#include <memory>

#include "gallium/pipe/context.h"
#include "mesa/frontend.h"

/// Images that a window system gives to the GL layer.
namespace lp::gl {

/// Memory that others change too, such as a dma-buf or a pixmap. The driver cannot use it in place, so a surface
/// mirrors it. Any thread may call it.
class ForeignMemory {
 public:
  virtual ~ForeignMemory() = default;

  /// Fills the mirror, turning YUV into RGB. Called when a texture or renderbuffer takes the image, and when a texture
  /// that has it is bound to a unit.
  virtual void load(pipe::Context& pipe, const pipe::Surface& mirror) = 0;
  /// Copies the mirror out. Called by the first flush after GL has changed it.
  virtual void store(pipe::Context& pipe, const pipe::Surface& mirror) = 0;
};

/// An EGLImage of a new colour surface, in the format of a texture or window. Row 0 is at t = 0.
/// `memory` may be null. An image that is `external_only` suits no target but GL_TEXTURE_EXTERNAL_OES.
std::shared_ptr<const EglImage> make_image(const pipe::Surface& mirror, std::shared_ptr<ForeignMemory> memory,
                                           bool external_only);
const pipe::Surface& surface_of(const EglImage& image);

enum class SurfaceTarget : uint8_t { texture_2d, rectangle };

/// eglBindTexImage and glXBindTexImageEXT: level 0 of the texture that is bound to the target shares `surface`, which
/// has one sample. Without `has_alpha` it reads as RGB. False if the texture is immutable.
bool bind_surface(Context& context, SurfaceTarget target, const pipe::Surface& surface, bool has_alpha);
/// Whether a texture of the context has it.
bool has_surface(Context& context, const pipe::Surface& surface);
/// Takes the surface from the textures of the current context that have it. Until then they keep it alive.
void release_surface(Context& context, const pipe::Surface& surface);

}  // namespace lp::gl
