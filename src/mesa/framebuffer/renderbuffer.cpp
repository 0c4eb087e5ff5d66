// Renderbuffer objects, and the formats and sample counts that can be rendered to.

#include <algorithm>
#include <bit>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/framebuffer/commands.h"
#include "mesa/framebuffer_api.h"

namespace lp::gl {
namespace {

pipe::Surface make_surface(Context& ctx, const ImageShape& shape) {
  if (!shape.has_texels()) return {};
  const Format storage = shape.format->storage();
  return {ctx.screen.create_texture({.format = storage,
                                     .width = static_cast<uint32_t>(shape.size.width),
                                     .height = static_cast<uint32_t>(shape.size.height),
                                     .samples = std::max<uint8_t>(shape.samples, 1)}),
          storage};
}

}  // namespace

Renderbuffer* bound_renderbuffer(Context& ctx, GLenum target) {
  if (target != GL_RENDERBUFFER) return ctx.fail_enum("renderbuffer target", target);
  if (!ctx.framebuffers.renderbuffer) return ctx.fail(GL_INVALID_OPERATION, "no renderbuffer is bound");
  return ctx.framebuffers.renderbuffer.get();
}

std::shared_ptr<Renderbuffer> renderbuffer_made_on_use(Context& ctx, GLuint name) {
  if (name != 0) return ctx.shared->renderbuffers.find_or_create(name);
  ctx.invalid_operation("no renderbuffer has the name zero");
  return nullptr;
}

void replace_storage(Context& ctx, Renderbuffer& renderbuffer, const ImageShape& shape, pipe::Surface surface) {
  renderbuffer.surface = std::move(surface);
  renderbuffer.shape = shape;
  renderbuffer.sharing = {};
  ++renderbuffer.generation;
  ctx.dirty.set(Dirty::framebuffer);
}

const InternalFormat* find_renderable_format(Context& ctx, GLenum name) {
  const InternalFormat* format = find_internal_format(name);
  if (format && format->is_renderable_in(ctx.api)) return format;
  return ctx.fail_enum("format to render to", name);
}

uint8_t supported_samples(GLsizei samples) { return samples == 0 ? 0 : std::bit_ceil(std::max<unsigned>(samples, 2)); }

void api::gen_renderbuffers(Context& ctx, GLsizei n, GLuint* renderbuffers) {
  generate_names(ctx, ctx.shared->renderbuffers, n, renderbuffers);
}

void api::create_renderbuffers(Context& ctx, GLsizei n, GLuint* renderbuffers) {
  create_objects(ctx, ctx.shared->renderbuffers, n, renderbuffers);
}

void api::bind_renderbuffer(Context& ctx, GLenum target, GLuint name) {
  if (target != GL_RENDERBUFFER) return ctx.invalid_enum("renderbuffer target", target);
  NameTable<Renderbuffer>& table = ctx.shared->renderbuffers;
  if (name != 0 && ctx.is_core() && !table.is_used(name)) {
    return ctx.invalid_operation("{} is not from glGenRenderbuffers", name);
  }
  ctx.framebuffers.renderbuffer = name != 0 ? table.find_or_create(name) : nullptr;
}

void api::delete_renderbuffers(Context& ctx, GLsizei n, const GLuint* renderbuffers) {
  for (const GLuint name : given_names(ctx, n, renderbuffers)) {
    const std::shared_ptr<Renderbuffer> renderbuffer = ctx.shared->renderbuffers.erase(name);
    if (!renderbuffer) continue;
    detach_from_bound_framebuffers(ctx, *renderbuffer);
    if (ctx.framebuffers.renderbuffer == renderbuffer) ctx.framebuffers.renderbuffer = nullptr;
  }
}

GLboolean api::is_renderbuffer(Context& ctx, GLuint name) { return ctx.shared->renderbuffers.find(name) != nullptr; }

void renderbuffer_storage(Context& ctx, Renderbuffer& renderbuffer, GLsizei samples, GLenum internal_name,
                          GLsizei width, GLsizei height) {
  const InternalFormat* format = find_internal_format(internal_name);
  if (!format || !format->suits_renderbuffers_in(ctx.api))
    return ctx.invalid_enum("format to render to", internal_name);
  if (ctx.is_es() && !format->sized && format->name != GL_BGRA) return ctx.invalid_enum("sized format", internal_name);
  if (std::min(width, height) < 0 || std::max(width, height) > limits::renderbuffer_size) {
    return ctx.invalid_value("a renderbuffer cannot be {}x{}", width, height);
  }
  if (samples < 0) return ctx.invalid_value("the number of samples is negative");
  if (samples > limits::samples) {
    return ctx.invalid_operation("{} has at most {} samples", Enum{internal_name}, limits::samples);
  }
  const ImageShape shape{format, internal_name, {width, height, 1}, 0, supported_samples(samples)};
  const ImageShape& present = renderbuffer.shape;
  const bool is_same = present.format == format && present.size == shape.size && present.samples == shape.samples;
  if (!is_same || renderbuffer.sharing) replace_storage(ctx, renderbuffer, shape, make_surface(ctx, shape));
}

void get_renderbuffer_parameter(Context& ctx, const Renderbuffer& renderbuffer, GLenum pname, GLint* params) {
  const ImageShape& shape = renderbuffer.shape;
  const auto put = [&](int64_t value) { *params = static_cast<GLint>(value); };
  const auto put_bits = [&](Component component) { put(shape.format ? shape.format->bits(component) : 0); };
  switch (pname) {
    case GL_RENDERBUFFER_WIDTH: return put(shape.size.width);
    case GL_RENDERBUFFER_HEIGHT: return put(shape.size.height);
    case GL_RENDERBUFFER_SAMPLES: return put(shape.samples);
    case GL_RENDERBUFFER_INTERNAL_FORMAT: return put(!shape.format && ctx.is_es() ? GL_RGBA4 : shape.reported_format);
    case GL_RENDERBUFFER_RED_SIZE: return put_bits(Component::red);
    case GL_RENDERBUFFER_GREEN_SIZE: return put_bits(Component::green);
    case GL_RENDERBUFFER_BLUE_SIZE: return put_bits(Component::blue);
    case GL_RENDERBUFFER_ALPHA_SIZE: return put_bits(Component::alpha);
    case GL_RENDERBUFFER_DEPTH_SIZE: return put_bits(Component::depth);
    case GL_RENDERBUFFER_STENCIL_SIZE: return put_bits(Component::stencil);
    default: return ctx.invalid_enum("renderbuffer parameter", pname);
  }
}

}  // namespace lp::gl
