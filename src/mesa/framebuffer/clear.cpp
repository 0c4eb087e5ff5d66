// Clearing (GL 4.6 section 17.4.3).

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "mesa/draw/draw.h"
#include "mesa/framebuffer/commands.h"
#include "mesa/framebuffer_api.h"
#include "mesa/state/commands.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

/// Clears parts of a framebuffer, through the scissor and the write masks.
class Clearer {
 public:
  /// Nothing after an error, or if the state discards clears.
  static std::optional<Clearer> start(Context& ctx, Framebuffer& framebuffer) {
    const FramebufferImages* images = images_to_draw(ctx, framebuffer);
    const bool makes_no_pixels = ctx.state.rasterizer_discard || ctx.tracker.sink != nullptr;
    if (!images || makes_no_pixels || !render_condition_passes(ctx)) return std::nullopt;
    const pipe::Rect area = images->bounds() & ctx.state.scissor.rect();
    return area.empty() ? std::nullopt : std::optional(Clearer(ctx, *images, area));
  }

  void color(unsigned buffer, const pipe::Bits4& value) const {
    if (images_.broadcasts && buffer != 0) return;
    const uint8_t mask = ctx_.state.color.targets[buffer].write_mask;
    for (unsigned place = buffer; place <= buffer + images_.broadcasts; ++place) {
      const FramebufferImage& image = images_.draw[place];
      if (image && mask != 0) ctx_.pipe->clear_color(color_surface(ctx_, image), area_, value, mask);
    }
  }

  void depth_stencil(std::optional<float> depth, std::optional<GLint> stencil) const {
    if (!images_.depth || !ctx_.state.depth.write) depth.reset();
    const uint8_t mask = stencil && images_.stencil ? ctx_.state.stencil.faces[0].write_mask : 0;
    if (depth && mask != 0 && images_.depth.surface != images_.stencil.surface) {
      depth_stencil(depth, std::nullopt);
      depth_stencil(std::nullopt, stencil);
    } else if (depth || mask != 0) {
      const pipe::Surface& surface = (depth ? images_.depth : images_.stencil).surface;
      ctx_.pipe->clear_depth_stencil(surface, area_, depth, static_cast<uint8_t>(stencil.value_or(0)), mask);
    }
  }

  void accum(const pipe::Vec4& value) const {
    Drawable* drawable = ctx_.framebuffers.draw->drawable.get();
    const pipe::Surface surface = drawable ? drawable->surface(*ctx_.pipe, WindowBuffer::accum) : pipe::Surface{};
    if (surface) ctx_.pipe->clear_color(surface, area_, std::bit_cast<pipe::Bits4>(value), 0xf);
  }

 private:
  Clearer(Context& ctx, const FramebufferImages& images, const pipe::Rect& area)
      : ctx_(ctx), images_(images), area_(area) {}

  Context& ctx_;
  const FramebufferImages& images_;
  pipe::Rect area_;
};

/// `value` has four components of 32 bits.
void clear_color_buffer(Context& ctx, Framebuffer& framebuffer, GLint buffer, const void* value) {
  if (buffer < 0 || buffer >= limits::draw_buffers) return ctx.invalid_value("there is no draw buffer {}", buffer);
  pipe::Bits4 bits;
  std::memcpy(bits.data(), value, sizeof bits);
  if (const auto clearer = Clearer::start(ctx, framebuffer)) clearer->color(buffer, bits);
}

void clear_depth_stencil_buffer(Context& ctx, Framebuffer& framebuffer, GLint buffer, std::optional<float> depth,
                                std::optional<GLint> stencil) {
  if (buffer != 0) return ctx.invalid_value("depth and stencil have only buffer 0");
  if (depth) depth = static_cast<float>(saturate(*depth));
  if (const auto clearer = Clearer::start(ctx, framebuffer)) clearer->depth_stencil(depth, stencil);
}

}  // namespace

void api::clear(Context& ctx, GLbitfield mask) {
  const GLbitfield known =
      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | (ctx.is_compat() ? GL_ACCUM_BUFFER_BIT : 0);
  if ((mask & ~known) != 0) return ctx.invalid_value("bits {:#x} name no buffer", mask & ~known);
  const std::optional<Clearer> clearer = Clearer::start(ctx, *ctx.framebuffers.draw);
  if (!clearer) return;
  const ClearValues& values = ctx.framebuffers.clear;
  if (mask & GL_COLOR_BUFFER_BIT) {
    for (unsigned buffer = 0; buffer < limits::draw_buffers; ++buffer) clearer->color(buffer, values.color);
  }
  clearer->depth_stencil(mask & GL_DEPTH_BUFFER_BIT ? std::optional<float>(values.depth) : std::nullopt,
                         mask & GL_STENCIL_BUFFER_BIT ? std::optional(values.stencil) : std::nullopt);
  if (mask & GL_ACCUM_BUFFER_BIT) clearer->accum(values.accum);
}

void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, const GLfloat* value) {
  if (kind == GL_COLOR) return clear_color_buffer(ctx, framebuffer, buffer, value);
  if (kind != GL_DEPTH) return ctx.invalid_enum("buffer of floats", kind);
  clear_depth_stencil_buffer(ctx, framebuffer, buffer, *value, std::nullopt);
}

void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, const GLint* value) {
  if (kind == GL_COLOR) return clear_color_buffer(ctx, framebuffer, buffer, value);
  if (kind != GL_STENCIL) return ctx.invalid_enum("buffer of signed integers", kind);
  clear_depth_stencil_buffer(ctx, framebuffer, buffer, std::nullopt, *value);
}

void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, const GLuint* value) {
  if (kind != GL_COLOR) return ctx.invalid_enum("buffer of unsigned integers", kind);
  clear_color_buffer(ctx, framebuffer, buffer, value);
}

void clear_buffer(Context& ctx, Framebuffer& framebuffer, GLenum kind, GLint buffer, GLfloat depth, GLint stencil) {
  if (kind != GL_DEPTH_STENCIL) return ctx.invalid_enum("buffer of depth and stencil", kind);
  clear_depth_stencil_buffer(ctx, framebuffer, buffer, depth, stencil);
}

void api::clear_color(Context& ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  ctx.framebuffers.clear.color = std::bit_cast<pipe::Bits4>(pipe::Vec4{red, green, blue, alpha});
}

void set_integer_clear_color(Context& ctx, uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha) {
  ctx.framebuffers.clear.color = {red, green, blue, alpha};
}

void api::clear_depth(Context& ctx, GLdouble depth) { ctx.framebuffers.clear.depth = saturate(depth); }

void api::clear_stencil(Context& ctx, GLint stencil) { ctx.framebuffers.clear.stencil = stencil; }

void api::clear_index(Context& ctx, GLfloat index) { ctx.framebuffers.clear.index = index; }

void api::clear_accum(Context& ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  pipe::Vec4& accum = ctx.framebuffers.clear.accum;
  accum = {red, green, blue, alpha};
  for (float& component : accum) component = std::clamp(component, -1.0F, 1.0F);
}

}  // namespace lp::gl
