// The names of framebuffers, their binding points, and what the rest of the GL layer learns of the bound ones.

#include <algorithm>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/framebuffer/commands.h"
#include "mesa/framebuffer_api.h"
#include "mesa/hooks.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

void set_drawable(Context& ctx, Framebuffer& window, const std::shared_ptr<Drawable>& drawable) {
  if (window.drawable == drawable) return;
  window.drawable = drawable;
  framebuffer_changed(ctx, window);
  if (!drawable) return;
  // The choice of buffers carries over to another drawable that has the same ones.
  const Visual before = std::exchange(window.visual, drawable->visual());
  if (before.color != Format::none && before.double_buffered == window.visual.double_buffered) return;
  window.read_buffer = window.visual.double_buffered || ctx.is_es() ? GL_BACK : GL_FRONT;
  window.draw_buffers = {window.read_buffer};
}

std::shared_ptr<Framebuffer> make_window() {
  auto window = std::make_shared<Framebuffer>(0);
  window->draw_buffers = {};
  window->read_buffer = GL_NONE;
  return window;
}

void bind_for_drawing(Context& ctx, const std::shared_ptr<Framebuffer>& framebuffer) {
  // Binding again is how a context comes to see what another has done to the images (GL 4.6 section 5.3.3).
  if (ctx.framebuffers.draw == framebuffer && ctx.shared.use_count() == 1) return;
  ctx.framebuffers.draw = framebuffer;
  ctx.dirty.set(Dirty::framebuffer);
}

const FramebufferImages* complete_images(Context& ctx, Framebuffer& framebuffer, const char* which) {
  const FramebufferImages& images = framebuffer_images(ctx, framebuffer);
  if (images.is_complete()) return &images;
  return ctx.fail(GL_INVALID_FRAMEBUFFER_OPERATION, "the status of the {} framebuffer is {}", which,
                  Enum{images.status});
}

/// Notes what the next flush must pass on.
void note_drawing(Context& ctx, const Framebuffer& framebuffer) {
  ctx.framebuffers.front_is_drawn |= framebuffer.known_images.draws_to_front;
  if (!framebuffer.known_images.has_mirrors) return;
  for (const Attachment& attachment : framebuffer.attachments) {
    if (attachment) note_mirror_change(ctx, attachment.sharing());
  }
}

}  // namespace

FramebufferState::FramebufferState(const Context& ctx)
    : window_draw(make_window()), window_read(make_window()), draw(window_draw), read(window_read), srgb(ctx.is_es()) {}

Framebuffer* bound_framebuffer(Context& ctx, GLenum target) {
  const bool has_two = !ctx.is_es1();
  if (target == GL_FRAMEBUFFER || (target == GL_DRAW_FRAMEBUFFER && has_two)) return ctx.framebuffers.draw.get();
  if (target == GL_READ_FRAMEBUFFER && has_two) return ctx.framebuffers.read.get();
  return ctx.fail_enum("framebuffer target", target);
}

Framebuffer* named_framebuffer(Context& ctx, GLuint name) {
  if (name == 0) return ctx.framebuffers.window_draw.get();
  return existing_object(ctx, ctx.framebuffers.objects, name, "framebuffer").get();
}

Framebuffer* framebuffer_made_on_use(Context& ctx, GLuint name) {
  return (name == 0 ? ctx.framebuffers.window_draw : ctx.framebuffers.objects.find_or_create(name)).get();
}

bool check_generated(Context& ctx, GLuint framebuffer) {
  return framebuffer == 0 || ctx.framebuffers.objects.is_used(framebuffer) ||
         ctx.fail(GL_INVALID_VALUE, "{} is no name from glGenFramebuffers", framebuffer);
}

Framebuffer& for_reading(Context& ctx, Framebuffer& framebuffer) {
  return framebuffer.is_window() ? *ctx.framebuffers.window_read : framebuffer;
}

const FramebufferImages* images_to_draw(Context& ctx, Framebuffer& framebuffer) {
  const FramebufferImages* images = complete_images(ctx, framebuffer, "draw");
  if (images) note_drawing(ctx, framebuffer);
  return images;
}

const FramebufferImages* images_to_blit_from(Context& ctx, Framebuffer& framebuffer) {
  return complete_images(ctx, for_reading(ctx, framebuffer), "read");
}

const FramebufferImages* images_to_draw(Context& ctx) { return images_to_draw(ctx, *ctx.framebuffers.draw); }

const FramebufferImages* images_to_read(Context& ctx) {
  const FramebufferImages* images = images_to_blit_from(ctx, *ctx.framebuffers.read);
  if (!images || images->samples == 0 || ctx.framebuffers.read->is_window()) return images;
  return ctx.fail(GL_INVALID_OPERATION, "the read framebuffer is multisampled; resolve it with a blit first");
}

pipe::Surface color_surface(const Context& ctx, const FramebufferImage& image) {
  pipe::Surface surface = image.surface;
  if (surface && !ctx.framebuffers.srgb) surface.format = format::to_linear(surface.format);
  return surface;
}

void detach_from_bound_framebuffers(Context& ctx, const Object& image) {
  for (Framebuffer* framebuffer : {ctx.framebuffers.draw.get(), ctx.framebuffers.read.get()}) {
    for (Attachment& attachment : framebuffer->attachments) {
      if (attachment.texture.get() != &image && attachment.renderbuffer.get() != &image) continue;
      attachment = {};
      framebuffer_changed(ctx, *framebuffer);
    }
  }
}

FramebufferInfo describe_draw_framebuffer(Context& ctx) {
  const FramebufferImages& images = framebuffer_images(ctx, *ctx.framebuffers.draw);
  FramebufferInfo info{images.status, images.width, images.height, images.samples};
  if (images.depth) info.depth_bits = images.depth.format->bits(Component::depth);
  if (images.stencil) info.stencil_bits = images.stencil.format->bits(Component::stencil);
  for (unsigned buffer = 0; buffer < limits::draw_buffers; ++buffer) {
    if (!images.draw[buffer]) continue;
    const format::Description& layout = images.draw[buffer].format->description();
    info.draw_buffers |= 1 << buffer;
    if (layout.is_integer()) info.integer_buffers |= 1 << buffer;
    if (layout.is_integer() || layout.is_float()) info.fixed_point = false;
  }
  return info;
}

void bind_draw_framebuffer(Context& ctx) {
  const FramebufferImages& images = ctx.framebuffers.draw->known_images;
  pipe::Framebuffer framebuffer{.width = images.width,
                                .height = images.height,
                                .layers = images.layers,
                                .samples = std::max<uint8_t>(images.samples, 1),
                                .depth = images.depth.surface,
                                .stencil = images.stencil.surface};
  for (unsigned i = 0; i < limits::draw_buffers; ++i) framebuffer.colors[i] = color_surface(ctx, images.draw[i]);
  ctx.pipe->set_framebuffer(framebuffer);
  note_drawing(ctx, *ctx.framebuffers.draw);
}

void update_window_framebuffers(Context& ctx) {
  set_drawable(ctx, *ctx.framebuffers.window_draw, ctx.draw_drawable);
  set_drawable(ctx, *ctx.framebuffers.window_read, ctx.read_drawable);
}

void flush_front_buffer(Context& ctx) {
  store_mirrors(ctx);
  if (!std::exchange(ctx.framebuffers.front_is_drawn, false) || !ctx.draw_drawable) return;
  ctx.draw_drawable->present_front(*ctx.pipe);
  // So that the next draw notes again that it goes to the front.
  ctx.dirty.set(Dirty::framebuffer);
}

std::shared_ptr<Object> find_framebuffer_object(Context& ctx, GLuint name) {
  return ctx.framebuffers.objects.find(name);
}

void api::gen_framebuffers(Context& ctx, GLsizei n, GLuint* framebuffers) {
  generate_names(ctx, ctx.framebuffers.objects, n, framebuffers);
}

void api::create_framebuffers(Context& ctx, GLsizei n, GLuint* framebuffers) {
  create_objects(ctx, ctx.framebuffers.objects, n, framebuffers);
}

void api::bind_framebuffer(Context& ctx, GLenum target, GLuint name) {
  if (!bound_framebuffer(ctx, target)) return;
  FramebufferState& state = ctx.framebuffers;
  if (name != 0 && ctx.is_core() && !state.objects.is_used(name)) {
    return ctx.invalid_operation("{} is not from glGenFramebuffers", name);
  }
  const std::shared_ptr<Framebuffer> object = name != 0 ? state.objects.find_or_create(name) : nullptr;
  if (target != GL_READ_FRAMEBUFFER) bind_for_drawing(ctx, object ? object : state.window_draw);
  if (target != GL_DRAW_FRAMEBUFFER) state.read = object ? object : state.window_read;
}

void api::delete_framebuffers(Context& ctx, GLsizei n, const GLuint* framebuffers) {
  FramebufferState& state = ctx.framebuffers;
  for (const GLuint name : given_names(ctx, n, framebuffers)) {
    const std::shared_ptr<Framebuffer> object = state.objects.erase(name);
    if (object == state.draw) bind_for_drawing(ctx, state.window_draw);
    if (object == state.read) state.read = state.window_read;
  }
}

GLboolean api::is_framebuffer(Context& ctx, GLuint name) { return ctx.framebuffers.objects.find(name) != nullptr; }

GLenum framebuffer_status(Context& ctx, Framebuffer& framebuffer, GLenum target) {
  if (!bound_framebuffer(ctx, target)) return GL_NONE;
  return framebuffer_images(ctx, target == GL_READ_FRAMEBUFFER ? for_reading(ctx, framebuffer) : framebuffer).status;
}

}  // namespace lp::gl
